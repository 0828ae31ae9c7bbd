//! The table of builtins as text: declarations for TypeScript, and a page for people.

use crate::frontend::builtins::{Builtin, CONSTANTS, Op, Slot};
use crate::frontend::types::{Predeclared, Texture, Ty, TypeArena, Types};

/// Every spelling of a scalar, vector or matrix type.
pub fn numeric_types() -> Vec<String> {
    let shapes = (2..=4).flat_map(|size| {
        [format!("vec{size}"), format!("mat{size}")]
            .into_iter()
            .chain((2..=4).map(move |rows| format!("mat{size}x{rows}")))
    });
    let suffixed = shapes.flat_map(|shape| ["", "f", "i", "u", "h", "b"].map(|suffix| format!("{shape}{suffix}")));
    ["f32", "f16", "i32", "u32", "bool"]
        .map(String::from)
        .into_iter()
        .chain(suffixed)
        .filter(|name| Ty::numeric(name).is_some())
        .collect()
}

fn spell(slot: Slot) -> String {
    let spelling = match slot {
        Slot::Exactly(ty) => return Types::new(&TypeArena::default()).show(ty),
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

/// A `.d.ts` with which TypeScript resolves every name that the language has.
///
/// TypeScript has no operators on vectors, so there every numeric type is `number`.
pub fn declarations() -> String {
    let mut text = include_str!("preamble.d.ts").to_owned();
    for name in numeric_types() {
        let ty = if name == "bool" {
            "boolean"
        } else if name.ends_with('b') {
            "any"
        } else {
            "number"
        };
        text += &format!("type {name} = {ty};\ndeclare function {name}(...parts: any[]): {name};\n");
    }
    text.extend(Texture::NAMES.map(|name| format!("interface {name}<Texel = f32, Access = \"write\"> {{}}\n")));
    text.extend(
        CONSTANTS
            .iter()
            .filter(|constant| constant.is_free)
            .map(|constant| format!("declare const {}: f32;\n", constant.name)),
    );
    for form in Builtin::all().iter().filter(|form| !form.name.contains('.')) {
        let declared = match form.op {
            Op::Texture(_) => format!("{}(...operands: any[]): any", form.name),
            _ => signature(form).replacen('(', "<_ = unknown>(", 1),
        };
        text += &format!("/** {} */\ndeclare function {declared};\n", description(form));
    }
    text
}

/// The page `docs/builtins.md`.
pub fn builtin_reference() -> String {
    let row = |form: &Builtin| {
        format!("| `{}` | {} |\n", signature(form), description(form))
            .replace(" | Lane", " \\| Lane")
            .replace("i32 | u32", "i32 \\| u32")
            .replace("`|`", "`\\|`")
    };
    let shared: Vec<_> =
        Builtin::math_members().filter(|name| Builtin::named(&format!("Math.{name}")).is_none()).collect();
    format!(
        "# Builtin functions\n\n\
         This page is generated from `src/frontend/builtins/table.rs`.\n\n\
         `Lane<T>` is the scalar that `T` is made of, and `Lanes<T, S>` is `T`'s shape made of `S`. A `Place` is\n\
         an atomic, an array or a workgroup variable, written as it is: `atomicAdd(counts[i], 1)`. A texture\n\
         function takes `layer` only for an array texture, and its types follow from the texture's.\n\n\
         Besides those in the table, `Math` has `{}`.\n\n\
         | Function | Meaning |\n| --- | --- |\n{}",
        shared.join("`, `"),
        Builtin::all().iter().map(row).collect::<String>()
    )
}
