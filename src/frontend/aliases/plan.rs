//! What the analysis decides for each instance.

use super::location::{Base, Location};
use super::state::State;
use crate::diagnostic::Diagnostic;
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, PlanId, Table, VarId};
use crate::source::Span;
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// How `lower` is to hold the objects of an instance.
#[derive(Default)]
pub struct Plan {
    pub instance: InstanceId,
    pub(super) snapshots: FxHashSet<Base>,
    pub(super) written: FxHashSet<Base>,
    /// For each of the instance's inputs: whether it must be the caller's place.
    pub in_place: Vec<bool>,
    /// The callee's plan for each call.
    pub calls: FxHashMap<NodeId, PlanId>,
    pub summary: Summary,
    /// Mistakes that are the fault of the call, and are reported there.
    pub(super) errors: Vec<Diagnostic>,
}

impl Plan {
    /// Whether the alias `var` holds a copy.
    pub fn is_snapshot(&self, var: VarId) -> bool {
        self.snapshots.contains(&Base::Var(var))
    }

    /// Whether the object that `node` gives must be copied, since a later operand replaces it.
    pub fn copies_operand(&self, node: NodeId) -> bool {
        !self.snapshots.is_empty() && self.snapshots.contains(&Base::Operand(node))
    }

    /// Whether the object of `var` is written, so that it needs memory.
    pub fn is_written(&self, var: VarId) -> bool {
        self.written.contains(&Base::Var(var))
    }
}

/// What a call does to things outside it.
#[derive(Default)]
pub struct Summary {
    pub(super) reads: IndexSet<Location, FxBuildHasher>,
    pub(super) writes: IndexMap<Location, Span, FxBuildHasher>,
    /// What it copies deeply, taking it that no two parts are one object.
    pub(super) clones: IndexSet<Location, FxBuildHasher>,
    /// What is shared or stale when it returns.
    pub(super) exit: State,
    pub has_barrier: bool,
}

impl Summary {
    pub(super) fn writes_under(&self, base: Base) -> bool {
        self.writes.keys().any(|place| place.base == base)
    }

    pub fn writes_nothing(&self) -> bool {
        self.writes.is_empty()
    }

    /// Whether it writes nothing but the input at this position.
    pub fn writes_only(&self, input: usize) -> bool {
        self.writes.keys().all(|place| place.base == Base::Outer(input as u32))
    }

    /// The globals that it writes, each with where.
    pub fn global_writes(&self) -> impl Iterator<Item = (GlobalId, Span)> {
        self.writes.iter().filter_map(|(place, span)| match place.base {
            Base::Global(id) | Base::FormerGlobal(id) => Some((id, *span)),
            _ => None,
        })
    }

    /// Where it writes the input at this position.
    pub fn write_to_input(&self, input: usize) -> Option<Span> {
        let is_it = |base| matches!(base, Base::Outer(own) | Base::Former(own) if own as usize == input);
        self.writes.iter().find(|(place, _)| is_it(place.base)).map(|(_, span)| *span)
    }

    pub fn writes_input(&self, input: usize) -> bool {
        self.writes_under(Base::Outer(input as u32))
    }

    /// The places that it writes, or whose objects it writes through a copy.
    pub(super) fn disturbed(&self) -> impl Iterator<Item = &Location> {
        self.writes.keys().chain(self.exit.stale.keys())
    }

    pub(super) fn disturbs_input(&self, input: usize) -> bool {
        let is_input = |base| matches!(base, Base::Outer(index) | Base::Former(index) if index as usize == input);
        self.disturbed().any(|place| is_input(place.base))
    }
}

/// The inputs that overlap something else, each with its place and whether it is the caller's
/// variable itself.
pub(super) type Overlap = Vec<(usize, Location, bool)>;

#[derive(Default)]
pub struct Plans {
    pub table: Table<PlanId, Plan>,
    pub(super) known: FxHashMap<(InstanceId, Overlap), PlanId>,
    /// The static fields and the arrays of kernels that were taken to be fixed, but that some call writes.
    pub written_globals: Vec<Span>,
}

impl Plans {
    /// The plan for a call whose arguments are disjoint.
    pub fn base(&self, instance: InstanceId) -> PlanId {
        self.known[&(instance, Vec::new())]
    }
}
