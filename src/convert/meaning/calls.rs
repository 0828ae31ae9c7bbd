//! The types of calls: of functions, of types and of builtins.

use super::typer::Typer;
use super::{Fact, Scalar, Struct, Ty, Value};
use crate::convert::syntax::{Expr, ItemKind, SymbolId};

const F32: Ty = Ty::Scalar(Scalar::F32);
const U32: Ty = Ty::Scalar(Scalar::U32);
const BOOL: Ty = Ty::Scalar(Scalar::Bool);
const VEC3: Ty = Ty::Vector(3, Scalar::F32);

/// How many of the first arguments of the builtin `name` have one type, which it is generic over.
pub fn generic_arguments(name: &str) -> usize {
    match name {
        "select" | "insertBits" => 2,
        "ldexp" | "extractBits" | "bitcast" => 1,
        "subgroupBallot" | "subgroupAll" | "subgroupAny" | "dot4I8Packed" | "dot4U8Packed" => 0,
        _ if name.starts_with("subgroup") || name.starts_with("quad") => 1,
        _ if ["texture", "atomic", "ray", "pack", "unpack"].iter().any(|start| name.starts_with(start)) => 0,
        _ => usize::MAX,
    }
}

impl<'a> Typer<'a> {
    pub fn call(&mut self, callee: &'a Expr<'a>, arguments: &'a [Expr<'a>]) -> Fact {
        let (name, named) = (callee.word(), self.ty(callee));
        let item = self.out.symbol(callee).and_then(|symbol| symbol.item);
        if let Some(ItemKind::Function(function)) = item.map(|item| &item.kind) {
            for (argument, parameter) in arguments.iter().zip(&function.parameters) {
                self.given(argument, &self.out.symbols[parameter.name.id].ty.clone());
            }
            return Fact { ty: named, ..Fact::default() };
        }
        arguments.iter().for_each(|argument| _ = self.expr(argument));
        let constructs = named != Ty::Other || name == "array";
        let (ty, value) = if constructs { self.construct(named, arguments) } else { self.builtin(callee, arguments) };
        let is_shared = name.starts_with("subgroup") || name.starts_with("quad");
        let is_constant = !is_shared && arguments.iter().all(|argument| self.out.facts[argument.id].is_constant);
        Fact { ty, value, is_constant, constructs, ..Fact::default() }
    }

    fn construct(&mut self, named: Ty, arguments: &'a [Expr<'a>]) -> (Ty, Option<Value>) {
        let ty = match (&named, arguments.first()) {
            (Ty::Struct(id), first) => {
                for (index, argument) in arguments.iter().enumerate() {
                    self.convert(argument, self.out.structs[*id].fields.get(index).and_then(|(_, ty)| ty.scalar()));
                }
                if first.is_none() {
                    self.note_zero(&named);
                }
                named
            }
            (Ty::Other, Some(first)) => {
                let ty = Ty::Array(self.out.ty(first).clone().into(), Some(arguments.len() as i128));
                self.unify(arguments.iter()).map_or(ty.clone(), |scalar| ty.with_scalar(scalar))
            }
            _ if named.is_abstract() => {
                let least = if matches!(named, Ty::Matrix(..)) { Scalar::AbstractFloat } else { Scalar::AbstractInt };
                named.with_scalar(self.unify(arguments.iter()).map_or(least, |scalar| scalar.unify(least)))
            }
            _ => {
                for argument in arguments {
                    // A call with one argument may be a cast, which takes it as it is.
                    let is_float = self.out.ty(argument).scalar().is_some_and(Scalar::is_float);
                    let fits = |scalar: &Scalar| scalar.is_float() || !is_float && scalar.is_integer();
                    self.convert(argument, named.scalar().filter(fits));
                }
                named
            }
        };
        let values: Option<Vec<_>> = arguments.iter().map(|argument| self.value(argument).cloned()).collect();
        let value = values.and_then(|values| match (&ty, &values[..]) {
            (Ty::Scalar(scalar), []) => Value::Whole(0).cast(*scalar),
            (Ty::Scalar(scalar), [only]) | (Ty::Vector(_, scalar), [only @ Value::List(_)]) => only.cast(*scalar),
            (Ty::Vector(lanes, scalar), [only]) => {
                Value::List(vec![only.clone(); (*lanes).into()].into()).cast(*scalar)
            }
            (Ty::Vector(lanes, scalar), _) if values.len() == usize::from(*lanes) => {
                Value::List(values.into()).cast(*scalar)
            }
            // Only the scalars of an object are kept, so that a value is never larger than its text.
            (Ty::Array(..) | Ty::Struct(_), _) if values.iter().all(|value| value.whole().is_some()) => {
                let list = Value::List(values.into());
                ty.scalar().map_or(Some(list.clone()), |scalar| list.cast(scalar))
            }
            _ => None,
        });
        (ty, value)
    }

    fn builtin(&mut self, callee: &'a Expr<'a>, arguments: &'a [Expr<'a>]) -> (Ty, Option<Value>) {
        let name = callee.word();
        let first = arguments.first().map_or(Ty::Other, |first| self.out.ty(first).pointee().clone());
        let lanes = if name.contains("2x16") { 2 } else { 4 };
        let packed = [("xI8", Scalar::I32), ("xU8", Scalar::U32)].into_iter().find(|(part, _)| name.contains(part));
        let packed = packed.map_or(Scalar::F32, |(_, scalar)| scalar);
        // The result, and what abstract arguments become.
        let (ty, scalar) = match name {
            "bitcast" => {
                let is_large = arguments.iter().filter_map(|only| self.out.whole(only)).any(|it| it > i32::MAX.into());
                let ty = callee.template().first().map_or(Ty::Other, |ty| self.out.ty(ty).clone());
                (ty, is_large.then_some(Scalar::U32))
            }
            "all" | "any" | "subgroupAll" | "subgroupAny" | "subgroupElect" | "rayQueryProceed" => (BOOL, None),
            "arrayLength" => (U32, None),
            "dot4U8Packed" => (U32, Some(Scalar::U32)),
            "dot4I8Packed" => (Ty::Scalar(Scalar::I32), Some(Scalar::U32)),
            "subgroupBallot" => (Ty::Vector(4, Scalar::U32), None),
            "quantizeToF16" => (first.with_scalar(Scalar::F32), Some(Scalar::F32)),
            "workgroupUniformLoad" => (if let Ty::Atomic(scalar) = first { Ty::Scalar(scalar) } else { first }, None),
            "frexp" | "modf" => {
                let scalar = first.scalar().filter(|scalar| !scalar.is_abstract()).unwrap_or(Scalar::F32);
                let (other, own) = if name == "modf" { ("whole", scalar) } else { ("exp", Scalar::I32) };
                let fields = vec![("fract", first.with_scalar(scalar)), (other, first.with_scalar(own))];
                (self.new_struct(None, "", fields), Some(scalar))
            }
            "atomicCompareExchangeWeak" => {
                let fields = vec![("old_value", first.scalar().map_or(U32, Ty::Scalar)), ("exchanged", BOOL)];
                (self.new_struct(None, "", fields), first.scalar())
            }
            _ if name.starts_with("atomic") => (first.scalar().map_or(U32, Ty::Scalar), first.scalar()),
            _ if name.starts_with("pack") => (U32, Some(packed)),
            _ if name.starts_with("unpack") => (Ty::Vector(lanes, packed), Some(Scalar::U32)),
            _ if name.starts_with("texture") => (self.texture_call(name, arguments), None),
            _ if name.starts_with("rayQueryGet") => (self.ray_struct("RayIntersection"), None),
            _ if name.starts_with("rayQuery") => (Ty::Other, Some(Scalar::F32)),
            _ if name.ends_with("HitVertexPositions") => (Ty::Array(VEC3.into(), Some(3)), None),
            _ => return self.generic_call(name, arguments),
        };
        arguments.iter().for_each(|argument| self.convert(argument, scalar));
        (ty, None)
    }

    fn texture_call(&mut self, name: &str, arguments: &'a [Expr<'a>]) -> Ty {
        let texture = arguments.iter().map(|argument| self.out.ty(argument)).find(|ty| matches!(ty, Ty::Texture(..)));
        let Some(Ty::Texture(size, texel)) = texture.cloned() else { return Ty::Other };
        let samples = name.starts_with("textureSample") || name.starts_with("textureGather");
        // Sampling takes float vectors until the offset.
        let mut floats = usize::from(samples) + if name.ends_with("Grad") { 2 } else { 0 };
        for argument in arguments {
            if matches!(self.out.ty(argument), Ty::Vector(..)) && floats > 0 {
                floats -= 1;
                self.convert(argument, Some(Scalar::F32));
            }
        }
        if let Some(last) = arguments.last().filter(|_| name == "textureStore" || name.starts_with("textureAtomic")) {
            self.convert(last, texel.scalar());
        }
        match name {
            "textureDimensions" => Ty::clone(&size),
            _ if name.starts_with("textureNum") => U32,
            _ if name.starts_with("textureGather") => Ty::Vector(4, texel.scalar().unwrap_or(Scalar::F32)),
            _ => Ty::clone(&texel),
        }
    }

    pub fn ray_struct(&mut self, name: &'a str) -> Ty {
        let transform = Ty::Matrix(4, 3, Scalar::F32);
        let groups: &[(&[&str], Ty)] = if name == "RayDesc" {
            &[(&["flags", "cull_mask"], U32), (&["tmin", "tmax"], F32), (&["origin", "dir"], VEC3)]
        } else {
            &[
                (&["kind"], U32),
                (&["t"], F32),
                (&["instance_custom_data", "instance_index", "sbt_record_offset"], U32),
                (&["geometry_index", "primitive_index"], U32),
                (&["barycentrics"], Ty::Vector(2, Scalar::F32)),
                (&["front_face"], BOOL),
                (&["object_to_world", "world_to_object"], transform),
            ]
        };
        let fields = groups.iter().flat_map(|(names, ty)| names.iter().map(|name| (*name, ty.clone())));
        self.new_struct(None, name, fields.collect())
    }

    pub fn new_struct(&mut self, symbol: Option<SymbolId>, name: &'a str, fields: Vec<(&'a str, Ty)>) -> Ty {
        let structs = &mut self.out.structs;
        let is_same = |known: &Struct| known.symbol.is_none() && known.fields == fields;
        Ty::Struct(symbol.map_or_else(|| structs.iter().position(is_same), |_| None).unwrap_or_else(|| {
            structs.push(Struct { symbol, name, fields, is_zeroed: false });
            structs.len() - 1
        }))
    }
}
