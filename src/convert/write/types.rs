//! Types, the attributes that TypeScript writes as types, and zeros.

use super::Writer;
use crate::convert::layout::{Doc, Expr as Ts, assignment, bracketed, docs};
use crate::convert::meaning::{Scalar, Ty};
use crate::convert::syntax::{Attributes, Expr, ExprKind, ItemKind, Keyword};
use crate::frontend::builtins::names::is_type;

pub fn generic(name: &str, mut arguments: Vec<Doc>) -> Doc {
    match arguments.len() {
        0 => name.into(),
        1 => docs![name, "<", arguments.pop(), ">"],
        _ => docs![name, bracketed("<", arguments, ">").group()],
    }
}

pub fn quoted(word: &Expr) -> Doc {
    format!("\"{}\"", word.word()).into()
}

/// An object type, unless it would be empty.
pub fn options(members: Vec<Doc>) -> Option<Doc> {
    (!members.is_empty()).then(|| docs!["{ ", Doc::join(members, "; "), " }"])
}

/// The names of a scalar, vector or matrix type, the usual one first.
fn spellings(ty: &Ty) -> Vec<String> {
    let scalar = ty.scalar().unwrap_or(Scalar::F32).concrete();
    let stems = match *ty {
        Ty::Vector(lanes, _) => vec![format!("vec{lanes}")],
        Ty::Matrix(columns, rows, _) if columns == rows && scalar == Scalar::F32 => {
            vec![format!("mat{columns}"), format!("mat{columns}x{rows}")]
        }
        Ty::Matrix(columns, rows, _) => vec![format!("mat{columns}x{rows}")],
        _ => return vec![scalar.name().to_owned()],
    };
    let long = &stems[stems.len() - 1];
    let letter = (scalar == Scalar::F16).then_some("h").or((scalar.bits() == 32).then(|| &scalar.name()[..1]));
    let short = stems.iter().filter(|_| scalar == Scalar::F32).cloned();
    short.chain(letter.map(|letter| format!("{long}{letter}"))).chain([format!("{long}<{}>", scalar.name())]).collect()
}

