//! Mistakes in how functions and their parameters are declared, and in the copies made of them.

use super::counted;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

fn callback_misfit(span: Span, wanted: &str, problem: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("this function is no `{wanted}`: {problem}"))
        .with_help("wrap it in an arrow that passes what it needs")
}

pub fn callback_needs_more_arguments(span: Span, wanted: &str, needed: usize) -> Diagnostic {
    callback_misfit(span, wanted, &format!("it needs {}", counted(needed, "argument")))
}

pub fn callback_takes_reference(span: Span, wanted: &str) -> Diagnostic {
    callback_misfit(span, wanted, "a function type has no `@inout` or `@out`")
}

pub fn callback_parameter_mismatch(span: Span, wanted: &str, index: usize, declared: &str, given: &str) -> Diagnostic {
    callback_misfit(span, wanted, &format!("its parameter {} is `{declared}`, not `{given}`", index + 1))
}

pub fn result_differs_from_function_type(span: Span, found: &str, promised: &str) -> Diagnostic {
    let message = format!("this is `{found}`, but the function's type says `{promised}`");
    Diagnostic::error(Code::Mismatch, span, message).with_help("make the two agree")
}

pub fn function_suspends(span: Span) -> Diagnostic {
    let message = "a shader function can be neither `async` nor a generator";
    Diagnostic::error(Code::JavaScriptOnly, span, message).with_help("remove `async` or `*`")
}

pub fn function_annotated_as_value(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("this holds a function, not `{ty}`"))
        .with_help("write a function type, or remove the annotation")
}

pub fn closure_suspends(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a shader function can be neither `async` nor a generator")
        .with_help("remove `async` or `*`")
}

pub fn too_many_parameters(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("a function takes at most {} values", limits::PARAMETERS))
        .with_help("gather some in a struct")
}

pub fn rest_parameter(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a rest parameter is an array, and an entry has none")
        .with_help("give it a type: `...xs: f32[]`")
}

pub fn optional_parameter_has_default(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a parameter has `?` or a default, not both").with_help("remove the `?`")
}

pub fn optional_parameter_before_required(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "an optional parameter cannot come before a required one")
        .with_help("move it to the end")
}

pub fn optional_entry_input(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "an entry's inputs are always given")
        .with_help("remove the default or the `?`")
}

pub fn defaulted_parameter_may_be_undefined(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a parameter with a default is never `undefined`")
        .with_help("remove `| undefined` from its type")
}

pub fn optional_function_parameter(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "a function is never absent")
        .with_help("give it a default instead of `?`, such as `= (x) => x`")
}

pub fn parameter_has_two_qualifiers(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReference, span, "a parameter is `@inout` or `@out`, not both")
        .with_help("keep `@inout` if the function reads it")
}

pub fn misplaced_qualifier_type(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{name}<T>` is only the whole type of a parameter, where its function is declared");
    Diagnostic::error(Code::BadReference, span, message).with_help("write `T` itself")
}

pub fn exported_function_writes_texture_parameter(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "this writes to a texture that is a parameter of an exported function")
        .with_help("naga must know which texture is written; remove `export`, or name the texture itself")
}

pub fn exported_function_takes_binding_array(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "an exported function cannot take a `binding_array`")
        .with_help("naga must know which array it is; remove `export`, or take one element")
}

pub fn optional_reference_parameter(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReference, span, "a parameter that is the caller's variable must be given")
        .with_help("remove the default or the `?`")
}

pub fn entry_takes_reference(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReference, span, "an entry has no caller to write to")
        .with_help("return the value instead")
}

pub fn accessor_takes_reference(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadReference, span, "an accessor takes a value").with_help("write a method")
}

pub fn parameter_cannot_be_reference(span: Span) -> Diagnostic {
    let message = "only a named parameter with a value's type can be the caller's variable";
    Diagnostic::error(Code::BadReference, span, message).with_help("remove the qualifier")
}

const WHY_COPIED: &str = "a function is copied for each type and callback it is given; use a loop";

pub fn endless_instantiation(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::Recursion, span, format!("`{name}` keeps calling new copies of itself"))
        .with_help(WHY_COPIED)
}

pub fn instantiation_too_deep(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("calls nest more than {} deep here", limits::CALL_DEPTH))
        .with_help(WHY_COPIED)
}

pub fn too_many_instances(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, "the program needs too many copies of its functions").with_help(WHY_COPIED)
}

pub fn wrong_this_parameter(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "`this` never has this type here")
        .with_help("remove it, or take a plain parameter")
}

pub fn function_parameter_destructured(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadPattern, span, "a function has no parts to name")
}

pub fn parameter_without_type(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, "this parameter has no type")
        .with_help(format!("write one, as in `{name}: f32`"))
}

pub fn function_without_body(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::BadFunction, span, format!("`{name}` has no body"))
        .with_help("write its implementation; a shader links to no other code")
}

pub fn function_names_itself(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::Recursion,
        span,
        format!("`{name}` is the function that this stands in, so it is recursive"),
    )
    .with_help("a GPU has no call stack; use a loop")
}
