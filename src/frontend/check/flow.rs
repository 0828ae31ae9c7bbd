//! What is known at a point of a function: whether it runs, what is assigned, what is present.

use super::expr::Typed;
use super::{Checker, Traits, VarKind};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::effects::{Event, Label, Place, Root, Step};
use crate::frontend::ids::VarId;
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;
use swc_atoms::Atom;

#[derive(Clone, Default)]
pub struct Flow {
    pub reachable: bool,
    /// Whether every path here has passed a `discard`.
    pub discarded: bool,
    pub unassigned: Vec<VarId>,
    /// Optional places, sorted, each with the ways in which it is not absent.
    pub narrowed: Vec<(Place, Absence)>,
}

/// A statement that `break` or `continue` can name.
pub struct JumpTarget {
    pub labels: Vec<Atom>,
    /// Whether a `break` with no label leaves it.
    pub is_breakable: bool,
    pub exit: (Label, Flow),
    /// For a loop: where `continue` goes.
    pub next: Option<(Label, Flow)>,
    /// Whether some jump leaves it early.
    pub is_left: bool,
}

impl Flow {
    pub fn start() -> Self {
        Self { reachable: true, ..Self::default() }
    }

    pub fn size(&self) -> usize {
        self.unassigned.len() + self.narrowed.len()
    }

    /// Merges in another path to the same point.
    pub fn join(&mut self, other: Self) {
        if !other.reachable {
            return;
        }
        if !self.reachable {
            *self = other;
            return;
        }
        self.discarded &= other.discarded;
        self.narrowed.retain_mut(|(place, excluded)| {
            *excluded = excluded.without(Absence::BOTH.without(other.excluded(place)));
            excluded.is_possible()
        });
        if self.unassigned != other.unassigned {
            self.unassigned.extend(other.unassigned);
            self.unassigned.sort_unstable();
            self.unassigned.dedup();
        }
    }

    fn position(&self, place: &Place) -> Result<usize, usize> {
        self.narrowed.binary_search_by(|(known, _)| known.cmp(place))
    }

    pub fn excluded(&self, place: &Place) -> Absence {
        self.position(place).map(|index| self.narrowed[index].1).unwrap_or_default()
    }

    pub fn exclude(&mut self, place: &Place, absence: Absence) {
        match self.position(place) {
            Ok(index) => self.narrowed[index].1 = self.narrowed[index].1.or(absence),
            Err(index) if !place.path.contains(&Step::Any) && matches!(place.root, Root::Var(_)) => {
                self.narrowed.insert(index, (place.clone(), absence))
            }
            Err(_) => {}
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// Each branch copies the flow, and joins it to another.
    fn pay_for_branch(&self) {
        let flow = &self.frame.flow;
        self.spend(flow.unassigned.len() + 6 * flow.narrowed.len(), Cost::Glance);
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.pay_for_branch();
        self.frame.instance.trace.labels += 1;
        Label(self.frame.instance.trace.labels - 1)
    }

    /// Goes to `label` when `condition` is `when`.
    pub(super) fn branch_to(&mut self, label: Label, condition: &Typed<'a>, when: bool) {
        match condition.truth() {
            None => self.emit(Event::Fork(label)),
            Some(truth) if truth == when => self.emit(Event::Jump(label)),
            Some(_) => {}
        }
    }

    /// Ends the current path with a jump to `label`, and gives the flow that arrives there.
    pub(super) fn jump(&mut self, label: Label) -> Flow {
        self.pay_for_branch();
        self.emit(Event::Jump(label));
        let flow = self.frame.flow.clone();
        self.frame.flow.reachable = false;
        flow
    }

    pub(super) fn arrive(&mut self, label: Label, flow: Flow) {
        self.emit(Event::Label(label));
        self.frame.flow.join(flow);
    }

    pub(super) fn require_assigned(&mut self, id: VarId, span: Span) {
        let flow = &mut self.frame.flow;
        let Some(index) = flow.unassigned.iter().position(|var| *var == id).filter(|_| flow.reachable) else { return };
        // One report is enough for this path.
        flow.unassigned.remove(index);
        let var = &self.out.vars[id];
        let (name, declared, is_out) = (var.name.clone(), var.span, var.kind == VarKind::Out);
        self.error(Code::Unassigned, span, format!("`{name}` is read before every path has assigned it"))
            .label(declared, "declared here")
            .help(if is_out {
                "assign it whole first, or make it `@inout`"
            } else {
                "give it a value where it is declared"
            });
    }

    /// Notes that `id` gets a new value, here or in a function called here.
    pub(super) fn note_assignment(&mut self, id: VarId, by: Option<i64>) {
        self.capture(id, true);
        self.frame.flow.narrowed.retain(|(place, _)| place.root != Root::Var(id));
        let var = &mut self.out.vars[id];
        var.assignments += 1;
        let (position, is_integer) = (var.span.start, var.ty.scalar().is_some_and(|scalar| scalar.is_integer()));
        let (is_own, is_constant) = (var.owner == self.frame.id && !var.is_reference(), var.constant.is_some());
        self.involves(if is_own { Traits::LOCAL_WRITE } else { Traits::EFFECT });
        if is_integer {
            self.emit(Event::Change(id, by));
        }
        let owner = self.owner(id);
        if is_constant || owner.promised.contains(&id) {
            owner.learnt |= owner.lessons.changing.insert(position);
        }
    }

    /// Notes that a field or element of type `ty` is assigned. Any path may lead to it.
    pub(super) fn note_part_assignment(&mut self, ty: Ty<'a>) {
        if !self.out.types.measure(ty).holds.optional {
            return;
        }
        if !self.frame.instance.assigned_optionals.contains(&ty) {
            self.frame.instance.assigned_optionals.push(ty);
        }
        let narrowed = std::mem::take(&mut self.frame.flow.narrowed);
        let survives = |(place, _): &(Place, Absence)| !self.passes_through(place, ty);
        self.frame.flow.narrowed = narrowed.into_iter().filter(survives).collect();
    }

    /// Whether some step of `place` has the type `wanted`.
    fn passes_through(&self, place: &Place, wanted: Ty<'a>) -> bool {
        let Root::Var(var) = place.root else { return true };
        let mut ty = self.out.vars[var].ty;
        place.path.iter().any(|step| {
            ty = match (ty.present(), *step) {
                (Ty::Struct(id), Step::Field(field)) => self.out.types.structs[id]
                    .fields
                    .iter()
                    .find(|known| known.span.start == field)
                    .map_or(wanted, |field| field.ty),
                (other, _) => other.indexed().map_or(wanted, |(element, _)| element),
            };
            ty == wanted
        })
    }

    /// Forgets the narrowing that an earlier attempt saw a trip of the loop at `position` undo.
    pub(super) fn enter_loop(&mut self, position: u32) -> Vec<(Place, Absence)> {
        let (frame, vars) = (&mut self.frame, &self.out.vars);
        frame.flow.narrowed.retain(|(place, _)| !matches!(place.root, Root::Var(var) if frame.lessons.widened.contains(&(position, vars[var].span.start))));
        frame.flow.narrowed.clone()
    }

    /// Goes round again, where `assumed` was taken to hold.
    pub(super) fn repeat_loop(&mut self, position: u32, assumed: &[(Place, Absence)]) {
        for (place, excluded) in assumed {
            if let Root::Var(var) = place.root
                && self.frame.flow.reachable
                && !self.frame.flow.excluded(place).covers(*excluded)
            {
                self.frame.learnt |= self.frame.lessons.widened.insert((position, self.out.vars[var].span.start));
            }
        }
    }
}
