//! A forward data-flow analysis over the trace of one instance, run to a fixed point.

use super::location::{Base, Location};
use super::plan::{Overlap, Plan};
use super::state::{Alias, Cause, State};
use super::trace::{Event, Trace};
use super::{Planner, tracer};
use crate::budget::Cost;
use crate::diagnostic::Diagnostic;
use crate::frontend::errors;
use crate::frontend::ids::InstanceId;
use crate::frontend::tree::{Instance, Term, VarKind};
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

pub struct Solver<'w, 'c, 'a> {
    pub planner: &'w mut Planner<'c, 'a>,
    pub instance: &'c Instance<'a>,
    trace: &'w Trace,
    pub plan: Plan,
    pub state: State,
    /// The aliases that are snapshots in this attempt, each with the assignment that forced it.
    snapshots: &'w IndexMap<Base, Span>,
    /// Those that must be in the next.
    outlived: IndexMap<Base, Span>,
    /// The variable that each name was bound through.
    sources: FxHashMap<Base, Base>,
    /// The aliases used after a barrier, with their places.
    after_barrier: IndexMap<Base, Location>,
    written_through: FxHashSet<Base>,
}

pub fn analyse(planner: &mut Planner, id: InstanceId, overlap: &Overlap) -> Plan {
    let instance = &planner.checked.instances[id];
    let (trace, mut snapshots) = (tracer::trace(planner.checked, id), IndexMap::new());
    loop {
        let (state, outlived, sources, after_barrier, written_through) = Default::default();
        let plan = Plan { instance: id, ..Plan::default() };
        let mut solver = Solver {
            planner,
            instance,
            trace: &trace,
            plan,
            state,
            snapshots: &snapshots,
            outlived,
            sources,
            after_barrier,
            written_through,
        };
        let places = solver.enter(overlap);
        solver.run();
        let forced = solver.forced_snapshots();
        let mut plan = solver.plan;
        if forced.is_empty() {
            let is_written = |place: &Location| plan.summary.writes.keys().any(|written| written.overlaps(place));
            plan.in_place = instance
                .inputs()
                .zip(&places)
                .map(|(var, place)| !snapshots.contains_key(&Base::Var(var)) && is_written(place))
                .collect();
            plan.snapshots = snapshots.into_keys().collect();
            return plan;
        }
        snapshots.extend(forced);
    }
}

