//! Applies a callee's summary at a call.

use super::location::{Base, Location};
use super::plan::{Overlap, Summary};
use super::solver::Solver;
use super::state::{Cause, Stale};
use super::trace::CallEvent;
use crate::diagnostic::Diagnostic;
use crate::frontend::errors;
use crate::frontend::ids::VarId;
use crate::frontend::tree::{FixedReceiver, Step, VarKind};
use crate::source::Span;

/// What a call passes for one of the callee's inputs.
struct Argument {
    /// The callee's variable.
    var: VarId,
    /// As the caller wrote it.
    written: Location,
    place: Location,
    span: Span,
    /// Whether the callee gets the variable itself, and not only its object.
    is_variable: bool,
    /// Whether `written` is all of a name, so that assigning it whole changes the named object.
    is_whole_alias: bool,
}

/// An object that a call has put in a new place.
struct Move {
    to: Location,
    /// Where it was before the call.
    from: Location,
    /// The same, as the callee knows it.
    input: Base,
    cause: Cause,
}

/// Turns a place of the callee's into the caller's.
fn translate(
    place: &Location,
    arguments: &[Option<Argument>],
    overlap: &Overlap,
    result: Option<Base>,
) -> Option<Location> {
    match place.base {
        Base::Outer(index) | Base::Former(index) => {
            let argument = arguments.get(index as usize)?.as_ref()?;
            let is_shared_root = overlap.iter().any(|(other, ..)| *other == index as usize);
            Some(
                if is_shared_root { Location::from(argument.place.base) } else { argument.place.clone() }
                    .join(&place.path),
            )
        }
        Base::FormerGlobal(id) => Some(Location { base: Base::Global(id), path: place.path.clone() }),
        Base::Result => Some(Location { base: result?, path: place.path.clone() }),
        _ => Some(place.clone()),
    }
}

