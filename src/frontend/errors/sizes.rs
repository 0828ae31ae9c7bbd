//! Limits that show only once the module is being written.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn module_too_large(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, "the module would be too large")
        .with_help("a function is copied for each kind of place it is given; keep large tables in a buffer")
}

pub fn too_many_inputs(span: Span) -> Diagnostic {
    let message = format!("with its captures, this function takes more than {} values", limits::PARAMETERS);
    Diagnostic::error(Code::Limit, span, message).with_help("gather some in a struct")
}

pub fn too_much_padding(span: Span) -> Diagnostic {
    let message = format!("with its padding, this struct has more than {} members", limits::LIST_ELEMENTS);
    Diagnostic::error(Code::Limit, span, message).with_help("use an array, or less `@size` and `@align`")
}
