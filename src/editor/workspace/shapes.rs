//! Links members by what is written, where the checker has said nothing.
//!
//! A generic function that nothing calls has no types, and a constraint is never made into a struct. A member
//! there is found through an annotation if it can be. Otherwise it is taken for the only member of its name that
//! the code could reach, and if there are several it is a *doubt*, which stops each of them being renamed.

use super::index::{Index, Key, Object, Reason, Role, Shape, ShapeId, Word, WordId};
use crate::Span;
use crate::frontend::builtins::ArrayFunction;
use crate::frontend::tree::Swizzle;
use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;

/// The members of built-in results and options. Swizzles and the methods of arrays are built in too.
#[rustfmt::skip]
const BUILT_IN: &[&str] = &[
    "length", "fract", "whole", "exp", "old_value", "exchanged", "from", "fill",
    "early_depth_test", "payload", "output", "group", "binding", "id", "required",
];

fn may_be_built_in(name: &str) -> bool {
    BUILT_IN.contains(&name)
        || Swizzle::parse(name, 4).is_some()
        || ArrayFunction::method_names().any(|own| own == name)
}

fn is_within(spans: &[Span], span: Span) -> bool {
    spans.iter().any(|around| around.contains(span.start))
}

struct Shapes<'i> {
    index: &'i mut Index,
    /// The keys of each shape, then those that it inherits.
    keys: Vec<Vec<Key>>,
    /// The shape that each word declares.
    named: FxHashMap<WordId, ShapeId>,
    /// The members of each type, whether it is only written or the checker has made it.
    tables: IndexSet<Vec<WordId>>,
}

pub fn link(index: &mut Index) {
    let named = index.shapes.iter().enumerate().filter_map(|(id, shape)| Some((shape.name?, id))).collect();
    let mut shapes = Shapes { index, keys: Vec::new(), named, tables: IndexSet::new() };
    shapes.keys = (0..shapes.index.shapes.len())
        .map(|shape| shapes.family(shape).flat_map(|shape| shape.keys.clone()).collect())
        .collect();
    shapes.tables.extend(std::mem::take(&mut shapes.index.tables));
    for keys in &shapes.keys {
        let words = |is_static| keys.iter().filter(move |key| key.is_static == is_static).map(|key| key.word);
        [false, true].into_iter().for_each(|is_static| shapes.index.join_namesakes(words(is_static), Reason::Known));
        shapes.tables.insert(words(false).collect());
    }
    let unknown = shapes.follow_annotations();
    for alternative in shapes.index.alternatives.clone() {
        let members = shapes.declarations_in(&shapes.reach([alternative]));
        shapes.index.join_namesakes(members, Reason::Assumed);
    }
    let spans = unknown.iter().map(|word| shapes.index.words[*word].span).chain(shapes.index.unchecked.clone());
    let untyped: IndexSet<_> = spans.filter_map(|span| shapes.statement_around(span)).collect();
    let (contracts, everything) = (shapes.reach(shapes.contracts()), [Span::new(0, u32::MAX)]);
    shapes.match_by_members(&contracts, &everything);
    for statement in &untyped {
        let reached = shapes.reach([*statement]);
        shapes.match_by_members(&reached, &reached);
    }
    shapes.guess(&unknown, &shapes.reach(untyped));
}

