//! Turns the specifier of an import into a path, by Node's rules for packages.

use super::Loader;
use serde_json::Value;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

/// The file that a specifier names.
pub struct Resolved {
    pub path: PathBuf,
    /// The package it belongs to, if the specifier names one.
    pub package: Option<Package>,
}

#[derive(Clone)]
pub struct Package {
    /// Where it really lies.
    pub root: PathBuf,
    /// Its name and its `package.json`, which two installed copies share.
    pub release: Rc<str>,
}

pub fn resolve(specifier: &str, importer: &Path, loader: &mut dyn Loader) -> Result<Resolved, String> {
    if let Some(path) = loader.resolve(specifier, importer) {
        return Ok(Resolved { path, package: None });
    }
    let found = locate(specifier, importer, loader)?;
    // `noise.wgsl` is the WGSL itself, unless TypeScript would find a `noise.wgsl.ts`.
    let wgsl = found.path.with_extension("");
    let is_wgsl = is_wgsl(&wgsl) && is_wgsl(specifier.as_ref()) && loader.read(&found.path).is_err();
    Ok(if is_wgsl { Resolved { path: wgsl, ..found } } else { found })
}

pub fn is_wgsl(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wgsl")
}

fn locate(specifier: &str, importer: &Path, loader: &mut dyn Loader) -> Result<Resolved, String> {
    if specifier.starts_with("./") || specifier.starts_with("../") {
        return Ok(Resolved { path: relative(specifier, importer, loader), package: None });
    }
    let (name, subpath) =
        package_name(specifier).ok_or("it is neither a package name nor a path that starts with `./` or `../`")?;
    let (root, mut manifest) = find_package(name, importer, loader)?;
    let path = match manifest.get("exports") {
        Some(exports) => {
            let target = exported(exports, &format!(".{subpath}"))
                .ok_or_else(|| format!("the `exports` of `{name}` do not offer `.{subpath}`"))?;
            if !target.ends_with(".ts") && !is_wgsl(target.as_ref()) || target.ends_with(".d.ts") {
                return Err(format!("it leads to `{target}`, which is no TypeScript source"));
            }
            normalize(&root.join(target))
        }
        None if subpath.is_empty() => {
            return Err(format!("`{name}` has no `exports`, so name a file in it: `{name}/FILE`"));
        }
        None => source_file(&root, &subpath[1..]),
    };
    // Installers add fields such as `_where`.
    manifest.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| !key.starts_with('_')));
    let release = manifest["version"].is_string().then(|| format!("{name} {manifest}").into());
    Ok(Resolved { path, package: release.map(|release| Package { root: loader.canonical(&root), release }) })
}

/// As in Node, it starts from where the importer really lies, however links led there.
fn relative(specifier: &str, importer: &Path, loader: &mut dyn Loader) -> PathBuf {
    let beside = |file: &Path| source_file(file.parent().unwrap_or(Path::new("")), specifier);
    let (as_written, real_importer) = (beside(importer), loader.canonical(importer));
    if real_importer == importer {
        return as_written;
    }
    // Messages keep the author's spelling wherever that is the same file.
    let real = beside(&real_importer);
    if loader.canonical(&as_written) == loader.canonical(&real) { as_written } else { real }
}

fn source_file(folder: &Path, specifier: &str) -> PathBuf {
    let stem = [".ts", ".js", ".mjs"].iter().find_map(|ending| specifier.strip_suffix(ending));
    normalize(&folder.join(format!("{}.ts", stem.unwrap_or(specifier))))
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

/// Splits `@scope/name/sub` into `@scope/name` and `/sub`.
fn package_name(specifier: &str) -> Option<(&str, &str)> {
    let segments = if specifier.starts_with('@') { 2 } else { 1 };
    let end = specifier.match_indices('/').nth(segments - 1).map_or(specifier.len(), |(at, _)| at);
    let well_formed = specifier.split('/').count() >= segments
        && specifier.split('/').all(is_plain_segment)
        && !specifier.starts_with(['#', '.'])
        && !specifier.contains([':', '\\']);
    well_formed.then(|| specifier.split_at(end))
}

fn is_plain_segment(segment: &str) -> bool {
    !matches!(segment, "" | "." | ".." | "node_modules")
}

fn find_package(name: &str, importer: &Path, loader: &mut dyn Loader) -> Result<(PathBuf, Value), String> {
    let importer = loader.canonical(importer);
    for folder in importer.ancestors().skip(1).filter(|folder| !folder.ends_with("node_modules")) {
        let root = folder.join("node_modules").join(name);
        let manifest = root.join("package.json");
        if let Ok(text) = loader.read(&manifest) {
            let parsed = serde_json::from_str(&text);
            return Ok((root, parsed.map_err(|error| format!("{}: {error}", manifest.display()))?));
        }
    }
    Err(format!("no `node_modules` folder above this file holds `{name}`"))
}

fn exported(exports: &Value, subpath: &str) -> Option<String> {
    let Some(map) = exports.as_object().filter(|map| map.keys().any(|key| key.starts_with('.'))) else {
        return target(exports, "").filter(|_| subpath == ".")?;
    };
    if let Some(exact) = map.get(subpath) {
        return target(exact, "")?;
    }
    let matches = map.iter().filter_map(|(pattern, value)| {
        let (prefix, suffix) = pattern.split_once('*').filter(|(_, rest)| !rest.contains('*'))?;
        let star = subpath.strip_prefix(prefix)?.strip_suffix(suffix)?;
        (!star.is_empty()).then_some(((prefix.len(), pattern.len()), value, star))
    });
    let (_, value, star) = matches.max_by_key(|(specificity, ..)| *specificity)?;
    target(value, star)?
}

/// `None` if `value` offers nothing, and `Some(None)` if it blocks the subpath.
fn target(value: &Value, star: &str) -> Option<Option<String>> {
    match value {
        Value::Null => Some(None),
        Value::String(pattern) => {
            let path = pattern.replace('*', star);
            let valid = path.strip_prefix("./")?.split(['/', '\\']).all(is_plain_segment);
            valid.then_some(Some(path))
        }
        Value::Array(choices) => choices.iter().find_map(|choice| target(choice, star)?).map(Some),
        Value::Object(conditions) => {
            ["typeshade", "import", "default"].iter().find_map(|condition| target(conditions.get(*condition)?, star))
        }
        _ => None,
    }
}
