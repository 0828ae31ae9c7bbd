//! Mistakes in ray queries.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

pub fn ray_query_is_no_value(span: Span) -> Diagnostic {
    let message = "a `ray_query` cannot be copied, stored or passed on";
    Diagnostic::error(Code::Mismatch, span, message)
        .with_help("write `let query: ray_query;`, and give it only to the `rayQuery` functions")
}

pub fn needs_ray_query(span: Span, name: &str) -> Diagnostic {
    let message = format!("`{name}` takes a `ray_query` that this very function declares");
    Diagnostic::error(Code::Mismatch, span, message)
        .with_help("write `let query: ray_query;` in it; a callback cannot use that of the code around it")
}

pub fn needs_vertex_return(span: Span, ty: &str) -> Diagnostic {
    let message = format!("vertex positions need a `{ty}<\"vertex_return\">`");
    Diagnostic::error(Code::Mismatch, span, message)
        .with_help("declare both the query and the acceleration structure so")
}
