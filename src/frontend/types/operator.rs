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

    pub fn is_comparison(self) -> bool {
        self.is_equality() || matches!(self, Self::Lt | Self::LtEq | Self::Gt | Self::GtEq)
    }

    /// The comparison that holds with the operands swapped.
    pub fn mirrored(self) -> Option<Self> {
        match self {
            Self::Lt => Some(Self::Gt),
            Self::LtEq => Some(Self::GtEq),
            Self::Gt => Some(Self::Lt),
            Self::GtEq => Some(Self::LtEq),
            _ => self.is_equality().then_some(self),
        }
    }

    /// The type of `left op right`, if it has one.
    pub fn result_type<'a>(self, left: Ty<'a>, right: Ty<'a>) -> Option<Ty<'a>> {
        if let Ty::Key(_) = left {
            return (self.is_equality() && left == right).then_some(Ty::Scalar(Scalar::Bool));
        }
        let (scalar, other) = (left.scalar()?, right.scalar()?);
        if self.is_shift() {
            let lanes = left.lanes()?.0.max(right.lanes()?.0);
            let fits =
                |ty: Ty| ty.lanes().is_some_and(|(own, scalar)| scalar.is_integer() && [1, lanes].contains(&own));
            let scalar = if self == Self::ZeroFillRShift { scalar.unsigned() } else { scalar };
            return (fits(left) && fits(right)).then_some(Ty::lanes_of(lanes, scalar));
        }
        if scalar != other || self == Self::Exp && scalar.is_long_or_short() {
            return None;
        }
        let is_number = scalar != Scalar::Bool;
        let is_matrix = matches!(left, Ty::Matrix(..)) || matches!(right, Ty::Matrix(..));
        match (self, left, right) {
            (Self::Mul | Self::Div, Ty::Matrix(..), Ty::Scalar(_)) => Some(left),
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
            // A scalar beside a vector stands for every lane.
            (_, Ty::Scalar(_), Ty::Vector(..)) => self.result_type(right, right),
            (_, Ty::Vector(..), Ty::Scalar(_)) => self.result_type(left, left),
            _ if left != right => None,
            _ if self.is_arithmetic() => is_number.then_some(left),
            (Self::LogicalAnd | Self::LogicalOr, ..) => (!is_number).then_some(left),
            (Self::BitAnd | Self::BitOr, Ty::Vector(_, Scalar::Bool), _) => Some(left),
            _ if self.is_bitwise() => scalar.is_integer().then_some(left),
            _ => (is_number || self.is_equality()).then(|| left.with_scalar(Scalar::Bool)),
        }
    }
}
