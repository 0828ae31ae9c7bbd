//! Mistakes in defines, in `when`, and in what must be known when compiling.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub fn define_names_no_constant(span: Span, name: &str, near: Option<String>) -> Diagnostic {
    let near = near.map_or(String::new(), |near| format!("; did you mean `{near}`?"));
    Diagnostic::error(Code::BadSetting, span, format!("`{name}` cannot be defined"))
        .with_help(format!("only a `define<T>`, or a scalar `const` of the compiled file, can{near}"))
}

pub fn define_out_of_range(span: Span, name: &str, ty: &str, defined: &str) -> Diagnostic {
    Diagnostic::error(Code::BadSetting, span, format!("`{name}` is `{ty}`, so it cannot be defined as {defined}"))
}

pub fn define_is_no_member(span: Span, name: &str, defined: &str, members: &str) -> Diagnostic {
    let message = format!("`{name}` cannot be defined as {defined}");
    Diagnostic::error(Code::BadSetting, span, message).with_help(format!("it is one of: {members}"))
}

pub fn define_declared_twice(span: Span, name: &str, first: Span) -> Diagnostic {
    let message = format!("two defines are called `{name}`");
    Diagnostic::error(Code::Duplicate, span, message)
        .with_label(first, "the other one")
        .with_help("declare it in one file, and import it in the other")
}

pub fn malformed_define(span: Span) -> Diagnostic {
    let message = "a define is a top-level `const` with a default";
    Diagnostic::error(Code::BadType, span, message).with_help("write `const NAME: define<bool> = false`")
}

pub fn bad_define_type(span: Span, ty: &str) -> Diagnostic {
    let message = format!("a define cannot be `{ty}`");
    Diagnostic::error(Code::BadType, span, message).with_help("it is a scalar, an enum or a union of strings")
}

pub fn condition_is_no_constant(span: Span) -> Diagnostic {
    let message = "the condition of `when` is the name of a top-level `bool` or number that is constant";
    Diagnostic::error(Code::BadType, span, message).with_help("write `const LIT = LIGHTS > 0`, and then `when<LIT, T>`")
}

/// `state` says what the condition is, as in "`SKINNED` is false".
pub fn not_in_variant(span: Span, name: &str, state: &str, condition: &str) -> Diagnostic {
    let message = format!("`{name}` does not exist while {state}");
    Diagnostic::error(Code::NotInVariant, span, message).with_help(format!("use it only under `if ({condition})`"))
}

pub fn missing_type_misplaced(span: Span, state: &str) -> Diagnostic {
    let message = format!("this type does not exist while {state}");
    Diagnostic::error(Code::NotInVariant, span, message)
        .with_help("only a field, a parameter, a variable or a resource can be left out; give `when` a second type")
}

pub fn missing_argument_acts(span: Span, state: &str) -> Diagnostic {
    let message = format!("this does something, but what it is for does not exist while {state}");
    Diagnostic::error(Code::NotInVariant, span, message).with_help("do it in a statement of its own")
}

/// `error`, which may be a mistake only because of `state`.
pub fn in_variant(mut error: Diagnostic, state: &str, condition: Span) -> Diagnostic {
    error.message += &format!(", while {state}");
    error.with_label(condition, "this decides a type here")
}

pub fn handle_chosen_at_run_time(span: Span) -> Diagnostic {
    let message = "this would choose a texture or a sampler while the shader runs";
    Diagnostic::error(Code::UnknownHandle, span, message)
        .with_help("use each in a branch of its own, or index a `binding_array`")
}

pub fn handle_is_unassigned(span: Span) -> Diagnostic {
    let message = "nothing has given this field a texture or a sampler";
    Diagnostic::error(Code::UnknownHandle, span, message).with_help("assign it in the constructor, or before this line")
}

pub fn handle_of_export_is_stored(span: Span) -> Diagnostic {
    let message = "an exported function cannot store the texture or sampler that it is given";
    Diagnostic::error(Code::UnknownHandle, span, message)
        .with_help("remove `export`, or move the function to a file that this one imports")
}

pub fn assertion_fails(span: Span, why: &str) -> Diagnostic {
    let message = format!("this assertion fails{why}");
    Diagnostic::error(Code::Assertion, span, message)
}

pub fn assertion_is_not_constant(span: Span) -> Diagnostic {
    let message = "`const_assert` needs a condition that is known when compiling";
    Diagnostic::error(Code::Assertion, span, message)
        .with_help("use constants and defines; an override is set too late")
}