impl Solver<'_, '_, '_> {
    pub fn call(&mut self, call: &CallEvent) {
        let arguments = self.arguments(call);
        let base = self.planner.plan(call.callee, Vec::new());
        let summary = &self.planner.plans.table[base].summary;
        let refusal = self.refuse_aliasing(call, &arguments, summary);
        let overlap = if refusal.is_none() { overlap(&arguments, summary) } else { Vec::new() };
        refusal.into_iter().for_each(|error| self.fail(error));
        let id = if overlap.is_empty() { base } else { self.planner.plan(call.callee, overlap.clone()) };
        self.plan.calls.insert(call.site, id);
        if let Some(inner) = self.planner.plans.table[id].errors.first().cloned() {
            self.fail(errors::lost_in_callee(call.span, inner, !overlap.is_empty()));
        }
        // Nothing plans while a summary is applied, so it can be lent out.
        let summary = std::mem::take(&mut self.planner.plans.table[id].summary);
        self.apply(call, &summary, &arguments, &overlap);
        self.planner.plans.table[id].summary = summary;
    }

    /// What `call` passes for each of the callee's inputs, where that is an object or a variable.
    fn arguments(&mut self, call: &CallEvent) -> Vec<Option<Argument>> {
        let (callee, vars) = (&self.planner.checked.instances[call.callee], &self.planner.checked.vars);
        let captures = callee.captures.keys().map(|var| Some((Base::Var(*var).into(), call.span)));
        let passed = callee.inputs().zip(captures.chain(call.arguments.iter().cloned()));
        let describe = |(index, (var, given)): (usize, (VarId, Option<(Location, Span)>))| {
            let (written, span) = given?;
            let is_alias = self.state.aliases.get(&written.base).is_some_and(|alias| !alias.is_variable);
            let is_variable = if index < callee.captures.len() { !is_alias } else { vars[var].kind.is_reference() };
            let is_whole_alias = is_alias && written.path.is_empty();
            Some(Argument { var, place: self.resolve(&written), span, is_variable, is_whole_alias, written })
        };
        passed.enumerate().map(describe).collect()
    }

    /// WGSL's alias analysis, for `@inout` and `@out` arguments.
    fn refuse_aliasing(
        &self,
        call: &CallEvent,
        arguments: &[Option<Argument>],
        summary: &Summary,
    ) -> Option<Diagnostic> {
        let checked = self.planner.checked;
        let given = || arguments.iter().enumerate().filter_map(|(index, argument)| Some((index, argument.as_ref()?)));
        let captures = checked.instances[call.callee].captures.len();
        let is_reference =
            |index: usize, argument: &Argument| index >= captures && checked.vars[argument.var].kind.is_reference();
        if let Some((why, (_, receiver))) =
            call.fixed_receiver.zip(given().find(|(index, _)| *index == captures && summary.writes_input(*index)))
        {
            return Some(match why {
                FixedReceiver::Unkept => errors::change_to_unkept_receiver(call.span, receiver.span),
                FixedReceiver::Chained => errors::change_in_nested_chain(call.span, receiver.span),
            });
        }
        given().filter(|(index, argument)| is_reference(*index, argument)).find_map(|(index, argument)| {
            let (root, is_written) = (argument.place.base, summary.writes_input(index));
            let rival = given().find(|&(other, rival)| {
                let counts = is_reference(other, rival)
                    || checked.vars[rival.var].kind == VarKind::This
                    || summary.writes_input(other);
                other != index && rival.place.base == root && counts && (is_written || summary.writes_input(other))
            });
            let by_name = matches!(root, Base::Global(_))
                && (summary.writes_under(root) || is_written && summary.reads.iter().any(|place| place.base == root));
            let name = match (argument.written.base, root) {
                (_, Base::Global(id)) => Some(checked.globals[id].name.as_str()),
                (Base::Var(id), _) => Some(checked.vars[id].name.as_str()),
                _ => None,
            };
            (rival.is_some() || by_name)
                .then(|| errors::aliased_reference(call.span, argument.span, name, rival.is_some()))
        })
    }

    fn apply(&mut self, call: &CallEvent, summary: &Summary, arguments: &[Option<Argument>], overlap: &Overlap) {
        let translate = |place: &Location| translate(place, arguments, overlap, call.result);
        let here = |cause: Cause| {
            if cause.span.is_built_in() || cause.snapshot.is_none() { Cause::at(call.span) } else { cause }
        };
        let reads: Vec<_> = summary.reads.iter().filter_map(translate).collect();
        self.spend((reads.len() + summary.writes.len() + summary.exit.size()) * (self.state.size() + 1));
        call.result.into_iter().for_each(|result| self.state.clear(&result.into()));
        reads.iter().for_each(|place| self.read(place, call.span));

        for cloned in summary.clones.iter().filter_map(translate) {
            self.note_cloned(&cloned, call.span);
            if let Some((.., cause)) = self.state.inner_shares(&cloned, &cloned).first() {
                self.fail(errors::clone_of_shared_parts(call.span, cause.span));
            }
        }
        let was_given =
            |side: &Location| side.base == Base::Result || summary.writes.keys().any(|to| to.may_contain(side));
        let (mut moves, mut shared) = (Vec::new(), Vec::new());
        for ((a, b), cause) in &summary.exit.shares {
            let (a, b) = if a.base.is_former() { (b, a) } else { (a, b) };
            let Some((x, y)) = translate(a).zip(translate(b)) else { continue };
            // Rule 4 again: if only GPU memory can have been given the object, it took a copy.
            let takers = [(a, &x), (b, &y)].into_iter().filter(|(inner, _)| was_given(inner));
            if takers.map(|(_, outer)| self.owns_its_objects(outer.base)).min() == Some(true) {
                continue;
            }
            if b.base.is_former() {
                moves.push(Move { to: x, from: y, input: b.base, cause: here(*cause) });
            } else {
                shared.push((x, y, here(*cause)));
            }
        }
        self.apply_moves(&moves);
        let stale = summary.exit.stale.iter().filter_map(|(inner, stale)| {
            let written = if stale.written.is_built_in() { call.span } else { stale.written };
            let cause = if stale.cause.span.is_built_in() { here(stale.cause) } else { stale.cause };
            Some((inner.base, translate(inner)?, Stale { cause, written }))
        });
        let (stale_before, stale_now): (Vec<_>, Vec<_>) = stale.partition(|(root, ..)| root.is_former());
        for (_, place, stale) in stale_before {
            self.mark_stale(&place, stale.written, false);
            self.refuse_if_shared_at_start(&place, stale.written);
            self.state.stale.extend(place.former_global().map(|former| (former.without_terms(), stale)));
        }
        for inner in summary.writes.keys() {
            let Some(mut place) = translate(inner) else { continue };
            let through = arguments.iter().enumerate().filter(|(index, _)| {
                match overlap.iter().find(|(other, ..)| other == index) {
                    Some((_, at, _)) => at.overlaps(inner),
                    None => inner.base == Base::Outer(*index as u32),
                }
            });
            let mut span = call.span;
            for argument in through.filter_map(|(_, argument)| argument.as_ref()) {
                self.resolve_for_write(&argument.written);
                span = argument.span;
                if argument.is_whole_alias && argument.is_variable && place.path.len() == argument.place.path.len() {
                    place.path.push(Step::Any);
                }
            }
            if self.may_write(&place, span) {
                self.note_written(&place, call.span, true);
            }
        }
        // The summary does not say whether the reads came before the writes or after.
        if !self.state.stale.is_empty() {
            reads.iter().for_each(|place| self.read(place, call.span));
        }
        shared.into_iter().for_each(|(a, b, cause)| _ = self.state.share(a, b, cause));
        self.state.stale.extend(stale_now.into_iter().map(|(_, place, stale)| (place.without_terms(), stale)));
        if summary.has_barrier {
            self.barrier(call.span);
        }
    }

    /// A moved object shares with all that it shared with before, also where that has moved too.
    fn apply_moves(&mut self, moves: &[Move]) {
        let mut shares = Vec::new();
        for first in moves {
            let inherited = self.state.inherited(&first.to, &first.from, false, first.cause);
            self.spend(moves.len() * (inherited.len() + 1));
            for second in moves {
                // The callee took its inputs for distinct objects.
                let same = (first.input != second.input).then_some((&first.to, &first.from));
                let partners = inherited.iter().map(|(holder, partner, _)| (holder, partner)).chain(same);
                for (holder, partner) in partners.filter(|(_, partner)| partner.overlaps(&second.from)) {
                    let (ours, theirs) = (partner.beyond(&second.from), second.from.beyond(partner));
                    shares.push((holder.join(ours), second.to.join(theirs), first.cause));
                }
            }
            shares.extend(inherited);
        }
        shares.into_iter().for_each(|(a, b, cause)| _ = self.state.share(a, b, cause));
    }

    fn may_write(&mut self, place: &Location, span: Span) -> bool {
        let Base::Global(id) = place.base else { return true };
        let global = &self.planner.checked.globals[id];
        match global.is_writable() {
            true => return true,
            false if global.is_fixed_until_written() => self.planner.plans.written_globals.push(global.span),
            false => self.fail(global.refuse_write(span)),
        }
        false
    }
}

