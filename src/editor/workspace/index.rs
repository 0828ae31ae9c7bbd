//! The words of a workspace, and the links between them. Every span here counts in [`Index::sources`].

use crate::{Code, Sources, Span};
use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use swc_atoms::Atom;

pub type WordId = usize;
pub type ShapeId = usize;

/// A written name. A shorthand such as `{ x }` or `import { x }` is two words with one span.
pub struct Word {
    pub name: Atom,
    /// Without any quotes.
    pub span: Span,
    pub role: Role,
    pub declares: bool,
    /// If it is the second half of a shorthand: what stands between the halves once they differ.
    pub separator: Option<&'static str>,
    /// The word that declares, imports or exports it.
    pub source: Option<WordId>,
    /// For a declaration whose type is written as a bare name: that name.
    pub annotation: Option<WordId>,
    /// Whether it means something that no file of the workspace declares.
    pub is_fixed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A name that scopes give a meaning to.
    Name,
    /// The name that an import takes from another file.
    Imported,
    /// The declaration of a member.
    Declared,
    /// A use of a member, or a key in an object literal or a pattern.
    Member(Object),
}

/// What the syntax says a member belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Object {
    Unknown,
    /// What this word means.
    Word(WordId),
    /// `this` or `super` in a class, and whether the code is static.
    This(ShapeId, bool),
}

/// A list of members as it is written: a class, an interface, an enum, an alias, an object type or a literal.
#[derive(Default)]
pub struct Shape {
    pub span: Span,
    pub name: Option<WordId>,
    pub keys: Vec<Key>,
    /// The names of what it extends, implements or is an alias of.
    pub bases: Vec<WordId>,
    /// The object types that an alias is made of.
    pub parts: Vec<ShapeId>,
    /// Whether it is an interface or an object type, which anything with its members satisfies.
    pub is_structural: bool,
    /// Whether it is one of those and lists a method, so that no struct is made of it.
    pub is_contract: bool,
}

#[derive(Clone, Copy)]
pub struct Key {
    pub word: WordId,
    pub is_static: bool,
    pub is_optional: bool,
}

/// Why two words are one.
#[derive(Clone, Copy, PartialEq)]
pub enum Reason {
    /// The binder, the checker or the syntax says so.
    Known,
    /// They are the halves of `import { x }`.
    Import,
    /// Code that is never checked may need them to be.
    Assumed,
}

/// A file, compiled as the first of a program.
pub struct Root {
    pub path: PathBuf,
    /// The spans of its program's files.
    pub files: Vec<Span>,
    /// One for each variant, the default first.
    pub outcomes: Vec<Outcome>,
}

/// What a program compiles to, but for names.
pub struct Outcome {
    /// The module, printed with no names or spans. It is empty if there are errors.
    pub module: String,
    /// The code, the file and the message of each error.
    pub errors: Vec<(Code, PathBuf, String)>,
}

#[derive(Default)]
pub struct Index {
    pub sources: Sources,
    /// The span of each file that has parsed.
    pub files: FxHashMap<PathBuf, Span>,
    pub roots: Vec<Root>,
    pub words: Vec<Word>,
    /// The words that scopes know, by where their tokens start.
    pub names: BTreeMap<u32, WordId>,
    /// The other words. A parameter property and an enum's member are in both.
    pub members: BTreeMap<u32, WordId>,
    /// The words that other files may import.
    pub exported: FxHashSet<WordId>,
    /// The words that mean a `const` or a `let` of a function. A parameter may be a field too, or a varying.
    pub variables: FxHashSet<WordId>,
    pub links: Vec<(WordId, WordId, Reason)>,
    pub shapes: Vec<Shape>,
    /// The members of each type that the checker has made.
    pub tables: Vec<Vec<WordId>>,
    /// The declarations at the top level of each file and namespace, in order.
    pub statements: Vec<Span>,
    /// The bodies of the functions that no program has checked.
    pub unchecked: Vec<Span>,
    /// What follows `extends` in each type parameter.
    pub constraints: Vec<Span>,
    /// Each `when<C, T, U>`.
    pub alternatives: Vec<Span>,
    /// The strings that could name a member.
    pub strings: Vec<(Atom, Span)>,
    /// Where a member may be meant, each with the declarations that it could be.
    pub doubts: Vec<(Span, Vec<WordId>)>,
}

impl Index {
    pub fn file(&self, path: &Path) -> Option<Span> {
        self.files.get(path).copied()
    }

    /// The word that starts at `position`. Of a shorthand, the variable.
    pub fn name_at(&self, position: u32) -> Option<WordId> {
        self.names.get(&position).or(self.members.get(&position)).copied()
    }

    /// The word that starts at `position`. Of a shorthand, the member.
    pub fn member_at(&self, position: u32) -> Option<WordId> {
        self.members.get(&position).or(self.names.get(&position)).copied()
    }

    /// Says that `word` means `source`, which is `None` if no file of the workspace has it.
    pub fn resolve(&mut self, word: WordId, source: Option<WordId>) {
        match source {
            Some(source) if source == word => {}
            Some(source) => {
                self.words[word].source.get_or_insert(source);
                self.links.push((word, source, Reason::Known));
            }
            None => self.words[word].is_fixed = true,
        }
    }

    /// Joins those of `words` that are spelt alike. A `#` name belongs to its class alone.
    pub fn join_namesakes(&mut self, words: impl IntoIterator<Item = WordId>, reason: Reason) {
        let mut firsts = FxHashMap::default();
        for word in words.into_iter().filter(|word| !self.words[*word].name.starts_with('#')) {
            let first = *firsts.entry(&self.words[word].name).or_insert(word);
            self.links.extend((first != word).then_some((word, first, reason)));
        }
    }

    /// The end of the chain of sources from `word`. Imports may form a cycle, so the walk is bounded.
    pub fn declaration(&self, word: WordId) -> WordId {
        std::iter::successors(Some(word), |word| self.words[*word].source).take(64).last().unwrap_or(word)
    }

    /// For each word, the first of its group, by the links that `follows` accepts.
    pub fn groups(&self, follows: impl Fn(&(WordId, WordId, Reason)) -> bool) -> Vec<WordId> {
        let mut sets = UnionFind::<usize>::new(self.words.len());
        self.links.iter().filter(|link| follows(link)).for_each(|&(one, other, _)| _ = sets.union(one, other));
        let mut firsts = FxHashMap::default();
        sets.into_labeling().into_iter().enumerate().map(|(word, set)| *firsts.entry(set).or_insert(word)).collect()
    }

    /// `main.ts:3:7`
    pub fn place(&self, span: Span) -> String {
        let at = self.sources.location(span);
        format!("{}:{}:{}", file_name(at.path), at.line, at.column)
    }
}

pub fn file_name(path: &Path) -> std::path::Display<'_> {
    Path::new(path.file_name().unwrap_or_default()).display()
}
