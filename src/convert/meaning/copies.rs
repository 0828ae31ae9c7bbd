//! Where TypeScript must ask for a copy.
//!
//! WGSL copies a struct or an array wherever it goes, and TypeScript shares it. That shows only if the
//! object is changed in one place while the other still holds it. Places are told apart by their
//! variable and their type, so a doubt ends in a copy.

use super::effects::{Destination, Effects, Flow, Tracer, Write, acts};
use super::{Meaning, Ty};
use crate::convert::syntax::{Expr, ExprId, ExprKind, Item, Keyword, SymbolId};
use crate::stack::with_stack;
use std::cell::Cell;
use std::collections::{HashMap, HashSet};

/// How many steps are spent on avoiding copies. After them, every object is copied.
const STEPS: usize = 2_000_000;

#[derive(Default)]
pub struct Copies {
    pub cloned: HashSet<ExprId>,
    /// The variables and pointer parameters that are assigned whole, or copied by being declared with `let`.
    pub rebound: HashSet<SymbolId>,
    /// The `let`s of pointers that can be a second name for an object. Each other gives way to its place.
    pub names_of_objects: HashSet<SymbolId>,
    /// The places that a call replaces an object of, after TypeScript has found that object.
    pub overtaken: HashSet<ExprId>,
    acting: HashSet<SymbolId>,
}

impl Copies {
    /// Whether it would matter if `expr` were not evaluated.
    pub fn acts(&self, meaning: &Meaning, expr: &Expr) -> bool {
        expr.descendants().any(|part| match &part.kind {
            ExprKind::Call(callee, _) => {
                meaning.facts[callee.id].symbol.map_or(acts(callee.word()), |id| self.acting.contains(&id))
            }
            _ => false,
        })
    }
}

/// An object of the type `ty`, in the variable or parameter `root`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Source {
    root: SymbolId,
    ty: Ty,
}

struct Planner<'m, 'a> {
    meaning: &'m Meaning<'a>,
    /// Every write in the file that changes an object.
    changes: HashSet<&'m Write>,
    /// What each local, and the result of each function, may share with.
    shared: HashMap<SymbolId, HashSet<Source>>,
    steps: Cell<usize>,
    out: Copies,
}

/// `None` if there are too many writes to follow.
pub fn copies<'a>(meaning: &Meaning<'a>, items: &'a [Item<'a>]) -> Option<Copies> {
    let Tracer { order, done, .. } = Tracer::trace(meaning, items)?;
    let writes = || done.values().flat_map(|effects| effects.writes.values().flatten()).map(|(_, write)| write);
    let out = Copies {
        rebound: (writes().filter(|write| *meaning.symbols[write.root].ty.pointee() == write.replaced))
            .map(|write| write.root)
            .collect(),
        overtaken: done.values().flat_map(|effects| &effects.overtaken).map(|place| place.id).collect(),
        acting: done.iter().filter(|(_, effects)| effects.acts).map(|(id, _)| *id).collect(),
        ..Copies::default()
    };
    let changes = writes().filter(|write| write.changed.is_some()).collect();
    let mut planner = Planner { meaning, changes, shared: HashMap::new(), steps: Cell::new(0), out };
    order.into_iter().for_each(|id| planner.plan(id, &done[&id]));
    Some(planner.out)
}

impl Planner<'_, '_> {
    /// Whether any steps were left.
    fn spend(&self, steps: usize) -> bool {
        self.steps.replace(self.steps.get() + steps) < STEPS
    }

    fn plan(&mut self, function: SymbolId, effects: &Effects) {
        // In a loop, a later assignment may add to what an earlier one shares.
        while effects.flows.iter().fold(false, |grew, flow| self.decide(function, effects, flow) | grew) {}
        for (pointer, root) in &effects.pointers {
            let pointee = self.meaning.symbols[*pointer].ty.pointee();
            let during = self.declared_at(*pointer)..=self.end_of_use(effects, *pointer).saturating_add(1);
            let mut writes = effects.writes.get(root).into_iter().flatten();
            // A write through the pointer happens at the end of the statement that last names it.
            let replaces = |(at, write): &(u32, Write)| {
                (during.contains(at) || *at > *during.start() && write.replaced == *pointee)
                    && write.replaced.holds(pointee, &self.meaning.structs)
            };
            if pointee.is_object() && self.spend(effects.writes.get(root).map_or(0, Vec::len)) && !writes.any(replaces)
            {
                self.out.names_of_objects.insert(*pointer);
            }
        }
    }

