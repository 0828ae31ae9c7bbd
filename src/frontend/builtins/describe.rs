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
        Slot::Memory => "Place",
        Slot::Void => "void",
    };
    spelling.to_owned()
}

/// `mix(a: T, b: T, t: T | Lane<T>): T`. A texture function's types follow from its texture.
pub fn signature(form: &Builtin) -> String {
    if matches!(form.op, Op::Texture(_)) {
        return format!("{}({})", form.name, form.names.replace(' ', ", "));
    }
    let parameter = |(index, name)| match name {
        "..." => format!("...more: ({})[]", spell(form.slot(index))),
        name => format!("{name}: {}", spell(form.slot(index))),
    };
    format!(
        "{}({}): {}",
        form.name,
        form.names.split_whitespace().enumerate().map(parameter).collect::<Vec<_>>().join(", "),
        spell(form.result)
    )
}

pub fn description(form: &Builtin) -> String {
    if form.family.scalars.is_empty() { form.doc.to_owned() } else { format!("{} `T` is {}.", form.doc, form.family) }
}
