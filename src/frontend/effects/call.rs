//! Applies a callee's summary at a call.

use super::state::{Cause, Stale};
use super::trace::{CallEvent, Place, Root, Step};
use super::walk::Walk;
use super::{Overlap, Summary, routes};
use crate::diagnostic::{Code, Diagnostic};
use crate::frontend::check::VarKind;
use crate::frontend::ids::VarId;
use crate::source::Span;

/// What a call passes for one of the callee's routes.
struct Route {
    /// The callee's variable.
    var: VarId,
    /// As the caller wrote it.
    written: Place,
    place: Place,
    span: Span,
    /// Whether the callee gets the variable itself, and not only its object.
    is_variable: bool,
    /// Whether `written` is all of a name, so that assigning it whole changes the named object.
    is_whole_name: bool,
}

impl Summary {
    fn writes_under(&self, root: Root) -> bool {
        self.writes.keys().any(|place| place.root == root)
    }

    /// The places that it writes, or whose objects it writes through a copy.
    fn disturbed(&self) -> impl Iterator<Item = &Place> {
        self.writes.keys().chain(self.exit.stale.keys())
    }

    fn disturbs_route(&self, route: usize) -> bool {
        self.disturbed()
            .any(|place| matches!(place.root, Root::Outer(index) | Root::Former(index) if index as usize == route))
    }

    fn writes_route(&self, route: usize) -> bool {
        self.writes_under(Root::Outer(route as u32))
    }
}

/// Turns a place of the callee's into the caller's.
fn translate(place: &Place, routes: &[Option<Route>], overlap: &Overlap, result: Option<Root>) -> Option<Place> {
    match place.root {
        Root::Outer(index) | Root::Former(index) => {
            let route = routes.get(index as usize)?.as_ref()?;
            let is_shared_root = overlap.iter().any(|(other, ..)| *other == index as usize);
            Some(if is_shared_root { Place::from(route.place.root) } else { route.place.clone() }.join(&place.path))
        }
        Root::FormerGlobal(id) => Some(Place { root: Root::Global(id), path: place.path.clone() }),
        Root::Result => Some(Place { root: result?, path: place.path.clone() }),
        _ => Some(place.clone()),
    }
}

