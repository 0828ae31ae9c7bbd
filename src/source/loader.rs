//! The library's only door to the file system.

use crate::limits;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Supplies the text of the files that a program imports.
///
/// A closure from a path to its text is a loader:
///
/// ```
/// use std::path::Path;
///
/// let files = |path: &Path| {
///     (path == "noise.ts").then(|| "export const GRAIN = 0.25;".to_owned())
/// };
/// let module = naga_ts::Frontend::new().with_loader(files).parse(
///     r#"import { GRAIN } from "./noise";
///        export function rough(x: f32): f32 { return x * GRAIN; }"#,
/// )?;
/// assert_eq!(module.functions.len(), 1);
/// # Ok::<(), naga_ts::Error>(())
/// ```
pub trait Loader {
    /// Returns the text of a source file or of a `package.json`.
    fn read(&mut self, path: &Path) -> io::Result<String>;

    /// Returns the file that `specifier` names in `importer`, or `None` for the usual rules.
    fn resolve(&mut self, specifier: &str, importer: &Path) -> Option<PathBuf> {
        let _ = (specifier, importer);
        None
    }

    /// Returns the one path by which a file is known, however it was reached.
    fn canonical(&mut self, path: &Path) -> PathBuf {
        path.to_owned()
    }
}

impl<F: FnMut(&Path) -> Option<String>> Loader for F {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        self(path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

/// Reads files from disk. [`Frontend::parse_file`](crate::Frontend::parse_file) uses it by default.
#[derive(Clone, Debug, Default)]
pub struct FileLoader {
    root: Option<PathBuf>,
}

impl FileLoader {
    /// A loader that reads any file.
    pub fn new() -> Self {
        Self::default()
    }

    /// A loader for untrusted source: it reads nothing outside `root`, through links either.
    pub fn confined_to(root: impl AsRef<Path>) -> io::Result<Self> {
        Ok(Self { root: Some(root.as_ref().canonicalize()?) })
    }
}

impl Loader for FileLoader {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        // A missing file gets the same answer, so that nothing is learnt about the outside.
        if let Some(root) = &self.root
            && !path.canonicalize().is_ok_and(|path| path.starts_with(root))
        {
            let message = "no such file in the folder that imports are confined to";
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        }
        // UTF-16 spends two bytes on most characters. The compiler refuses what is left too long.
        let enough = 2 * limits::SOURCE_BYTES as u64 + 4;
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(enough).read_to_end(&mut bytes)?;
        Ok(decode(&bytes))
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into())
    }
}

/// Turns a file's bytes into text: UTF-8, or UTF-16 after a byte order mark.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
