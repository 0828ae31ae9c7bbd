//! Symbolic values: what a number is, in terms of things that do not change.
//!
//! One form serves three readers. The proof of independence compares terms, a host evaluates those that are made of
//! arguments, and a step computes the others.

use super::operation::{Arithmetic, Operation};
use crate::frontend::ids::NodeId;
use crate::frontend::tree::Builder;
use crate::frontend::types::{BOOL, BinaryOp, F32, I32, U32};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Term {
    /// The bits of a double.
    Number(u64),
    /// It has no type unless it is a number that a host can compute with.
    Leaf(Leaf, Option<Arithmetic>),
    Apply(Operation, Arithmetic, Arc<[Term]>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Leaf {
    /// The part of the kernel's arguments at this path.
    Argument(Vec<u32>),
    /// A value that is fixed, and equal to no other for all we know.
    Unique(usize),
    /// An object or a vector, and an index into it.
    Part(Arc<[Term; 2]>),
    /// How far the counter of the loop with this number has come from its start.
    Distance(usize),
    /// What a node gives.
    Node(NodeId),
}

impl From<f64> for Term {
    fn from(value: f64) -> Self {
        Self::Number(value.to_bits())
    }
}

impl From<u32> for Term {
    fn from(value: u32) -> Self {
        f64::from(value).into()
    }
}

impl Term {
    pub fn number(&self) -> Option<f64> {
        if let Self::Number(bits) = self { Some(f64::from_bits(*bits)) } else { None }
    }

    pub fn arithmetic(&self) -> Option<Arithmetic> {
        match self {
            Self::Number(_) => None,
            Self::Leaf(_, arithmetic) => *arithmetic,
            Self::Apply(_, arithmetic, _) => Some(*arithmetic),
        }
    }

    /// The operation, or something simpler that has its value.
    pub fn apply(operation: Operation, arithmetic: Arithmetic, operands: impl Into<Vec<Self>>) -> Self {
        use Operation::*;
        let operands = operands.into();
        if let Some(numbers) = operands.iter().map(Self::number).collect::<Option<Vec<_>>>() {
            return operation.apply(arithmetic, &numbers).into();
        }
        let is_word = |arithmetic| matches!(arithmetic, Some(Arithmetic::I32 | Arithmetic::U32));
        match (operation, &operands[..]) {
            (Cast, [same]) if same.arithmetic() == Some(arithmetic) => same.clone(),
            (Cast, [Self::Apply(Cast, middle, inner)])
                if is_word(Some(arithmetic)) && middle.is_integer() && is_word(inner[0].arithmetic()) =>
            {
                Self::apply(Cast, arithmetic, [inner[0].clone()])
            }
            (Add | Subtract, [same, zero]) | (Add | Or, [zero, same]) if zero.number() == Some(0.) => same.clone(),
            (Multiply | Divide, [same, one]) | (Multiply, [one, same]) if one.number() == Some(1.) => same.clone(),
            (Choose, [test, accept, reject]) if let Some(test) = test.number() => {
                if test == 0. { reject } else { accept }.clone()
            }
            (Choose, [Self::Apply(Less, _, sides), count, zero])
                if zero.number() == Some(0.)
                    && sides[..] == [zero.clone(), count.clone()]
                    && count.arithmetic() == Some(Arithmetic::U32) =>
            {
                count.clone()
            }
            _ => Self::Apply(operation, arithmetic, operands.into()),
        }
    }

    /// An operation on two `u32`s.
    pub fn with(&self, operation: Operation, other: impl Into<Self>) -> Self {
        use Operation::*;
        let is_test = matches!(operation, Less | LessOrEqual | Equal | NotEqual);
        Self::apply(operation, if is_test { Arithmetic::Bool } else { Arithmetic::U32 }, [self.clone(), other.into()])
    }

    /// An operation that does not wrap.
    pub fn exactly(&self, operation: Operation, other: impl Into<Self>) -> Self {
        Self::apply(operation, Arithmetic::Exact, [self.clone(), other.into()])
    }

    /// `self ? accept : reject`, on `u32`s.
    pub fn then(&self, accept: impl Into<Self>, reject: impl Into<Self>) -> Self {
        Self::apply(Operation::Choose, Arithmetic::U32, [self.clone(), accept.into(), reject.into()])
    }

    /// A quotient of `u32`s, rounded up.
    pub fn div_ceil(&self, divisor: impl Into<Self>) -> Self {
        let divisor = divisor.into();
        if divisor.number() == Some(1.) {
            return self.clone();
        }
        let rest = self.with(Operation::Remainder, divisor.clone()).with(Operation::Min, 1);
        self.with(Operation::Divide, divisor).with(Operation::Add, rest)
    }

    fn children(&self) -> &[Self] {
        match self {
            Self::Apply(.., operands) => operands,
            Self::Leaf(Leaf::Part(parts), _) => &parts[..],
            _ => &[],
        }
    }

    pub fn size(&self) -> usize {
        1 + self.children().iter().map(Self::size).sum::<usize>()
    }

    /// Whether it is the same in every trip of every loop.
    pub fn is_fixed(&self) -> bool {
        !matches!(self, Self::Leaf(Leaf::Distance(_), _)) && self.children().iter().all(Self::is_fixed)
    }

    /// Whether a host can compute it.
    pub fn is_formula(&self) -> bool {
        match self {
            Self::Leaf(leaf, arithmetic) => matches!(leaf, Leaf::Argument(_)) && arithmetic.is_some(),
            _ => self.children().iter().all(Self::is_formula),
        }
    }

    /// This term with what `value` gives for each node in it.
    pub fn substitute(&self, value: &mut dyn FnMut(NodeId) -> Option<Self>) -> Option<Self> {
        match self {
            Self::Leaf(Leaf::Node(node), _) => value(*node),
            Self::Apply(operation, arithmetic, operands) => {
                let operands: Option<Vec<_>> = operands.iter().map(|operand| operand.substitute(value)).collect();
                Some(Self::apply(*operation, *arithmetic, operands?))
            }
            _ => Some(self.clone()),
        }
    }

    /// Code that computes a count, whose constants are all `u32`s. `leaf` gives the code for each leaf.
    pub fn build(&self, code: &Builder, leaf: &dyn Fn(&Leaf) -> NodeId) -> NodeId {
        let (operation, arithmetic, operands) = match self {
            Self::Number(bits) => return code.filled(U32, f64::from_bits(*bits)),
            Self::Leaf(own, _) => return leaf(own),
            Self::Apply(operation, arithmetic, operands) => (*operation, *arithmetic, operands),
        };
        let operand = |index: usize| operands[index].build(code, leaf);
        let op = match operation {
            Operation::Cast | Operation::Truncate => {
                let ty = match arithmetic {
                    Arithmetic::Bool => BOOL,
                    Arithmetic::I32 => I32,
                    Arithmetic::F32 => F32,
                    Arithmetic::U32 | Arithmetic::Exact => U32,
                };
                return code.cast(operand(0), ty);
            }
            Operation::Choose => return code.select(operand(0), operand(1), operand(2)),
            Operation::Floor => return code.apply("floor", [operand(0)]),
            Operation::Ceil => return code.apply("ceil", [operand(0)]),
            Operation::Min => return code.apply("min", [operand(0), operand(1)]),
            Operation::Max => return code.apply("max", [operand(0), operand(1)]),
            _ => OPERATORS.iter().find(|(_, own)| *own == operation).map_or(BinaryOp::Add, |(op, _)| *op),
        };
        code.binary(operand(0), op, operand(1))
    }
}

/// The operators of the tree that are an [`Operation`] as they stand.
pub const OPERATORS: [(BinaryOp, Operation); 16] = [
    (BinaryOp::Add, Operation::Add),
    (BinaryOp::Sub, Operation::Subtract),
    (BinaryOp::Mul, Operation::Multiply),
    (BinaryOp::Div, Operation::Divide),
    (BinaryOp::Mod, Operation::Remainder),
    (BinaryOp::LShift, Operation::ShiftLeft),
    (BinaryOp::RShift, Operation::ShiftRight),
    (BinaryOp::BitAnd, Operation::And),
    (BinaryOp::BitOr, Operation::Or),
    (BinaryOp::BitXor, Operation::Xor),
    (BinaryOp::LogicalAnd, Operation::And),
    (BinaryOp::LogicalOr, Operation::Or),
    (BinaryOp::Lt, Operation::Less),
    (BinaryOp::LtEq, Operation::LessOrEqual),
    (BinaryOp::Equal, Operation::Equal),
    (BinaryOp::NotEqual, Operation::NotEqual),
];
