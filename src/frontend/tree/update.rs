//! Recognises an assignment that folds something into its target, such as `v += e` or `v = min(v, e)`.
//!
//! The order of such assignments does not matter, but for the rounding of floats.

use super::{Body, Check, Checked, Kind};
use crate::Few;
use crate::budget::Cost;
use crate::frontend::builtins::{Expansion, Op};
use crate::frontend::ids::{InstanceId, NodeId};
use crate::frontend::types::{BOOL, BinaryOp, Scalar, Ty};
use crate::stack::with_stack;
use naga::MathFunction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Add,
    Multiply,
    And,
    Or,
    Xor,
    Min,
    Max,
}

#[derive(Default)]
pub struct Update {
    /// `None` while the old value is only passed on.
    fold: Option<Fold>,
    /// The nodes that read the target.
    pub reads: Few<NodeId>,
    /// What is folded in, each with whether it is subtracted.
    pub terms: Few<(NodeId, bool)>,
    /// Whether the old value goes through a branch or a call, so that `terms` do not say it all.
    pub is_indirect: bool,
    /// Whether it is of a plain number, whose overflow the CPU executor reports.
    pub must_fit: bool,
}

impl Update {
    /// What assigning `value` to `target` does, if it is an update.
    pub fn of(checked: &Checked, body: &Body, target: NodeId, value: NodeId) -> Option<(Fold, Self)> {
        let search = Search { checked, body, ty: checked.types[body[target].ty] };
        let is_target = |node| is_same(checked, body, node, target);
        let update = search.ty.scalar().and_then(|_| search.flow(value, &is_target))?;
        // A term that runs first could change an index that is written out twice.
        let acts = |node: NodeId| matches!(body[node].kind, Kind::Assign(..) | Kind::Call(..));
        let has_index = body.descendants(target).any(|node| matches!(body[node].kind, Kind::Index(..)));
        let may_differ = has_index && body.descendants(value).take_while(|node| *node != update.reads[0]).any(acts);
        Some((update.fold.filter(|_| !may_differ)?, update))
    }

    fn and(mut self, other: Self) -> Option<Self> {
        if self.fold.zip(other.fold).is_some_and(|(one, other)| one != other) {
            return None;
        }
        self.reads.extend(other.reads);
        self.terms.extend(other.terms);
        self.is_indirect |= other.is_indirect;
        self.must_fit |= other.must_fit;
        Some(Self { fold: self.fold.or(other.fold), ..self })
    }

    fn indirect() -> Self {
        Self { is_indirect: true, ..Self::default() }
    }
}

/// Whether two nodes are written alike, and do nothing.
fn is_same(checked: &Checked, body: &Body, one: NodeId, other: NodeId) -> bool {
    let unread = |node: NodeId| if let Kind::Read(place) = body[node].kind { place } else { node };
    let (one, other) = (unread(one), unread(other));
    let is_alike = match (body[one].kind, body[other].kind) {
        _ if body[one].value.is_some() || body[other].value.is_some() => {
            return body.constant(one) == body.constant(other);
        }
        (Kind::Local(a), Kind::Local(b)) => return a == b,
        (Kind::Global(a), Kind::Global(b)) => return a == b,
        (Kind::Pinned(a), Kind::Pinned(b)) => return a == b,
        (Kind::Part(_, a), Kind::Part(_, b)) => a == b,
        (Kind::Lanes(_, a), Kind::Lanes(_, b)) => a == b,
        (Kind::Unary(a, _), Kind::Unary(b, _)) => a == b,
        (Kind::Binary(a, ..), Kind::Binary(b, ..)) => a == b,
        (Kind::Helper(a, _), Kind::Helper(b, _)) => a == b,
        (Kind::Builtin(a, _), Kind::Builtin(b, _)) => a.op == b.op && !a.op.acts(),
        (Kind::Call(a, ..), Kind::Call(b, ..)) => a == b && !checked.instances[a].effects.of_call().writes(),
        (Kind::Index(..), Kind::Index(..)) | (Kind::Length(_), Kind::Length(_)) => true,
        (Kind::Cast(_), Kind::Cast(_)) | (Kind::Convert(_), Kind::Convert(_)) => true,
        (Kind::Checked(..), Kind::Checked(..)) | (Kind::Compose(_), Kind::Compose(_)) => true,
        (Kind::Select(..), Kind::Select(..)) | (Kind::If(..), Kind::If(..)) => true,
        _ => false,
    };
    let [mine, theirs] = [one, other].map(|node| {
        let mut children = Few::new();
        body.for_each_child(node, |child| children.push(child));
        children
    });
    is_alike
        && body[one].ty == body[other].ty
        && mine.len() == theirs.len()
        && mine.into_iter().zip(theirs).all(|(one, other)| with_stack(|| is_same(checked, body, one, other)))
}

#[derive(Clone, Copy)]
struct Search<'s, 'a> {
    checked: &'s Checked<'a>,
    body: &'s Body,
    /// The type of the target.
    ty: Ty<'a>,
}

