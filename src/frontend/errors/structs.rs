//! Mistakes in the fields of classes, interfaces and object types.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn field_without_type(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, format!("the field `{name}` has no type"))
        .with_help(format!("write one, as in `{name}: f32`"))
}

fn bad_field_layout(span: Span, decorator: &str, bytes: u32, rule: &str) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, format!("this field cannot have `@{decorator}({bytes})`"))
        .with_help(format!("it takes {rule}, with at most {} bytes of padding", limits::FIELD_PADDING))
}

pub fn bad_field_alignment(span: Span, bytes: u32, natural: u32) -> Diagnostic {
    bad_field_layout(span, "align", bytes, &format!("a power of two from {natural}"))
}

pub fn bad_field_size(span: Span, bytes: u32, natural: u64) -> Diagnostic {
    bad_field_layout(span, "size", bytes, &format!("whole scalars, from its own {natural} bytes"))
}

pub fn too_many_structs_or_fields(span: Span) -> Diagnostic {
    let message = "the program has too many structs, or this one has too many fields";
    Diagnostic::error(Code::Limit, span, message)
}

pub fn inherited_field_changes_type(span: Span, name: &str, before: &str, now: &str, first: Span) -> Diagnostic {
    let message = format!("`{name}` is inherited as `{before}`, so it cannot be `{now}`");
    Diagnostic::error(Code::BadStruct, span, message).with_label(first, "first declared here")
}

pub fn base_is_no_struct(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, "only a class or an interface can be extended")
}

pub fn struct_without_fields(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, "a struct needs a field")
        .with_help("give it one, or declare an empty `class`")
}

pub fn malformed_field(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, "a field is a plain name and a type")
}

pub fn contract_used_as_type(span: Span) -> Diagnostic {
    let message = "an interface with a method is a contract, and no value has it as its type";
    Diagnostic::error(Code::BadStruct, span, message)
        .with_help("take a type parameter instead: `<T extends Shape>(shape: T)`")
}

pub fn field_declared_twice(span: Span, name: &str, first: Span) -> Diagnostic {
    Diagnostic::error(Code::BadStruct, span, format!("the field `{name}` is declared twice"))
        .with_label(first, "first here")
}
