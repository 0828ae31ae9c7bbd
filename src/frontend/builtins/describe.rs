//! A builtin in words, for editors and for the reference.

use super::{Builtin, Op, Slot};
use crate::budget::Budget;
use crate::frontend::types::{Predeclared, Ty, TypeArena, Types};

/// A type that no program declares.
pub fn show(ty: Ty<'static>) -> String {
    Types::new(&TypeArena::default(), &Budget::new()).show(ty)
}

fn spell(slot: Slot) -> String {
    let spelling = match slot {
        Slot::Exactly(ty) => return show(ty),
        Slot::T => "T",
        Slot::Splat => "T | Lane<T>",
        Slot::Lane => "Lane<T>",
        Slot::Exponent => "Lanes<T, i32>",
        Slot::Condition => "bool | Lanes<T, bool>",
        Slot::Integer => "i32 | u32",
        Slot::Transposed => "Transposed<T>",
        Slot::Struct(Predeclared::Modf) => "{ fract: T; whole: T }",
        Slot::Struct(Predeclared::Frexp) => "{ fract: T; exp: Lanes<T, i32> }",
        Slot::Struct(Predeclared::Exchange) => "{ old_value: T; exchanged: bool }",
        Slot::Named(name) => name,
        Slot::Memory => "Place",
        Slot::Void => "void",
    };
    spelling.to_owned()
}

/// Each as `name: type`. A texture function's types follow from its texture.
pub fn parameters(form: &Builtin) -> Vec<String> {
    let parameter = |(index, name): (usize, &str)| match name {
        _ if matches!(form.op, Op::Texture(_)) => name.to_owned(),
        "..." => format!("...more: ({})[]", spell(form.slot(index))),
        _ => format!("{name}: {}", spell(form.slot(index))),
    };
    form.names.split_whitespace().enumerate().map(parameter).collect()
}

/// What follows the name: `(a: T, b: T, t: T | Lane<T>): T`.
pub fn call_signature(form: &Builtin) -> String {
    let result = if matches!(form.op, Op::Texture(_)) { String::new() } else { format!(": {}", spell(form.result)) };
    format!("({}){result}", parameters(form).join(", "))
}

pub fn description(form: &Builtin) -> String {
    if form.family.scalars.is_empty() { form.doc.to_owned() } else { format!("{} `T` is {}.", form.doc, form.family) }
}

/// An export of `rays.ts`, as Prettier lays it out.
pub struct RayDeclaration {
    /// `const`, `interface` or `function`.
    pub keyword: &'static str,
    pub name: &'static str,
    /// From the keyword on, with no function's body.
    pub text: &'static str,
    pub doc: Option<&'static str>,
}

impl RayDeclaration {
    /// A function's, which are all on one line or have a line each.
    pub fn parameters(&self) -> Vec<String> {
        let list = self.text.strip_suffix(self.result()).and_then(|head| head.strip_suffix(')')?.split_once('('));
        let list = list.map_or("", |(_, list)| list);
        let parts = list.split(if list.contains('\n') { '\n' } else { ',' });
        parts.map(|part| part.trim().trim_end_matches(',').to_owned()).filter(|part| !part.is_empty()).collect()
    }

    /// A function's, with its colon.
    pub fn result(&self) -> &'static str {
        self.text.rsplit_once(')').map_or("", |(_, result)| result)
    }
}

pub fn ray_declarations() -> impl Iterator<Item = RayDeclaration> {
    let source = include_str!("rays.ts");
    source.match_indices("\nexport ").filter_map(|(start, marker)| {
        let (before, text) = (&source[..start], &source[start + marker.len()..]);
        let (keyword, rest) = text.split_once(' ')?;
        let end = match keyword {
            "const" => text.find(';')?,
            "function" => text.find(" {\n")?,
            _ => text.find("\n}")? + 2,
        };
        let doc = before.strip_suffix(" */").and_then(|before| before.rsplit_once("/** ")).map(|(_, doc)| doc);
        Some(RayDeclaration { keyword, name: rest.split([':', ' ', '(', '<']).next()?, text: &text[..end], doc })
    })
}
