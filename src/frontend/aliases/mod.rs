//! Alias analysis: gives objects JavaScript's identity, or refuses the program.
//!
//! A GPU has no heap, so a second name of an object is either the object's *place*, or a
//! *snapshot* of it. Each alias is tried as a place first. If its place is replaced before its last
//! use, it becomes a snapshot and the function is analysed again.
//!
//! A snapshot, like every other copy, *shares* with its source. A write to a part of one side
//! leaves that part of the other *stale*, and reading something stale is the error. So a copy is
//! made only where no one could tell.
//!
//! ```text
//! const old = balls[0];      Alias old = balls[0]
//! balls[0] = { speed: 9 };   Write balls[0]            `old` is replaced
//! return old.speed;          Read old.speed            and used, so the plan makes it a snapshot
//! ```
//!
//! `tracer` walks an instance's tree into a flat `trace` of such events, and `solver` runs over
//! that. A function is planned once as if its arguments were disjoint, and again for each way in
//! which a call makes them overlap. Its callers see only its summary, which `call` applies.

mod call;
mod location;
mod plan;
mod rebound;
mod solver;
mod state;
mod trace;
mod tracer;

pub use plan::{Plan, Plans};

use super::ids::{InstanceId, PlanId};
use super::tree::Checked;
use crate::diagnostic::{Code, Report};
use location::Base;
use plan::Overlap;

struct Planner<'c, 'a> {
    checked: &'c Checked<'a>,
    plans: Plans,
    report: &'c mut Report,
}

/// Plans every instance. The call graph must have no cycle.
pub fn plan(checked: &mut Checked, report: &mut Report) -> Plans {
    let mut found = Report::default();
    let plans = plan_as_written(checked, &mut found);
    if found.has(Code::SharedObject) && !report.has_errors() && rebound::split_parameters(checked) {
        let mut left = Report::default();
        let plans = plan_as_written(checked, &mut left);
        if !left.has_errors() {
            return plans;
        }
    }
    report.0.append(&mut found.0);
    plans
}

/// Plans `instances`, which a pass has made of code that was planned before. They hold no new mistakes.
pub fn extend(checked: &Checked, plans: Plans, instances: impl Iterator<Item = InstanceId>) -> Plans {
    let mut planner = Planner { checked, plans, report: &mut Report::default() };
    instances.for_each(|instance| _ = planner.plan(instance, Vec::new()));
    planner.plans
}

fn plan_as_written(checked: &Checked, report: &mut Report) -> Plans {
    let mut planner = Planner { checked, plans: Plans::default(), report };
    for instance in checked.live_instances() {
        planner.plan(instance, Vec::new());
    }
    for kernel in &checked.kernels {
        let (plans, parameters) = (&mut planner.plans, &checked.instances[kernel.instance].parameters);
        for (var, array) in kernel.arrays.iter().filter(|(_, array)| !checked.globals[*array].is_writable()) {
            let summary = &plans.table[plans.base(kernel.instance)].summary;
            let is_written =
                parameters.iter().position(|each| each == var).is_some_and(|at| summary.disturbs_input(at));
            plans.written_globals.extend(is_written.then_some(checked.globals[*array].span));
        }
    }
    let kernels = checked.kernels.iter().map(|kernel| kernel.instance);
    let entries = checked.entries.iter().map(|entry| entry.instance).chain(kernels).map(|root| (root, false));
    for (root, is_export) in entries.chain(checked.exports.iter().map(|(export, _)| (*export, true))) {
        // Whatever outlives the module's code may be read.
        let outlives = |base| match base {
            Base::Global(id) => checked.globals[id].is_shared() || is_export && checked.globals[id].is_writable(),
            base => matches!(base, Base::Outer(_)),
        };
        let exit = &planner.plans.table[planner.plans.base(root)].summary.exit;
        let left_stale = exit.stale.iter().filter(|(place, _)| outlives(place.base));
        planner.report.0.extend(left_stale.map(|(_, stale)| stale.error(None, checked)));
    }
    planner.plans
}

impl Planner<'_, '_> {
    fn plan(&mut self, instance: InstanceId, overlap: Overlap) -> PlanId {
        let key = (instance, overlap);
        if let Some(&known) = self.plans.known.get(&key) {
            return known;
        }
        let mut plan = crate::stack::with_stack(|| solver::analyse(self, instance, &key.1));
        if key.1.is_empty() && !self.checked.instances[instance].span.is_built_in() {
            self.report.0.append(&mut plan.errors);
        }
        let id = self.plans.table.push(plan);
        self.plans.known.insert(key, id);
        id
    }
}
