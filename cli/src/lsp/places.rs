//! Between the protocol's URIs and UTF-16 positions, and paths and bytes.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub fn path(uri: &str) -> PathBuf {
    let path = percent_decode_str(uri.strip_prefix("file://").unwrap_or(uri)).decode_utf8_lossy();
    PathBuf::from(if cfg!(windows) { path.trim_start_matches('/') } else { &path })
}

pub fn uri(path: &Path) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches(['/', '?']), ESCAPED))
}

pub fn range(text: &str, bytes: Range<usize>) -> Value {
    let position = |offset| {
        let before = &text[..text.floor_char_boundary(offset)];
        json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap_or_default().encode_utf16().count() })
    };
    json!({ "start": position(bytes.start), "end": position(bytes.end) })
}

/// A position past the end of its line is that end.
pub fn offset(text: &str, position: &Value) -> Option<usize> {
    let start: usize = text.split_inclusive('\n').take(position["line"].as_u64()? as usize).map(str::len).sum();
    let (line, mut left) = (text[start..].lines().next().unwrap_or_default(), position["character"].as_u64()?);
    let before =
        line.chars().take_while(|letter| left.checked_sub(letter.len_utf16() as u64).map(|rest| left = rest).is_some());
    Some(start + before.map(char::len_utf8).sum::<usize>())
}
