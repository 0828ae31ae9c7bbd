//! Respells one group of words, and makes sure that nothing else has changed.

use super::imports::is_foreign;
use super::index::{Index, Reason, Role, WordId, file_name};
use super::{Edit, Question, Refusal, survey};
use crate::Loader;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use swc_ecma_ast::Ident;

/// Reads the files as they would be after a rename.
struct Edited<'l> {
    texts: FxHashMap<PathBuf, String>,
    loader: &'l mut dyn Loader,
}

impl Loader for Edited<'_> {
    fn read(&mut self, path: &Path) -> io::Result<String> {
        self.texts.get(&self.loader.canonical(path)).cloned().map_or_else(|| self.loader.read(path), Ok)
    }

    fn resolve(&mut self, specifier: &str, importer: &Path) -> Option<PathBuf> {
        self.loader.resolve(specifier, importer)
    }

    fn canonical(&mut self, path: &Path) -> PathBuf {
        self.loader.canonical(path)
    }
}

fn refuse<T>(reason: String) -> Result<T, Refusal> {
    Err(Refusal(reason))
}

impl Question {
    /// The words that must change with the one asked about.
    pub(super) fn group(&self) -> Result<BTreeSet<WordId>, Refusal> {
        let (index, name) = (&self.index, &self.index.words[self.word].name);
        let is_alike = |&(one, other, _): &(WordId, WordId, _)| index.words[one].name == index.words[other].name;
        // An import of what cannot be renamed gets an alias.
        let exported = index.groups(|link| is_alike(link) && link.2 != Reason::Import);
        let fixed: BTreeSet<_> =
            index.words.iter().zip(&exported).filter(|(word, _)| word.is_fixed).map(|(_, group)| group).collect();
        let groups =
            index.groups(|link| is_alike(link) && (link.2 != Reason::Import || !fixed.contains(&exported[link.1])));
        let group: BTreeSet<_> = (0..groups.len()).filter(|word| groups[*word] == groups[self.word]).collect();
        let words = || group.iter().map(|word| &index.words[*word]);

        if let Some(word) = words().find(|word| is_foreign(index.sources.file(word.span).path())) {
            return refuse(format!("`{name}` is in a package or in WGSL, at {}", index.place(word.span)));
        }
        if let Some(word) = words().find(|word| word.is_fixed) {
            return refuse(format!("at {}, `{name}` is built in or unknown", index.place(word.span)));
        }
        if let Some((span, _)) = index.doubts.iter().find(|(_, words)| words.iter().any(|word| group.contains(word))) {
            return refuse(format!(
                "cannot tell what `{name}` means at {}, where the code has no types; \
                 mend the errors in that file, call the function, or annotate the object",
                index.place(*span)
            ));
        }
        let is_shared =
            words().any(|word| word.role != Role::Name) || group.iter().any(|word| index.exported.contains(word));
        if let Some((path, _)) = self.files.broken.iter().find(|(_, text)| is_shared && text.contains(name.as_str())) {
            return refuse(format!("{} may use `{name}`; mend its syntax error first", file_name(path)));
        }
        Ok(group)
    }

    pub(super) fn rename(&self, name: &str, loader: &mut dyn Loader) -> Result<Vec<Edit>, Refusal> {
        let (group, old) = (self.group()?, &self.index.words[self.word].name);
        check_spelling(old, name)?;
        if old == name {
            return Ok(Vec::new());
        }
        let edits = edits(&self.index, &group, name);
        let mut texts = FxHashMap::default();
        for Edit { span, text } in edits.iter().rev() {
            let file = self.index.sources.file(*span);
            let edited = texts.entry(file.path().to_owned()).or_insert_with(|| file.text().to_owned());
            edited.replace_range(file.range(*span), text);
        }
        let after = survey::survey(&self.files.roots, &mut Edited { texts, loader });
        compare(&self.index, &after, &group, name)?;
        Ok(edits)
    }
}

fn check_spelling(old: &str, new: &str) -> Result<(), Refusal> {
    if old.starts_with('#') != new.starts_with('#') {
        return refuse("a rename cannot add or remove a `#`, which changes who sees the member".into());
    }
    let word = new.strip_prefix('#').unwrap_or(new);
    if !word.starts_with(Ident::is_valid_start) || !word.chars().all(Ident::is_valid_continue) {
        return refuse(format!("`{new}` is no identifier"));
    }
    if matches!(new, "__proto__" | "constructor" | "prototype" | "this" | "undefined") {
        return refuse(format!("`{new}` has a meaning of its own in JavaScript"));
    }
    Ok(())
}

fn edits(index: &Index, group: &BTreeSet<WordId>, name: &str) -> Vec<Edit> {
    let edit = |&id: &WordId| {
        let (word, next) = (&index.words[id], index.words.get(id + 1));
        let old = index.sources.text(word.span);
        // The first half of a shorthand is the word before the second.
        let text = match (word.separator, next.and_then(|next| next.separator)) {
            (Some(_), _) if group.contains(&(id - 1)) => return None,
            (Some(separator), _) => format!("{old}{separator}{name}"),
            (_, Some(separator)) if !group.contains(&(id + 1)) => format!("{name}{separator}{old}"),
            _ => name.to_owned(),
        };
        Some(Edit { span: word.span, text })
    };
    let mut edits: Vec<_> = group.iter().filter_map(edit).collect();
    edits.sort_by_key(|edit| edit.span);
    edits
}

/// Refuses unless each word means what it did, and each file compiles to what it did.
fn compare(before: &Index, after: &Index, group: &BTreeSet<WordId>, name: &str) -> Result<(), Refusal> {
    if before.words.len() != after.words.len() {
        return refuse(format!("`{name}` is a reserved word here"));
    }
    let [old, new] = [before, after].map(|index| index.groups(|link| link.2 != Reason::Assumed));
    let changed = || (0..old.len()).filter(|word| old[*word] != new[*word]);
    let rival = changed().flat_map(|word| [word, new[word]]).find(|word| before.words[*word].name == name);
    if let Some(rival) = rival {
        return refuse(format!("that would clash with the `{name}` at {}", before.place(before.words[rival].span)));
    }
    for (old, new) in before.roots.iter().zip(&after.roots) {
        for (before, after) in old.outcomes.iter().zip(&new.outcomes) {
            let count = |errors: &[(_, _, _)], code| errors.iter().filter(|(own, ..)| *own == code).count();
            let mut errors = after.errors.iter().filter(|error| !before.errors.contains(error));
            if let Some((_, path, message)) =
                errors.find(|(code, ..)| count(&after.errors, *code) > count(&before.errors, *code))
            {
                return refuse(format!("that would be an error in {}: {message}", file_name(path)));
            }
            if before.module != after.module {
                return refuse(format!("that would change what {} compiles to", file_name(&old.path)));
            }
        }
    }
    match changed().next().or(group.iter().copied().find(|word| after.words[*word].is_fixed)) {
        Some(word) => refuse(format!("that would change what is meant at {}", before.place(before.words[word].span))),
        None => Ok(()),
    }
}
