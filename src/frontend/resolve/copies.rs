//! Decides which installed copies of a package are one, so that they share their variables and classes.
//!
//! The technique is partition refinement. Copies with one `package.json` start as one kind, and the
//! program is loaded on that assumption. Each file that it took from a kind is then compared across
//! the copies, by its text and by where its imports lead. Those that differ are split, and the
//! program is loaded again.

use crate::limits;
use crate::source::Loader;
use crate::source::specifier::{self, Package, Resolved};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use swc_atoms::Atom;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    Path(PathBuf),
    /// A kind, and a path inside any copy of it.
    InPackage(usize, PathBuf),
}

/// A file that the program took from a package.
pub struct Taken {
    pub kind: usize,
    pub inside: PathBuf,
    pub specifiers: Vec<Atom>,
}

#[derive(Default)]
pub struct Copies {
    /// The copies of each kind.
    kinds: Vec<Vec<Package>>,
    by_root: FxHashMap<PathBuf, usize>,
    by_release: FxHashMap<Rc<str>, usize>,
    rounds: usize,
    comparisons: usize,
    /// Set when comparing takes too long. Every copy is then its own, as in Node.
    has_given_up: bool,
}

impl Copies {
    /// What identifies the file whose real path is `path`, and which may lie in `package`.
    pub fn identity(&mut self, path: &Path, package: Option<&Package>) -> Identity {
        match package.filter(|_| !self.has_given_up).map(|package| (package, path.strip_prefix(&package.root))) {
            Some((package, Ok(inside))) => Identity::InPackage(self.kind(package), inside.to_owned()),
            _ => Identity::Path(path.to_owned()),
        }
    }

    fn kind(&mut self, package: &Package) -> usize {
        *self.by_root.entry(package.root.clone()).or_insert_with(|| {
            let kind = *self.by_release.entry(package.release.clone()).or_insert(self.kinds.len());
            self.kinds.resize_with(self.kinds.len().max(kind + 1), Vec::new);
            self.kinds[kind].push(package.clone());
            kind
        })
    }

    /// Parts the copies that differ in what was `taken`, and says whether the program must be loaded again.
    pub fn split(&mut self, taken: &[Taken], loader: &mut dyn Loader) -> bool {
        let mut by_kind = IndexMap::<_, Vec<_>>::new();
        taken.iter().for_each(|file| by_kind.entry(file.kind).or_default().push(file));
        loop {
            let (roots, mut has_split) = (self.by_root.len(), false);
            for (&kind, files) in &by_kind {
                has_split |= self.kinds[kind].len() > 1 && self.split_kind(kind, files, loader);
            }
            self.rounds += usize::from(has_split);
            if self.rounds > limits::RELOADS || self.comparisons > limits::COMPARISONS {
                return !std::mem::replace(&mut self.has_given_up, true);
            }
            // Following imports may have found more copies to compare.
            if has_split || self.by_root.len() == roots {
                return has_split;
            }
        }
    }

    fn split_kind(&mut self, kind: usize, files: &[&Taken], loader: &mut dyn Loader) -> bool {
        let mut parts = IndexMap::<_, Vec<_>>::new();
        for copy in std::mem::take(&mut self.kinds[kind]) {
            let contents: Vec<_> = files.iter().map(|file| self.content(&copy, file, loader)).collect();
            parts.entry(contents).or_default().push(copy);
        }
        let (count, mut parts) = (parts.len(), parts.into_values());
        self.kinds[kind].extend(parts.next().unwrap_or_default());
        for part in parts {
            self.by_root.extend(part.iter().map(|copy| (copy.root.clone(), self.kinds.len())));
            self.kinds.push(part);
        }
        count > 1
    }

    /// The text that `file` has in `copy`, and the files that it imports there.
    fn content(
        &mut self,
        copy: &Package,
        file: &Taken,
        loader: &mut dyn Loader,
    ) -> Option<(String, Vec<Option<Identity>>)> {
        self.comparisons += 1 + file.specifiers.len();
        let path = (self.comparisons <= limits::COMPARISONS).then(|| copy.root.join(&file.inside))?;
        let text = loader.read(&path).ok()?;
        self.comparisons += text.len() >> 10;
        let import = |specifier: &Atom| {
            let Resolved { path, package } = specifier::resolve(specifier, &path, loader).ok()?;
            Some(self.identity(&loader.canonical(&path), Some(package.as_ref().unwrap_or(copy))))
        };
        Some((text, file.specifiers.iter().map(import).collect()))
    }
}