impl Walk<'_, '_, '_> {
    pub fn call(&mut self, call: &CallEvent) {
        let routes = self.routes(call);
        let base = self.planner.plan(call.callee, Vec::new());
        let summary = &self.planner.plans.table[base].summary;
        let refusal = self.refuse_aliasing(call, &routes, summary);
        let overlap = if refusal.is_none() { overlap(&routes, summary) } else { Vec::new() };
        refusal.into_iter().for_each(|error| self.fail(error));
        let id = if overlap.is_empty() { base } else { self.planner.plan(call.callee, overlap.clone()) };
        self.plan.calls.insert(call.site, id);
        if let Some(mut error) = self.planner.plans.table[id].errors.first().cloned() {
            if !overlap.is_empty() && !matches!(error.code, Code::ReadOnly | Code::SharedObject) {
                error.code = Code::Aliasing;
                error.message =
                    "this call reaches one object by two routes, and replaces it while it still needs it in place"
                        .into();
            }
            let inner = std::mem::replace(&mut error.span, call.span);
            error.label(inner, "the change would be lost here");
            self.fail(error);
        }
        // Nothing plans while a summary is applied, so it can be lent out.
        let summary = std::mem::take(&mut self.planner.plans.table[id].summary);
        self.apply(call, &summary, &routes, &overlap);
        self.planner.plans.table[id].summary = summary;
    }

    fn routes(&mut self, call: &CallEvent) -> Vec<Option<Route>> {
        let (callee, vars) = (&self.planner.checked.instances[call.callee], &self.planner.checked.vars);
        let captures = callee.captures.keys().map(|var| Some((Root::Var(*var).into(), call.span)));
        let passed = routes(callee).zip(captures.chain(call.arguments.iter().cloned())).enumerate();
        passed.map(|(index, (var, argument))| {
            let (written, span): (Place, Span) = argument?;
            let is_name = matches!(written.root, Root::Var(root) if self.state.names.get(&root).is_some_and(|name| !name.is_variable));
            let is_variable = if index < callee.captures.len() { !is_name } else { vars[var].is_reference() };
            Some(Route { var, place: self.resolve(&written), span, is_variable, is_whole_name: is_name && written.path.is_empty(), written })
        })
        .collect()
    }

    /// WGSL's alias analysis, for `@inout` and `@out` arguments.
    fn refuse_aliasing(&self, call: &CallEvent, routes: &[Option<Route>], summary: &Summary) -> Option<Diagnostic> {
        let checked = self.planner.checked;
        let given = || routes.iter().enumerate().filter_map(|(index, route)| Some((index, route.as_ref()?)));
        let captures = checked.instances[call.callee].captures.len();
        let is_reference = |index: usize, route: &Route| index >= captures && checked.vars[route.var].is_reference();
        if let Some((why, (_, receiver))) =
            call.fixed_receiver.zip(given().find(|(index, _)| *index == captures && summary.writes_route(*index)))
        {
            let mut error =
                Diagnostic::error(Code::BadMember, call.span, format!("this method changes its object, but {why}"));
            error.label(receiver.span, "the object").help("put the object in a `const` first");
            return Some(error);
        }
        given().filter(|(index, route)| is_reference(*index, route)).find_map(|(index, route)| {
            let (root, is_written) = (route.place.root, summary.writes_route(index));
            let rival = given().find(|&(other, rival)| {
                let counts = is_reference(other, rival)
                    || checked.vars[rival.var].kind == VarKind::This
                    || summary.writes_route(other);
                other != index && rival.place.root == root && counts && (is_written || summary.writes_route(other))
            });
            let by_name = matches!(root, Root::Global(_))
                && (summary.writes_under(root) || is_written && summary.reads.iter().any(|place| place.root == root));
            let name = match (route.written.root, root) {
                (_, Root::Global(id)) => checked.globals[id].name.as_str(),
                (Root::Var(id), _) => &checked.vars[id].name,
                _ => "the object",
            };
            let how = if rival.is_some() { "by a second reference" } else { "by its name" };
            let mut error = Diagnostic::error(
                Code::Aliasing,
                call.span,
                format!("this call gets a reference into `{name}` and also reaches it {how}, and writes it"),
            );
            error.label(route.span, "the reference").help("pass a local copy, and assign it back after the call");
            (rival.is_some() || by_name).then_some(error)
        })
    }

    fn apply(&mut self, call: &CallEvent, summary: &Summary, routes: &[Option<Route>], overlap: &Overlap) {
        let translate = |place: &Place| translate(place, routes, overlap, call.result);
        let here = |cause: Cause| {
            if cause.span.is_built_in() || cause.snapshot.is_none() { Cause::at(call.span) } else { cause }
        };
        let reads: Vec<_> = summary.reads.iter().filter_map(translate).collect();
        self.spend((reads.len() + summary.writes.len() + summary.exit.size()) * (self.state.size() + 1));
        call.result.into_iter().for_each(|result| self.state.clear(&result.into()));
        reads.iter().for_each(|place| self.read(place, call.span));

        for cloned in summary.clones.iter().filter_map(translate) {
            self.note_cloned(&cloned);
            if let Some((.., cause)) = self.state.inner_shares(&cloned, &cloned).first() {
                let mut error = Diagnostic::error(
                    Code::SharedObject,
                    call.span,
                    "this call clones a value that holds one object twice, and so would its clone",
                );
                error
                    .label(cause.span, "the object is put in a second place here")
                    .help("put a copy there: `{ ...object }`");
                self.fail(error);
            }
        }
        let was_given =
            |side: &Place| side.root == Root::Result || summary.writes.keys().any(|to| to.may_contain(side));
        let (mut moved, mut shared) = (Vec::new(), Vec::new());
        for ((a, b), cause) in &summary.exit.shares {
            let (a, b) = if a.root.is_former() { (b, a) } else { (a, b) };
            let Some((x, y)) = translate(a).zip(translate(b)) else { continue };
            // Rule 4 again: if only GPU memory can have been given the object, it took a copy.
            let takers = [(a, &x), (b, &y)].into_iter().filter(|(inner, _)| was_given(inner));
            if takers.map(|(_, outer)| matches!(outer.root, Root::Global(_))).min() == Some(true) {
                continue;
            }
            if b.root.is_former() {
                moved.extend(self.state.inherited(&x, &y, false, here(*cause)));
            } else {
                shared.push((x, y, here(*cause)));
            }
        }
        moved.into_iter().for_each(|(a, b, cause)| self.state.share(a, b, cause));
        let stale = summary.exit.stale.iter().filter_map(|(inner, stale)| {
            let written = if stale.written.is_built_in() { call.span } else { stale.written };
            let cause = if stale.cause.span.is_built_in() { here(stale.cause) } else { stale.cause };
            Some((inner.root, translate(inner)?, Stale { cause, written }))
        });
        let (stale_before, stale_now): (Vec<_>, Vec<_>) = stale.partition(|(root, ..)| root.is_former());
        for (_, place, stale) in stale_before {
            self.state.spoil(&place, stale.written, false);
            self.state.stale.extend(place.former_global().map(|former| (former.without_terms(), stale)));
        }
        for inner in summary.writes.keys() {
            let Some(mut place) = translate(inner) else { continue };
            let through = routes.iter().enumerate().filter(|(index, _)| {
                match overlap.iter().find(|(other, ..)| other == index) {
                    Some((_, at, _)) => at.overlaps(inner),
                    None => inner.root == Root::Outer(*index as u32),
                }
            });
            let mut span = call.span;
            for route in through.filter_map(|(_, route)| route.as_ref()) {
                self.resolve_for_write(&route.written);
                span = route.span;
                if route.is_whole_name && route.is_variable && place.path.len() == route.place.path.len() {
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
        shared.into_iter().for_each(|(a, b, cause)| self.state.share(a, b, cause));
        self.state.stale.extend(stale_now.into_iter().map(|(_, place, stale)| (place.without_terms(), stale)));
        if summary.has_barrier {
            self.barrier(call.span);
        }
    }

    fn may_write(&mut self, place: &Place, span: Span) -> bool {
        let Root::Global(id) = place.root else { return true };
        let global = &self.planner.checked.globals[id];
        match global.is_writable() {
            true => return true,
            false if global.is_static => {
                self.planner.lessons.learnt |= self.planner.lessons.written_statics.insert(global.span.start)
            }
            false => self.fail(global.refuse_write(span)),
        }
        false
    }
}

/// The routes whose places the callee also reaches another way, with a write on either.
fn overlap(routes: &[Option<Route>], summary: &Summary) -> Overlap {
    if summary.disturbed().next().is_none() {
        return Vec::new();
    }
    let given = || routes.iter().enumerate().filter_map(|(index, route)| Some((index, route.as_ref()?)));
    let conflicts = |&(index, route): &(usize, &Route)| {
        let is_written = summary.disturbs_route(index);
        let by_name = summary.disturbed().chain(summary.reads.iter().filter(|_| is_written));
        by_name.into_iter().any(|place| matches!(place.root, Root::Global(_)) && place.overlaps(&route.place))
            || given().any(|(other, rival)| {
                other != index && rival.place.overlaps(&route.place) && (is_written || summary.disturbs_route(other))
            })
    };
    let conflicting: Vec<_> = given().filter(conflicts).collect();
    let describe = |&(index, route): &(usize, &Route)| {
        let first = conflicting
            .iter()
            .find(|(_, other)| other.place.root == route.place.root)
            .map_or(index, |(first, _)| *first);
        let root = if let Root::Global(_) = route.place.root { route.place.root } else { Root::Outer(first as u32) };
        (index, Place { root, ..route.place.without_indices() }, route.is_variable)
    };
    conflicting.iter().map(describe).collect()
}