/// The arguments whose places the callee also reaches another way, with a write on either.
fn overlap(arguments: &[Option<Argument>], summary: &Summary) -> Overlap {
    if summary.disturbed().next().is_none() {
        return Vec::new();
    }
    let given = || arguments.iter().enumerate().filter_map(|(index, argument)| Some((index, argument.as_ref()?)));
    let conflicts = |&(index, argument): &(usize, &Argument)| {
        let is_written = summary.disturbs_input(index);
        let by_name = summary.disturbed().chain(summary.reads.iter().filter(|_| is_written));
        by_name.into_iter().any(|place| matches!(place.base, Base::Global(_)) && place.overlaps(&argument.place))
            || given().any(|(other, rival)| {
                other != index && rival.place.overlaps(&argument.place) && (is_written || summary.disturbs_input(other))
            })
    };
    let conflicting: Vec<_> = given().filter(conflicts).collect();
    let describe = |&(index, argument): &(usize, &Argument)| {
        let first = conflicting
            .iter()
            .find(|(_, other)| other.place.base == argument.place.base)
            .map_or(index, |(first, _)| *first);
        let root =
            if let Base::Global(_) = argument.place.base { argument.place.base } else { Base::Outer(first as u32) };
        (index, Location { base: root, ..argument.place.without_indices() }, argument.is_variable)
    };
    conflicting.iter().map(describe).collect()
}
