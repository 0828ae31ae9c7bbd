//! The stages import each other one way, as `docs/architecture.md` says.

use std::path::{Path, PathBuf};

/// The folders and files of `src`. Each may name only those before it.
const LAYERS: [&str; 25] = [
    "frontend/console",
    "frontend/ids",
    "frontend/types",
    "frontend/builtins",
    "frontend/constant",
    "frontend/name",
    "frontend/errors",
    "frontend/syntax",
    "frontend/wgsl",
    "frontend/resolve",
    "frontend/tree",
    "frontend/evaluate",
    "frontend/numbers",
    "frontend/check",
    "frontend/aliases",
    "frontend/grad",
    "frontend/recording",
    "frontend/kernels",
    "frontend/lower",
    "passes",
    "repairs",
    "shader",
    "driver",
    "emit",
    "editor",
];

fn files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| files(entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")].into_iter().filter(|path| path.exists()).collect(),
    }
}

/// The files of `layer` whose code holds `text`.
fn mentioning(layer: &str, text: &str) -> Vec<PathBuf> {
    let mut found = files(Path::new("src").join(layer));
    assert!(!found.is_empty(), "`{layer}` has no files");
    // A test may drive the whole compiler.
    found.retain(|path| !path.ends_with("tests.rs"));
    found.retain(|path| {
        let source = std::fs::read_to_string(path).unwrap();
        source.lines().any(|line| !line.trim_start().starts_with("//") && line.contains(text))
    });
    found
}

#[test]
fn no_layer_imports_a_later_one() {
    let mut wrong = Vec::new();
    for (index, layer) in LAYERS.iter().enumerate() {
        for later in &LAYERS[index + 1..] {
            let path = format!("crate::{}", later.replace('/', "::"));
            wrong.extend(mentioning(layer, &path).into_iter().map(|file| (file, later)));
            // Only in the top file of a layer is `super` the folder that holds the others.
            let sibling = format!("super::{}::", later.trim_start_matches("frontend/"));
            let is_top =
                |file: &PathBuf| file.with_extension("").ends_with(layer) || file.ends_with(format!("{layer}/mod.rs"));
            wrong.extend(mentioning(layer, &sibling).into_iter().filter(is_top).map(|file| (file, later)));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn nothing_after_the_checker_knows_syntax() {
    assert!(!mentioning("frontend/check", "swc_").is_empty());
    for layer in ["frontend/evaluate", "frontend/numbers", "frontend/aliases", "frontend/lower", "passes", "repairs"] {
        for name in ["swc_", "frontend::syntax", "frontend::resolve", "frontend::check"] {
            assert_eq!(mentioning(layer, name), [] as [PathBuf; 0], "`{name}`");
        }
    }
}
