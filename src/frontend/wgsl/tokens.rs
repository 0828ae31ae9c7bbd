//! Just enough of WGSL's lexer to find names and brackets.

use crate::source::Span;

/// A word, a number, or one character of anything else.
#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub text: &'t str,
    pub span: Span,
}

impl Token<'_> {
    pub fn opens(self) -> bool {
        matches!(self.text, "(" | "[" | "{")
    }

    pub fn closes(self) -> bool {
        matches!(self.text, ")" | "]" | "}")
    }
}

/// The tokens of `text`, whose first byte has the position `start`.
pub fn tokens(text: &str, start: u32) -> impl Iterator<Item = Token<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = skip_blanks(rest);
        let first = rest.chars().next()?;
        let length = match is_word_part(first) {
            true => rest.find(|next| !is_word_part(next)).unwrap_or(rest.len()),
            false => first.len_utf8(),
        };
        let position = start + (text.len() - rest.len()) as u32;
        let token = Token { text: rest.split_at(length).0, span: Span::new(position, position + length as u32) };
        rest = &rest[length..];
        Some(token)
    })
}

pub fn ends_line(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub fn is_blank(character: char) -> bool {
    ends_line(character) || matches!(character, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

fn is_word_part(character: char) -> bool {
    match character.is_ascii() {
        true => character.is_ascii_alphanumeric() || character == '_',
        false => !is_blank(character) && character != char::REPLACEMENT_CHARACTER,
    }
}

fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_blank);
        if text.starts_with("//") {
            text = text.trim_start_matches(|next| !ends_line(next));
        } else if text.starts_with("/*") {
            text = skip_block_comment(text);
        } else {
            return text;
        }
    }
}

/// What follows the block comment that `text` starts with. WGSL's nest.
pub fn skip_block_comment(text: &str) -> &str {
    let (mut depth, mut position) = (0, 0);
    while let Some(pair) = text.as_bytes().get(position..position + 2) {
        let change = i32::from(pair == b"/*") - i32::from(pair == b"*/");
        position += if change == 0 { 1 } else { 2 };
        depth += change;
        if depth == 0 {
            return &text[position..];
        }
    }
    ""
}
