//! From WGSL's tree and its meaning to TypeScript.

mod calls;
mod comments;
mod expressions;
mod items;
mod loops;
mod names;
mod statements;
mod types;

use super::layout::{Expr as Ts, Printed};
use super::meaning::{Copies, Meaning};
use super::syntax::{File, SymbolId};
use crate::source::Span;
use comments::{Comments, Lines};
use expressions::Kind;
use names::Names;
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// What an earlier attempt has been found to lack.
#[derive(Clone, Default, PartialEq)]
pub struct Additions {
    /// Those that turn off a check which naga does not make.
    pub directives: BTreeSet<&'static str>,
    /// Positions in the functions that discard, and that no entry reaches.
    pub exports: BTreeSet<u32>,
    /// The variables with a lane that is written and never read.
    pub unread: BTreeSet<SymbolId>,
    /// The `let`s that must not be computed when compiling, since a use of that value would be refused.
    pub variables: BTreeSet<SymbolId>,
    /// Each entry, with a resource that it would no longer use.
    pub mentions: BTreeSet<(String, String)>,
    /// The structs whose last field needs its size written.
    pub last_sizes: BTreeMap<String, u32>,
}

struct Writer<'w, 'a> {
    meaning: &'w Meaning<'a>,
    copies: &'w Copies,
    additions: &'w Additions,
    comments: Comments<'a>,
    names: Names<'a>,
    /// The declarations that the current statement or item needs before it.
    prelude: Lines,
    /// The constant that stands for each computed length of an array, by its text.
    lengths: HashMap<&'a str, String>,
    /// The name of what is being declared, from which those of its helpers are made.
    subject: &'a str,
    /// The place that each `let` of a pointer has given way to.
    places: HashMap<SymbolId, Ts>,
    /// The constants that TypeScript does not give their WGSL type.
    kinds: HashMap<SymbolId, Kind>,
    /// For each loop around, the label that a `continue` breaks out of, if it needs one.
    labels: Vec<Option<String>>,
    /// The first place that cannot be written, since a call in it replaces its object.
    overtaken: Option<Span>,
}

/// A failure is a place whose object a call replaces while the place is being found.
pub fn typescript<'a>(
    source: &'a str,
    file: &'a File<'a>,
    meaning: &Meaning<'a>,
    copies: &Copies,
    additions: &Additions,
) -> Result<Printed, Span> {
    let mut writer = Writer {
        meaning,
        copies,
        additions,
        comments: Comments::new(source, &file.comments),
        names: Names::new(file),
        prelude: Lines::default(),
        lengths: HashMap::new(),
        subject: "",
        places: HashMap::new(),
        kinds: HashMap::new(),
        labels: Vec::new(),
        overtaken: None,
    };
    let doc = writer.file(file);
    writer.overtaken.map_or_else(|| Ok(doc.print()), Err)
}
