//! Spans and diagnostics, counted in UTF-16 as JavaScript counts.

use crate::lowercase;
use naga_ts::{Diagnostic, Error, Sources, Span};
use serde_json::{Value, json};

/// The code units before the byte `offset`.
pub fn units(text: &str, offset: usize) -> usize {
    text[..text.floor_char_boundary(offset)].encode_utf16().count()
}

/// The byte at which the character that holds the code unit `offset` starts.
pub fn byte_offset(text: &str, offset: usize) -> usize {
    let mut passed = 0;
    let holder = text.char_indices().find(|(_, character)| {
        passed += character.len_utf16();
        passed > offset
    });
    holder.map_or(text.len(), |(byte, _)| byte)
}

pub fn place(span: Span, sources: &Sources) -> Value {
    let file = sources.file(span);
    let (text, range) = (file.text(), file.range(span));
    let line_start = text[..range.start].rfind('\n').map_or(0, |newline| newline + 1);
    json!({
        "file": file.path().to_string_lossy(),
        "start": units(text, range.start),
        "end": units(text, range.end),
        "line": sources.location(span).line,
        "column": units(&text[line_start..], range.start - line_start) + 1,
    })
}

pub fn diagnostics(all: &[Diagnostic], sources: &Sources) -> Value {
    let with = |span, key: &str, text: &str| {
        let mut object = place(span, sources);
        object[key] = text.into();
        object
    };
    let describe = |diagnostic: &Diagnostic| {
        let mut object = with(diagnostic.span, "message", &diagnostic.message);
        object["severity"] = lowercase(diagnostic.severity).into();
        object["code"] = diagnostic.code.to_string().into();
        object["help"] = diagnostic.help.clone().into();
        object["labels"] = diagnostic.labels.iter().map(|label| with(label.span, "message", &label.message)).collect();
        object["fix"] = diagnostic.fix.as_ref().map(|fix| with(fix.span, "replacement", &fix.replacement)).into();
        object["rendered"] = diagnostic.emit_to_string(sources).into();
        object
    };
    all.iter().map(describe).collect()
}

pub fn refused(error: &Error) -> Value {
    diagnostics(error.diagnostics(), error.sources())
}
