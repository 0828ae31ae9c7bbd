//! Builds the index: compiles each file as the first of a program, and links words by what that shows.

use super::imports::is_foreign;
use super::index::{Index, Outcome, Reason, Role, Root, Word, WordId};
use super::{shapes, words};
use crate::driver::{compile_variant, inspect};
use crate::frontend::check::{self, Holder, Members, Request};
use crate::frontend::wgsl::Declaration;
use crate::{Error, Loader, Severity, Shader, Span};
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;

pub fn survey(roots: &[PathBuf], loader: &mut dyn Loader) -> Index {
    let (mut index, mut checked) = (Index::default(), FxHashSet::default());
    for path in roots {
        let Ok(text) = loader.read(path) else { continue };
        let mut root = Root { path: path.clone(), files: Vec::new(), outcomes: Vec::new() };
        let mut variants = vec![Vec::new()];
        while let Some(defines) = variants.pop() {
            let (is_default, defines) = (root.outcomes.is_empty(), IndexMap::from_iter(defines));
            let compiled = compile_variant(path, &text, loader, defines.clone());
            let sources = compiled.as_ref().map_or_else(Error::sources, Shader::sources);
            let paths: Vec<_> = sources.files().iter().map(|file| loader.canonical(file.path())).collect();
            root.outcomes.push(outcome(&compiled, &paths));
            inspect(path, &text, Some(loader), &defines, |request| {
                let mut program = Program::enter(request, &paths, &mut index);
                let members = check::members(request);
                program.link_members(&members);
                checked.extend(members.checked.iter().filter_map(|body| program.moved(*body)));
                root.files = program.files.into_iter().flatten().collect();
                variants.extend(members.other_variants.into_iter().filter(|_| is_default));
            });
        }
        index.roots.push(root);
    }
    let sources = &index.sources;
    index.unchecked.retain(|body| !checked.contains(body) && !is_foreign(sources.file(*body).path()));
    shapes::link(&mut index);
    for word in &mut index.words {
        word.is_fixed |= is_foreign(index.sources.file(word.span).path());
    }
    index
}

/// `paths` has one for each file of the program.
fn outcome(compiled: &Result<Shader, Error>, paths: &[PathBuf]) -> Outcome {
    match compiled {
        Ok(shader) => {
            let printed = format!("{:?}", shader.module);
            let unnamed: String = printed.split('"').step_by(2).collect();
            let after_span = |text| str::split_once(text, '}').map_or(text, |(_, rest)| rest);
            Outcome { module: unnamed.split("Span {").map(after_span).collect(), errors: Vec::new() }
        }
        Err(error) => {
            let errors = error.diagnostics().iter().filter(|said| said.severity == Severity::Error);
            let errors =
                errors.map(|said| (said.code, paths[error.sources().index(said.span)].clone(), said.message.clone()));
            Outcome { module: String::new(), errors: errors.collect() }
        }
    }
}

/// One program, whose spans are not those of the index.
struct Program<'p, 'a> {
    request: &'p Request<'a>,
    index: &'p mut Index,
    /// The span in the index of each of its files that has parsed.
    files: Vec<Option<Span>>,
}

impl<'p, 'a> Program<'p, 'a> {
    /// Adds the files that are new to `index`, and links their names.
    fn enter(request: &'p Request<'a>, paths: &[PathBuf], index: &'p mut Index) -> Self {
        let (mut files, mut bound, first_word) = (vec![None; paths.len()], Vec::new(), index.words.len());
        for (span, syntax, wgsl) in request.program.files() {
            let number = request.sources.index(span);
            let Some(path) = paths.get(number) else { continue };
            if index.file(path).is_none() {
                let added = index.sources.add(path.clone(), request.sources.text(span).to_owned()).span();
                index.files.insert(path.clone(), added);
                bound.extend(words::walk(syntax, (span.start, added.start), request.program, index));
                let declarations = wgsl.iter().flat_map(|file| &file.wgsl.outline);
                for name in declarations.flat_map(|Declaration { span, parts, .. }| parts.iter().chain([span])) {
                    let moved = |position| position - span.start + added.start;
                    add_wgsl_name(Span::new(moved(name.start), moved(name.end)), index);
                }
            }
            files[number] = index.file(path);
        }
        let mut program = Self { request, index, files };
        for (word, site) in bound {
            program.index.resolve(word, site.and_then(|site| program.name_at(site)));
        }
        program.link_imports(first_word);
        let exported: Vec<_> = request.program.exported_sites().filter_map(|site| program.name_at(site)).collect();
        program.index.exported.extend(exported);
        program
    }

