//! The operators on scalars, vectors and matrices, and the types that they give.

use super::{Scalar, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Negate,
    Not,
    BitNot,
}

/// An operator that evaluates both its operands. So do the logical ones: `&&` in the source is a
/// branch, unless its right side is harmless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Exp,
    BitAnd,
    BitOr,
    BitXor,
    LShift,
    RShift,
    ZeroFillRShift,
    Lt,
    LtEq,
    Gt,
    GtEq,
    Equal,
    NotEqual,
    LogicalAnd,
    LogicalOr,
}

impl BinaryOp {
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Sub | Self::Mul | Self::Div | Self::Mod | Self::Exp)
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Self::LShift | Self::RShift | Self::ZeroFillRShift)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitAnd | Self::BitOr | Self::BitXor) || self.is_shift()
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    /// The type of `left op right`, if it has one.
    pub fn result_type<'a>(self, left: Ty<'a>, right: Ty<'a>) -> Option<Ty<'a>> {
        if let Ty::Key(_) = left {
            return (self.is_equality() && left == right).then_some(Ty::Scalar(Scalar::Bool));
        }
        let (scalar, other) = (left.scalar()?, right.scalar()?);
        if self.is_shift() {
            let fits = scalar.is_integer() && other.is_integer() && left.with_scalar(other) == right;
            return fits.then(|| if self == Self::ZeroFillRShift { left.with_scalar(Scalar::U32) } else { left });
        }
        if scalar != other {
            return None;
        }
        let is_number = scalar != Scalar::Bool;
        let is_matrix = matches!(left, Ty::Matrix(..)) || matches!(right, Ty::Matrix(..));
        match (self, left, right) {
            (Self::Mul, Ty::Matrix(..), Ty::Scalar(_)) => Some(left),
            (Self::Mul, Ty::Scalar(_), Ty::Matrix(..)) => Some(right),
            (Self::Mul, Ty::Matrix(columns, rows, _), Ty::Vector(lanes, _)) => {
                (columns == lanes).then_some(Ty::Vector(rows, scalar))
            }
            (Self::Mul, Ty::Vector(lanes, _), Ty::Matrix(columns, rows, _)) => {
                (rows == lanes).then_some(Ty::Vector(columns, scalar))
            }
            (Self::Mul, Ty::Matrix(inner, rows, _), Ty::Matrix(columns, met, _)) => {
                (inner == met).then_some(Ty::Matrix(columns, rows, scalar))
            }
            _ if is_matrix => (left == right && matches!(self, Self::Add | Self::Sub)).then_some(left),
            (Self::Exp, ..) => (left == right && scalar.is_float()).then_some(left),
            (_, Ty::Scalar(_), Ty::Vector(..)) if self.is_arithmetic() => is_number.then_some(right),
            (_, Ty::Vector(..), Ty::Scalar(_)) if self.is_arithmetic() => is_number.then_some(left),
            _ if left != right => None,
            _ if self.is_arithmetic() => is_number.then_some(left),
            (Self::LogicalAnd | Self::LogicalOr, ..) => (!is_number).then_some(left),
            (Self::BitAnd | Self::BitOr, Ty::Vector(_, Scalar::Bool), _) => Some(left),
            _ if self.is_bitwise() => scalar.is_integer().then_some(left),
            _ => (is_number || self.is_equality()).then(|| left.with_scalar(Scalar::Bool)),
        }
    }
}
