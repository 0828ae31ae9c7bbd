//! Refuses a write to a lane of a copied vector or matrix that nothing reads afterwards.
//!
//! In TypeScript `points.forEach((p) => { p.x = 9; })` changes the points. Here a vector is a value, so
//! such code would quietly do nothing.

use crate::budget::Cost;
use crate::diagnostic::Report;
use crate::frontend::errors;
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Kind, Node, VarKind};
use crate::frontend::types::Ty;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn check(checked: &Checked, report: &mut Report) {
    for instance in checked.live_instances() {
        let body = &checked.instances[instance].body;
        let writes_lanes = |node: &Node| matches!(node.kind, Kind::Assign(target, _) if written_variable(checked, body, target).is_some());
        if body.nodes().iter().any(writes_lanes) {
            let mut walk = Walk {
                checked,
                instance,
                body,
                report,
                copies: FxHashSet::default(),
                unread: FxHashMap::default(),
                reads: Vec::new(),
            };
            walk.run();
        }
    }
}

/// The vector or matrix variable that `target` is a part of, with the node that names it.
fn written_variable(checked: &Checked, body: &Body, target: NodeId) -> Option<(VarId, NodeId)> {
    let (mut node, mut is_part) = (body.underlying(target), false);
    loop {
        match body[node].kind {
            Kind::Part(whole, _) | Kind::Index(whole, _) | Kind::Lanes(whole, _) => {
                (node, is_part) = (body.underlying(whole), true)
            }
            Kind::Local(var) if is_part && matches!(checked.vars[var].ty, Ty::Vector(..) | Ty::Matrix(..)) => {
                return Some((var, node));
            }
            _ => return None,
        }
    }
}

struct Walk<'w, 'a> {
    checked: &'w Checked<'a>,
    instance: InstanceId,
    body: &'w Body,
    report: &'w mut Report,
    copies: FxHashSet<VarId>,
    /// For each copy, the first write since it was last read.
    unread: FxHashMap<VarId, NodeId>,
    /// The copies that have been read, in order.
    reads: Vec<VarId>,
}

impl Walk<'_, '_> {
    fn run(&mut self) {
        let parameters = self.checked.instances[self.instance].parameters.iter().copied();
        self.copies.extend(parameters.filter(|var| self.checked.vars[*var].kind == VarKind::Parameter));
        self.visit(self.body.root, None);
        for (var, write) in self.unread.drain() {
            let var = &self.checked.vars[var];
            self.report.push(errors::write_to_unread_copy(self.body[write].span, &var.name, var.span));
        }
    }

    fn read(&mut self, var: VarId) {
        self.unread.remove(&var);
        self.reads.push(var);
    }

    /// `target` is the mention of a variable that the assignment around `node` writes.
    fn visit(&mut self, node: NodeId, target: Option<NodeId>) {
        let (body, first_read) = (self.body, self.reads.len());
        let written = match body[node].kind {
            Kind::Assign(place, _) => written_variable(self.checked, body, place),
            // The target of `p.x += 1` is pinned before the assignment.
            Kind::Block(list) if let Some(Kind::Assign(place, _)) = body[list].last().map(|last| body[*last].kind) => {
                written_variable(self.checked, body, place).filter(|_| matches!(body[place].kind, Kind::Pinned(_)))
            }
            _ => None,
        };
        let inner_target = written.map(|(_, mention)| mention).or(target);
        crate::stack::with_stack(|| body.for_each_child(node, |child| self.visit(child, inner_target)));
        match body[node].kind {
            Kind::Local(var) if Some(node) != target => self.read(var),
            Kind::Call(callee, ..) => self.checked.instances[callee].captures.keys().for_each(|var| self.read(*var)),
            Kind::Let(var, Some(value)) if matches!(body[value].kind, Kind::Read(_)) || body[value].kind.is_place() => {
                self.copies.insert(var);
            }
            Kind::Assign(..) if let Some((var, _)) = written.filter(|(var, _)| self.copies.contains(var)) => {
                self.unread.entry(var).or_insert(node);
            }
            // The next trip reads what this one wrote, unless each trip has its own copy.
            Kind::Loop(each) if self.checked.types.budget.spend(self.reads.len() - first_read, Cost::Step) => {
                let is_outside = |var: &&VarId| {
                    let declared = self.checked.vars[**var].span.start;
                    !body[each.body].span.contains(declared)
                        && !matches!(body[each.body].kind, Kind::Block(list)
                        if body[list].iter().any(|first| matches!(body[*first].kind, Kind::Let(own, _) if own == **var)))
                };
                self.reads[first_read..].iter().filter(is_outside).for_each(|var| _ = self.unread.remove(var));
            }
            _ => {}
        }
    }
}
