//! Refuses a write to a copied element that nothing reads afterwards.
//!
//! An array that nothing else writes is read-only, so `let c = xs[i]` is a copy. In TypeScript `c.step()` would change
//! the element, and here it would quietly do nothing.

use crate::budget::Cost;
use crate::diagnostic::Report;
use crate::frontend::aliases::{Plan, Plans};
use crate::frontend::errors;
use crate::frontend::ids::{NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Kind};
use crate::stack::with_stack;
use rustc_hash::FxHashSet;

pub fn check(checked: &Checked, plans: &Plans, report: &mut Report) {
    let live: FxHashSet<_> = checked.live_instances().collect();
    for &var in checked.element_copies.iter().filter(|var| live.contains(&checked.vars[**var].owner)) {
        let copy = &checked.vars[var];
        let (body, plan) = (&checked.instances[copy.owner].body, &plans.table[plans.base(copy.owner)]);
        let mut walk =
            Walk { checked, plans, plan, body, names: vec![var], is_declared: false, unread: None, reads: 0 };
        if checked.types.budget.spend(body.nodes().len(), Cost::Item) {
            walk.statement(body.root);
        }
        report
            .0
            .extend(walk.unread.map(|write| errors::write_to_unread_element(body[write].span, &copy.name, copy.span)));
    }
}

struct Walk<'w, 'a> {
    checked: &'w Checked<'a>,
    plans: &'w Plans,
    plan: &'w Plan,
    body: &'w Body,
    /// The copy, and the aliases of its parts.
    names: Vec<VarId>,
    is_declared: bool,
    /// The first write, until something reads the copy.
    unread: Option<NodeId>,
    reads: usize,
}

impl Walk<'_, '_> {
    fn is_part(&self, mut node: NodeId) -> bool {
        loop {
            node = match self.body[self.body.underlying(node)].kind {
                Kind::Part(whole, _) | Kind::Index(whole, _) | Kind::Lanes(whole, _) | Kind::Narrowed(whole) => whole,
                Kind::Call(callee, arguments, _) if self.checked.instances[callee].returns_this => {
                    self.body[arguments][0]
                }
                kind => return matches!(kind, Kind::Local(var) if self.names.contains(&var)),
            }
        }
    }

    /// Whether the statement `node` does nothing with the copy but change a part of it.
    fn only_writes(&self, node: NodeId) -> bool {
        match self.body[node].kind {
            Kind::Assign(target, _) => !matches!(self.body[target].kind, Kind::Local(_)) && self.is_part(target),
            Kind::Call(callee, arguments, _) => self.plan.calls.get(&node).is_some_and(|plan| {
                let (summary, callee) = (&self.plans.table[*plan].summary, &self.checked.instances[callee]);
                let captured = callee.captures.keys().map(|var| self.names.contains(var));
                let mut inputs =
                    captured.chain(self.body[arguments].iter().map(|argument| self.is_part(*argument))).enumerate();
                inputs.any(|(input, is_copy)| is_copy && summary.writes_input(input) && summary.writes_only(input))
            }),
            _ => false,
        }
    }

    fn statement(&mut self, node: NodeId) {
        let (body, reads, was_declared) = (self.body, self.reads, self.is_declared);
        with_stack(|| match body[node].kind {
            _ if self.only_writes(node) => _ = self.unread.get_or_insert(node),
            Kind::Let(var, _) if var == self.names[0] => self.is_declared = true,
            Kind::Alias(var, place) if self.is_part(place) => self.names.push(var),
            Kind::Pin(place) if self.is_part(place) => {}
            Kind::Block(_)
            | Kind::Loop(_)
            | Kind::Switch(..)
            | Kind::Clause { .. }
            | Kind::Labeled(..)
            | Kind::If(..) => {
                body.for_each_child(node, |child| self.statement(child));
            }
            _ if body.running(node).into_iter().any(|inner| self.mentions(inner)) => {
                (self.unread, self.reads) = (None, self.reads + 1);
            }
            _ => {}
        });
        // The next trip reads what this one wrote.
        if matches!(body[node].kind, Kind::Loop(_)) && was_declared && self.reads > reads {
            self.unread = None;
        }
    }

    fn mentions(&self, node: NodeId) -> bool {
        match self.body[node].kind {
            Kind::Call(callee, ..) => {
                self.names.iter().any(|var| self.checked.instances[callee].captures.contains_key(var))
            }
            Kind::Local(_) | Kind::Pinned(_) => self.is_part(node),
            _ => false,
        }
    }
}
