//! Tokens and comments.

use crate::frontend::wgsl::tokens::{ends_line, is_blank, skip_block_comment};
use crate::source::Span;

/// The texts of the brackets of a template list, which no operator has.
pub const OPEN: &str = "<|";
pub const CLOSE: &str = "|>";

#[rustfmt::skip]
const OPERATORS: [&str; 21] = [
    "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++", "--", "->",
    "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

#[derive(Clone, Copy)]
pub struct Token<'s> {
    /// Empty at the end of the file.
    pub text: &'s str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is_word(self) -> bool {
        self.text.starts_with(|first: char| is_in_word(first) && !first.is_ascii_digit())
    }

    pub fn is_number(self) -> bool {
        starts_number(self.text)
    }
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || !character.is_ascii() && !is_blank(character)
}

fn starts_number(text: &str) -> bool {
    text.strip_prefix('.').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit())
}

/// The tokens and the comments of `source`. Template lists are found by WGSL's own algorithm.
pub fn tokens(source: &str) -> (Vec<Token<'_>>, Vec<Span>) {
    let (mut tokens, mut comments) = (Vec::<Token>::new(), Vec::new());
    // Each `<` that may open a list, with the depth of brackets at which it stands.
    let (mut candidates, mut depth) = (Vec::<(usize, usize)>::new(), 0);
    let mut rest = source;
    loop {
        rest = rest.trim_start_matches(is_blank);
        let closes = rest.starts_with('>') && candidates.last().is_some_and(|(_, own)| *own == depth);
        let start = source.len() - rest.len();
        let text;
        (text, rest) = rest.split_at(if closes { 1 } else { length(rest) });
        let span = Span::new(start as u32, (start + text.len()) as u32);
        match text {
            _ if text.starts_with("//") || text.starts_with("/*") => {
                comments.push(span);
                continue;
            }
            "<" if tokens.last().is_some_and(|last| last.is_word()) => candidates.push((tokens.len(), depth)),
            ">" if closes => candidates.pop().into_iter().for_each(|(open, _)| tokens[open].text = OPEN),
            "(" | "[" => depth += 1,
            ")" | "]" | "&&" | "||" => {
                while candidates.pop_if(|(_, own)| *own >= depth).is_some() {}
                depth = depth.saturating_sub(usize::from(text.len() == 1));
            }
            "=" | ";" | "{" | ":" => (candidates, depth) = (Vec::new(), 0),
            _ => {}
        }
        tokens.push(Token { text: if closes { CLOSE } else { text }, span });
        if text.is_empty() {
            return (tokens, comments);
        }
    }
}

/// The length of the token or comment that `text` starts with.
fn length(text: &str) -> usize {
    let until = |is_end: fn(char) -> bool| text.find(is_end).unwrap_or(text.len());
    match text.as_bytes() {
        [] => 0,
        [b'/', b'/', ..] => until(ends_line),
        [b'/', b'*', ..] => text.len() - skip_block_comment(text).len(),
        _ if starts_number(text) => number(text.as_bytes()),
        _ if text.starts_with(is_in_word) => until(|character| !is_in_word(character)),
        _ => OPERATORS.iter().find(|operator| text.starts_with(**operator)).map_or(1, |operator| operator.len()),
    }
}

fn number(text: &[u8]) -> usize {
    let exponent = if matches!(text, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let goes_on = |at: &usize| match text[*at] {
        b'+' | b'-' => text[at - 1].to_ascii_lowercase() == exponent,
        other => other == b'.' || other.is_ascii_alphanumeric(),
    };
    1 + (1..text.len()).take_while(goes_on).count()
}
