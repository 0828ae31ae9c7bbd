//! Finds the doc comment of a declaration.

use super::{SourceFile, Span};

/// The text of the `/** */` before the declaration whose name is at `name`.
pub fn doc_comment(file: &SourceFile, name: Span) -> Option<String> {
    let mut rest = &file.text()[..file.range(name).start];
    // Only modifiers and decorators may stand between, and those end no declaration.
    let mut depth = 0u32;
    while !rest.ends_with("*/") {
        let last = rest.chars().next_back()?;
        // A line comment between the two is passed over, with whatever it holds.
        if let Some(line) = rest.strip_suffix('\n').and_then(|above| above.rsplit('\n').next())
            && line.trim_start().starts_with("//")
        {
            rest = &rest[..rest.len() - line.len() - 1];
            continue;
        }
        match last {
            ')' => depth += 1,
            '(' => depth = depth.checked_sub(1)?,
            ';' | ',' | ':' | '=' | '{' | '}' | '/' if depth == 0 => return None,
            _ => {}
        }
        rest = &rest[..rest.len() - last.len_utf8()];
    }
    let inner = rest.strip_suffix("*/")?;
    let start = inner.rfind("/**").filter(|start| !inner[start + 2..].contains("*/"))?;
    // An earlier opening on that line is the real one.
    let line = inner[..start].rfind('\n').map_or(0, |newline| newline + 1).max(inner[..start].rfind("*/").unwrap_or(0));
    let start = line + inner[line..].find("/**")?;
    let lines = inner[start + 3..].lines().map(|line| {
        let line = line.trim();
        line.strip_prefix('*').map_or(line, |text| text.strip_prefix(' ').unwrap_or(text))
    });
    Some(lines.collect::<Vec<_>>().join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}
