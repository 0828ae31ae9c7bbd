//! The names in the TypeScript. Each is its WGSL name, unless TypeScript would mistake that.

use crate::convert::meaning::Meaning;
use crate::convert::syntax::{File, ItemKind, SymbolId};
use crate::frontend::builtins::names::is_type;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// What WGSL lets a program declare, and TypeScript does not, or gives a meaning that we need.
const RESERVED: [&str; 9] =
    ["in", "void", "function", "private", "eval", "arguments", "undefined", "globalThis", "Math"];

/// The same for types, besides our own.
const RESERVED_TYPES: [&str; 7] = ["any", "bigint", "never", "object", "string", "symbol", "unknown"];

pub struct Names<'a> {
    written: &'a [&'a str],
    chosen: Vec<String>,
    /// The module's names, and what each has become.
    renamed: HashMap<&'a str, String>,
    /// Every name that is declared anywhere.
    taken: HashSet<String>,
    /// The values that are declared in the module, and in the current function.
    global: HashSet<String>,
    local: HashSet<String>,
    /// The names that have been made up in the current function.
    made: Vec<String>,
    /// How often each has been wished for.
    counts: HashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub fn new(file: &'a File<'a>) -> Self {
        let chosen: Vec<_> = file.names.iter().map(|name| (*name).to_owned()).collect();
        let (renamed, global, local, counts) = Default::default();
        let taken = chosen.iter().cloned().collect();
        let mut names = Self { written: &file.names, chosen, renamed, taken, global, local, made: Vec::new(), counts };
        for item in &file.items {
            let Some(name) = item.name() else { continue };
            let is_alias = matches!(item.kind, ItemKind::Alias(..));
            let is_mistaken = (is_alias || matches!(item.kind, ItemKind::Struct(..)))
                && (is_type(name.text) || RESERVED_TYPES.contains(&name.text));
            names.choose(name.id, is_mistaken, name.text == "in" && !file.names.contains(&"input"));
            names.renamed.insert(name.text, names.chosen[name.id].clone());
            names.global.extend((!is_alias).then(|| names.chosen[name.id].clone()));
        }
        names.made.clear();
        names
    }

    fn choose(&mut self, id: SymbolId, is_mistaken: bool, is_input_free: bool) {
        let name = self.written[id];
        if name == "in" && is_input_free {
            self.chosen[id] = "input".to_owned();
        } else if is_mistaken || RESERVED.contains(&name) {
            self.chosen[id] = self.fresh(&format!("{name}_"));
        }
    }

    /// Starts on the item whose parameters and locals are `locals`.
    pub fn enter(&mut self, locals: Range<SymbolId>, meaning: &Meaning) {
        let has_input = self.written[locals.clone()].contains(&"input")
            || self.global.contains("input")
            || self.renamed.contains_key("input");
        for id in locals {
            self.choose(id, meaning.symbols[id].hides_a_use, !has_input && !self.local.contains("input"));
            self.local.insert(self.chosen[id].clone());
        }
    }

    /// Ends an item. The names made in a function are free again.
    pub fn leave(&mut self, is_function: bool) {
        self.local.clear();
        self.counts.clear();
        self.made.drain(..).filter(|_| is_function).for_each(|name| _ = self.taken.remove(&name));
    }

    /// `wish`, with a number after it if it is taken.
    pub fn fresh(&mut self, wish: &str) -> String {
        let count = self.counts.entry(wish.to_owned()).or_default();
        *count += 1;
        let numbered = ((*count).max(2)..).map(|number| format!("{wish}{number}"));
        let name = std::iter::once(wish.to_owned()).chain(numbered).find(|name| !self.taken.contains(name));
        let name = name.unwrap_or_default();
        self.taken.insert(name.clone());
        self.made.push(name.clone());
        name
    }

    /// Keeps the names made so far from being made again.
    pub fn keep(&mut self) {
        self.made.clear();
    }

    pub fn of(&self, id: SymbolId) -> String {
        self.chosen[id].clone()
    }

    /// What the module's `name` has become.
    pub fn global(&self, name: &str) -> String {
        self.renamed.get(name).map_or(name, String::as_str).to_owned()
    }

    /// The builtin `name`, at the top level.
    pub fn outside(&self, name: &str) -> String {
        if self.global.contains(name) { format!("globalThis.{name}") } else { name.to_owned() }
    }

    /// The first of a builtin's `spellings` that no declaration hides.
    pub fn builtin(&self, spellings: &[&str]) -> String {
        let is_free = |spelling: &&&str| {
            let name = spelling.split('<').next().unwrap_or_default();
            !self.global.contains(name) && !self.local.contains(name)
        };
        spellings.iter().find(is_free).map_or_else(|| format!("globalThis.{}", spellings[0]), |name| (*name).to_owned())
    }
}
