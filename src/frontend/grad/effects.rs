//! Refuses a function that does more than give a value. A gradient may run it several times, and its writes would have
//! no partners.

use super::Site;
use crate::budget::Cost;
use crate::diagnostic::Diagnostic;
use crate::frontend::aliases::Plans;
use crate::frontend::builtins::Op;
use crate::frontend::errors;
use crate::frontend::ids::{GlobalId, InstanceId, VarId};
use crate::frontend::tree::{Checked, Kind};
use crate::source::Span;
use crate::stack::with_stack;
use rustc_hash::FxHashSet;

/// Something that outlives the function being differentiated.
#[derive(Clone, Copy)]
enum Outside {
    Global(GlobalId),
    Captured(VarId),
}

pub fn refusal(checked: &Checked, plans: &Plans, site: &Site) -> Option<Diagnostic> {
    let (summary, mut calls) = (&plans.table[plans.base(site.callee)].summary, Vec::new());
    let error = first_act(checked, site.callee, &mut calls, &mut FxHashSet::default()).or_else(|| {
        let captured = checked.instances[site.callee].captures.keys().copied().map(Outside::Captured);
        let mut all = summary.global_writes().map(|(id, _)| Outside::Global(id)).chain(captured);
        let write = all.find_map(|target| write_to(checked, plans, site.callee, target, &mut calls))?;
        Some(errors::grad_of_effect(write, "write anything outside itself"))
    })?;
    Some(errors::reached_from_grad(error, site.span, &calls))
}

/// Where `id` or a callee writes `target`. Adds the way there to `calls`.
fn write_to(checked: &Checked, plans: &Plans, id: InstanceId, target: Outside, calls: &mut Vec<Span>) -> Option<Span> {
    let (instance, summary) = (&checked.instances[id], &plans.table[plans.base(id)].summary);
    let span = match target {
        Outside::Global(global) => summary.global_writes().find(|(own, _)| *own == global)?.1,
        Outside::Captured(var) => summary.write_to_input(instance.captures.get_index_of(&var)?)?,
    };
    calls.push(span);
    let mut there =
        instance.body.descendants(instance.body.root).map(|node| instance.body[node]).filter(|node| node.span == span);
    let inner = there.find_map(|node| match node.kind {
        Kind::Call(callee, ..) => write_to(checked, plans, callee, target, calls),
        _ => None,
    });
    inner.or_else(|| calls.pop())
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
            Op::Subgroup(_) | Op::Ray(_) | Op::Log => None,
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
