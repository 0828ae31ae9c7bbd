//! Recognises a loop that counts by a constant step towards a bound, and says how many trips it makes.

use super::operation::{Arithmetic, Operation};
use super::term::{Leaf, Term};
use crate::budget::Cost;
use crate::frontend::builtins::Helper;
use crate::frontend::ids::{NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Kind, Loop};
use crate::frontend::types::{BinaryOp, F32, UnaryOp};
use crate::stack::with_stack;

pub struct Counting {
    pub counter: VarId,
    pub step: i32,
    pub test: NodeId,
    /// The comparisons that `&&` joins in its test.
    pub limits: Vec<Limit>,
}

/// A comparison that holds until its two sides meet.
pub struct Limit {
    test: NodeId,
    pub lesser: NodeId,
    pub greater: NodeId,
    /// By how much each trip narrows the gap.
    pub rate: u32,
    /// Whether it still holds when they are equal.
    pub is_inclusive: bool,
    pub is_float: bool,
}

/// Looks at the nodes of one loop.
#[derive(Clone, Copy)]
pub struct Reader<'r, 'a> {
    pub checked: &'r Checked<'a>,
    pub body: &'r Body,
}

impl Reader<'_, '_> {
    /// This does not ask whether the body changes the counter or the bound.
    pub fn counting(self, each: Loop) -> Option<Counting> {
        let (Kind::Assign(target, value), false) = (self.body[each.step?].kind, each.tests_last) else { return None };
        let Kind::Local(counter) = self.body[target].kind else { return None };
        let Kind::Binary(op, left, right) = self.body[self.body.same_integer(&self.checked.types, value)].kind else {
            return None;
        };
        let (old, amount) = match (op, self.body.number(left), self.body.number(right)) {
            (BinaryOp::Add, _, Some(amount)) => (left, amount),
            (BinaryOp::Add, Some(amount), _) => (right, amount),
            (BinaryOp::Sub, _, Some(amount)) => (left, -amount),
            _ => return None,
        };
        let old = self.body.underlying(self.body.same_integer(&self.checked.types, old));
        let is_counter = matches!(self.body[old].kind, Kind::Local(var) if var == counter);
        if !is_counter
            || !self.checked.vars[counter].ty.is_integer()
            || !(1. ..=i32::MAX.into()).contains(&amount.abs())
        {
            return None;
        }
        let mut counting = Counting { counter, step: amount as i32, test: each.test?, limits: Vec::new() };
        self.add_limits(counting.test, &mut counting)?;
        Some(counting)
    }

    fn add_limits(self, test: NodeId, counting: &mut Counting) -> Option<()> {
        let (op, left, right) = match self.body[test].kind {
            Kind::If(left, right, Some(otherwise)) if self.body.number(otherwise) == Some(0.) => {
                (BinaryOp::LogicalAnd, left, right)
            }
            Kind::Binary(op, left, right) => (op, left, right),
            _ => return None,
        };
        if op == BinaryOp::LogicalAnd {
            return [left, right].into_iter().try_for_each(|side| with_stack(|| self.add_limits(side, counting)));
        }
        let [left, right] = compared(self.body, left, right);
        let ty = |node: NodeId| self.checked.types[self.body[node].ty];
        let is_float = ty(left) == F32;
        if !(is_float || ty(left).is_integer() && ty(right).is_integer()) {
            return None;
        }
        let slope = self.slope(left, counting.counter)?.checked_sub(self.slope(right, counting.counter)?)?;
        let rate = slope.checked_mul(counting.step)?;
        let (lesser, greater) = match op {
            BinaryOp::Lt | BinaryOp::LtEq if rate > 0 => (left, right),
            BinaryOp::Gt | BinaryOp::GtEq if rate < 0 => (right, left),
            BinaryOp::NotEqual if rate == 1 && !is_float => (left, right),
            BinaryOp::NotEqual if rate == -1 && !is_float => (right, left),
            _ => return None,
        };
        let is_inclusive = matches!(op, BinaryOp::LtEq | BinaryOp::GtEq);
        counting.limits.push(Limit { test, lesser, greater, rate: rate.unsigned_abs(), is_inclusive, is_float });
        Some(())
    }

