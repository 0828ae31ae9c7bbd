//! A builtin in words, for editors and for the reference.

use super::{Builtin, Op, Slot};
use crate::budget::Budget;
use crate::frontend::types::{Predeclared, TypeArena, Types};

fn spell(slot: Slot) -> String {
    let spelling = match slot {
        Slot::Exactly(ty) => return Types::new(&TypeArena::default(), &Budget::new()).show(ty),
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
