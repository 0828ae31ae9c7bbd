//! Which files of a workspace may share a name with one of them.

use crate::frontend::resolve::specifier_of;
use crate::frontend::syntax;
use crate::source::specifier;
use crate::{Loader, limits};
use indexmap::{IndexMap, IndexSet};
use std::path::{Path, PathBuf};

pub struct Related {
    /// The file itself, then those that imports connect it with, in either direction.
    pub roots: Vec<PathBuf>,
    /// The files that do not parse and may be among those, each with its text.
    pub broken: Vec<(PathBuf, String)>,
}

/// Whether a rename must leave the file alone.
pub fn is_foreign(path: &Path) -> bool {
    specifier::is_wgsl(path) || path.iter().any(|part| part == "node_modules")
}

pub fn related(path: &Path, files: &[PathBuf], loader: &mut dyn Loader) -> Related {
    let mut all: IndexSet<_> = [path.to_owned()].into();
    all.extend(files.iter().map(|file| loader.canonical(file)));
    let (mut neighbours, mut broken, mut next) = (IndexMap::<usize, Vec<usize>>::new(), Vec::new(), 0);
    while let Some(file) = all.get_index(next).cloned() {
        let text = loader.read(&file).unwrap_or_default();
        match imports(&file, &text, loader) {
            Some(imported) => {
                for other in imported.into_iter().map(|other| all.insert_full(other).0) {
                    neighbours.entry(next).or_default().push(other);
                    neighbours.entry(other).or_default().push(next);
                }
            }
            None => broken.push((file, text)),
        }
        next += 1;
    }
    let (mut connected, mut next) = (IndexSet::from([0]), 0);
    while let Some(file) = connected.get_index(next) {
        connected.extend(neighbours.get(file).into_iter().flatten());
        next += 1;
    }
    let roots: Vec<_> = connected.into_iter().map(|file| all[file].clone()).collect();
    // What a broken file imports is not known, so it is enough that it holds the start of a file's name.
    let stems: Vec<_> = roots.iter().filter_map(|root| root.file_name()?.to_str()?.split('.').next()).collect();
    broken.retain(|(file, text)| roots.contains(file) || stems.iter().any(|stem| text.contains(&format!("/{stem}"))));
    Related { roots, broken }
}

/// The files of the author's that `text` imports. `None` if it does not parse.
fn imports(path: &Path, text: &str, loader: &mut dyn Loader) -> Option<Vec<PathBuf>> {
    let text = Some(text.strip_prefix('\u{feff}').unwrap_or(text)).filter(|text| text.len() <= limits::SOURCE_BYTES)?;
    let specifiers: Vec<_> = crate::stack::with_room(|| {
        let parsed = syntax::parse(text, 0, &mut { limits::TOKENS }, &mut Default::default())?;
        Some(parsed.items.iter().filter_map(specifier_of).map(syntax::text).collect())
    })?;
    let found = specifiers.iter().filter_map(|written| {
        let found = specifier::resolve(written, path, loader).ok()?;
        Some(loader.canonical(&found.path)).filter(|found| !is_foreign(found))
    });
    Some(found.collect())
}
