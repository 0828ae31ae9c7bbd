//! Mistakes in written types.

use super::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn string_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "a GPU has no strings")
        .with_help("list the strings it may be: `\"low\" | \"high\"`")
}

pub fn keyword_type_without_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "this type has no GPU value")
        .with_help("write a scalar, vector, matrix, array or struct type")
}

pub fn literal_type_without_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "this literal type has no GPU value")
        .with_help("write a number, a boolean or a plain string")
}

pub fn intersection_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "only interfaces and object types can be intersected")
        .with_help("let one class extend the other, or hold it in a field")
}

pub fn misplaced_this_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "`this` is a type only as a method's result or in its body")
        .with_help("name the class")
}

pub fn tuple_of_varying_length(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "a tuple has a fixed length").with_help("write out each element")
}

pub fn misplaced_readonly_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "`readonly` applies only to the type of a parameter or a local")
        .with_help("remove it")
}

pub fn computed_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "a shader cannot compute this type").with_help("write the type out")
}

pub fn union_of_different_types(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "a value has one layout, so different types cannot be joined")
        .with_help("use one type or a generic, or join object types that each have their own `kind`")
}

pub fn malformed_function_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "this function type is not accepted")
        .with_help("give each parameter a name and a type: `(x: f32) => f32`")
}

pub fn struct_contains_itself(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, format!("`{ty}` contains itself, so it has no size"))
        .with_help("keep the objects in an array, and store an index")
}

pub fn function_type_stored(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a function cannot be stored")
        .with_help("pass it as an argument, or name it with a `const`")
}

pub fn type_cannot_be_stored(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("`{ty}` cannot be stored here"))
        .with_help("write the type of the value")
}

pub fn handle_type_stored(span: Span) -> Diagnostic {
    let message = "a texture or sampler cannot be stored here";
    Diagnostic::error(Code::BadType, span, message)
        .with_help("pass it as an argument, name it with a `const`, or make it a field; a list is a `binding_array`")
}

pub fn type_too_large(span: Span, ty: &str, most_bytes: u64) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("`{ty}` is larger than {} KiB", most_bytes >> 10))
        .with_help("keep large data in a storage buffer, as an `array<T>`")
}

pub fn type_too_deep(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("`{ty}` is nested more than {} deep", limits::TYPE_DEPTH))
        .with_help("flatten it")
}

pub fn value_holds_atomic(span: Span, ty: &str) -> Diagnostic {
    let message = format!("`{ty}` holds an atomic, which lives only in a buffer or in workgroup memory");
    Diagnostic::error(Code::Mismatch, span, message)
        .with_help("read it with `atomicLoad`, or name the object with a `const`")
}

pub fn value_holds_unsized_array(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownLength, span, format!("`{ty}` has no length here"))
        .with_help("give it one, as in `array<T, 4>`, or name the buffer with a `const`")
}

pub fn empty_tuple_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "an array has at least one element").with_help("give it one")
}

pub fn bad_length_in_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "a length is a whole number of at least 1")
        .with_help("write a number, or the name of a constant")
}

/// A set of strings that a type argument chooses from.
#[derive(Clone, Copy)]
pub enum Vocabulary {
    TexelFormat,
    TextureAccess,
    BufferAccess,
    RayFlag,
}

pub fn unknown_word_in_type(span: Span, vocabulary: Vocabulary, words: &[String], near: Option<String>) -> Diagnostic {
    let what = match vocabulary {
        Vocabulary::TexelFormat => "texel format",
        Vocabulary::RayFlag => "flag",
        Vocabulary::TextureAccess => "access mode",
        Vocabulary::BufferAccess => "access mode of a buffer",
    };
    let listed: Vec<_> = words.iter().map(|word| format!("{word:?}")).collect();
    Diagnostic::error(Code::BadType, span, format!("this is no {what}"))
        .with_help(format!("write one of {}", listed.join(", ")))
        .with_suggestion(near.map(|near| format!("{near:?}")))
}

pub fn malformed_type(span: Span, name: &str, form: &str) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("malformed `{name}` type")).with_help(format!("write `{form}`"))
}

pub fn bad_atomic_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "malformed `atomic` type")
        .with_help("it holds a `u32`, `i32`, `u64`, `i64` or `f32`")
}

pub fn bad_numeric_type_argument(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("`{name}` does not take this type argument"))
        .with_help(format!("write plain `{name}`"))
}

pub fn type_qualifier_is_no_namespace(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "unknown type").with_help("the name before the dot must be a namespace")
}

pub fn misplaced_address_space_type(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{name}<T>` is only the type of a top-level declaration");
    Diagnostic::error(Code::BadType, span, message).with_help("write `T` itself")
}

pub fn module_used_as_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "this is a module, not a type")
        .with_help("name one of its types after a dot")
}

pub fn type_defined_by_itself(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, format!("`{name}` is defined in terms of itself"))
        .with_help("break the cycle")
}

pub fn type_argument_count_mismatch(span: Span, expected: usize, found: usize) -> Diagnostic {
    let message = format!("expected {}, found {found}", counted(expected, "type argument"));
    Diagnostic::error(Code::TypeArguments, span, message)
}

pub fn bad_record_keys(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "these cannot be the keys of a `Record`")
        .with_help("use a union of strings, or an enum numbered from 0 with no gaps")
}

pub fn type_parameter_not_inferred(span: Span, name: &str, declared: Span) -> Diagnostic {
    Diagnostic::error(Code::TypeArguments, span, format!("the arguments do not show what `{name}` is"))
        .with_label(declared, "declared here")
        .with_help("write the type arguments: `f<f32>(...)`")
}

pub fn constraint_not_met(span: Span, parameter: &str, argument: &str, constraint: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{parameter}` cannot be `{argument}`"))
        .with_label(constraint, "it must extend this")
}

pub fn union_without_tag(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "no field tells these types apart")
        .with_help("give each a field of one name with its own literal type: `kind: \"disc\"`")
}

pub fn union_outside_functions(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(
        Code::BadType,
        span,
        format!("`{ty}` holds a union, which has no layout that the host could fill"),
    )
    .with_help("use one struct with an enum field that says what it is")
}

pub fn type_of_no_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "`typeof` takes a constant or a variable here")
        .with_help("write the type out, or `ReturnType<typeof f>` for what a function gives")
}

pub fn unknown_return_type(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadType, span, "what this returns depends on its call").with_help("write the type out")
}
