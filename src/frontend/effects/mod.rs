//! Gives objects JavaScript's identity, or refuses the program.
//!
//! A GPU has no heap, so a second name of an object is either the object's *place*, or a
//! *snapshot* of it. Each name is tried as a place first. If its place is replaced before the
//! name's last use, it becomes a snapshot and the function is analysed again.
//!
//! A snapshot, like every other copy, *shares* with its source. A write to a part of one side
//! leaves that part of the other *stale*, and reading something stale is the error. So a copy is
//! made only where no one could tell.
//!
//! A function is planned once as if its arguments were disjoint, and again for each way in which a
//! call makes them overlap. Its callers see only its [`Summary`].

mod call;
mod state;
mod trace;
mod walk;

pub use trace::*;

use super::check::{Checked, Instance, Lessons};
use super::ids::{Id, InstanceId, PlanId, Table, VarId};
use crate::diagnostic::{Diagnostic, Report};
use crate::source::Span;
use indexmap::{IndexMap, IndexSet};
use petgraph::visit::Dfs;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use state::State;

/// What `lower` needs to know of an instance.
#[derive(Default)]
pub struct Plan {
    pub instance: InstanceId,
    /// The names that hold a copy.
    pub snapshots: FxHashSet<VarId>,
    /// The variables whose object is written, so that it needs memory.
    pub written: FxHashSet<VarId>,
    /// For each of its [`routes`]: whether it must be the caller's place.
    pub in_place: Vec<bool>,
    /// The callee's plan for each call that can run, by [`CallEvent::site`].
    pub calls: FxHashMap<u32, PlanId>,
    pub summary: Summary,
    /// Mistakes that are the fault of the call, and are reported there.
    errors: Vec<Diagnostic>,
}

/// What a call does to things outside it.
#[derive(Default)]
pub struct Summary {
    reads: IndexSet<Place, FxBuildHasher>,
    writes: IndexMap<Place, Span, FxBuildHasher>,
    /// What it copies deeply, taking it that no two parts are one object.
    clones: IndexSet<Place, FxBuildHasher>,
    /// What is shared or stale when it returns.
    exit: State,
    pub has_barrier: bool,
}

/// The ways into a function from its caller: its captures, then its parameters.
pub fn routes<'i>(instance: &'i Instance) -> impl Iterator<Item = VarId> + 'i {
    instance.captures.keys().chain(&instance.parameters).copied()
}

/// The routes that overlap something else, each with its place and whether it is the caller's
/// variable itself.
type Overlap = Vec<(usize, Place, bool)>;

#[derive(Default)]
pub struct Plans {
    pub table: Table<PlanId, Plan>,
    known: FxHashMap<(InstanceId, Overlap), PlanId>,
}

impl Plans {
    /// The plan for a call whose arguments are disjoint.
    pub fn base(&self, instance: InstanceId) -> PlanId {
        self.known[&(instance, Vec::new())]
    }
}

struct Planner<'c, 'a> {
    checked: &'c Checked<'a>,
    lessons: &'c mut Lessons<'a>,
    plans: Plans,
    report: &'c mut Report,
}

/// Plans every instance, which uses up its trace. The call graph must have no cycle.
pub fn plan<'a>(checked: &mut Checked<'a>, lessons: &mut Lessons<'a>, report: &mut Report) -> Plans {
    let plans = plan_all(checked, lessons, report);
    checked.instances.values_mut().for_each(|instance| instance.trace = Trace::default());
    plans
}

fn plan_all<'a>(checked: &Checked<'a>, lessons: &mut Lessons<'a>, report: &mut Report) -> Plans {
    let mut planner = Planner { checked, lessons, plans: Plans::default(), report };
    let mut walk = Dfs::new(&checked.calls, InstanceId::default().node());
    while let Some(node) = walk.next(&checked.calls) {
        planner.plan(InstanceId::new(node.index()), Vec::new());
    }
    let entries = checked.entries.iter().map(|entry| (entry.instance, false));
    for (root, is_export) in entries.chain(checked.exports.iter().map(|(export, _)| (*export, true))) {
        // Whatever outlives the module's code may be read.
        let outlives = |root| match root {
            Root::Global(id) => checked.globals[id].is_shared() || is_export && checked.globals[id].is_writable(),
            root => matches!(root, Root::Outer(_)),
        };
        let exit = &planner.plans.table[planner.plans.base(root)].summary.exit;
        planner.report.0.extend(
            exit.stale.iter().filter(|(place, _)| outlives(place.root)).map(|(_, stale)| stale.error(None, checked)),
        );
    }
    planner.plans
}

impl Planner<'_, '_> {
    fn plan(&mut self, instance: InstanceId, overlap: Overlap) -> PlanId {
        let key = (instance, overlap);
        if let Some(&known) = self.plans.known.get(&key) {
            return known;
        }
        let mut plan = crate::stack::with_stack(|| walk::analyse(self, instance, &key.1));
        if key.1.is_empty() && !self.checked.instances[instance].syntax.span.is_built_in() {
            self.report.0.append(&mut plan.errors);
        }
        let id = self.plans.table.push(plan);
        self.plans.known.insert(key, id);
        id
    }
}