impl Shapes<'_> {
    /// `shape`, and those whose members it has.
    fn family(&self, shape: ShapeId) -> impl Iterator<Item = &Shape> {
        let (mut family, mut next) = (IndexSet::from([shape]), 0);
        while let Some(shape) = family.get_index(next).map(|shape| &self.index.shapes[*shape]) {
            let bases = shape.bases.iter().filter_map(|base| self.named.get(&self.index.declaration(*base)));
            family.extend(bases.chain(&shape.parts));
            next += 1;
        }
        family.into_iter().map(|shape| &self.index.shapes[shape])
    }

    /// The written types that stand for anything with their members. `implements` names its class, and is not one.
    fn contracts(&self) -> Vec<Span> {
        let index = &*self.index;
        let bases: FxHashSet<_> = index.shapes.iter().flat_map(|shape| &shape.bases).collect();
        let mentions = index.words.iter().enumerate().filter(|(id, word)| {
            let is_import = |word: &Word| word.role == Role::Imported;
            let is_use =
                !word.declares && !is_import(word) && !word.source.is_some_and(|from| is_import(&index.words[from]));
            let named = self.named.get(&index.declaration(*id)).filter(|_| is_use && !bases.contains(id));
            named.is_some_and(|&shape| {
                let is_class = !index.shapes[shape].is_structural && !index.shapes[shape].keys.is_empty();
                !is_class && self.family(shape).any(|shape| shape.is_contract)
            })
        });
        let unnamed = index.shapes.iter().filter(|shape| shape.is_contract && shape.name.is_none());
        let spans = mentions.map(|(_, word)| word.span).chain(unnamed.map(|shape| shape.span));
        spans.chain(index.constraints.iter().copied()).collect()
    }

    /// Resolves the members of `this`, of named types and of annotated names. Gives those that remain unknown.
    fn follow_annotations(&mut self) -> Vec<WordId> {
        let mut unknown = Vec::new();
        for id in 0..self.index.words.len() {
            let word = &self.index.words[id];
            let Role::Member(object) = word.role else { continue };
            if word.source.is_some() || word.is_fixed || word.declares {
                continue;
            }
            match self.member_of(object, &word.name) {
                Some(source) => self.index.resolve(id, source),
                // Checked code has no other unknown members than options, such as `{ length: 4 }`.
                None if may_be_built_in(&word.name) && !self.is_untyped(word.span) => self.index.resolve(id, None),
                None => unknown.push(id),
            }
        }
        unknown
    }

    /// `None` if the syntax does not say, and `Some(None)` for a member of something built in.
    fn member_of(&self, object: Object, name: &Atom) -> Option<Option<WordId>> {
        let (shape, is_static) = match object {
            Object::Unknown => return None,
            Object::This(shape, is_static) => (shape, is_static),
            Object::Word(word) => {
                let declared = self.index.declaration(word);
                let annotation = self.index.words[declared].annotation;
                let owner = annotation.map_or(declared, |ty| self.index.declaration(ty));
                match self.named.get(&owner) {
                    Some(shape) => (*shape, annotation.is_none()),
                    None => {
                        let owner = &self.index.words[owner];
                        return (owner.is_fixed && owner.role == Role::Name).then_some(None);
                    }
                }
            }
        };
        let namesakes = self.keys[shape].iter().filter(|key| self.index.words[key.word].name == *name);
        namesakes.min_by_key(|key| key.is_static != is_static).map(|key| Some(key.word))
    }

    fn has_errors(&self, span: Span) -> bool {
        let outcomes = self.index.roots.iter().flat_map(|root| root.outcomes.first());
        outcomes.flat_map(|outcome| &outcome.errors).any(|(_, path, _)| path == self.index.sources.file(span).path())
    }

    fn is_untyped(&self, span: Span) -> bool {
        is_within(&self.index.unchecked, span) || self.has_errors(span)
    }

    fn statement_around(&self, span: Span) -> Option<Span> {
        let statements = &self.index.statements;
        let last = statements[..statements.partition_point(|statement| statement.start <= span.start)].last();
        last.copied().filter(|statement| statement.contains(span.start))
    }

    /// `starts`, and the declarations that they mention, directly or not.
    fn reach(&self, starts: impl IntoIterator<Item = Span>) -> Vec<Span> {
        let (mut reached, mut next): (IndexSet<_>, _) = (starts.into_iter().collect(), 0);
        while let Some(&Span { start, end }) = reached.get_index(next) {
            let words = self.index.names.range(start..end).chain(self.index.members.range(start..end));
            let declared = words.map(|(_, word)| self.index.words[self.index.declaration(*word)].span);
            let outside = declared.filter(|declared| !(start..end).contains(&declared.start));
            reached.extend(outside.filter_map(|declared| self.statement_around(declared)));
            next += 1;
        }
        reached.into_iter().collect()
    }

    fn declarations_in(&self, spans: &[Span]) -> Vec<WordId> {
        let keys = self.index.shapes.iter().flat_map(|shape| &shape.keys).map(|key| key.word);
        keys.filter(|word| self.index.words[*word].declares && is_within(spans, self.index.words[*word].span)).collect()
    }

    /// The files that are in some program together with the one that holds `span`.
    fn files_beside(&self, span: Span) -> Vec<Span> {
        let programs = self.index.roots.iter().map(|root| &root.files).filter(|files| is_within(files, span));
        programs.flatten().copied().collect::<IndexSet<_>>().into_iter().collect()
    }

    /// Joins each interface or object type inside `exposed` with each type inside `others` that has its members.
    fn match_by_members(&mut self, exposed: &[Span], others: &[Span]) {
        for (id, keys) in self.keys.iter().enumerate() {
            let shape = &self.index.shapes[id];
            if !shape.is_structural || !is_within(exposed, shape.span) {
                continue;
            }
            let files = self.files_beside(shape.span);
            for table in &self.tables {
                let words = &self.index.words;
                let members = table.iter().copied().filter(|word| {
                    let word = &words[*word];
                    word.declares
                        && word.role != Role::Name
                        && is_within(&files, word.span)
                        && is_within(others, word.span)
                });
                let members: Vec<_> = members.collect();
                let has = |key: &Key| members.iter().any(|member| words[*member].name == words[key.word].name);
                if keys.iter().all(|key| key.is_optional || has(key)) {
                    self.index.join_namesakes(keys.iter().map(|key| key.word).chain(members), Reason::Assumed);
                }
            }
        }
    }

    /// Finds the `unknown` members, and the strings that may be keys, among the declarations inside `reached`.
    fn guess(&mut self, unknown: &[WordId], reached: &[Span]) {
        let groups = self.index.groups(|_| true);
        let mut declared = FxHashMap::<_, Vec<_>>::default();
        for word in self.declarations_in(reached) {
            declared.entry(self.index.words[word].name.clone()).or_default().push(word);
        }
        let candidates = |shapes: &Self, name: &Atom, span: Span| -> Vec<WordId> {
            let Some(namesakes) = declared.get(name) else { return Vec::new() };
            let files = shapes.files_beside(span);
            namesakes.iter().copied().filter(|word| is_within(&files, shapes.index.words[*word].span)).collect()
        };
        for &id in unknown {
            let word = &self.index.words[id];
            let mut found = candidates(self, &word.name, word.span);
            let is_one = found.iter().map(|word| groups[*word]).collect::<FxHashSet<_>>().len() == 1;
            if is_one && !may_be_built_in(&word.name) && !self.has_errors(word.span) {
                self.index.links.push((id, found[0], Reason::Assumed));
            } else {
                found.push(id);
                self.index.doubts.push((word.span, found));
            }
        }
        for (name, span) in std::mem::take(&mut self.index.strings) {
            if is_within(reached, span) {
                let found = candidates(self, &name, span);
                self.index.doubts.push((span, found));
            }
        }
    }
}
