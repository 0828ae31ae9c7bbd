//! WGSL that cannot be read.

use super::syntax_error;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

/// naga's own complaint about `file`. It stands at the first of `labels`.
pub fn invalid_wgsl<'t>(
    file: Span,
    message: &str,
    labels: impl IntoIterator<Item = (Span, &'t str)>,
    notes: impl IntoIterator<Item = &'t str>,
) -> Diagnostic {
    let mut labels = labels.into_iter().peekable();
    let span = labels.peek().map_or(Span::new(file.start, file.start), |(span, _)| *span);
    let mut error = syntax_error(span, message);
    // The validator labels a span with the name of a Rust type.
    for (span, label) in labels.filter(|(_, label)| !label.is_empty() && !label.starts_with("naga::")) {
        error.label(span, label);
    }
    let notes: Vec<_> = notes.into_iter().collect();
    if notes.is_empty() { error } else { error.with_help(notes.join("; ")) }
}

pub fn wgsl_preprocessor(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, "this line is for a preprocessor, and is no WGSL")
        .with_help("run the preprocessor first, and use its output; `import` and `define<T>` then do its work")
}

#[cfg(not(feature = "wgsl-in"))]
pub fn wgsl_needs_feature(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, span, "this build of naga-ts cannot read WGSL")
        .with_help("turn on its cargo feature `wgsl-in`")
}

pub fn too_many_wgsl_declarations(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, format!("this file has more than {} declarations", limits::INSTANCES))
}

pub fn wgsl_function_too_long(span: Span) -> Diagnostic {
    let message = format!("this function has more than {} tokens", limits::WGSL_FUNCTION_TOKENS);
    Diagnostic::error(Code::Limit, span, message).with_help("split it")
}

pub fn wgsl_constants_too_large(span: Span) -> Diagnostic {
    let message = format!("the constants mentioned so far hold more than {} values", limits::EXPRESSIONS);
    Diagnostic::error(Code::Limit, span, message).with_help("keep a large table in a buffer")
}

/// `what` is a feature of naga's WGSL that the language lacks.
pub fn wgsl_is_unsupported(span: Span, what: &str) -> Diagnostic {
    Diagnostic::error(Code::NotBuilt, span, format!("{what} cannot be imported"))
        .with_help("keep the code that needs it in a WGSL module of its own")
}
