//! Optional results that are stored where they are wanted, a technique known as destination passing.
//!
//! A search keeps its best find with `best = shape.hit(ray) ?? best`. Most calls find nothing, yet each would return a
//! whole object and copy it. So the callee is copied to store its object itself, and to return only whether it did.
//!
//! ```text
//! if (t < 0) return undefined;        if (t < 0f) { return false; }
//! return { t, normal };               (*result) = Optional_Hit(Hit(t, normal), true, false); return true;
//! ```
//!
//! The store is the last thing that the callee does, and the assignment would have come next, so no one can tell.

use super::FunctionLowerer;
use super::place::{Place, Root, Value};
use crate::frontend::ids::NodeId;
use crate::frontend::tree::{Kind, Node};
use crate::frontend::types::Ty;
use naga::Statement;

/// A callee with more inputs than this might have no room for the destination and its indices.
const MOST_INPUTS: usize = 32;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// Assigns `value` to `target` if it is `call() ?? fallback` and gains by this, and says whether it did.
    pub fn assign_by_delivery(&mut self, target: &Place<'a>, value: NodeId) -> bool {
        let is_plain_local = matches!(target.root, Root::Local(_)) && !self.holds_handles(target.root_ty);
        let Some((call, fallback)) = self.call_or_else(self.source(value)).filter(|_| is_plain_local) else {
            return false;
        };
        let Some(delivered) = self.deliver_call(call, target) else { return false };
        if !self.is_at(fallback, target) {
            let store_fallback = |arm: &mut Self| {
                let fallback = arm.place(fallback);
                arm.store_converted(target, fallback);
            };
            self.branch(delivered, |_| {}, store_fallback);
        }
        true
    }

    /// The two sides of a `??`, where the left is given as it is if it is present.
    fn call_or_else(&self, node: NodeId) -> Option<(NodeId, NodeId)> {
        let tree = self.tree;
        let Node { kind: Kind::If(test, accept, Some(fallback)), value: None, .. } = tree[node] else { return None };
        let Kind::IsNot(pin, ways) = tree[test].kind else { return None };
        let (Kind::Pin(call), Kind::Narrowed(kept)) = (tree[pin].kind, tree[self.source(accept)].kind) else {
            return None;
        };
        let is_kept = matches!(tree[kept].kind, Kind::Pinned(pinned) if pinned == pin);
        (is_kept && !self.ty(call).absence().without(ways).is_possible()).then_some((call, fallback))
    }

    /// `node` without the reads and conversions around it that leave what is present as it is.
    fn source(&self, mut node: NodeId) -> NodeId {
        while let Node { kind: Kind::Read(inner) | Kind::Convert(inner), value: None, .. } = self.tree[node]
            && (self.ty(inner).present() == self.ty(node).present() || matches!(self.ty(inner), Ty::Absent(_)))
        {
            node = inner;
        }
        node
    }

    /// Whether `node` only names `place`, so that assigning it there would change nothing.
    fn is_at(&mut self, node: NodeId, place: &Place<'a>) -> bool {
        let (node, tree) = (self.source(node), self.tree);
        let mut path = std::iter::successors(Some(node), |node| match tree[*node].kind {
            Kind::Part(whole, _) | Kind::Narrowed(whole) => Some(whole),
            _ => None,
        });
        let is_free = |node: NodeId| tree.constant(node).is_none() && !self.plan.copies_operand(node);
        let is_named = path.clone().last().is_some_and(|root| matches!(tree[root].kind, Kind::Local(_)));
        is_named && path.all(is_free) && {
            let named = self.place(node);
            named.root == place.root && named.steps == place.steps
        }
    }

    /// If `node` is a call that may give what `target` holds, has it stored there. Gives whether it was.
    fn deliver_call(&mut self, node: NodeId, target: &Place<'a>) -> Option<Value<'a>> {
        let (Node { kind, span, value, .. }, ty, tree) = (self.tree[node], self.ty(node), self.tree);
        let Kind::Call(callee, arguments, _) = kind else { return None };
        let instance = &self.checked.instances[callee];
        let gains = matches!(ty, Ty::Optional(..)) && ty.is_object() && ty.present() == target.ty.present();
        if !gains || value.is_some() || instance.result != Some(ty) || instance.inputs().count() > MOST_INPUTS {
            return None;
        }
        let outer = std::mem::replace(&mut self.code.span, span.into());
        let delivered = self.call(node, callee, &tree[arguments], Some(target));
        self.code.span = outer;
        Some(self.load(&delivered))
    }

    /// Returns from a function that delivers its result to `target`.
    pub fn exit_by_delivery(&mut self, value: Option<NodeId>, target: &Place<'a>) {
        let delivered = match value.map(|value| self.source(value)) {
            None => self.flag(false),
            Some(choice) if let Node { kind: Kind::If(test, accept, reject), value: None, .. } = self.tree[choice] => {
                let test = self.condition(test);
                return crate::stack::with_stack(|| {
                    let accept = |arm: &mut Self| arm.exit_by_delivery(Some(accept), target);
                    self.branch(test, accept, |arm| arm.exit_by_delivery(reject, target));
                });
            }
            Some(value) => self.deliver_call(value, target).unwrap_or_else(|| self.deliver(value, target)),
        };
        self.code.push(Statement::Return { value: Some(delivered.expr) });
    }

    /// Stores what `node` gives if it is present, and gives whether it is.
    fn deliver(&mut self, node: NodeId, target: &Place<'a>) -> Value<'a> {
        let place = self.place(node);
        let is_present = self.is_present(&place);
        match place.ty {
            Ty::Absent(_) => {}
            Ty::Optional(..) if is_present.constant == Some(false.into()) => {}
            Ty::Optional(..) => {
                self.branch(is_present.clone(), |arm| arm.store_converted(target, arm.part(place, 0)), |_| {})
            }
            _ => self.store_converted(target, place),
        }
        is_present
    }

    fn store_converted(&mut self, target: &Place<'a>, source: Place<'a>) {
        let value = self.convert(source, target.ty);
        self.store(target, value);
    }
}
