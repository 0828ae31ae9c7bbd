//! References and renaming, across the files of a workspace.
//!
//! Each written name is a *word*. Words that must be spelt alike are joined into a group, and a rename
//! respells one group.
//!
//! | File | Does |
//! | --- | --- |
//! | `imports` | finds the files that may share a name with the one asked about |
//! | `words` | lists the words of a file, from its syntax |
//! | `survey` | joins words by what the binder and the checker say, with each file as the compiled one |
//! | `shapes` | joins members by what is written, which also serves code that is never checked |
//! | `rename` | makes the edits, and surveys and compiles the result to see that nothing else changed |

mod imports;
mod index;
mod rename;
mod shapes;
mod survey;
mod words;

use crate::{Loader, Sources, Span};
use index::{Index, Role, WordId};
use std::path::{Path, PathBuf};

/// The files in which names are sought and renamed.
///
/// ```
/// use naga_ts::editor::Workspace;
/// use std::path::Path;
///
/// let source = "export const twice = (x: f32) => x + x;";
/// let mut loader = |path: &Path| (path == "a.ts").then(|| source.to_owned());
/// let mut workspace = Workspace::new(&mut loader, ["a.ts".into()]);
/// let (edits, _sources) = workspace.rename("a.ts", source.find("x:").unwrap(), "value")?;
/// assert_eq!(edits.len(), 3);
/// # Ok::<(), naga_ts::editor::Refusal>(())
/// ```
pub struct Workspace<'l> {
    loader: &'l mut dyn Loader,
    files: Vec<PathBuf>,
}

/// A place where a name is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reference {
    /// The name.
    pub span: Span,
    /// Whether it is declared here.
    pub is_declaration: bool,
}

/// One replacement of a rename.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// What it replaces.
    pub span: Span,
    /// The new text.
    pub text: String,
}

/// Why a name cannot be renamed, as a sentence for the author.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(String);

impl std::fmt::Debug for Workspace<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Workspace").field("files", &self.files).finish_non_exhaustive()
    }
}

/// The word that a question is about, among all that bear on it.
struct Question {
    files: imports::Related,
    index: Index,
    word: WordId,
}

impl<'l> Workspace<'l> {
    /// A workspace of `files` and all that they import, which `loader` reads.
    pub fn new(loader: &'l mut dyn Loader, files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { loader, files: files.into_iter().collect() }
    }

    /// Where the name at the byte `offset` of `path` is written, also under an alias, and the files that the spans
    /// point into. Members that must share its name count too, such as overriding methods.
    pub fn references(&mut self, path: impl AsRef<Path>, offset: usize) -> Option<(Vec<Reference>, Sources)> {
        let Question { index, word, .. } = self.question(path.as_ref(), offset).ok()?;
        let groups = index.groups(|_| true);
        let found = index.words.iter().enumerate().filter(|(other, _)| groups[*other] == groups[word]);
        let mut found: Vec<_> =
            found.map(|(_, word)| Reference { span: word.span, is_declaration: word.declares }).collect();
        found.sort_by_key(|reference| (reference.span, !reference.is_declaration));
        found.dedup_by_key(|reference| reference.span);
        Some((found, index.sources))
    }

    /// The name at the byte `offset` of `path`, unless no new name could be given to it.
    pub fn renamable(&mut self, path: impl AsRef<Path>, offset: usize) -> Result<(Span, Sources), Refusal> {
        let question = self.question(path.as_ref(), offset)?;
        question.group()?;
        Ok((question.index.words[question.word].span, question.index.sources))
    }

    /// The edits that give the name at the byte `offset` of `path` the spelling `name`, in source order, and the
    /// files that their spans point into. It refuses if that could change what any of the files means.
    pub fn rename(
        &mut self,
        path: impl AsRef<Path>,
        offset: usize,
        name: &str,
    ) -> Result<(Vec<Edit>, Sources), Refusal> {
        let question = self.question(path.as_ref(), offset)?;
        Ok((question.rename(name, self.loader)?, question.index.sources))
    }

    fn question(&mut self, path: &Path, offset: usize) -> Result<Question, Refusal> {
        let path = self.loader.canonical(path);
        let text = self.loader.read(&path).map_err(|error| Refusal(format!("cannot read the file: {error}")))?;
        let mark = text.len() - text.strip_prefix('\u{feff}').unwrap_or(&text).len();
        // The file is the first of each index, so this is a position there.
        let position = offset.min(text.len()).saturating_sub(mark) as u32;
        let alone = imports::Related { roots: vec![path.clone()], broken: Vec::new() };
        let index = survey::survey(&alone.roots, self.loader);
        index.file(&path).ok_or_else(|| Refusal("mend the syntax error in this file first".into()))?;
        // The last word at a shorthand is its variable.
        let word = index.words.iter().rposition(|word| (word.span.start..=word.span.end).contains(&position));
        let mut question =
            Question { word: word.ok_or_else(|| Refusal("there is no name here".into()))?, files: alone, index };
        if !question.is_local() {
            question.files = imports::related(&path, &self.files, self.loader);
            if question.files.roots.len() > 1 {
                question.index = survey::survey(&question.files.roots, self.loader);
            }
        }
        Ok(question)
    }
}

impl Question {
    /// Whether no other file can bear on the word: it is a variable of a function, or it is built in.
    fn is_local(&self) -> bool {
        let word = &self.index.words[self.word];
        let is_built_in = word.is_fixed && word.role == Role::Name && !self.index.exported.contains(&self.word);
        is_built_in || self.index.variables.contains(&self.word)
    }
}
