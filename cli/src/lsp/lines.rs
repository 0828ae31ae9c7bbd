//! Between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use line_index::{LineIndex, TextSize, WideEncoding::Utf16, WideLineCol};
use lsp_types::{Position, Range};

pub struct Lines<'t> {
    text: &'t str,
    index: LineIndex,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        // A carriage return alone ends a line too.
        let index = match text.contains('\r') {
            true => LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")),
            false => LineIndex::new(text),
        };
        Self { text, index }
    }

    pub fn range(&self, bytes: std::ops::Range<usize>) -> Range {
        Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = TextSize::new(self.text.floor_char_boundary(offset) as u32);
        let wide = self.index.to_wide(Utf16, self.index.line_col(offset));
        wide.map_or_else(Position::default, |WideLineCol { line, col }| Position::new(line, col))
    }

    /// A position past the end of its line is that end, and likewise for the text.
    pub fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(range) = self.index.line(line) else { return self.text.len() };
        let content = self.text[range].split(['\r', '\n']).next().unwrap_or_default();
        let narrow = self.index.to_utf8(Utf16, WideLineCol { line, col: character });
        usize::from(range.start()) + content.floor_char_boundary(narrow.map_or(usize::MAX, |at| at.col as usize))
    }
}
