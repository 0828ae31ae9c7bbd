//! The files on disk: those of the workspace's folders, and whether those that were read have changed.
//!
//! Changes are found by polling. That also sees a file that was missing, a link that is retargeted and an import
//! from outside the workspace, and it needs nothing of the editor.

use super::documents::{Documents, canonical};
use naga_ts::Loader;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

/// What a path led to when it was read.
#[derive(Clone, PartialEq)]
pub struct Stamp {
    pub canonical: PathBuf,
    /// When it was written, and its length. `None` if it was missing.
    content: Option<(Option<SystemTime>, u64)>,
}

impl Stamp {
    pub fn of(path: &Path) -> Self {
        Self {
            canonical: canonical(path),
            content: path.metadata().ok().map(|file| (file.modified().ok(), file.len())),
        }
    }
}

/// A loader that stamps each path before it reads it.
#[derive(Clone)]
pub struct Stamping {
    documents: Documents,
    stamps: Arc<Mutex<BTreeMap<PathBuf, Stamp>>>,
}

impl Stamping {
    pub fn new(documents: &Documents) -> Self {
        Self { documents: documents.clone(), stamps: Arc::default() }
    }

    pub fn stamps(&self) -> BTreeMap<PathBuf, Stamp> {
        self.stamps.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Loader for Stamping {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        let mut stamps = self.stamps.lock().unwrap_or_else(PoisonError::into_inner);
        stamps.entry(path.to_owned()).or_insert_with(|| Stamp::of(path));
        self.documents.read(path)
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        canonical(path)
    }
}

/// The TypeScript at most `depth` under `folder`, but for declarations, packages, hidden folders and cargo's output.
pub fn sources_in(folder: &Path, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
    let is_skipped = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_cache = || entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() > 0 && (name.starts_with('.') || name == "node_modules" || is_cache())
    };
    let entries = walkdir::WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(move |entry| !is_skipped(entry)).flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.ends_with(".ts") && !name.ends_with(".d.ts") && !name.ends_with(".d.wgsl.ts") && path.is_file()
    })
}
