//! Forward differentiation: replaces each `grad` by a call of its function's derivative.
//!
//! A value is *active* if it depends on `x`. Each gets a *partner* of its own type for each direction, which holds its
//! derivative. The partners of a variable are named, passed and assigned wherever it is, so they have its identity, and
//! `aliases` plans them as it does any other.
//!
//! ```text
//! function f(x) {            function f_grad(x, d_x, @out d_result) {
//!   const y = sin(x);          const y = sin(x), d_y = cos(x) * d_x;
//!   return y * y;              d_result = d_y * y + y * d_y; return y * y;
//! }                          }
//! ```
//!
//! | File | Job |
//! | --- | --- |
//! | `effects` | refuses a function that does more than give a value |
//! | `activity` | which values are active, field by field |
//! | `partners` | copies a function, and adds the partners |
//! | `rules`, `formula` | the derivative of each operation |
//! | `seeds` | calls the copy for each direction, and gathers the result |

mod activity;
mod effects;
mod formula;
mod partners;
mod rules;
mod seeds;

use super::aliases::{self, Plans};
use super::builtins::Op;
use super::errors;
use super::ids::{InstanceId, NodeId, VarId};
use super::tree::{CallEdge, Checked, Kind};
use crate::diagnostic::{Diagnostic, Report};
use crate::source::Span;
use activity::{Analyses, Variant};
use rustc_hash::FxHashMap;
use std::cell::RefCell;

struct Differentiator<'d, 'a> {
    checked: &'d RefCell<Checked<'a>>,
    analyses: Analyses,
    /// The copy of each variant, for each number of directions.
    derivatives: FxHashMap<(Variant, usize), InstanceId>,
    /// The partner of each variable in each direction. The copies of a function share them, as they do its variables.
    partners: FxHashMap<(VarId, usize), VarId>,
    /// The `grad` being replaced, and the calls that lead from it to the function being copied.
    site: Span,
    calls: Vec<Span>,
    report: &'d mut Report,
}

/// Gives the program with no `grad` left, and its plans. `None` if something has no derivative.
pub fn differentiate<'a>(checked: Checked<'a>, plans: Plans, report: &mut Report) -> Option<(Checked<'a>, Plans)> {
    if !checked.has_grad {
        return Some((checked, plans));
    }
    let (sites, budget) = (sites(&checked), checked.types.budget);
    report.0.extend(sites.iter().filter_map(|site| effects::refusal(&checked, &plans, site)));
    if report.has_errors() {
        return None;
    }
    let (checked, (analyses, derivatives, partners, site, calls)) = (RefCell::new(checked), Default::default());
    let mut differentiator = Differentiator { checked: &checked, analyses, derivatives, partners, site, calls, report };
    sites.iter().for_each(|site| differentiator.replace(site));
    let mut checked = checked.into_inner();
    // The copies hold no mistake that their originals lack.
    let plans = aliases::plan(&mut checked, &mut Report::default());
    budget.settle(report);
    (!report.has_errors()).then_some((checked, plans))
}

/// One use of `grad`.
struct Site {
    caller: InstanceId,
    node: NodeId,
    span: Span,
    /// The call that stands for `f(x)`, and its callee, which takes `x` and any direction.
    call: NodeId,
    callee: InstanceId,
}

fn sites(checked: &Checked) -> Vec<Site> {
    let within = |caller: InstanceId| {
        let body = &checked.instances[caller].body;
        let site = move |node: NodeId| {
            matches!(body[node].kind, Kind::Builtin(builtin, _) if builtin.op == Op::Grad).then_some(())?;
            body.descendants(node).find_map(|call| match body[call].kind {
                Kind::Call(callee, ..) => Some(Site { caller, node, span: body[node].span, call, callee }),
                _ => None,
            })
        };
        body.running(body.root).into_iter().filter_map(site)
    };
    checked.live_instances().filter(|id| *id != InstanceId::OUTSIDE).flat_map(within).collect()
}

impl Differentiator<'_, '_> {
    fn replace(&mut self, site: &Site) {
        self.site = site.span;
        let gatherer = self.gatherer(site);
        let checked = &mut *self.checked.borrow_mut();
        let body = &mut checked.instances[site.caller].body;
        if let Kind::Call(_, arguments, _) = body[site.call].kind {
            body[site.node].kind = Kind::Call(gatherer, arguments, None);
        }
        checked.calls.add_edge(site.caller.node(), gatherer.node(), CallEdge { span: site.span, dropped: false });
    }

    fn refuse(&mut self, error: Diagnostic) {
        self.report.push(errors::reached_from_grad(error, self.site, &self.calls));
    }
}
