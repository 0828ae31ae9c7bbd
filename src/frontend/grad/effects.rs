//! Refuses a function that does more than give a value. A gradient may run it several times, and its writes would have
//! no partners.

use super::Site;
use crate::budget::Cost;
use crate::diagnostic::Diagnostic;
use crate::frontend::aliases::Plans;
use crate::frontend::builtins::Op;
use crate::frontend::errors;
use crate::frontend::ids::InstanceId;
use crate::frontend::tree::{Checked, Kind};
use crate::source::Span;
use crate::stack::with_stack;
use rustc_hash::FxHashSet;

pub fn refusal(checked: &Checked, plans: &Plans, site: &Site) -> Option<Diagnostic> {
    let (summary, mut calls) = (&plans.table[plans.base(site.callee)].summary, Vec::new());
    let error = first_act(checked, site.callee, &mut calls, &mut FxHashSet::default()).or_else(|| {
        let write = summary.write_beyond(checked.instances[site.callee].captures.len())?;
        Some(errors::grad_of_effect(write, "write anything outside itself"))
    })?;
    Some(errors::reached_from_grad(error, site.span, &calls))
}

/// Leaves in `calls` the way to what it finds.
fn first_act(
    checked: &Checked,
    instance: InstanceId,
    calls: &mut Vec<Span>,
    seen: &mut FxHashSet<InstanceId>,
) -> Option<Diagnostic> {
    let body = &checked.instances[instance].body;
    (seen.insert(instance) && checked.types.budget.spend(body.nodes().len(), Cost::Step)).then_some(())?;
    body.running(body.root).into_iter().find_map(|node| match (body[node].kind, body[node].span) {
        (Kind::Discard, span) => Some(errors::grad_of_effect(span, "`discard`")),
        (Kind::Builtin(builtin, _), span) => match builtin.op {
            Op::Grad => Some(errors::grad_inside_grad(span)),
            Op::Subgroup(_) | Op::Ray(_) => None,
            op => op.acts().then(|| errors::grad_of_effect(span, &format!("call `{}`", builtin.name))),
        },
        (Kind::Call(callee, ..), span) if body[node].value.is_none() => {
            calls.push(span);
            let found = with_stack(|| first_act(checked, callee, calls, seen));
            calls.truncate(calls.len() - usize::from(found.is_none()));
            found
        }
        _ => None,
    })
}
