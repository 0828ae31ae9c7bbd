//! The table of builtins as text: declarations for TypeScript, and a page for people.

use crate::frontend::builtins::describe::{call_signature, description, ray_declarations};
use crate::frontend::builtins::{Builtin, CONSTANTS, Library, Op};
use crate::frontend::resolve::BuiltIn;
use crate::frontend::types::{Scalar, Texture, Ty, numeric_types};

/// A `.d.ts` with which TypeScript resolves every name that the language has.
///
/// TypeScript has no operators on vectors, so there every numeric type is `number`.
pub fn declarations() -> String {
    let mut text = include_str!("preamble.d.ts").to_owned();
    for (specifier, package) in BuiltIn::PACKAGES {
        let exports = package.text().lines().filter(|line| line.starts_with("export function "));
        let exports: String = exports.map(|line| format!("  {};\n", line.trim_end_matches(" {"))).collect();
        text += &format!("declare module {specifier:?} {{\n{exports}}}\n\n");
    }
    for name in numeric_types() {
        let ty = match Ty::numeric(&name) {
            Some(Ty::Scalar(Scalar::Bool)) => "boolean",
            Some(Ty::Vector(_, Scalar::Bool)) => "any",
            // Both a `number` and a `bigint` may be one.
            Some(Ty::Scalar(Scalar::U64 | Scalar::I64)) => "any",
            _ => "number",
        };
        let lane = if matches!(Ty::numeric(&name), Some(Ty::Scalar(_))) { "" } else { "<_ = unknown>" };
        text += &format!("type {name}{lane} = {ty};\ndeclare function {name}{lane}(...parts: any[]): {name};\n");
    }
    text.extend(Texture::NAMES.map(|name| format!("interface {name}<Texel = f32, Access = \"write\"> {{}}\n")));
    text.extend(
        CONSTANTS
            .iter()
            .filter(|constant| constant.is_free)
            .map(|constant| format!("declare const {}: f32;\n", constant.name)),
    );
    for declared in ray_declarations() {
        match declared.keyword {
            "const" => text += &format!("declare const {}: u32;\n", declared.name),
            "interface" => text += &format!("{}\n", declared.text),
            // A declaration has no defaults, so the preamble has the functions.
            _ => {}
        }
    }
    for form in Builtin::all().iter().filter(|form| form.is_free()) {
        let declared = match form.op {
            Op::Texture(_) => format!("{}(...operands: any[]): any", form.name),
            _ => format!("{}<_ = unknown>{}", form.name, call_signature(form)),
        };
        text += &format!("/** {} */\ndeclare function {declared};\n", description(form));
    }
    text
}

/// The page `docs/builtins.md`.
#[doc(hidden)]
pub fn builtin_reference() -> String {
    let cell = |text: String| text.replace('|', "\\|");
    let row =
        |form: &Builtin| format!("| `{}{}` | {} |\n", form.name, cell(call_signature(form)), cell(description(form)));
    let shared: Vec<_> =
        Library::Math.members().filter(|name| Builtin::named(&format!("Math.{name}")).is_none()).collect();
    let free: Vec<_> = CONSTANTS.iter().filter(|constant| constant.is_free).map(|constant| constant.name).collect();
    format!(
        "# Builtin functions\n\n\
         This page is generated from `src/frontend/builtins/table.rs`.\n\n\
         `Lane<T>` is the scalar that `T` is made of, and `Lanes<T, S>` is `T`'s shape made of `S`. A `Place` is\n\
         an atomic, an array or a workgroup variable, written as it is: `atomicAdd(counts[i], 1)`. A texture\n\
         function takes `layer` only for an array texture, and its types follow from the texture's.\n\n\
         Besides those in the table, `Math` has `{}`.\n\n\
         These constants need no `Math.`: `{}`.\n\n\
         | Function | Meaning |\n| --- | --- |\n{}",
        shared.join("`, `"),
        free.join("`, `"),
        Builtin::all().iter().map(row).collect::<String>()
    )
}
