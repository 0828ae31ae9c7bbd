//! Mistakes in calls of `console`.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

const METHODS: &str = "call `console.log`, `info`, `debug`, `warn`, `error`, `table` or `assert`";

pub fn console_as_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, "`console` is not a value in a shader").with_help(METHODS)
}

pub fn console_lacks_method(span: Span, name: &str) -> Diagnostic {
    Diagnostic::error(Code::UnknownName, span, format!("a shader has no `console.{name}`")).with_help(METHODS)
}

pub fn cannot_log(span: Span, ty: &str, has_atomic: bool) -> Diagnostic {
    let help =
        if has_atomic { "log what `atomicLoad` gives" } else { "log values of a fixed size, such as its elements" };
    Diagnostic::error(Code::Mismatch, span, format!("`console` cannot print a `{ty}`")).with_help(help)
}

pub fn text_made_at_run_time(span: Span) -> Diagnostic {
    Diagnostic::error(Code::JavaScriptOnly, span, "a shader cannot join text")
        .with_help("pass each part as an argument of its own, or write a template: `x = ${x}`")
}

pub fn table_takes_one_value(span: Span) -> Diagnostic {
    Diagnostic::error(Code::WrongCount, span, "`console.table` takes one value, and no text")
        .with_help("print the rest with `console.log`")
}

pub fn log_changes_a_number(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Mismatch, span, "a call of `console` would change the type of this number")
        .with_help("write the type of the list, object or parameter that it comes from, or log that by itself")
}

pub fn record_is_too_long(span: Span) -> Diagnostic {
    Diagnostic::error(
        Code::Limit,
        span,
        format!("one call of `console` records at most {} words of values", limits::LOG_WORDS),
    )
    .with_help("log the elements in a loop")
}

pub fn too_many_logged_values(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("one call of `console` takes at most {} values", limits::PARAMETERS))
        .with_help("log an array whole, with no `...`")
}

pub fn vertex_entry_is_silent(span: Span, entry: &str) -> Diagnostic {
    Diagnostic::error(
        Code::SilentEntry,
        span,
        format!("the vertex entry `{entry}` prints nothing, since it cannot write a buffer"),
    )
    .with_help("pass the value on as a varying, and log it in the fragment entry")
    .into_warning()
}

pub fn entry_has_no_room_for_console(span: Span, entry: &str) -> Diagnostic {
    Diagnostic::error(
        Code::SilentEntry,
        span,
        format!("`{entry}` prints nothing, since it uses 8 storage buffers already"),
    )
    .with_help("`console` needs one more; merge two of them, or make one a uniform")
    .into_warning()
}
