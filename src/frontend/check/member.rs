//! Fields, swizzles, indexing, and the members of namespaces, enums and classes.

use super::classes::{MemberKind, member_name};
use super::expr::{Access, Typed, Usage};
use super::literal::Hint;
use super::lookout::Among;
use super::scope::Symbol;
use super::{Checker, Meaning, Swizzle, Traits};
use crate::diagnostic::Code;
use crate::frontend::builtins::{Builtin, CONSTANTS};
use crate::frontend::constant::Const;
use crate::frontend::effects::{Step, Term};
use crate::frontend::ids::StructId;
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::types::{Callable, I32, Length, Scalar, StructKind, Ty, U32};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    pub(super) fn member(
        &mut self,
        member: &'a ast::MemberExpr,
        optional: bool,
        usage: Usage,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let span = member.at();
        let name = member_name(&member.prop);
        if let Some((name, at)) = &name {
            match self.path(&member.obj) {
                Some(Symbol::Class(class)) => return self.static_member(class, class, name, *at, span, usage, hint),
                Some(Symbol::Math) => return self.math_member(name, *at, hint),
                Some(Symbol::Namespace(scope)) => {
                    let symbol = self.namespace_value(scope, name, *at);
                    return self.symbol(symbol, name, span, usage, hint);
                }
                Some(Symbol::Enum(scope)) => return self.enum_member(scope, name, *at),
                _ => {}
            }
        }
        let (object, traits) = self.with_traits(|checker| checker.object(&member.obj, optional));
        let mut typed = match (&member.prop, name) {
            (ast::MemberProp::Computed(index), _) => self.index(object, &index.expr, span, usage),
            (_, Some((name, at))) => self.property(object, &name, at, span, usage),
            _ => Typed::error(span),
        };
        // A length is known without its array, but what finds the array must still run.
        if traits.has(Traits::ANY_WRITE) {
            typed.constant = None;
        }
        typed
    }

    fn enum_member(&mut self, scope: crate::frontend::ids::ScopeId, name: &Atom, at: Span) -> Typed<'a> {
        self.look(at, Among::Enum(scope));
        if let Some(&(member, _)) = self.symbols.get(&(scope, Space::Value, name.clone())) {
            return self.symbol(member, name, at, Usage::Read, Hint::None);
        }
        let members = if self.can_suggest() { self.names_in(&[scope], Space::Value) } else { Vec::new() };
        let near = self.nearest(name, members);
        self.error(Code::UnknownName, at, format!("this enum has no member `{name}`")).did_you_mean(near);
        Typed::error(at)
    }

    pub(super) fn math_member(&mut self, name: &str, at: Span, hint: Hint<'a>) -> Typed<'a> {
        self.look(at, Among::Math);
        if let Some(constant) = CONSTANTS.iter().find(|constant| constant.in_math && constant.name == name) {
            return self.number(NumberLiteral { value: constant.value, is_integer: false }, at, hint);
        }
        if let Some(forms) = Builtin::of_math(name) {
            return Typed::new(Ty::Function(Callable::Builtin(forms[0].name)), at);
        }
        let near = self.nearest(name, Builtin::math_members());
        let error = self.error(Code::UnknownName, at, format!("`Math` has no `{name}` in a shader"));
        match name {
            "random" => error
                .help("a GPU has no source of randomness; hash a seed with `random(seed)`, or with `typeshade/random`"),
            _ if Builtin::named(name).is_some() => {
                error.help(format!("call the builtin `{name}(...)` without `Math.`"))
            }
            _ => error.did_you_mean(near),
        };
        Typed::error(at)
    }

    /// The part of `object` that `step` leads to, with the type `ty`.
    pub(super) fn part_of(&mut self, object: &Typed<'a>, step: Step, ty: Ty<'a>, span: Span) -> Typed<'a> {
        let is_object = object.ty.is_object();
        let access = match &object.access {
            Access::Nothing => Access::Nothing,
            _ if is_object => Access::Part,
            Access::Returned | Access::Setter(_) => Access::Nothing,
            Access::Lanes { repeated: true } => Access::Lanes { repeated: true },
            // `readonly` is shallow, as in TypeScript: it does not guard the lanes of a field.
            _ if matches!(object.ty, Ty::Matrix(..)) => Access::Column,
            _ => Access::Lanes { repeated: false },
        };
        let place = object.place.as_ref().map(|place| if is_object { place.join(&[step]) } else { place.clone() });
        let container = match &object.place {
            Some(place) if is_object => Some((object.span, place.path.len(), self.mark())),
            _ => object.container,
        };
        Typed { place, access, container, ..Typed::new(ty, span) }
    }

    /// The field, element or lane at a constant `index`.
    pub(super) fn constant_part(&mut self, object: &Typed<'a>, index: usize, span: Span) -> Typed<'a> {
        let ty = self.out.types.part(object.ty, index);
        let step = self.step_to(object.ty, index);
        let constant = object.constant.as_ref().map(|whole| whole.part(index, ty));
        Typed { meaning: Meaning::Part(index), constant, ..self.part_of(object, step, ty, span) }
    }

    pub(super) fn step_to(&self, ty: Ty<'a>, index: usize) -> Step {
        match ty {
            Ty::Struct(id) if !self.has_length(ty) => Step::Field(self.out.types.structs[id].fields[index].span.start),
            _ => Step::Index(Term::Zero, index as i64),
        }
    }

    /// `object.name`, where `at` is the name and `span` the whole.
    pub(super) fn property(&mut self, object: Typed<'a>, name: &Atom, at: Span, span: Span, usage: Usage) -> Typed<'a> {
        self.look(at, Among::Members(object.ty));
        let (code, help, near) = match object.ty {
            Ty::Error => return Typed::error(span),
            Ty::Struct(_) | Ty::Array(..) | Ty::BindingArray(..) if name == "length" && self.has_length(object.ty) => {
                return self.length_of(&object, span);
            }
            Ty::Struct(id) => return self.field(object, id, name, at, span, usage),
            Ty::Vector(width, scalar) => match Swizzle::parse(name, width) {
                Some(swizzle) => return self.swizzle(&object, swizzle, scalar, span),
                None if name == "length" => (Code::UnknownName, "write `length(v)`".into(), None),
                None => (
                    Code::UnknownName,
                    format!(
                        "a swizzle is up to four of `{}`, or of `{}`",
                        &"xyzw"[..width.into()],
                        &"rgba"[..width.into()]
                    ),
                    None,
                ),
            },
            Ty::Record(Ty::Key(keys), ..) => match keys.iter().position(|key| key == name) {
                Some(index) => return self.constant_part(&object, index, span),
                None => (Code::UnknownName, "a `Record` has only its keys".into(), self.nearest(name, *keys)),
            },
            Ty::Array(..) => (
                Code::ArrayMethod,
                "an array has `length`, and methods that must be called".into(),
                self.nearest(name, ["length"]),
            ),
            Ty::Matrix(..) => (Code::UnknownName, "index it: `m[column][row]`".into(), None),
            _ => (Code::UnknownName, "it has no members; use a builtin function".into(), None),
        };
        let message = format!("`{}` has no `{name}`", self.show(object.ty));
        self.error(code, at, message).help(help).did_you_mean(near);
        Typed::error(span)
    }

    fn has_length(&self, ty: Ty<'a>) -> bool {
        !matches!(ty, Ty::Struct(id) if self.out.types.structs[id].kind != StructKind::Tuple)
    }

    fn length_of(&mut self, array: &Typed<'a>, span: Span) -> Typed<'a> {
        let length = self.out.types.list_length(array.ty).map(|count| Length::Fixed(count as u32));
        let typed = match length.or(array.ty.indexed().map(|(_, length)| length)) {
            Some(Length::Fixed(count)) => Typed::constant(I32, span, Const::Number(count.into())),
            _ => Typed::new(U32, span),
        };
        Typed { meaning: Meaning::Length, ..typed }
    }

    fn swizzle(&mut self, vector: &Typed<'a>, swizzle: Swizzle, scalar: Scalar, span: Span) -> Typed<'a> {
        let lanes = swizzle.lanes();
        if let [lane] = lanes {
            return self.constant_part(vector, (*lane).into(), span);
        }
        let lane = |whole: &Const, lane: &u8| whole.part((*lane).into(), Ty::Scalar(scalar));
        let constant =
            vector.constant.as_ref().map(|whole| Const::List(lanes.iter().map(|index| lane(whole, index)).collect()));
        let mut typed = self.part_of(vector, Step::Any, Ty::Vector(lanes.len() as u8, scalar), span);
        if let Access::Lanes { repeated } = &mut typed.access {
            *repeated |= (1..lanes.len()).any(|index| lanes[..index].contains(&lanes[index]));
        }
        Typed { meaning: Meaning::Swizzle(swizzle), constant, ..typed }
    }

    /// The index of the field that `name` means here. A `#` name means that of the class around us.
    pub(super) fn field_index(&mut self, id: StructId, name: &Atom) -> Option<usize> {
        let home = if name.starts_with('#') { self.home() } else { None };
        let fields = &self.out.types.structs[id].fields;
        let own = fields.iter().position(|field| field.name == *name && (home.is_none() || field.owner == home));
        own.or_else(|| fields.iter().position(|field| field.name == *name))
    }

    fn field(&mut self, object: Typed<'a>, id: StructId, name: &Atom, at: Span, span: Span, usage: Usage) -> Typed<'a> {
        let class = self.class_of(id);
        let Some(index) = self.field_index(id, name) else {
            return match self.instance_member(id, name, at) {
                Some((owner, member)) if matches!(member.kind, MemberKind::Accessor(_)) => {
                    self.accessor(super::method::Bound::object(object, id), owner, name, span, usage)
                }
                Some((_, member)) if matches!(member.kind, MemberKind::Field(_)) => self.fail(
                    Code::TooEarly,
                    at,
                    format!("`{name}` is read before it is initialised"),
                    "declare it above this field",
                ),
                Some(_) => self.fail(
                    Code::BadMember,
                    at,
                    format!("`{name}` is a method, so it must be called"),
                    format!("to pass it on, wrap it: `(x) => object.{name}(x)`"),
                ),
                None => Typed::error(span),
            };
        };
        let field = self.out.types.structs[id].fields[index].clone();
        if field.owner.is_some_and(|owner| !self.check_visible(field.visibility, owner, class, name, at)) {
            return Typed::error(span);
        }
        let mut typed = self.constant_part(&object, index, span);
        let is_initializing = self.frame.constructing.is_some_and(|(level, _)| self.class_of(level) == field.owner)
            && self
                .frame
                .instance
                .construction
                .as_ref()
                .is_some_and(|built| object.place == Some(crate::frontend::effects::Root::Var(built.this).into()));
        if field.readonly && !is_initializing && matches!(typed.access, Access::Part) {
            typed.access = Access::Readonly(field.span);
        }
        typed
    }

    fn index(&mut self, object: Typed<'a>, expr: &'a Expr, span: Span, usage: Usage) -> Typed<'a> {
        if let (Some(name), Ty::Struct(_)) = (syntax::string_literal(expr), object.ty) {
            return self.property(object, &name, expr.at(), span, usage);
        }
        let found = self.mark();
        let index = match object.ty {
            Ty::Record(key @ Ty::Key(_), ..) => self.expect(expr, *key),
            _ => self.value(expr, Hint::Integer),
        };
        let tuple_length = self.out.types.list_length(object.ty).map(|count| (Ty::Void, Length::Fixed(count as u32)));
        let Some((element, length)) = object.ty.indexed().or(tuple_length).filter(|_| !index.ty.is_error()) else {
            if !object.ty.is_error() && !index.ty.is_error() {
                self.error(
                    Code::Mismatch,
                    object.span,
                    format!("`{}` cannot be indexed", self.out.types.show(object.ty)),
                )
                .help("only arrays, vectors, matrices and a `Record` can");
            }
            return Typed::error(span);
        };
        if !index.ty.is_integer() && !matches!((index.ty, object.ty), (Ty::Key(_), Ty::Record(Ty::Key(_), ..))) {
            self.mismatch(&index, I32);
            return Typed::error(span);
        }
        let is_inside = |value: f64| value >= 0. && !matches!(length, Length::Fixed(count) if value >= count.into());
        match (index.number(), length) {
            // A branch that a constant drops may be what guards the index.
            (Some(value), _) if !is_inside(value) && !self.frame.flow.reachable && self.frame.function.is_some() => {
                self.constant_part(&object, 0, span)
            }
            (Some(value), _) if value < 0. => {
                self.fail(Code::IndexOutOfRange, index.span, "an index cannot be negative", "count from 0")
            }
            (Some(value), Length::Fixed(count)) if value >= count.into() => {
                let message = format!("the index {value} is past the end of `{}`", self.show(object.ty));
                self.fail(Code::IndexOutOfRange, index.span, message, format!("the last index is {}", count - 1))
            }
            (Some(value), _) if value * self.out.types.measure(element).stride() as f64 > i32::MAX.into() => self.fail(
                Code::IndexOutOfRange,
                index.span,
                format!("the index {value} lies more than 2 GiB into its buffer"),
                "use a smaller one",
            ),
            (Some(value), _) => self.constant_part(&object, value as usize, span),
            (None, _) if element == Ty::Void => self.fail(
                Code::Mismatch,
                index.span,
                "a tuple of mixed types takes only a constant index",
                "use an array, whose elements have one type",
            ),
            (None, _) => {
                let mut object = object;
                if let (Some(place), true) = (&mut object.place, object.ty.is_object()) {
                    self.hold(place, (object.span, place.path.len(), found));
                }
                self.involves(Traits::WORK);
                let step = if element.is_object() { self.index_step(expr) } else { Step::Any };
                self.part_of(&object, step, element, span)
            }
        }
    }
}