impl Search<'_, '_> {
    /// How the old value, which `is_old` finds, reaches the result of `node`.
    fn flow(self, node: NodeId, is_old: &dyn Fn(NodeId) -> bool) -> Option<Update> {
        let (body, ty) = (self.body, self.checked.types[self.body[node].ty]);
        // A plain number may be computed in the other integer, which only `min` and `max` would notice.
        let is_alike = ty == self.ty || ty.is_integer() && self.ty.is_integer();
        if body[node].value.is_some() || !is_alike || !self.checked.types.budget.spend(1, Cost::Item) {
            return None;
        }
        let flow = |inner| with_stack(|| self.flow(inner, is_old));
        match body[node].kind {
            _ if is_old(node) => Some(Update { reads: [node].into_iter().collect(), ..Update::default() }),
            Kind::Checked(inner, Check::Overflow) if ty == self.ty => Some(Update { must_fit: true, ..flow(inner)? }),
            Kind::Checked(inner, _) | Kind::Cast(inner) | Kind::Convert(inner) => flow(inner),
            // `||` and `&&`.
            Kind::If(left, known, Some(right)) if ty == BOOL && body.number(known) == Some(1.) => {
                self.among(Fold::Or, &[left, right], is_old).filter(|_| !self.acts(right))
            }
            Kind::If(left, right, Some(known)) if ty == BOOL && body.number(known) == Some(0.) => {
                self.among(Fold::And, &[left, right], is_old).filter(|_| !self.acts(right))
            }
            Kind::Select(_, accept, reject) | Kind::If(_, accept, Some(reject)) => {
                flow(accept)?.and(flow(reject)?)?.and(Update::indirect())
            }
            Kind::Binary(BinaryOp::Sub, left, right)
                if ty.scalar().is_some_and(Scalar::is_integer) || body[right].value.is_some() =>
            {
                let terms = [(right, true)].into_iter().collect();
                flow(left)?.and(Update { fold: Some(Fold::Add), terms, ..Update::default() })
            }
            Kind::Binary(op, left, right) => {
                let is_matrix = |side: NodeId| matches!(self.checked.types[body[side].ty], Ty::Matrix(..));
                let fold = match op {
                    BinaryOp::Add => Fold::Add,
                    BinaryOp::Mul if !is_matrix(left) && !is_matrix(right) => Fold::Multiply,
                    BinaryOp::BitAnd | BinaryOp::LogicalAnd => Fold::And,
                    BinaryOp::BitOr | BinaryOp::LogicalOr => Fold::Or,
                    BinaryOp::BitXor => Fold::Xor,
                    _ => return None,
                };
                self.among(fold, &[left, right], is_old)
            }
            Kind::Builtin(builtin, arguments) if ty == self.ty => match builtin.op {
                Op::Math(MathFunction::Min) | Op::Expand(Expansion::Min) => {
                    self.among(Fold::Min, &body[arguments], is_old)
                }
                Op::Math(MathFunction::Max) | Op::Expand(Expansion::Max) => {
                    self.among(Fold::Max, &body[arguments], is_old)
                }
                _ => None,
            },
            Kind::Call(callee, arguments, _) => {
                let mut flows = body[arguments].iter().map(|argument| flow(*argument)).enumerate();
                let (position, passed) = flows.find_map(|(position, flow)| Some((position, flow?)))?;
                passed.and(self.through(callee, position)?)
            }
            _ => None,
        }
    }

    /// Whether it matters that `node` runs.
    fn acts(self, node: NodeId) -> bool {
        self.body.descendants(node).any(|inner| match self.body[inner].kind {
            Kind::Builtin(builtin, _) => builtin.op.acts(),
            Kind::Call(callee, ..) => self.checked.instances[callee].effects.of_call().writes(),
            kind => matches!(kind, Kind::Assign(..)),
        })
    }

    fn among(self, fold: Fold, operands: &[NodeId], is_old: &dyn Fn(NodeId) -> bool) -> Option<Update> {
        let (old, inner) = operands.iter().find_map(|each| Some((each, with_stack(|| self.flow(*each, is_old))?)))?;
        let terms = operands.iter().filter(|each| *each != old).map(|term| (*term, false)).collect();
        inner.and(Update { fold: Some(fold), terms, ..Update::default() })
    }

    /// What `callee` does with the old value, if it only folds something into it and returns it.
    fn through(self, callee: InstanceId, position: usize) -> Option<Update> {
        let callee = &self.checked.instances[callee];
        let (body, parameter) = (&callee.body, *callee.parameters.get(position)?);
        let names_it = |node: NodeId| matches!(body[node].kind, Kind::Local(var) if var == parameter);
        let is_old = |node: NodeId| matches!(body[node].kind, Kind::Read(place) if names_it(place));
        let (mut all, mut mentions) = (Update::indirect(), 0);
        self.checked.types.budget.spend(body.nodes().len(), Cost::Step);
        for node in body.descendants(body.root) {
            match body[node].kind {
                Kind::Return(value) => all = all.and(Self { body, ..self }.flow(value?, &is_old)?)?,
                Kind::Call(inner, ..) if self.checked.instances[inner].captures.contains_key(&parameter) => {
                    return None;
                }
                _ => mentions += usize::from(names_it(node)),
            }
        }
        let is_own = !self.checked.vars[parameter].kind.is_reference();
        (mentions == all.reads.len() && is_own).then(|| Update { fold: all.fold, ..Update::indirect() })
    }
}