    /// By how much `node` grows when `counter` grows by one, if that is a constant.
    fn slope(self, node: NodeId, counter: VarId) -> Option<i32> {
        let (body, slope) = (self.body, |inner| with_stack(|| self.slope(inner, counter)));
        let is_integer = |node: NodeId| self.checked.types[body[node].ty].is_integer();
        let whole = |node| body.number(node).filter(|value| value.fract() == 0. && value.abs() < 65536.);
        match body[node].kind {
            _ if !self.mentions(node, counter) => Some(0),
            Kind::Local(_) => Some(1),
            Kind::Read(inner) | Kind::Pin(inner) | Kind::Checked(inner, _) => slope(inner),
            Kind::Cast(inner) | Kind::Convert(inner) if is_integer(inner) || body[inner].ty == body[node].ty => {
                slope(inner)
            }
            Kind::Unary(UnaryOp::Negate, inner) => slope(inner)?.checked_neg(),
            Kind::Binary(BinaryOp::Add, left, right) => slope(left)?.checked_add(slope(right)?),
            Kind::Binary(BinaryOp::Sub, left, right) => slope(left)?.checked_sub(slope(right)?),
            Kind::Binary(BinaryOp::Mul, left, right) => match (whole(left), whole(right)) {
                (Some(factor), _) => slope(right)?.checked_mul(factor as i32),
                (_, factor) => slope(left)?.checked_mul(factor? as i32),
            },
            _ => None,
        }
    }

    fn running(self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let nodes = self.body.running(node);
        self.checked.types.budget.spend(nodes.len(), Cost::Step);
        nodes.into_iter()
    }

    fn mentions(self, node: NodeId, var: VarId) -> bool {
        self.running(node).any(|inner| match self.body[inner].kind {
            Kind::Local(own) => own == var,
            Kind::Pinned(pin) => with_stack(|| self.mentions(pin, var)),
            Kind::Call(callee, ..) => self.checked.instances[callee].captures.contains_key(&var),
            _ => false,
        })
    }

    /// The node under `node` that may assign `var`, if one does.
    pub fn change_of(self, var: VarId, node: NodeId) -> Option<NodeId> {
        let is_it =
            |place: NodeId| matches!(self.body[self.body.underlying(place)].kind, Kind::Local(own) if own == var);
        self.running(node).find(|inner| match self.body[*inner].kind {
            Kind::Assign(target, _) => is_it(target),
            Kind::Call(callee, arguments, _) => {
                let callee = &self.checked.instances[callee];
                let mut passed = self.body[arguments].iter().zip(&callee.parameters);
                callee.captures.get(&var) == Some(&true)
                    || passed.any(|(argument, own)| self.checked.vars[*own].kind.is_reference() && is_it(*argument))
            }
            _ => false,
        })
    }

    /// The jump by which a trip may end its loop, if it has one.
    pub fn exit_of(self, each: Loop) -> Option<NodeId> {
        let mut inner = Vec::new();
        self.running(each.body).find(|node| match self.body[*node].kind {
            Kind::Loop(Loop { label, .. }) | Kind::Switch(label, ..) | Kind::Labeled(label, _) => {
                inner.push(label);
                false
            }
            Kind::Break(label) => !inner.contains(&label),
            Kind::Continue(label) => label != each.label && !inner.contains(&label),
            kind => matches!(kind, Kind::Return(_) | Kind::Discard),
        })
    }
}

/// The operands of a comparison. `numbers` compares an `i32` with a `u32` by way of two words each.
pub fn compared(body: &Body, left: NodeId, right: NodeId) -> [NodeId; 2] {
    let Kind::Helper(Helper::WideOrder, operands) = body[left].kind else { return [left, right] };
    [0, 1].map(|side| match body[body[operands][side]].kind {
        Kind::Helper(Helper::WideOfSigned | Helper::WideOfUnsigned, narrow) => body[narrow][0],
        _ => body[operands][side],
    })
}

impl Counting {
    /// How many trips it makes, in terms of the nodes of its test as they are before the first.
    pub fn trips(&self) -> Term {
        let counts = self.limits.iter().map(Limit::trips);
        counts.reduce(|least, count| least.with(Operation::Min, count)).unwrap_or(0.into())
    }
}

impl Limit {
    fn trips(&self) -> Term {
        let [test, greater, lesser] =
            [self.test, self.greater, self.lesser].map(|node| Term::Leaf(Leaf::Node(node), None));
        let gap = if self.is_float {
            let gap = Term::apply(Operation::Subtract, Arithmetic::F32, [greater, lesser]);
            let rounding = if self.is_inclusive { Operation::Floor } else { Operation::Ceil };
            Term::apply(Operation::Truncate, Arithmetic::U32, [Term::apply(rounding, Arithmetic::F32, [gap])])
        } else {
            // Where the test holds, the difference of the bits is the true one.
            let bits = |side| Term::apply(Operation::Cast, Arithmetic::U32, [side]);
            bits(greater).with(Operation::Subtract, bits(lesser))
        };
        let count = match self.is_inclusive {
            true => gap.with(Operation::Divide, self.rate).with(Operation::Add, 1),
            false => gap.div_ceil(self.rate),
        };
        test.then(count, 0)
    }
}
