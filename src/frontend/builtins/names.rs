//! The names that every file has, besides those in the table of builtins.

use super::{ArrayFunction, Builtin, CONSTANTS, Library};
use crate::frontend::types::{Texture, Ty};

/// The types that a misspelt name is most likely to mean.
#[rustfmt::skip]
pub const COMMON_TYPES: [&str; 26] = [
    "f32", "f16", "i32", "u32", "bool", "number", "boolean",
    "vec2", "vec3", "vec4", "vec2i", "vec3i", "vec4i", "vec2u", "vec3u", "vec4u", "mat2", "mat3", "mat4",
    "array", "atomic", "sampler", "sampler_comparison", "builtin", "location", "Record",
];

/// The types that say where a top-level declaration lives.
pub const WRAPPERS: [&str; 6] = ["uniform", "storage", "workgroup", "override", "define", "task_payload"];

const OTHER_TYPES: [&str; 15] = [
    "when",
    "coherent",
    "volatile",
    "acceleration_structure",
    "ray_query",
    "immediate",
    "binding_array",
    "Array",
    "ReadonlyArray",
    "Readonly",
    "ReturnType",
    "group",
    "binding",
    "inout",
    "out",
];

/// A call that no row of the table could describe, since it takes types or is a statement.
#[derive(Clone, Copy, PartialEq)]
pub enum Intrinsic {
    Array,
    Fill,
    StructuredClone,
    Clone,
    Boolean,
    Discard,
    ConstAssert,
    Grad,
}

impl Intrinsic {
    const NAMES: [(&str, Self); 8] = [
        ("array", Self::Array),
        ("fill", Self::Fill),
        ("structuredClone", Self::StructuredClone),
        ("clone", Self::Clone),
        ("Boolean", Self::Boolean),
        ("discard", Self::Discard),
        ("const_assert", Self::ConstAssert),
        ("grad", Self::Grad),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|(known, _)| *known == name).map(|(_, intrinsic)| intrinsic)
    }
}

/// The names of types, apart from the rarer spellings of scalars, vectors and matrices.
pub fn types() -> impl Iterator<Item = &'static str> {
    COMMON_TYPES.into_iter().chain(Texture::NAMES).chain(WRAPPERS).chain(OTHER_TYPES)
}

/// The functions that are neither constructors nor in the table.
pub fn other_functions() -> impl Iterator<Item = &'static str> {
    let folds = ArrayFunction::ALL.iter().filter(|function| !function.is_method).map(|function| function.name);
    Intrinsic::NAMES.into_iter().map(|(name, _)| name).chain(folds.filter(|name| Builtin::named(name).is_none()))
}

pub fn is_type(name: &str) -> bool {
    Ty::numeric(name).is_some() || types().any(|known| known == name)
}

/// Whether a program's own type of this name is meant, where it has one. The other built-in types always win.
pub fn yields_to_the_author(name: &str) -> bool {
    matches!(name, "i64" | "u64" | "i16" | "u16" | "acceleration_structure" | "ray_query" | "texture_external")
        || Ty::numeric(name).is_some_and(Ty::is_double)
}

pub fn is_value(name: &str) -> bool {
    matches!(name, "undefined" | "_" | "globalThis" | "console")
        || Library::named(name).is_some()
        || Ty::numeric(name).is_some()
        || Builtin::named(name).is_some()
        || CONSTANTS.iter().any(|constant| constant.is_free && constant.name == name)
        || other_functions().any(|known| known == name)
}

/// Whether a program that leaves `name` to us needs what `rays.ts` declares.
pub fn needs_rays(name: &str) -> bool {
    matches!(name, "ray_query" | "traceRay" | "RayDesc" | "RayIntersection") || name.starts_with("RAY_")
}