impl Solver<'_, '_, '_> {
    /// Binds each input to its place in the caller.
    fn enter(&mut self, overlap: &Overlap) -> Vec<Location> {
        let (vars, captures) = (&self.planner.checked.vars, self.instance.captures.len());
        let mut places = Vec::new();
        for (index, id) in self.instance.inputs().enumerate() {
            let var = &vars[id];
            let special = overlap.iter().find(|(input, ..)| *input == index);
            let own = (Base::Outer(index as u32).into(), index < captures || var.kind.is_reference());
            let (place, is_variable) = special.map_or(own, |(_, place, is_variable)| (place.clone(), *is_variable));
            if let (Base::Outer(outer), true) = (place.base, var.ty.is_object()) {
                self.state.share(place.base.into(), Base::Former(outer).into(), Cause::at(var.span));
            }
            if is_variable || var.is_alias || var.kind == VarKind::This || index < captures {
                self.bind(Base::Var(id), place.clone(), is_variable, var.span);
            }
            places.push(place);
        }
        places
    }

    fn run(&mut self) {
        let trace = self.trace;
        let mut positions = vec![usize::MAX; trace.labels];
        let mut arriving: Vec<Option<State>> = vec![None; trace.labels];
        let (mut next, mut is_reached) = (0, true);
        while let Some(event) = trace.events.get(next).filter(|_| self.spend(self.state.size())) {
            next += 1;
            match *event {
                Event::Label(label) => {
                    let slot = &mut arriving[label.0];
                    positions[label.0] = next - 1;
                    match slot {
                        Some(earlier) if is_reached => {
                            earlier.join(&self.state);
                            self.state.clone_from(earlier);
                        }
                        Some(earlier) => self.state.clone_from(earlier),
                        None if is_reached => *slot = Some(self.state.clone()),
                        None => {}
                    }
                    is_reached = slot.is_some();
                }
                _ if !is_reached => {}
                Event::Jump(label) | Event::Fork(label) => {
                    let is_news = match &mut arriving[label.0] {
                        Some(earlier) => earlier.join(&self.state),
                        empty => empty.replace(self.state.clone()).is_none(),
                    };
                    is_reached = matches!(event, Event::Fork(_));
                    if is_news && positions[label.0] < next {
                        (next, is_reached) = (positions[label.0], false);
                    }
                }
                Event::Return => {
                    self.plan.summary.exit.join(&self.state.outside());
                    is_reached = false;
                }
                _ => self.step(event),
            }
        }
    }

    /// Whether the analysis may go on.
    pub fn spend(&self, items: usize) -> bool {
        self.planner.checked.types.budget.spend_at(self.instance.span, items + 1, Cost::Item)
    }

    fn step(&mut self, event: &Event) {
        match event {
            Event::Read(place, span) => {
                let place = self.resolve(place);
                self.read(&place, *span);
            }
            Event::Write { to, from, span } => {
                let from = from.as_ref().map(|from| self.resolve(from));
                let to = self.resolve_for_write(to);
                // Rule 3: storing a name back into its own place replaces nothing.
                if !from.as_ref().is_some_and(|from| from.must_be(&to)) {
                    self.assign(&to, from.as_ref(), Cause::at(*span), true);
                } else {
                    self.note_written(&to, *span, false);
                }
            }
            Event::Initialize { to, from, span } => {
                let from = from.as_ref().map(|from| self.resolve(from));
                // A step of a kernel may declare a name anew.
                self.state.aliases.remove(&to.base);
                self.assign(to, from.as_ref(), Cause::at(*span), false);
            }
            Event::Clone { to, from, span } => {
                let from = self.resolve(from);
                self.read(&from, *span);
                self.note_cloned(&from, *span);
                self.state
                    .inner_shares(to, &from)
                    .into_iter()
                    .for_each(|(a, b, cause)| _ = self.state.share(a, b, cause));
            }
            Event::Repeat(each, span) => _ = self.state.share(each.clone(), each.clone(), Cause::at(*span)),
            Event::Alias(name, place, span) => {
                if place.base.is_name() {
                    self.sources.insert(*name, place.base);
                }
                let place = self.resolve(place);
                self.bind(*name, place, false, *span);
            }
            &Event::Detach(var, span) => {
                let name = Base::Var(var);
                self.plan.written.insert(name);
                if self.state.aliases.contains_key(&name) {
                    let place = self.resolve(&name.into());
                    self.state.aliases.remove(&name);
                    self.assign(&name.into(), Some(&place), Cause::at(span), false);
                }
            }
            &Event::Change(var, by) => {
                let mentions = |term| self.trace.terms.depends_on(term, var);
                self.state.reindex(true, mentions, |term, offset| {
                    Some((term, offset - by.filter(|_| term == Term::Var(var))?))
                });
            }
            // As in `let j = i - 1`, before a loop that moves `j` along.
            &Event::Equate(var, equal, plus) => {
                self.state.reindex(false, |term| term == equal, |_, offset| Some((Term::Var(var), offset - plus)));
            }
            Event::Call(call) => self.call(call),
            Event::Barrier(span) => self.barrier(*span),
            Event::Label(_) | Event::Jump(_) | Event::Fork(_) | Event::Return => {}
        }
    }

    fn bind(&mut self, var: Base, place: Location, is_variable: bool, span: Span) {
        match self.snapshots.get(&var) {
            Some(&replaced) => self.assign(
                &var.into(),
                Some(&place),
                Cause { snapshot: Some((var, replaced)), ..Cause::at(span) },
                false,
            ),
            None => {
                _ = self.state.aliases.insert(var, Alias { place, is_variable, replaced: None, crossed_barrier: false })
            }
        }
    }

    /// `place`, with an alias at its base replaced by what that stands for. This uses the name.
    pub fn resolve(&mut self, place: &Location) -> Location {
        let var = place.base;
        let Some(name) = self.state.aliases.get(&var) else { return place.clone() };
        if let Some(replaced) = name.replaced {
            self.outlived.entry(var).or_insert(replaced);
        }
        if name.crossed_barrier && !name.is_variable {
            self.after_barrier.insert(var, name.place.clone());
        }
        name.place.join(&place.path)
    }

    pub fn resolve_for_write(&mut self, place: &Location) -> Location {
        let resolved = self.resolve(place);
        let mut through = Some(place.base).filter(|base| base.is_name());
        while let Some(var) = through.filter(|var| self.written_through.insert(*var)) {
            through = self.sources.get(&var).copied();
            if matches!(resolved.base, Base::Temporary(_)) {
                self.plan.written.insert(var);
            }
        }
        resolved
    }

    pub fn read(&mut self, place: &Location, span: Span) {
        if matches!(place.base, Base::Outer(_) | Base::Global(_)) {
            self.plan.summary.reads.insert(place.without_indices());
        }
        if let Some((_, &reported)) = self.state.stale.iter().find(|(stale, _)| stale.overlaps(place)) {
            self.fail(reported.error(Some(span), self.planner.checked));
            // One report is enough for this write.
            self.state.stale.retain(|_, stale| *stale != reported);
        }
    }

    pub fn note_cloned(&mut self, place: &Location, span: Span) {
        let partners = self.state.sides().filter(|(side, ..)| side.overlaps(place)).map(|(_, partner, _)| partner);
        let repeating = std::iter::once(place).chain(partners).find_map(|source| match source.base {
            Base::Global(id) => Some(&self.planner.checked.globals[id])
                .filter(|global| global.sharing.has_repeats && global.sharing.depth > Some(place.path.len())),
            _ => None,
        });
        if let Some(global) = repeating {
            self.fail(errors::clone_of_shared_parts(span, global.span));
        }
        if let Base::Outer(_) = place.base {
            self.plan.summary.clones.insert(place.without_indices());
        }
    }

    /// Whether `base` is GPU memory.
    pub fn owns_its_objects(&self, base: Base) -> bool {
        let checked = self.planner.checked;
        match base {
            Base::Global(id) => checked.globals[id].owns_its_objects(),
            Base::Outer(index) => {
                self.instance.inputs().nth(index as usize).is_some_and(|var| checked.vars[var].is_in_buffer)
            }
            _ => false,
        }
    }

    pub fn fail(&mut self, error: Diagnostic) {
        if self.plan.errors.len() < crate::limits::DIAGNOSTICS
            && !self.plan.errors.iter().any(|earlier| earlier.span == error.span)
        {
            self.plan.errors.push(error);
        }
    }

    /// Gives `to` a new value. Only if it `existed` can anything else notice.
    fn assign(&mut self, to: &Location, from: Option<&Location>, cause: Cause, existed: bool) {
        let mut shares = Vec::new();
        if let Some(from) = from {
            self.read(from, cause.span);
            let is_moved = matches!(from.base, Base::Temporary(_))
                && self.state.aliases.values().all(|name| name.place.base != from.base);
            // Rule 4: GPU memory takes a copy of its own.
            if !self.owns_its_objects(to.base) {
                shares = self.state.inherited(to, from, true, cause);
                shares.extend((!is_moved).then(|| (to.clone(), from.clone(), cause)));
            }
            if is_moved && from.path.is_empty() {
                self.state.clear(from);
            }
        }
        if existed {
            self.note_written(to, cause.span, true);
        }
        self.state.clear(to);
        for (a, b, earlier) in shares {
            self.state.share(
                a,
                b,
                if cause.span.is_built_in() { earlier } else { Cause { only_if: earlier.only_if, ..cause } },
            );
        }
    }

    /// What any write to `place` does. If it `changes` the place, aliases and sharers notice.
    pub fn note_written(&mut self, place: &Location, span: Span, changes: bool) {
        match place.base {
            name @ (Base::Var(_) | Base::Operand(_)) => _ = self.plan.written.insert(name),
            Base::Outer(_) | Base::Global(_) => {
                _ = self.plan.summary.writes.entry(place.without_indices()).or_insert(span)
            }
            _ => {}
        }
        self.refuse_if_shared_at_start(place, span);
        if changes {
            self.mark_stale(place, span, true);
            for name in self
                .state
                .aliases
                .iter_mut()
                .map(|(_, name)| name)
                .filter(|name| !name.is_variable && place.may_contain(&name.place))
            {
                name.replaced.get_or_insert(span);
            }
        }
    }

    pub fn mark_stale(&mut self, place: &Location, span: Span, is_in_place: bool) {
        self.state.mark_stale(place, span, is_in_place);
        let missed: Vec<_> = self
            .state
            .stale
            .iter()
            .filter(|(_, stale)| stale.written == span)
            .map(|(place, _)| place.clone())
            .collect();
        missed.iter().for_each(|place| self.refuse_if_shared_at_start(place, span));
    }

    /// No state lists what the initializers of globals have shared, so no write may reach that.
    pub fn refuse_if_shared_at_start(&mut self, place: &Location, written: Span) {
        if let Base::Global(id) | Base::FormerGlobal(id) = place.base
            && let global = &self.planner.checked.globals[id]
            && global.sharing.depth.is_some_and(|depth| place.path.len() > depth)
        {
            self.fail(errors::write_to_shared_start(written, &global.name, global.span));
        }
    }

    pub fn barrier(&mut self, span: Span) {
        self.plan.summary.has_barrier = true;
        self.state.aliases.iter_mut().map(|(_, name)| name).for_each(|name| name.crossed_barrier = true);
        let globals = &self.planner.checked.globals;
        let seen =
            self.state.stale.keys().filter(|place| matches!(place.base, Base::Global(id) if globals[id].is_shared()));
        for place in seen.cloned().collect::<Vec<_>>() {
            self.read(&place, span);
        }
    }

    /// The aliases that must become snapshots. One bound through another such name waits, since a
    /// place in that one's snapshot may do.
    fn forced_snapshots(&mut self) -> Vec<(Base, Span)> {
        // Across a barrier, other invocations have made the assignments that this one makes.
        for (var, place) in self.after_barrier.iter().filter(|(var, _)| !self.written_through.contains(var)) {
            let may_be_shared =
                !matches!(place.base, Base::Global(id) if !self.planner.checked.globals[id].is_shared());
            if let Some((_, span)) =
                self.plan.summary.writes.iter().find(|(written, _)| may_be_shared && written.may_contain(place))
            {
                self.outlived.entry(*var).or_insert(*span);
            }
        }
        let waits = |var: &Base| {
            std::iter::successors(self.sources.get(var), |source| self.sources.get(*source))
                .any(|source| self.outlived.contains_key(source))
        };
        self.outlived.iter().filter(|(var, _)| !waits(var)).map(|(var, span)| (*var, *span)).collect()
    }
}