    /// Copies the value of `flow`, or notes what it shares. Says whether that is news.
    fn decide(&mut self, function: SymbolId, effects: &Effects, flow: &Flow) -> bool {
        let meaning = self.meaning;
        let is_read_only = |root: SymbolId| {
            matches!(meaning.symbols[root].space(), ("uniform" | "immediate", _) | ("storage", "" | "read"))
        };
        // There, TypeScript's `let` is a copy already.
        if let Destination::Holder(holder) = flow.to
            && flow.starts_variable
            && meaning.write_of(flow.value).is_some_and(|place| is_read_only(place.root))
        {
            self.out.rebound.insert(holder);
            return false;
        }
        if self.out.cloned.contains(&flow.value.id) {
            return false;
        }
        let is_harmless =
            |source: &Source| self.spend(1 + effects.loops.len()) && !self.would_show(effects, flow, source);
        let Some(sources) = self.spend(1).then(|| self.sources(flow.value)).filter(|all| all.iter().all(is_harmless))
        else {
            self.out.cloned.insert(flow.value.id);
            return false;
        };
        let (holder, is_result) = match flow.to {
            Destination::Holder(holder) if !meaning.is_outer(holder) => (holder, false),
            Destination::Result(_) => (function, true),
            _ => return false,
        };
        let known = self.shared.entry(holder).or_default();
        let before = known.len();
        known.extend(sources.into_iter().filter(|source| !is_result || meaning.is_outer(source.root)));
        known.len() > before
    }

    /// What the value of `expr` may share with.
    fn sources(&self, expr: &Expr) -> HashSet<Source> {
        let (meaning, ty) = (self.meaning, self.meaning.ty(expr).pointee());
        let shared = |id: SymbolId| self.shared.get(&id).into_iter().flatten().cloned();
        let all: Vec<_> = with_stack(|| match &expr.kind {
            _ if !ty.is_object() => Vec::new(),
            ExprKind::Call(callee, arguments) if let Some(function) = meaning.function(callee) => {
                let mut through = HashMap::new();
                let of_call = |source: Source| {
                    let position = function.parameters.iter().position(|parameter| parameter.name.id == source.root);
                    let Some(argument) = position.and_then(|position| arguments.get(position)) else {
                        return vec![source];
                    };
                    let given = through.entry(argument.id).or_insert_with(|| self.sources(argument));
                    given.iter().filter_map(|given| self.narrowed(given.clone(), &source.ty)).collect()
                };
                shared(function.name.id).flat_map(of_call).collect()
            }
            ExprKind::Call(_, parts) if meaning.facts[expr.id].constructs => {
                parts.iter().flat_map(|part| self.sources(part)).collect()
            }
            ExprKind::Member(base, _) | ExprKind::Index(base, _) | ExprKind::Unary(_, base) => {
                self.sources(base).into_iter().collect()
            }
            _ => (meaning.write_of(expr).into_iter())
                .flat_map(|place| shared(place.root).chain([Source { root: place.root, ty: ty.clone() }]))
                .collect(),
        });
        all.into_iter().filter_map(|source| self.narrowed(source, ty)).collect()
    }

    /// What is left of `source` in a part that has the type `ty`.
    fn narrowed(&self, source: Source, ty: &Ty) -> Option<Source> {
        let structs = &self.meaning.structs;
        if source.ty.holds(ty, structs) {
            Some(Source { ty: ty.clone(), ..source })
        } else {
            ty.holds(&source.ty, structs).then_some(source)
        }
    }

