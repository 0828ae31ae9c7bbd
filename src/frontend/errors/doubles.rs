//! Mistakes with `f64`.

use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::types::Side;
use crate::source::Span;

pub fn double_as_number(span: Span, quoted: Option<&str>) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this takes an integer, and not an `f64`")
        .with_help(format!("write `i32({})`, which truncates", quoted.unwrap_or("...")))
}

pub fn no_cast_of_double(span: Span, from: &str, to: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("no cast goes straight from `{from}` to `{to}`"))
        .with_help("go by way of `f32`, `i32` or `u32`")
}

pub fn power_of_double(span: Span) -> Diagnostic {
    Diagnostic::error(Code::NoOverload, span, "the only power of an `f64` is `x ** 2`")
        .with_help("multiply it out, use `sqrt`, or convert it with `f32(...)`")
}

pub fn doubles_are_not_square(span: Span) -> Diagnostic {
    Diagnostic::error(Code::BadMatrix, span, "a matrix of `f64` must be square")
        .with_help("write `mat2<f64>`, `mat3<f64>` or `mat4<f64>`, or use an array of vectors")
}

pub fn bad_double_port(span: Span, side: Side, ty: &str) -> Diagnostic {
    Diagnostic::error(Code::DoubleInterface, span, format!("{side} cannot be this `{ty}`")).with_help(
        "a single `f64` may be a vertex attribute, or a varying that says `\"flat\"`; convert any other to `f32`",
    )
}
