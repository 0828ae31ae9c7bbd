//! Makes a line that is still being typed parse, and moves nothing that comes before the cursor.

use std::ops::Range;

/// Stands where no word is written yet.
pub const STAND_IN: &str = "_";

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$' | '#')
}

pub fn word_at(source: &str, offset: usize) -> Range<usize> {
    let (before, after) = source.split_at(source.floor_char_boundary(offset));
    before.trim_end_matches(is_letter).len()..source.len() - after.trim_start_matches(is_letter).len()
}

/// Whether `code` ends in `builtin<"` or `builtin("`.
pub fn opens_built_in_value(code: &str) -> bool {
    let head = code.strip_suffix(['"', '\'']).and_then(|code| code.trim_end().strip_suffix(['<', '(']));
    head.is_some_and(|head| &head[word_at(head, head.len())] == "builtin")
}

/// The closing brackets that `code` lacks, innermost first.
fn closers(code: &str) -> String {
    let mut open = Vec::new();
    for letter in code.chars() {
        match "([{".find(letter) {
            Some(kind) => open.push([')', ']', '}'][kind]),
            None => _ = open.pop_if(|last| *last == letter),
        }
    }
    open.into_iter().rev().collect()
}

/// Texts to try in turn, from the one that changes least.
pub fn attempts(source: &str, word: Range<usize>) -> impl Iterator<Item = String> {
    let start = source[..word.start].rfind('\n').map_or(0, |newline| newline + 1);
    let end = source[word.end..].find('\n').map_or(source.len(), |length| word.end + length);
    let (head, tail) = (
        format!("{}{}", &source[start..word.end], if word.is_empty() { STAND_IN } else { "" }),
        &source[word.end..end],
    );
    // The member chain that ends in the word, alone on its line.
    let mut depth = 0u32;
    let chain = head.trim_end_matches(|letter| {
        depth += u32::from(matches!(letter, ')' | ']'));
        let is_part = depth > 0 || is_letter(letter) || matches!(letter, '.' | '?');
        depth -= u32::from(depth > 0 && matches!(letter, '(' | '['));
        is_part
    });
    let (whole, opens) = (
        format!("{head}{}", tail.split("//").next().unwrap_or_default()),
        if tail.trim_end().ends_with('{') { "{" } else { "" },
    );
    let lines = [
        format!("{head}{tail}"),
        format!("{whole}{};", closers(&whole)),
        format!("{head}{};{opens}", closers(&head)),
        format!("{}{};{opens}", " ".repeat(chain.len()), &head[chain.len()..]),
    ];
    lines.into_iter().flat_map(move |line| {
        let text = format!("{}{line}{}", &source[..start], &source[end..]);
        // A new function may still lack its last braces.
        let missing = closers(&text);
        [Some(text.clone()), (!missing.is_empty()).then(|| format!("{text}\n{missing}"))].into_iter().flatten()
    })
}

/// The end of the name before the `(` that is open at `offset`, and the commas since.
pub fn open_call(source: &str, offset: usize) -> Option<(usize, usize)> {
    let (mut depth, mut commas) = (0u32, 0);
    for (at, letter) in source[..source.floor_char_boundary(offset)].char_indices().rev() {
        match (letter, depth) {
            (')' | ']' | '}', _) => depth += 1,
            ('(', 0) if source[..at].ends_with(is_letter) => return Some((at, commas)),
            ('(' | '[' | '{', 0) => commas = 0,
            ('(' | '[' | '{', _) => depth -= 1,
            (',', 0) => commas += 1,
            (';', 0) => break,
            _ => {}
        }
    }
    None
}
