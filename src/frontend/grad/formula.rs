//! Arithmetic on nodes, so that a rule reads as it does in a textbook.

use crate::frontend::ids::NodeId;
use crate::frontend::tree::{Builder, Kind};
use crate::frontend::types::{BinaryOp, Scalar, Ty, UnaryOp};

/// A tree that does nothing but give a value. Each use takes a copy.
#[derive(Clone, Copy)]
pub(super) struct Formula<'f, 'a> {
    pub code: &'f Builder<'f, 'a>,
    pub pattern: NodeId,
}

impl<'f, 'a> Formula<'f, 'a> {
    pub fn node(self) -> NodeId {
        self.code.copy(self.pattern)
    }

    pub fn ty(self) -> Ty<'a> {
        self.code.ty(self.pattern)
    }

    /// Another of the same body.
    pub fn with(self, pattern: NodeId) -> Self {
        Self { pattern, ..self }
    }

    /// The value of each lane, if that is one constant.
    pub fn number(self) -> Option<f64> {
        let lanes = self.code.body.borrow().constant(self.pattern)?.numbers();
        lanes.iter().all(|lane| *lane == lanes[0]).then_some(lanes[0])
    }

    /// `value`, in its type.
    pub fn like(self, value: f64) -> Self {
        self.with(self.code.filled(self.ty(), value))
    }

    fn lane_type(self) -> Ty<'a> {
        Ty::Scalar(self.ty().scalar().unwrap_or(Scalar::F32))
    }

    fn scalar(self, value: f64) -> Self {
        self.with(self.code.filled(self.lane_type(), value))
    }

    /// It with the lanes of a `ty`, if it has but one.
    pub fn splat(self, ty: Ty<'a>) -> Self {
        match (self.ty(), ty, self.number()) {
            (Ty::Scalar(scalar), Ty::Vector(..), Some(value)) => {
                self.with(self.code.filled(ty.with_scalar(scalar), value))
            }
            (Ty::Scalar(scalar), Ty::Vector(..), _) => {
                self.with(self.code.compose(ty.with_scalar(scalar), [self.node()]))
            }
            _ => self,
        }
    }

    pub fn part(self, index: usize) -> Self {
        self.with(self.code.read(self.code.part(self.node(), index)))
    }

    /// The builtin `name` of it and `others`, which gives a `ty`.
    pub fn call(self, name: &str, others: &[Self], ty: Ty<'a>) -> Self {
        self.with(self.code.builtin(name, [self].iter().chain(others).map(|each| each.node()), ty))
    }

    pub fn apply(self, name: &str) -> Self {
        self.call(name, &[], self.ty())
    }

    pub fn dot(self, other: Self) -> Self {
        if let Ty::Scalar(_) = self.ty() { self * other } else { self.call("dot", &[other], self.lane_type()) }
    }

    pub fn length(self) -> Self {
        self.call("length", &[], self.lane_type())
    }

    pub fn binary(self, op: BinaryOp, other: Self) -> Self {
        self.with(self.code.binary(self.node(), op, other.node()))
    }

    pub fn is(self, op: BinaryOp, value: f64) -> Self {
        self.binary(op, self.like(value))
    }

    /// Chooses by this condition, lane by lane.
    pub fn then(self, accept: Self, reject: Self) -> Self {
        reject.call("select", &[accept, self], reject.ty())
    }

    /// It, or 1 where it is 0: a divisor for something that is then 0 too.
    pub fn or_one(self) -> Self {
        self.is(BinaryOp::Equal, 0.).then(self.like(1.), self)
    }
}

impl std::ops::Neg for Formula<'_, '_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.with(self.code.node(Kind::Unary(UnaryOp::Negate, self.node()), self.ty()))
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl std::ops::$name for Formula<'_, '_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.binary(BinaryOp::$name, other)
            }
        }

        impl std::ops::$name<f64> for Formula<'_, '_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.binary(BinaryOp::$name, self.scalar(other))
            }
        }

        impl<'f, 'a> std::ops::$name<Formula<'f, 'a>> for f64 {
            type Output = Formula<'f, 'a>;

            fn $method(self, other: Self::Output) -> Self::Output {
                other.scalar(self).binary(BinaryOp::$name, other)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);