    fn moved(&self, span: Span) -> Option<Span> {
        let sources = self.request.sources;
        let file = self.files.get(sources.index(span)).filter(|_| !span.is_built_in() && span.start < span.end)?;
        let (from, to) = (sources.file(span).span().start, file.as_ref()?.start);
        Some(Span::new(span.start - from + to, span.end - from + to))
    }

    fn name_at(&self, span: Span) -> Option<WordId> {
        self.index.name_at(self.moved(span)?.start)
    }

    /// The member called `name` that is written at `span`.
    fn member_at(&self, span: Span, name: &str) -> Option<WordId> {
        let start = self.moved(span)?.start;
        let words = [self.index.member_at(start), self.index.name_at(start)];
        words.into_iter().flatten().find(|word| self.index.words[*word].name == name)
    }

    fn link_imports(&mut self, first_word: WordId) {
        for forward in self.request.program.forwards() {
            let taken = self.moved(forward.taken).and_then(|taken| self.index.member_at(taken.start));
            let Some(taken) = taken.filter(|taken| *taken >= first_word) else { continue };
            if let Some(source) = forward.source.and_then(|source| self.name_at(source)) {
                self.index.words[taken].is_fixed = false;
                self.index.resolve(taken, Some(source));
            }
            if let Some(given) = self.name_at(forward.given).filter(|_| self.index.words[taken].role == Role::Name) {
                self.index.resolve(given, Some(taken));
            }
        }
    }

    fn link_members(&mut self, members: &Members) {
        let declared = |table: &Vec<(swc_atoms::Atom, Span)>| -> Vec<_> {
            table.iter().filter_map(|(name, span)| self.member_at(*span, name)).collect()
        };
        let tables: Vec<_> = members.tables.iter().map(declared).collect();
        let namesake = |index: &Index, table: usize, word: WordId| {
            tables[table].iter().copied().find(|declared| index.words[*declared].name == index.words[word].name)
        };
        let mut uses = Vec::new();
        for &(span, holder) in &members.uses {
            let Some(span) = self.moved(span) else { continue };
            // An index such as `o[k]` is noted too, and is no member's word.
            let word = self.index.members.get(&span.start).filter(|word| {
                let own = self.index.words[**word].span;
                own.start < span.start || span.end <= own.end + 1
            });
            uses.extend(word.map(|word| (*word, holder)));
        }
        let mut shapes = FxHashMap::default();
        for shape in &self.index.shapes {
            shapes.insert(shape.name.map_or(shape.span, |name| self.index.words[name].span), &shape.keys);
        }
        for &(span, holder) in &members.shapes {
            let keys = self.moved(span).and_then(|span| shapes.get(&span)).into_iter().flat_map(|keys| keys.iter());
            uses.extend(keys.filter(|key| !key.is_static).map(|key| (key.word, holder)));
        }
        for (word, holder) in uses {
            let name = &self.index.words[word].name;
            match holder {
                _ if name.starts_with('#') => {}
                Holder::Table(table) if let Some(declared) = namesake(self.index, table, word) => {
                    self.index.resolve(word, Some(declared))
                }
                Holder::Table(table) if members.tables[table].iter().all(|(own, _)| own != name) => {}
                _ => self.index.resolve(word, None),
            }
        }
        for &(one, other) in &members.matched_tables {
            self.index.join_namesakes(tables[one].iter().chain(&tables[other]).copied(), Reason::Known);
        }
        for &(one, other) in &members.matched_names {
            let starts = [one, other].into_iter().filter_map(|span| Some(self.moved(span)?.start));
            let words: Vec<_> = starts.filter_map(|start| self.index.member_at(start)).collect();
            self.index.join_namesakes(words, Reason::Known);
        }
        for table in tables {
            for &word in &table {
                // The keys of a literal with no declared type declare its fields.
                let word = &mut self.index.words[word];
                word.declares |= matches!(word.role, Role::Member(_));
            }
            self.index.join_namesakes(table.iter().copied(), Reason::Known);
            self.index.tables.push(table);
        }
    }
}

fn add_wgsl_name(span: Span, index: &mut Index) {
    let (name, role) = (index.sources.text(span).into(), Role::Name);
    index.names.insert(span.start, index.words.len());
    index.words.push(Word {
        name,
        span,
        role,
        declares: true,
        separator: None,
        source: None,
        annotation: None,
        is_fixed: true,
    });
}
