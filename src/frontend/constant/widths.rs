//! Integers of 64 and 16 bits. A double cannot hold all the former, so both are folded in `i128`.

use super::{Const, Folded, OutOfDomain};
use crate::Few;
use crate::frontend::builtins::{Expansion, Op};
use crate::frontend::types::{BinaryOp, Scalar, Ty, UnaryOp};
use naga::MathFunction as M;
use std::ops::RangeInclusive;

/// Up to this magnitude a double holds every integer.
pub const LARGEST_EXACT: i128 = 1 << f64::MANTISSA_DIGITS;

impl Scalar {
    /// The values of an integer type.
    pub fn range(self) -> RangeInclusive<i128> {
        let count = 1 << self.bits();
        if self.is_unsigned() { 0..=count - 1 } else { -count / 2..=count / 2 - 1 }
    }

    /// The integer of this type that has the low bits of `value`.
    pub fn wrap(self, value: i128) -> i128 {
        let low = *self.range().start();
        value.wrapping_sub(low).rem_euclid(1 << self.bits()) + low
    }
}

impl Const {
    pub fn integer(value: i128) -> Self {
        if value.abs() <= LARGEST_EXACT { Self::Number(value as f64) } else { Self::Long(value.into()) }
    }

    /// The lanes of a scalar or a vector, without any fraction.
    pub fn integers(&self) -> Few<i128> {
        match self {
            Self::Number(value) => Few::from_slice(&[*value as i128]),
            Self::Long(value) => Few::from_slice(&[**value]),
            Self::List(lanes) => lanes.iter().flat_map(Self::integers).collect(),
            Self::Zero => Few::new(),
        }
    }

    /// A scalar or a vector of any type. An integer takes the low bits.
    pub fn from_integers(ty: Ty, lanes: &[i128]) -> Folded {
        let Some((count, scalar)) = ty.lanes().filter(|(_, scalar)| scalar.is_integer()) else {
            // Rounding to a double first would round twice.
            return Self::from_numbers(ty, &lanes.iter().map(|lane| (*lane as f32).into()).collect::<Few<_>>());
        };
        let lane = |index: usize| Self::integer(scalar.wrap(lanes[index % lanes.len()]));
        Ok(if count == 1 { lane(0) } else { Self::List((0..count.into()).map(lane).collect()) })
    }
}

pub fn convert(value: &Const, from: Ty, to: Ty) -> Folded {
    match from.scalar().filter(|scalar| scalar.is_float()).zip(to.scalar()) {
        Some((float, integer)) => {
            let whole = |lane: f64| if lane.fract() == 0. { lane } else { float.fit(lane) } as i128;
            let lanes: Few<_> = value.numbers().into_iter().map(whole).collect();
            let fits = lanes.iter().all(|lane| integer.range().contains(lane));
            if fits { Const::from_integers(to, &lanes) } else { Err(OutOfDomain) }
        }
        None => Const::from_integers(to, &value.integers()),
    }
}

pub fn unary(value: &Const, op: UnaryOp, ty: Ty) -> Folded {
    let apply = |lane: i128| if op == UnaryOp::Negate { -lane } else { !lane };
    Const::from_integers(ty, &value.integers().into_iter().map(apply).collect::<Few<_>>())
}

/// What `each` makes of the lanes of `values` in turn. A scalar stands for every lane.
fn lane_by_lane(values: &[Few<i128>], each: impl Fn(&[i128]) -> Option<i128>) -> Option<Few<i128>> {
    let width = values.iter().map(Few::len).max()?;
    (0..width).map(|lane| each(&values.iter().map(|value| value[lane % value.len()]).collect::<Few<_>>())).collect()
}

pub fn binary(op: BinaryOp, left: &Const, right: &Const, scalar: Scalar, result: Ty) -> Folded {
    let apply = |lanes: &[i128]| {
        let (a, b) = (lanes[0], lanes[1]);
        let amount = b as u32 % scalar.bits();
        Some(match op {
            BinaryOp::Add => a + b,
            BinaryOp::Sub => a - b,
            BinaryOp::Mul => a.wrapping_mul(b),
            BinaryOp::Div => a.checked_div(b)?,
            BinaryOp::Mod => a.checked_rem(b)?,
            BinaryOp::BitAnd => a & b,
            BinaryOp::BitOr => a | b,
            BinaryOp::BitXor => a ^ b,
            BinaryOp::LShift => a << amount,
            BinaryOp::RShift => a >> amount,
            BinaryOp::ZeroFillRShift => scalar.unsigned().wrap(a) >> amount,
            BinaryOp::Lt => (a < b).into(),
            BinaryOp::LtEq => (a <= b).into(),
            BinaryOp::Gt => (a > b).into(),
            BinaryOp::GtEq => (a >= b).into(),
            BinaryOp::Equal => (a == b).into(),
            BinaryOp::NotEqual => (a != b).into(),
            BinaryOp::Exp | BinaryOp::LogicalAnd | BinaryOp::LogicalOr => return None,
        })
    };
    Const::from_integers(result, &lane_by_lane(&[left.integers(), right.integers()], apply).ok_or(OutOfDomain)?)
}

/// `None` if `op` is not computed when compiling.
pub fn builtin(op: Op, arguments: &[(&Const, Ty)], scalar: Scalar, result: Ty) -> Option<Folded> {
    let values: Few<_> = arguments.iter().map(|(value, _)| value.integers()).collect();
    let spare = 64 - scalar.bits();
    let apply = |x: &[i128]| {
        let bits = scalar.unsigned().wrap(x[0]) as u64;
        Some(match op {
            Op::Select => x[usize::from(x[2] != 0)],
            Op::Math(M::Abs) => x[0].abs(),
            Op::Math(M::Sign) => x[0].signum(),
            Op::Math(M::Min) | Op::Expand(Expansion::Min) => *x.iter().min()?,
            Op::Math(M::Max) | Op::Expand(Expansion::Max) => *x.iter().max()?,
            Op::Math(M::Clamp) => x[0].max(x[1]).min(x[2]),
            Op::Math(M::Dot) => scalar.wrap(x[0].wrapping_mul(x[1])),
            Op::Math(M::CountOneBits) => bits.count_ones().into(),
            Op::Math(M::CountLeadingZeros) => (bits.leading_zeros() - spare).into(),
            Op::Math(M::CountTrailingZeros) => bits.trailing_zeros().min(scalar.bits()).into(),
            Op::Math(M::ReverseBits) => (bits.reverse_bits() >> spare).into(),
            _ => return None,
        })
    };
    let lanes = lane_by_lane(&values, apply)?;
    let sum = [lanes.iter().sum()];
    Some(Const::from_integers(result, if op == Op::Math(M::Dot) { &sum } else { &lanes }))
}
