//! Source files, and spans that point into any of them.
//!
//! This is a source map, as in rustc: the files of a program lie end to end in one range of offsets.
//! So a [`Span`] is two numbers, and its file, line and column are found only when they are shown.
//!
//! ```text
//! main.ts, 40 bytes    offsets 0..40
//! noise.ts, 25 bytes   offsets 41..66     Span { start: 48, end: 53 } is bytes 7..12 of noise.ts
//! ```
//!
//! A specifier in an `import` becomes a path in `specifier`, and a [`Loader`] gives the path's text.

mod comment;
mod loader;
pub(crate) mod specifier;
mod watched;

pub(crate) use comment::doc_comment;
pub use loader::{FileLoader, Loader, decode};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
pub use watched::WatchedFiles;

/// A range of bytes in a program's [`Sources`].
///
/// Files lie end to end, the compiled file first, so a span also identifies its file. The
/// spans in the [`naga::Module`] count the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// Where the spans of the compiler's own TypeScript start. They lie in no file.
    pub(crate) const BUILT_IN: u32 = 0xf000_0000;

    pub(crate) const fn new(start: u32, end: u32) -> Self {
        Self { start, end }
    }

    pub(crate) fn to(self, last: Self) -> Self {
        Self::new(self.start, last.end)
    }

    pub(crate) fn contains(self, position: u32) -> bool {
        (self.start..self.end).contains(&position)
    }

    pub(crate) fn is_built_in(self) -> bool {
        self.start >= Self::BUILT_IN
    }
}

impl From<Span> for naga::Span {
    fn from(span: Span) -> Self {
        match span.is_built_in() {
            true => Self::UNDEFINED,
            false => Self::new(span.start, span.end),
        }
    }
}

impl From<naga::Span> for Span {
    fn from(span: naga::Span) -> Self {
        let range = span.to_range().unwrap_or_default();
        Self::new(range.start as u32, range.end as u32)
    }
}

/// One file of a program.
#[derive(Clone, Debug)]
pub struct SourceFile {
    path: PathBuf,
    text: String,
    start: u32,
    /// Where each line starts in `text`, once a location has been asked for.
    lines: OnceLock<Vec<usize>>,
}

impl SourceFile {
    /// The path it was read from, or the name given to its text.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The span of the whole file.
    pub fn span(&self) -> Span {
        Span::new(self.start, self.start + self.text.len() as u32)
    }

    /// The bytes of [`text`](Self::text) that `span` covers.
    pub fn range(&self, span: Span) -> Range<usize> {
        let offset = |position: u32| self.text.floor_char_boundary(position.saturating_sub(self.start) as usize);
        offset(span.start)..offset(span.end.max(span.start))
    }
}

/// Where a span starts, as an editor counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location<'a> {
    /// The file's path.
    pub path: &'a Path,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
}

/// The files of a program: the one compiled, then those it imports.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    /// Adds a file. One unused byte follows each, so that the end of a file lies in no other.
    pub(crate) fn add(&mut self, path: PathBuf, text: String) -> &SourceFile {
        let start = self.files.last().map_or(0, |last| last.span().end + 1);
        self.files.push(SourceFile { path, text, start, lines: OnceLock::new() });
        &self.files[self.files.len() - 1]
    }

    /// Adds the files of `other`, and gives the distance that their spans move by.
    #[cfg(feature = "wgpu")]
    pub(crate) fn append(&mut self, other: &Self) -> u32 {
        let first = self.files.len();
        other.files.iter().for_each(|file| _ = self.add(file.path.clone(), file.text.clone()));
        self.files[first].start
    }

    /// Every file, the compiled one first.
    pub fn files(&self) -> &[SourceFile] {
        &self.files
    }

    pub(crate) fn index(&self, span: Span) -> usize {
        self.files.partition_point(|file| file.start <= span.start).saturating_sub(1)
    }

    /// The file that `span` lies in.
    pub fn file(&self, span: Span) -> &SourceFile {
        &self.files[self.index(span)]
    }

    /// The text that `span` covers.
    pub fn text(&self, span: Span) -> &str {
        let file = self.file(span);
        &file.text[file.range(span)]
    }

    /// The file, line and column at which `span` starts.
    pub fn location(&self, span: Span) -> Location<'_> {
        let file = self.file(span);
        let starts = || std::iter::once(0).chain(file.text.match_indices('\n').map(|(newline, _)| newline + 1));
        let (lines, offset) = (file.lines.get_or_init(|| starts().collect()), file.range(span).start);
        let line = lines.partition_point(|start| *start <= offset);
        Location { path: &file.path, line, column: file.text[lines[line - 1]..offset].chars().count() + 1 }
    }
}
