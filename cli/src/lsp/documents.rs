//! The files that the editor has open, whose text stands in for what is on disk.

use super::lines::Lines;
use super::uri;
use lsp_types::{Location, Range};
use naga_ts::{FileLoader, Frontend, Loader, Sources, Span};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone)]
pub struct Document {
    pub uri: String,
    pub text: Arc<str>,
}

impl Document {
    /// The editor counts a byte order mark as a column, and the compiler would skip it, so it becomes a space.
    pub fn new(uri: String, text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').map_or_else(|| text.into(), |rest| format!(" {rest}").into());
        Self { uri, text }
    }
}

/// The open files by their canonical paths. As a loader, it reads the others from disk.
#[derive(Clone, Default)]
pub struct Documents(pub BTreeMap<PathBuf, Document>);

impl Loader for Documents {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        self.0.get(&canonical(path)).map_or_else(|| FileLoader::new().read(path), |open| Ok(open.text.to_string()))
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        canonical(path)
    }
}

pub fn canonical(path: &Path) -> PathBuf {
    FileLoader::new().canonical(path)
}

impl Documents {
    pub fn frontend(&self) -> Frontend {
        Frontend::new().with_loader(self.clone())
    }

    /// The editor's own spelling, for a file that it has open.
    pub fn uri(&self, path: &Path) -> String {
        let path = canonical(path);
        self.0.get(&path).map_or_else(|| uri::from_path(&path), |open| open.uri.clone())
    }

    pub fn location(&self, sources: &Sources, span: Span) -> Location {
        Location::new(uri::parse(&self.uri(sources.file(span).path())), range(sources, span))
    }
}

pub fn range(sources: &Sources, span: Span) -> Range {
    let file = sources.file(span);
    Lines::new(file.text()).range(file.range(span))
}