    fn would_show(&self, effects: &Effects, flow: &Flow, source: &Source) -> bool {
        let (meaning, root, at) = (self.meaning, source.root, flow.value.span.end);
        let touches = |write: &Write| write.changed.as_ref().is_some_and(|ty| source.ty.holds(ty, &meaning.structs));
        let anywhere = |filter: &dyn Fn(&Write) -> bool| {
            self.changes.iter().any(|write| !self.spend(1) || filter(write) && touches(write))
        };
        let is_changed = |root: SymbolId, from: u32, to: u32| {
            let during = |at: &u32| !self.spend(1) || (from..=to).contains(at);
            // Past a barrier, the writes of other invocations show.
            effects.writes.get(&root).into_iter().flatten().any(|(at, write)| during(at) && touches(write))
                || meaning.is_gpu_memory(root)
                    && effects.barriers.iter().any(during)
                    && anywhere(&|write| write.root == root)
        };
        // Two parts of one object must not be the same object, if such a part is ever changed where it lies.
        let is_private = |write: &Write| !meaning.is_gpu_memory(write.root);
        if flow.is_part && anywhere(&|write| write.is_nested && is_private(write)) {
            return true;
        }
        let holder = match flow.to {
            Destination::Until(end) | Destination::Result(end) => return is_changed(root, at, end),
            Destination::Holder(holder) => holder,
        };
        let from = self.start_of_repeats(effects, at, &[root, holder]);
        let is_holder_changed = match (meaning.symbols[holder].item, meaning.is_outer(holder)) {
            (Some(_), _) => anywhere(&|write| write.root == holder),
            (None, true) => anywhere(&is_private),
            (None, false) => is_changed(holder, self.start_of_repeats(effects, at, &[holder]), u32::MAX),
        };
        let is_source_changed = match (meaning.is_outer(holder), meaning.is_outer(root)) {
            (false, _) => is_changed(root, from, self.end_of_use(effects, holder)),
            (true, false) => is_changed(root, from, u32::MAX),
            (true, true) => anywhere(&|write| write.root == root || meaning.symbols[root].item.is_none()),
        };
        is_source_changed || is_holder_changed && !self.is_moved(effects, flow, root)
    }

    /// Whether `flow` is the last that is heard of the local `root`, which has lent nothing before.
    fn is_moved(&self, effects: &Effects, flow: &Flow, root: SymbolId) -> bool {
        let at = flow.value.span.end;
        let lends = |other: &Flow| {
            other.value.id != flow.value.id
                && other.value.descendants().any(|part| self.meaning.write_of(part).is_some_and(|own| own.root == root))
                && !matches!(other.to, Destination::Until(_))
        };
        !self.meaning.is_outer(root)
            && self.meaning.symbols[root].keyword() != Some(Keyword::Const)
            && self.meaning.write_of(flow.value).is_some_and(|place| place.root == root)
            && self.end_of_use(effects, root) <= at
            && self.spend(effects.flows.len())
            && !effects.flows.iter().any(lends)
    }

    fn declared_at(&self, id: SymbolId) -> u32 {
        let symbol = &self.meaning.symbols[id];
        symbol.variable.filter(|_| symbol.item.is_none()).map_or(0, |variable| variable.name.span.start)
    }

    /// The outermost loop around `at` that all of `variables` live through.
    fn loop_around(&self, effects: &Effects, at: u32, variables: &[SymbolId]) -> Option<(u32, u32)> {
        let mut around = effects.loops.iter().filter(|span| span.contains(at));
        around
            .find(|span| variables.iter().all(|id| self.declared_at(*id) < span.start))
            .map(|span| (span.start, span.end))
    }

    /// The first position that can run after `at`, while `variables` live.
    fn start_of_repeats(&self, effects: &Effects, at: u32, variables: &[SymbolId]) -> u32 {
        self.loop_around(effects, at, variables).map_or(at, |(start, _)| start)
    }

    /// The last position that can run before a use of the local `id`.
    fn end_of_use(&self, effects: &Effects, id: SymbolId) -> u32 {
        let last = effects.last_use.get(&id).copied().unwrap_or(0);
        // A statement that ends with its last use stores after that use.
        self.loop_around(effects, last, &[id]).map_or(last.saturating_sub(1), |(_, end)| end)
    }
}
