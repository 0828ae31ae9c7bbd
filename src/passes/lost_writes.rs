//! Refuses a write to a lane of a copied vector or matrix that nothing reads afterwards.
//!
//! In TypeScript `points.forEach((p) => { p.x = 9; })` changes the points. Here a vector is a value, so
//! such code would quietly do nothing.

use crate::budget::Cost;
use crate::diagnostic::Report;
use crate::frontend::errors;
use crate::frontend::ids::{NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Instance, Kind, Node, VarKind};
use crate::frontend::types::Ty;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn check(checked: &Checked, report: &mut Report) {
    for instance in checked.live_instances() {
        let body = &checked.instances[instance].body;
        let writes_lanes = |node: &Node| match node.kind {
            Kind::Assign(target, _) => written_variable(checked, body, target).is_some(),
            Kind::Call(callee, ..) => {
                checked.instances[callee].captures.iter().any(|(var, assigns)| *assigns && has_lanes(checked, *var))
            }
            _ => false,
        };
        if body.nodes().iter().any(writes_lanes) {
            let parameters = checked.instances[instance].parameters.iter().copied();
            let walk = Walk::run(
                checked,
                body,
                parameters.filter(|var| checked.vars[*var].kind == VarKind::Parameter).collect(),
            );
            for (var, write) in walk.unread {
                report.push(errors::write_to_unread_copy(
                    body[write].span,
                    &checked.vars[var].name,
                    checked.vars[var].span,
                ));
            }
        }
    }
}

fn has_lanes(checked: &Checked, var: VarId) -> bool {
    matches!(checked.vars[var].ty.present(), Ty::Vector(..) | Ty::Matrix(..))
}

/// Whether `node` may give the value of some place as it is.
fn is_copied(body: &Body, node: NodeId) -> bool {
    crate::stack::with_stack(|| match body[node].kind {
        Kind::Select(_, accept, reject) | Kind::If(_, accept, Some(reject)) => {
            is_copied(body, accept) || is_copied(body, reject)
        }
        Kind::Block(list) => body[list].last().is_some_and(|last| is_copied(body, *last)),
        Kind::Convert(inner) => is_copied(body, inner),
        kind => matches!(kind, Kind::Read(_)) || kind.is_place(),
    })
}

/// The vector or matrix variable that `target` is a part of.
fn written_variable(checked: &Checked, body: &Body, target: NodeId) -> Option<VarId> {
    let (mut node, mut is_part) = (body.underlying(target), false);
    loop {
        match body[node].kind {
            Kind::Part(whole, _) | Kind::Index(whole, _) | Kind::Lanes(whole, _) => {
                (node, is_part) = (body.underlying(whole), true)
            }
            Kind::Narrowed(optional) => node = body.underlying(optional),
            Kind::Local(var) if is_part && has_lanes(checked, var) => {
                return Some(var);
            }
            _ => return None,
        }
    }
}

struct Walk<'w, 'a> {
    checked: &'w Checked<'a>,
    body: &'w Body,
    copies: FxHashSet<VarId>,
    /// For each copy, the first write since it was last read.
    unread: FxHashMap<VarId, NodeId>,
    /// The copies that have been read, in order.
    reads: Vec<VarId>,
}

impl<'w, 'a> Walk<'w, 'a> {
    fn run(checked: &'w Checked<'a>, body: &'w Body, copies: FxHashSet<VarId>) -> Self {
        let mut walk = Self { checked, body, copies, unread: FxHashMap::default(), reads: Vec::new() };
        if checked.types.budget.spend(body.nodes().len(), Cost::Step) {
            walk.visit(body.root, None);
        }
        walk
    }

    /// A closure that only writes lanes of a copy is a write of it.
    fn call(&mut self, node: NodeId, callee: &'w Instance) {
        for (&var, &assigns) in &callee.captures {
            let inner = (assigns && self.copies.contains(&var))
                .then(|| Self::run(self.checked, &callee.body, FxHashSet::from_iter([var])));
            match inner.is_some_and(|inner| inner.unread.contains_key(&var) && !inner.reads.contains(&var)) {
                true => _ = self.unread.entry(var).or_insert(node),
                false => self.read(var),
            }
        }
    }

    fn read(&mut self, var: VarId) {
        self.unread.remove(&var);
        self.reads.push(var);
    }

    /// `target` is the variable that the assignment around `node` writes. A read that only feeds that shows nothing.
    fn visit(&mut self, node: NodeId, target: Option<VarId>) {
        let (body, first_read) = (self.body, self.reads.len());
        let written = match body[node].kind {
            Kind::Assign(place, _) => written_variable(self.checked, body, place),
            // The target of `p.x += 1` is pinned before the assignment.
            Kind::Block(list) if let Some(Kind::Assign(place, _)) = body[list].last().map(|last| body[*last].kind) => {
                written_variable(self.checked, body, place).filter(|_| matches!(body[place].kind, Kind::Pinned(_)))
            }
            _ => None,
        };
        let is_seen_elsewhere = match body[node].kind {
            Kind::Builtin(builtin, _) => builtin.takes_memory(),
            kind => matches!(kind, Kind::Call(..) | Kind::Assign(..)) && written.is_none(),
        };
        let inner_target = written.or(target).filter(|_| !is_seen_elsewhere);
        crate::stack::with_stack(|| body.for_each_child(node, |child| self.visit(child, inner_target)));
        match body[node].kind {
            Kind::Local(var) if Some(var) != target => self.read(var),
            Kind::Call(callee, ..) => crate::stack::with_stack(|| self.call(node, &self.checked.instances[callee])),
            Kind::Let(var, Some(value)) if is_copied(body, value) => {
                self.copies.insert(var);
            }
            Kind::Assign(..) if let Some(var) = written.filter(|var| self.copies.contains(var)) => {
                self.unread.entry(var).or_insert(node);
            }
            // The next trip reads what this one wrote, unless each trip has its own copy.
            Kind::Loop(each) if self.checked.types.budget.spend(self.reads.len() - first_read, Cost::Step) => {
                let is_outside = |var: &&VarId| {
                    let declares = |node: &NodeId| matches!(body[*node].kind, Kind::Let(own, _) if own == **var);
                    !body[each.body].span.contains(self.checked.vars[**var].span.start)
                        && !matches!(body[each.body].kind, Kind::Block(list) if body[list].iter().any(declares))
                };
                self.reads[first_read..].iter().filter(is_outside).for_each(|var| _ = self.unread.remove(var));
            }
            _ => {}
        }
    }
}
