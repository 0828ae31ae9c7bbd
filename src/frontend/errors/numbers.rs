//! Places where a plain number cannot keep its JavaScript meaning.

use crate::diagnostic::{Code, Diagnostic};
use crate::source::Span;

fn with_rounding(error: Diagnostic, quoted: Option<&str>) -> Diagnostic {
    let (span, replacement) = (error.span, format!("Math.floor({})", quoted.unwrap_or("...")));
    let error = error.with_help(format!("say how to round it: `{replacement}`"));
    if quoted.is_some() { error.with_fix(span, replacement) } else { error }
}

pub fn fraction_as_integer(span: Span, quoted: Option<&str>) -> Diagnostic {
    with_rounding(
        Diagnostic::error(Code::Mismatch, span, "this may be a fraction, and an integer is needed here"),
        quoted,
    )
}

pub fn float_as_integer(span: Span, quoted: Option<&str>) -> Diagnostic {
    with_rounding(
        Diagnostic::error(Code::Mismatch, span, "this may be any float, and an integer is needed here"),
        quoted,
    )
}

pub fn float_indexes_buffer(span: Span, quoted: Option<&str>) -> Diagnostic {
    with_rounding(
        Diagnostic::error(Code::Mismatch, span, "a float cannot index a buffer, which may be longer than floats count"),
        quoted,
    )
}

/// `counter` is its text, and `divisor` its value if that is a constant. A shift suits only one that `is_positive`.
pub fn halving_never_reaches_zero(
    span: Span,
    counter: Option<&str>,
    divisor: Option<f64>,
    is_positive: bool,
) -> Diagnostic {
    let error =
        Diagnostic::error(Code::EndlessLoop, span, "this `/` gives a fraction, so the counter does not stop at zero");
    let step = counter.zip(divisor).map(|(counter, divisor)| match divisor.log2() {
        shift if is_positive && shift.fract() == 0. && (1.0..32.).contains(&shift) => format!("{counter} >>= {shift}"),
        _ => format!("{counter} = Math.trunc({counter} / {divisor})"),
    });
    match step {
        Some(step) => error.with_help(format!("to drop the fraction, write `{step}`")).with_fix(span, step),
        None => error.with_help("drop the fraction with `Math.trunc`"),
    }
}

pub fn beyond_a_double(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this may pass 2^53, where JavaScript loses its low bits")
        .with_help("multiply with `Math.imul(a, b)`, which keeps the low 32 bits, or declare the numbers `u32`")
}

pub fn numbers_need_more_than_a_word(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "these numbers may be absent, and may need more than 32 bits")
        .with_help("keep them in range with `| 0` or `>>> 0`, or write their type")
}

pub fn numbers_of_two_types(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "these numbers are used both as floats and as members of an enum")
        .with_help("write their type")
}

pub fn negative_start_of_unsigned(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, format!("`{name}` is later given a `u32`, so it cannot start below zero"))
        .with_help("convert what it is given with `i32(...)`")
}

pub fn unsigned_sum_may_wrap(span: Span, sum: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this takes a `u32` that may have wrapped below zero")
        .with_label(sum, "a number that may be negative becomes a `u32` here")
        .with_help("convert the `u32` first: `i32(id.x) + offset`")
}

pub fn rounded_number_as_bits(span: Span, cause: Span) -> Diagnostic {
    let error =
        Diagnostic::error(Code::Mismatch, span, "this needs the low bits of a number that an `f32` has rounded")
            .with_help(
                "a `number`, and a field or module variable with no type, is an `f32`; declare it `u32` or `i32`, \
             or multiply with `Math.imul`",
            );
    if cause == span { error } else { error.with_label(cause, "this has more than 24 bits") }
}

pub fn bits_of_plain_number(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "a plain number has no type whose bits could be taken")
        .with_help("say which: `f32(...)`, `i32(...)` or `u32(...)`")
}

pub fn order_is_unsigned(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this comparison gives a `u32`, which is never below 0")
        .with_help("subtract the values: `Number(a) - Number(b)`")
}

/// `whole` is `Number.name`, if it is written just so.
pub fn no_such_number_member(span: Span, name: &str, whole: Option<Span>, near: Option<String>) -> Diagnostic {
    let error = Diagnostic::error(Code::UnknownName, span, format!("`Number` has no `{name}` in a shader"));
    let (reason, instead) = match name {
        "MAX_VALUE" | "POSITIVE_INFINITY" => ("no `f32` is that large", "3.4e38"),
        "NEGATIVE_INFINITY" => ("a GPU need not have infinities", "(-3.4e38)"),
        "MIN_VALUE" => ("no `f32` is that small", "1.2e-38"),
        "NaN" => return error.with_help(NO_NAN),
        _ => return error.with_suggestion(near),
    };
    whole
        .into_iter()
        .fold(error.with_help(format!("{reason}; write `{instead}`")), |error, whole| error.with_fix(whole, instead))
}

const NO_NAN: &str = "a GPU need not have NaN; give `undefined` for no number";

/// The error for a number of JavaScript's that a GPU lacks, if `name` is one.
pub fn no_such_number(span: Span, name: &str) -> Option<Diagnostic> {
    let error = Diagnostic::error(Code::UnknownName, span, format!("a shader has no `{name}`"));
    match name {
        "Infinity" => Some(error.with_help("a GPU need not have infinities; write `1e30`").with_fix(span, "1e30")),
        "NaN" => Some(error.with_help(NO_NAN)),
        _ => None,
    }
}

/// `quoted` is the dividend's text.
pub fn quotient_is_all_but_zero(span: Span, quoted: Option<&str>) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "this `/` truncates, so it is nearly always 0")
        .with_help(format!("for a fraction, write `f32({})`", quoted.unwrap_or("...")))
        .into_warning()
}

pub fn plain_beside_long_or_short(span: Span, ty: &str, quoted: Option<&str>) -> Diagnostic {
    let error = Diagnostic::error(Code::Mismatch, span, format!("only a constant becomes a `{ty}` with no cast"))
        .with_help(format!("write `{ty}(...)`, or declare the variable a `{ty}`"));
    match quoted {
        Some(text) => error.with_fix(span, format!("{ty}({text})")),
        None => error,
    }
}

pub fn long_as_number(span: Span, ty: &str) -> Diagnostic {
    let message = format!("a number may not hold this `{ty}`");
    Diagnostic::error(Code::Mismatch, span, message)
        .with_help("say what is meant: `u32(...)` keeps its low bits, and `f32(...)` rounds it")
}