impl<'a> Writer<'_, 'a> {
    /// The name that makes a scalar, a vector or a matrix.
    pub fn constructor(&self, ty: &Ty) -> String {
        self.names.builtin(&spellings(ty).iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// A type that the WGSL does not write.
    pub fn inferred_type(&self, ty: &Ty) -> Doc {
        match ty {
            Ty::Array(element, Some(length)) => {
                generic("array", vec![self.inferred_type(element), length.to_string().into()])
            }
            Ty::Array(element, None) => docs![self.inferred_type(element), "[]"],
            Ty::Struct(id) => match &self.meaning.structs[*id] {
                own if let Some(symbol) = own.symbol => self.names.of(symbol).into(),
                own if own.name.is_empty() => {
                    let field = |(name, ty): &(&str, Ty)| docs![*name, ": ", self.inferred_type(ty)];
                    options(own.fields.iter().map(field).collect()).into()
                }
                own => own.name.into(),
            },
            _ => spellings(ty).swap_remove(0).into(),
        }
    }

    /// What the alias `written` stands for, if it is one that the TypeScript does without.
    pub fn dropped_alias(&self, written: &Expr) -> Option<&'a Expr<'a>> {
        let ItemKind::Alias(name, target) = &self.meaning.symbol(written)?.item?.kind else { return None };
        self.drops_alias(name.text, target).then_some(target)
    }

    pub fn drops_alias(&self, name: &str, target: &Expr) -> bool {
        is_type(name) || matches!(self.meaning.ty(target), Ty::Pointer(_))
    }

    /// A pointer's is that of what it points to.
    pub fn ty(&mut self, written: &'a Expr<'a>) -> Doc {
        let (name, ty) = (written.word(), self.meaning.ty(written));
        match written.template() {
            _ if let Some(target) = self.dropped_alias(written) => self.ty(target),
            _ if let Some(id) = self.meaning.facts[written.id].symbol => self.names.of(id).into(),
            _ if matches!(ty, Ty::Scalar(_) | Ty::Vector(..) | Ty::Matrix(..)) => self.inferred_type(ty),
            [_, pointee, ..] if name == "ptr" => self.ty(pointee),
            [element] if name == "array" => docs![self.ty(element), "[]"],
            [element, length] if name.ends_with("array") && !name.starts_with("texture") => {
                generic(name, vec![self.ty(element), self.length(length)])
            }
            words if name.starts_with("texture_storage") || matches!(name, "ray_query" | "acceleration_structure") => {
                generic(name, words.iter().map(quoted).collect())
            }
            arguments => generic(name, arguments.iter().map(|argument| self.ty(argument)).collect()),
        }
    }

    /// A number in a type, which TypeScript takes as a literal or as the type of a constant.
    pub fn number_type(&mut self, value: &'a Expr<'a>) -> Doc {
        match (&value.kind, self.meaning.whole(value)) {
            (ExprKind::Number(_), _) => (&self.value(value).expr).into(),
            (ExprKind::Path(..), _) | (_, None) => self.length(value),
            (_, Some(number)) => number.to_string().into(),
        }
    }

    /// The same, where a computed one keeps its formula in a constant.
    fn length(&mut self, value: &'a Expr<'a>) -> Doc {
        let (meaning, text) = (self.meaning, self.comments.text(value.span));
        let parts = || value.descendants().filter_map(|part| meaning.symbol(part));
        let is_global = parts().all(|symbol| symbol.item.is_some());
        let name = match (&value.kind, self.meaning.facts[value.id].symbol) {
            (ExprKind::Number(_), _) => return self.number_type(value),
            (_, Some(id)) => self.names.of(id),
            _ if let Some(name) = self.lengths.get(text).filter(|_| is_global) => name.clone(),
            _ => {
                let name = self.names.fresh(&format!("{}_LENGTH", upper_case(self.subject)));
                let is_formula = parts().any(|symbol| symbol.keyword() == Some(Keyword::Override));
                let ty = is_formula.then(|| docs![": override<", self.inferred_type(self.meaning.ty(value)), ">"]);
                let formula = self.value(value).expr;
                self.prelude.push(docs![value.span, assignment(docs!["const ", &*name, ty, " ="], &formula), ";"]);
                if self.labels.is_empty() {
                    self.lengths.insert(text, name.clone());
                    self.names.keep();
                }
                name
            }
        };
        docs!["typeof ", name]
    }

    /// The type of an input or output, with its attributes. Only a varying is interpolated.
    pub fn attributed_type(&mut self, attributes: &'a Attributes<'a>, written: &'a Expr<'a>, may_vary: bool) -> Doc {
        let mut members = Vec::new();
        match attributes.arguments("interpolate").filter(|_| may_vary) {
            Some([kind]) => members.push(docs!["interpolate: ", quoted(kind)]),
            Some(words) => members.push(docs!["interpolate: [", Doc::join(words.iter().map(quoted), ", "), "]"]),
            None => {}
        }
        let source = attributes.argument("blend_src").and_then(|source| self.meaning.whole(source));
        members.extend(source.map(|source| format!("blend_src: {source}").into()));
        let (name, mut arguments, flag) = match (attributes.argument("builtin"), attributes.argument("location")) {
            (Some(which), _) => {
                members.clear();
                let ty = self.meaning.ty(written).is_object().then(|| self.ty(written));
                ("builtin", [quoted(which)].into_iter().chain(ty).collect(), "invariant")
            }
            (_, Some(location)) => ("location", vec![self.number_type(location), self.ty(written)], "per_primitive"),
            _ => return self.ty(written),
        };
        members.extend(attributes.has(flag).then(|| docs![flag, ": true"]));
        arguments.extend(options(members));
        generic(name, arguments)
    }

    /// The value of the type `ty`, which `written` names if it is an array, that is all zeros.
    pub fn zero(&mut self, ty: &Ty, mut written: Option<&'a Expr<'a>>) -> Ts {
        match ty {
            Ty::Scalar(Scalar::Bool) => Ts::Name("false".to_owned()),
            Ty::Scalar(_) => Ts::Number("0".to_owned()),
            Ty::Struct(id) => match &self.meaning.structs[*id] {
                own if let Some(symbol) = own.symbol => Ts::call(docs!["new ", self.names.of(symbol)], []),
                own => {
                    let field = |(name, ty): &(&str, Ty)| ((*name).to_owned(), self.zero(ty, None).into());
                    Ts::Object(own.fields.iter().map(field).collect())
                }
            },
            Ty::Array(element, length) => {
                while let Some(item) = written.and_then(|written| self.meaning.symbol(written)?.item) {
                    written = if let ItemKind::Alias(_, target) = &item.kind { Some(target) } else { None };
                }
                let arguments = match written.map(Expr::template) {
                    Some([element, length]) => vec![self.ty(element), self.length(length)],
                    _ => vec![self.inferred_type(element), length.unwrap_or_default().to_string().into()],
                };
                Ts::call(generic(&self.names.builtin(&["array"]), arguments), [])
            }
            _ => Ts::call(self.constructor(ty), []),
        }
    }
}

/// `tileA` as `TILE_A`.
fn upper_case(name: &str) -> String {
    let starts_word = |(at, letter): (usize, char)| letter.is_uppercase() && name[..at].ends_with(char::is_lowercase);
    let letter = |own: (usize, char)| starts_word(own).then_some('_').into_iter().chain(own.1.to_uppercase());
    name.char_indices().flat_map(letter).collect()
}
