//! Text that cannot be parsed.

use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use crate::source::Span;

pub fn parser_gave_up(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, "this is not valid TypeScript")
}

/// `parser_message` is the parser's own sentence.
pub fn syntax_error(span: Span, parser_message: &str) -> Diagnostic {
    let mut message = parser_message.trim_end_matches('.').to_owned();
    if let Some(first) = message.get_mut(..1) {
        first.make_ascii_lowercase();
    }
    Diagnostic::error(Code::Syntax, span, message)
}

pub fn number_has_suffix(span: Span, parser_message: &str) -> Diagnostic {
    syntax_error(span, parser_message)
        .with_help("a number takes no suffix: write `1` or `1.`, or convert with `u32(1)`")
}

pub fn bad_encoding(span: Span) -> Diagnostic {
    Diagnostic::error(Code::Syntax, span, "this file is neither UTF-8 nor UTF-16 with a byte order mark")
        .with_help("save it as UTF-8; to mean U+FFFD itself, write `\\uFFFD`")
}

fn too_much_to_parse(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Limit, span, message).with_help("split it up with named constants or functions")
}

pub fn syntax_too_deep(span: Span) -> Diagnostic {
    too_much_to_parse(span, "this is nested too deeply")
}

pub fn syntax_too_ambiguous(span: Span) -> Diagnostic {
    too_much_to_parse(span, "this is too ambiguous to parse")
}

pub fn too_many_tokens(span: Span) -> Diagnostic {
    too_much_to_parse(span, format!("the program has more than {} tokens", limits::TOKENS))
}

pub fn token_too_long(span: Span) -> Diagnostic {
    too_much_to_parse(span, format!("this name or number is longer than {} bytes", limits::NAME_BYTES))
}

pub fn chain_too_long(span: Span) -> Diagnostic {
    too_much_to_parse(span, format!("this chain is longer than {} tokens", limits::CHAIN_TOKENS))
}

pub fn too_many_open_brackets(span: Span) -> Diagnostic {
    too_much_to_parse(span, format!("more than {} brackets are open here", limits::BRACKETS))
}
