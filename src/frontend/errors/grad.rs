//! What `grad` cannot differentiate.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn grad_cannot_vary(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::NoOverload, span, format!("`grad` cannot vary a `{ty}`"))
        .with_help("give it only `f32`: one, a vector, a matrix, or a struct or sized array of them; capture the rest")
}

pub fn grad_needs_float_result(span: Span, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::NoOverload, span, format!("`grad` cannot differentiate a function that gives `{ty}`"))
        .with_help("return one float, a vector or a matrix, as in `(p) => scene(p).distance`")
}

pub fn grad_needs_direction(span: Span, from: &str, to: &str) -> Diagnostic {
    Diagnostic::error(Code::NoOverload, span, format!("a function from `{from}` to `{to}` has no gradient"))
        .with_help("return one `f32`, or pass a direction as the third argument")
}

pub fn gradient_is_too_long(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("a gradient has at most {} numbers", limits::GRADIENT))
        .with_help("pass a direction as the third argument, or vary fewer numbers")
}

/// `what` takes a value that depends on the `x` of `grad`.
pub fn no_derivative(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(Code::NoDerivative, span, format!("`grad` cannot differentiate through {what}"))
        .with_help("compute it before the call of `grad` to hold it constant, or take the difference of two samples")
}

pub fn grad_of_effect(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(Code::NoDerivative, span, format!("a function that `grad` differentiates cannot {what}"))
        .with_help("do that before or after the call of `grad`")
}

pub fn grad_inside_grad(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NoDerivative, span, "a function that `grad` differentiates cannot call `grad`")
        .with_help("for a second derivative, take the difference of two calls")
}

/// `error`, with the `calls` that lead to it from the `grad` at `site`. One in our own code moves to the last call.
pub fn reached_from_grad(mut error: Diagnostic, site: Span, calls: &[Span]) -> Diagnostic {
    let mut path: Vec<_> = calls.iter().copied().filter(|call| !call.is_built_in()).collect();
    if error.span.is_built_in() {
        error.span = path.pop().unwrap_or(site);
    }
    let error = error.with_label(site, "differentiated here");
    path.into_iter().take(8).fold(error, |error, call| error.with_label(call, "through this call"))
}
