//! What an editor is told of the names that no file declares.

use crate::frontend::builtins::{Builtin, CONSTANTS, Library, describe, names};
use crate::frontend::check::interface::values::BUILTIN_VALUES;
use crate::frontend::resolve::Space;
use crate::frontend::types::{Length, Side, Ty, numeric_types};
use crate::frontend::{Kind, Name};

/// How each is written, and what it is for. A type that is not here shows only its name.
#[rustfmt::skip]
const TYPES: &[(&str, &str)] = &[
    ("define<T>", "A constant that the host sets when compiling. `T` is a scalar, an enum or a union of strings."),
    ("when<CONDITION, T, Otherwise?>", "`T` if the constant holds, and otherwise the second type. With none, what has this type does not exist."),
    ("override<T, { id?, required? }?>", "A constant that the host sets when it makes a pipeline."),
    ("task_payload<T>", "What a task entry hands to its mesh entry."),
    ("coherent<Storage>", "A storage buffer whose writes other invocations see with no barrier."),
    ("volatile<Storage>", "A storage buffer that is read anew each time."),
    ("binding_array<T, N?>", "Resources in one slot. With no length, there are as many as the layout says."),
    ("atomic<T>", "A `u32`, `i32`, `u64`, `i64` or `f32` for the `atomic` functions."),
    ("acceleration_structure<\"vertex_return\"?>", "A scene that rays are traced through."),
    ("ray_query<\"vertex_return\"?>", "A search along one ray. Declare it with `let`, and give it to the `rayQuery` functions."),
    ("texture_external", "A video frame."),
    ("u64", "An unsigned integer of 64 bits. From 2 ** 53 on, a literal ends in `n`."),
    ("i64", "A signed integer of 64 bits. From 2 ** 53 on, a literal ends in `n`."),
    ("u16", "An unsigned integer of 16 bits."),
    ("i16", "A signed integer of 16 bits."),
];

/// The calls that are neither in the table nor in a file, each with its parameters.
#[rustfmt::skip]
const CALLS: &[(&str, &[&str], &str)] = &[
    ("vertex", &["entry"], "Makes an exported constant a vertex entry."),
    ("fragment", &["entry", "options?: { early_depth_test }"], "Makes an exported constant a fragment entry."),
    ("compute", &["size: [x, y?, z?]", "entry"], "Makes an exported constant a compute entry."),
    ("task", &["size: [x, y?, z?]", "entry", "options: { payload }"], "Makes an exported constant a task entry, which returns how many mesh workgroups to start."),
    ("mesh", &["size: [x, y?, z?]", "entry", "options: { output, payload? }"], "Makes an exported constant a mesh entry, which fills its `output`."),
    ("grad", &["f: (x: X) => R", "x: X", "direction?: X"], "The derivative of `f` at `x`, by the chain rule. For a vector or a struct it is the gradient, unless there is a direction."),
    ("const_assert", &["condition: bool", "why?: string"], "Refuses to compile unless a constant condition holds."),
];

fn call(name: &str, parameters: Vec<String>, result: &str, doc: Option<&str>) -> Name {
    let signature = format!("function {name}({}){result}", parameters.join(", "));
    Name { parameters: vec![parameters], doc: doc.map(Into::into), ..Name::built_in(name, Kind::Function, signature) }
}

fn type_name(name: &str) -> Name {
    let described = TYPES.iter().find(|(form, _)| form.split('<').next() == Some(name));
    let signature = described.map_or(name, |(form, _)| form).to_owned();
    Name { doc: described.map(|(_, doc)| (*doc).into()), ..Name::built_in(name, Kind::Type, signature) }
}

/// What `rays.ts` exports. A program has that file only once it mentions one of them.
fn ray_names() -> impl Iterator<Item = Name> {
    describe::ray_declarations().map(|declared| match declared.keyword {
        "function" => call(declared.name, declared.parameters(), declared.result(), declared.doc),
        "const" => Name::built_in(declared.name, Kind::Constant, declared.text.into()),
        _ => Name::built_in(declared.name, Kind::Type, declared.text.into()),
    })
}

/// The names that every file has.
pub fn names_in(space: Space) -> Vec<Name> {
    let (numeric, plain) = (numeric_types(), |name: &str, kind| Name::built_in(name, kind, name.to_owned()));
    let rays = ray_names().filter(|name| (name.kind == Kind::Type) == (space == Space::Type));
    if space == Space::Type {
        return numeric.iter().map(|name| type_name(name)).chain(names::types().map(type_name)).chain(rays).collect();
    }
    let functions =
        Builtin::all().chunk_by(|a, b| a.name == b.name).filter(|forms| forms[0].is_free()).map(Name::of_builtin);
    let constructors = numeric.iter().map(|name| call(name, vec!["...parts".into()], &format!(": {name}"), None));
    let constants = CONSTANTS.iter().filter(|constant| constant.is_free).map(|constant| {
        let signature = format!("const {}: f32 = {}", constant.name, constant.value as f32);
        Name::built_in(constant.name, Kind::Constant, signature)
    });
    let calls = CALLS.iter().map(|(name, parameters, doc)| {
        call(name, parameters.iter().map(|parameter| (*parameter).into()).collect(), "", Some(doc))
    });
    functions
        .chain(constructors)
        .chain(constants)
        .chain(calls)
        .chain(rays)
        .chain(names::other_functions().map(|name| plain(name, Kind::Function)))
        .chain(Library::ALL.map(|library| plain(library.name(), Kind::Namespace)))
        .collect()
}

/// What may stand in `builtin<"...">`.
pub fn built_in_values() -> Vec<Name> {
    let values = BUILTIN_VALUES.iter().map(|value| {
        let ty =
            if let Ty::Array(_, Length::Runtime) = value.ty { "array<T, N>".into() } else { describe::show(value.ty) };
        let sides: Vec<_> = value.sides.iter().map(Side::to_string).collect();
        let doc = Some(format!("It may be {}.", sides.join(", or ")));
        Name { doc, ..Name::built_in(value.name, Kind::Constant, format!("builtin<\"{}\">: {ty}", value.name)) }
    });
    values.collect()
}
