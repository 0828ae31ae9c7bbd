//! The arithmetic that a host and a shader both do, with one meaning.

use crate::frontend::types::Scalar;
use serde::Serialize;

/// The type of a number in a [`Formula`](crate::reflect::Formula).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Arithmetic {
    /// 0 or 1.
    Bool,
    /// Wraps, as in WGSL.
    I32,
    /// Wraps, as in WGSL.
    U32,
    /// Rounds to the nearest `f32`.
    F32,
    /// A whole number that does not wrap. A double serves, since only small ones are compared.
    Exact,
}

/// What a [`Formula`](crate::reflect::Formula) does with its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    /// `a + b`.
    Add,
    /// `a - b`.
    Subtract,
    /// `a * b`.
    Multiply,
    /// `a / b`. For integers it truncates, and is `a` if `b` is 0.
    Divide,
    /// `a % b`. For integers it is 0 if `b` is.
    Remainder,
    /// `a << b`, by the low five bits of `b`.
    ShiftLeft,
    /// `a >> b`, by the low five bits of `b`.
    ShiftRight,
    /// `a & b`.
    And,
    /// `a | b`.
    Or,
    /// `a ^ b`.
    Xor,
    /// The lesser.
    Min,
    /// The greater.
    Max,
    /// `a < b`.
    Less,
    /// `a <= b`.
    LessOrEqual,
    /// `a == b`.
    Equal,
    /// `a != b`.
    NotEqual,
    /// `a ? b : c`.
    Choose,
    /// Rounds down.
    Floor,
    /// Rounds up.
    Ceil,
    /// `a` in the result's type. An integer wraps, or rounds to a float.
    Cast,
    /// The float `a`, rounded towards zero and then clamped to the result's type.
    Truncate,
}

impl Arithmetic {
    pub(crate) fn of(scalar: Scalar) -> Option<Self> {
        match scalar {
            Scalar::Bool => Some(Self::Bool),
            Scalar::I32 => Some(Self::I32),
            Scalar::U32 => Some(Self::U32),
            Scalar::F32 => Some(Self::F32),
            _ => None,
        }
    }

    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::I32 | Self::U32 | Self::Exact)
    }

    /// What `value` becomes in this type.
    pub fn fit(self, value: f64) -> f64 {
        match self {
            Self::Bool => u8::from(value != 0.).into(),
            Self::I32 => (value as i64 as i32).into(),
            Self::U32 => (value as i64 as u32).into(),
            Self::F32 => (value as f32).into(),
            Self::Exact => value,
        }
    }
}

impl Operation {
    /// Its result in the type `arithmetic`. An operand that is missing counts as 0.
    pub fn apply(self, arithmetic: Arithmetic, operands: &[f64]) -> f64 {
        let [a, b, c] = std::array::from_fn(|index| operands.get(index).copied().unwrap_or(0.));
        let (x, y, is_float) = (a as i64, b as i64, arithmetic == Arithmetic::F32);
        let truth = |holds: bool| f64::from(u8::from(holds));
        arithmetic.fit(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply if is_float || arithmetic == Arithmetic::Exact => a * b,
            Self::Multiply => (x.wrapping_mul(y) as i32).into(),
            Self::Divide if is_float => a / b,
            Self::Divide => x.checked_div(y).unwrap_or(x) as f64,
            Self::Remainder if is_float => a % b,
            Self::Remainder => x.checked_rem(y).unwrap_or(0) as f64,
            Self::ShiftLeft => ((x << (y & 31)) as i32).into(),
            Self::ShiftRight => (x >> (y & 31)) as f64,
            Self::And => (x & y) as f64,
            Self::Or => (x | y) as f64,
            Self::Xor => (x ^ y) as f64,
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Less => truth(a < b),
            Self::LessOrEqual => truth(a <= b),
            Self::Equal => truth(a == b),
            Self::NotEqual => truth(a != b),
            Self::Choose if a != 0. => b,
            Self::Choose => c,
            Self::Floor => a.floor(),
            Self::Ceil => a.ceil(),
            Self::Cast => a,
            Self::Truncate if arithmetic == Arithmetic::I32 => (a as i32).into(),
            Self::Truncate => (a as u32).into(),
        })
    }
}
