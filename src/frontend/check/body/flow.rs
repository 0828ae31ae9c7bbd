//! What is known at a point of a function: whether it runs, what is assigned, what is present.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::frame::Frame;
use crate::frontend::check::inference::UNASSIGNED;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::VarId;
use crate::frontend::tree::{Effects, Kind, Step, Term, VarKind};
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;

#[derive(Clone, Default)]
pub struct Flow {
    pub reachable: bool,
    /// Whether every path here has passed a `discard`.
    pub discarded: bool,
    /// Whether every path here has fallen out of a `switch` that covers an enum.
    pub is_stray: bool,
    pub unassigned: Vec<VarId>,
    /// Optional places, sorted, each with the ways in which it is not absent.
    pub narrowed: Vec<(Path, Absence)>,
}

/// A variable, or a part of one.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Path {
    pub var: VarId,
    pub steps: Vec<Step>,
}

impl Path {
    pub fn of(var: VarId) -> Self {
        Self { var, steps: Vec::new() }
    }

    /// The indices on the way whose values are not known.
    pub fn terms(&self) -> impl Iterator<Item = Term> {
        let term = |step: &Step| if let Step::Index(term, _) = step { Some(*term) } else { None };
        self.steps.iter().filter_map(term).filter(|term| *term != Term::Zero)
    }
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
        (self.discarded, self.is_stray) = (
            self.discarded && other.discarded,
            (self.is_stray || self.discarded) && (other.is_stray || other.discarded),
        );
        self.narrowed.retain_mut(|(path, excluded)| {
            *excluded = excluded.without(Absence::BOTH.without(other.excluded(path)));
            excluded.is_possible()
        });
        if self.unassigned != other.unassigned {
            self.unassigned.extend(other.unassigned);
            self.unassigned.sort_unstable();
            self.unassigned.dedup();
        }
    }

    fn position(&self, path: &Path) -> Result<usize, usize> {
        self.narrowed.binary_search_by(|(known, _)| known.cmp(path))
    }

    /// Whether `path` is listed, which it stops being when anything may assign it.
    pub fn knows(&self, path: &Path) -> bool {
        self.position(path).is_ok()
    }

    pub fn excluded(&self, path: &Path) -> Absence {
        self.position(path).map(|index| self.narrowed[index].1).unwrap_or_default()
    }

    /// Gives `to` what is known of `from` and its parts, since they are one object.
    pub fn copy(&mut self, from: &Path, to: VarId) {
        let inside = |(path, excluded): &(Path, Absence)| {
            let steps =
                path.steps.strip_prefix(&from.steps[..]).filter(|rest| path.var == from.var && !rest.is_empty())?;
            Some((Path { var: to, steps: steps.to_vec() }, *excluded))
        };
        let copies: Vec<_> = self.narrowed.iter().filter_map(inside).collect();
        copies.iter().for_each(|(path, excluded)| self.exclude(path, *excluded));
    }

    pub fn exclude(&mut self, path: &Path, absence: Absence) {
        match self.position(path) {
            Ok(index) => self.narrowed[index].1 = self.narrowed[index].1.or(absence),
            Err(index) => self.narrowed.insert(index, (path.clone(), absence)),
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// A copy of the flow, for a branch to go on with.
    pub fn fork(&self) -> Flow {
        let flow = &self.frame.flow;
        self.spend(flow.unassigned.len() + 6 * flow.narrowed.len(), Cost::Step);
        flow.clone()
    }

    /// Ends the current path, and gives the flow that leaves it.
    pub fn jump(&mut self) -> Flow {
        let flow = self.fork();
        self.frame.flow.reachable = false;
        flow
    }

    /// `typed`, without the absences that tests and assignments have ruled out.
    pub fn narrow(&mut self, typed: Typed<'a>) -> Typed<'a> {
        let (Ty::Optional(inner, absence), false) = (typed.ty, self.frame.flow.narrowed.is_empty()) else {
            return typed;
        };
        match self.path_of(&typed).map(|path| absence.without(self.frame.flow.excluded(&path))) {
            Some(left) if left != absence => {
                self.narrowed(&typed, if left.is_possible() { Ty::Optional(inner, left) } else { *inner })
            }
            _ => typed,
        }
    }

    /// The optional `typed`, seen as `ty`.
    pub fn narrowed(&mut self, typed: &Typed<'a>, ty: Ty<'a>) -> Typed<'a> {
        if let Some(var) = self.viewed_parameter(typed.node).filter(|_| ty == ty.present()) {
            return self.variable(var, typed.span);
        }
        Typed { access: typed.access, ..self.node(Kind::Narrowed(typed.node), ty, typed.span) }
    }

    pub fn require_assigned(&mut self, id: VarId, span: Span) {
        let (flow, ty) = (&mut self.frame.flow, self.out.vars[id].ty);
        let index = flow.unassigned.iter().position(|var| *var == id).filter(|_| flow.reachable);
        if self.locals[id].is_declared_bare && (index.is_some() || ty == UNASSIGNED) {
            return self.retype(id, self.out.types.optional(ty, Absence::UNDEFINED));
        }
        let Some(index) = index else { return };
        // One report is enough for this path.
        flow.unassigned.remove(index);
        let var = &self.out.vars[id];
        self.report(errors::read_before_assignment(span, &var.name, var.span, var.kind == VarKind::Out));
    }

    /// Notes that `id` gets a new value, here or in a function called here.
    pub fn note_assignment(&mut self, id: VarId) {
        self.capture(id, true);
        let Frame { flow, terms, .. } = &mut *self.frame;
        flow.narrowed.retain(|(path, _)| path.var != id && !path.terms().any(|term| terms.depends_on(term, id)));
        let var = &mut self.out.vars[id];
        var.is_assigned = true;
        let (is_own, is_constant) = (var.owner == self.frame.id && !var.kind.is_reference(), var.constant.is_some());
        self.involves(if is_own { Effects::LOCAL_WRITE } else { Effects::OUTER_WRITE });
        let binding = self.locals[id].binding;
        let owner = self.owner(id);
        if is_constant || owner.promised.contains(&id) {
            owner.needs_retry |= owner.decisions.changing.insert(binding);
        }
    }

    /// Notes that a field or element of type `ty` is assigned. Any path may lead to it.
    pub fn note_part_assignment(&mut self, ty: Ty<'a>) {
        let holds = || self.out.types.measure(ty).holds;
        if ty.scalar().is_some() || !holds().optional && !holds().union {
            return;
        }
        if !self.frame.notes.assigned_optionals.contains(&ty) {
            self.frame.notes.assigned_optionals.push(ty);
        }
        let mut narrowed = std::mem::take(&mut self.frame.flow.narrowed);
        narrowed.retain(|(path, _)| !self.passes_through(path, ty));
        self.frame.flow.narrowed = narrowed;
    }

    /// Whether some step of `path` has the type `wanted`.
    fn passes_through(&self, path: &Path, wanted: Ty<'a>) -> bool {
        let (types, mut ty) = (&self.out.types, self.out.vars[path.var].ty);
        path.steps.iter().filter(|step| !matches!(step, Step::Member(_))).any(|step| {
            ty = match (ty.present(), *step) {
                (Ty::Struct(id), Step::Field(field)) => {
                    let mut fields = types.structs[id].fields.iter();
                    fields.find(|known| known.identity == field).map_or(wanted, |field| field.ty)
                }
                (other, _) => other.indexed().map_or(wanted, |(element, _)| element),
            };
            ty == wanted
        })
    }

    /// Forgets the narrowing that an earlier attempt saw a trip of the loop at `span` undo, and
    /// gives what is left.
    pub fn enter_loop(&mut self, span: Span) -> Vec<(Path, Absence)> {
        let Frame { flow, decisions, .. } = &mut *self.frame;
        flow.narrowed.retain(|(path, _)| !decisions.widened.contains(&(span, self.locals[path.var].binding)));
        flow.narrowed.clone()
    }

    /// Goes round again, where `assumed` was taken to hold.
    pub fn repeat_loop(&mut self, span: Span, assumed: &[(Path, Absence)]) {
        let flow = self.jump();
        for (path, _) in
            assumed.iter().filter(|(path, excluded)| flow.reachable && !flow.excluded(path).covers(*excluded))
        {
            self.frame.needs_retry |= self.frame.decisions.widened.insert((span, self.locals[path.var].binding));
        }
    }
}
