//! Values known when compiling, and the operators on them.
//!
//! This is constant folding. A [`Const`] has no type of its own, so each operation is told those of
//! its operands. Integers wrap as on a GPU. Floats are computed in `f64` and then rounded, so they
//! may be more precise than a GPU's.
//!
//! ```text
//! vec2u(1, 2) - 3    List([Number(4294967294), Number(4294967295)])
//! ```

mod define;
mod math;
mod widths;

pub use define::Define;
pub use math::{fold_builtin, in_some_lane};

use super::types::{BinaryOp, PLAIN, Scalar, Ty, UnaryOp};
use crate::Few;
use crate::frontend::ids::{GlobalId, Id};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Const {
    /// Any scalar; `bool` is 0 or 1. A float literal keeps its written value until it is used,
    /// so that `u32(0x9e3779b9)` is exact.
    Number(f64),
    /// An integer of 64 bits that a double may not hold.
    Long(Rc<i128>),
    /// The lanes, columns, elements or fields.
    List(Rc<[Const]>),
    /// An array or a struct of zeros.
    Zero,
}

/// An operation whose result its type cannot hold, or that has none.
pub struct OutOfDomain;

pub type Folded = Result<Const, OutOfDomain>;

impl From<bool> for Const {
    fn from(value: bool) -> Self {
        Self::Number(u8::from(value).into())
    }
}

impl Scalar {
    /// `value` in this type: floats round, and whole numbers wrap.
    pub fn fit(self, value: f64) -> f64 {
        match self {
            Self::Bool => u8::from(value != 0.).into(),
            Self::I32 => (value as i64 as i32).into(),
            Self::U32 => (value as i64 as u32).into(),
            Self::F64 => value,
            Self::F32 => (value as f32).into(),
            Self::F16 => half::f16::from_f64(value).into(),
            Self::I64 | Self::U64 | Self::I16 | Self::U16 => self.wrap(value as i128) as f64,
        }
    }

    /// Whether this type holds `value`, up to the rounding of a float.
    pub fn holds(self, value: f64) -> bool {
        // From there on JavaScript may have rounded the number that was written.
        let is_exact = value.abs() < widths::LARGEST_EXACT as f64;
        if self.is_float() { self.fit(value).is_finite() } else { is_exact && self.fit(value) == value }
    }
}

impl Const {
    pub fn zero(ty: Ty) -> Self {
        match (ty, ty.indexed()) {
            (Ty::Scalar(_) | Ty::Plain(_) | Ty::Key(_), _) => Self::Number(0.),
            (Ty::Vector(count, _) | Ty::Matrix(count, ..), Some((part, _))) => Self::zero(part).repeat(count.into()),
            _ => Self::Zero,
        }
    }

    pub fn repeat(self, count: usize) -> Self {
        Self::List(vec![self; count].into())
    }

    /// A texture or a sampler: a resource, and an index in case that is a binding array.
    pub fn handle(resource: GlobalId, index: f64) -> Self {
        Self::List([Self::Number(resource.index() as f64 + 1.), Self::Number(index)].into())
    }

    pub fn as_handle(&self) -> Option<(GlobalId, f64)> {
        let [resource, index] = self.numbers()[..] else { return None };
        Some((GlobalId::new(resource as usize - 1), index))
    }

    /// A plain number, which has no -0.
    pub fn plain(value: f64) -> Self {
        Self::Number(value + 0.)
    }

    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(value) => Some(*value),
            _ => None,
        }
    }

    /// This value, rounded or wrapped as a variable of type `ty` would hold it.
    pub fn stored_as(self, ty: Ty) -> Self {
        match (&self, ty) {
            (Self::Number(number), Ty::Scalar(scalar)) => Self::Number(scalar.fit(*number)),
            _ => self,
        }
    }

    pub fn truth(&self) -> Option<bool> {
        self.number().map(|value| value != 0.)
    }

    pub fn longest_list(&self) -> usize {
        let Self::List(parts) = self else { return 0 };
        parts.iter().map(Self::longest_list).fold(parts.len(), usize::max)
    }

    /// The part at `index`, whose type is `ty`.
    pub fn part(&self, index: usize, ty: Ty) -> Self {
        match self {
            Self::List(parts) => parts[index].clone(),
            _ => Self::zero(ty),
        }
    }

    /// The scalars of a scalar, vector or matrix, column after column.
    pub fn numbers(&self) -> Few<f64> {
        let mut numbers = Few::new();
        self.add_numbers(&mut numbers);
        numbers
    }

    fn add_numbers(&self, numbers: &mut Few<f64>) {
        match self {
            Self::Number(value) => numbers.push(*value),
            Self::Long(value) => numbers.push(**value as f64),
            Self::List(parts) => parts.iter().for_each(|part| part.add_numbers(numbers)),
            Self::Zero => {}
        }
    }

    /// The same, as the type `ty` holds them.
    pub fn fitted(&self, ty: Ty) -> Few<f64> {
        let scalar = ty.scalar().filter(|scalar| !scalar.is_long_or_short());
        self.numbers().into_iter().map(|value| scalar.map_or(value, |scalar| scalar.fit(value))).collect()
    }

    /// A scalar, vector or matrix from its scalars.
    pub fn from_numbers(ty: Ty, numbers: &[f64]) -> Folded {
        let Some(scalar) = ty.scalar() else {
            return Scalar::F32.holds(numbers[0]).then(|| Self::plain(numbers[0])).ok_or(OutOfDomain);
        };
        if scalar.is_long_or_short() {
            return Self::from_integers(ty, &numbers.iter().map(|value| *value as i128).collect::<Few<_>>());
        }
        if !numbers.iter().all(|&value| value.is_finite() && scalar.fit(value).is_finite()) {
            return Err(OutOfDomain);
        }
        let fit = |&value: &f64| Self::Number(scalar.fit(value));
        let list = |numbers: &[f64]| Self::List(numbers.iter().map(fit).collect());
        Ok(match ty {
            Ty::Vector(..) => list(numbers),
            Ty::Matrix(_, rows, _) => Self::List(numbers.chunks(rows.into()).map(list).collect()),
            _ => fit(&numbers[0]),
        })
    }

    /// A vector or a matrix from its arguments, the first of which is a `first`.
    pub fn composed<'c>(ty: Ty, first: Ty, parts: impl Iterator<Item = &'c Self>) -> Folded {
        if ty.is_long_or_short() {
            return Self::from_integers(ty, &parts.flat_map(Self::integers).collect::<Few<_>>());
        }
        let numbers: Few<_> = parts.flat_map(Self::numbers).collect();
        let numbers = match (ty, first) {
            (Ty::Vector(lanes, _), Ty::Scalar(_)) if numbers.len() == 1 => Few::from_elem(numbers[0], lanes.into()),
            (Ty::Matrix(columns, rows, _), Ty::Matrix(_, taller, _)) => numbers
                .chunks(taller.into())
                .take(columns.into())
                .flat_map(|column| &column[..rows.into()])
                .copied()
                .collect(),
            _ => numbers,
        };
        Self::from_numbers(ty, &numbers)
    }

    /// Converts each lane from `from` to the scalar of `to`.
    pub fn convert(&self, from: Ty, to: Ty) -> Folded {
        if from.is_long_or_short() || to.is_long_or_short() {
            return widths::convert(self, from, to);
        }
        let truncates = from.scalar().is_some_and(Scalar::is_float) && to.scalar().is_some_and(Scalar::is_integer);
        let mut numbers = if to.is_double() { self.fitted(from) } else { self.numbers() };
        if let (true, Some(from), Some(to)) = (truncates, from.scalar(), to.scalar()) {
            for value in &mut numbers {
                *value = if value.fract() == 0. { *value } else { from.fit(*value).trunc() };
                if !to.holds(*value) {
                    return Err(OutOfDomain);
                }
            }
        }
        Self::from_numbers(to, &numbers)
    }

    pub fn unary(&self, op: UnaryOp, ty: Ty) -> Folded {
        if ty.is_long_or_short() {
            return widths::unary(self, op, ty);
        }
        let apply = |value: f64| match op {
            UnaryOp::Negate => -value,
            UnaryOp::Not => 1. - value,
            UnaryOp::BitNot => -value - 1.,
        };
        Self::from_numbers(ty, &self.numbers().into_iter().map(apply).collect::<Few<_>>())
    }
}

#[cfg(any(feature = "bindings", feature = "reload"))]
impl Const {
    pub fn is_zero(&self) -> bool {
        match self {
            Self::List(parts) => parts.iter().all(Self::is_zero),
            other => other.numbers().iter().all(|number| number.to_bits() == 0),
        }
    }

    /// The part at `index`, for a reader that takes [`Self::Zero`] for the zero of any type.
    pub fn member(&self, index: usize) -> Self {
        if let Self::List(parts) = self { parts.get(index).cloned().unwrap_or(Self::Zero) } else { Self::Zero }
    }
}

/// Folds a well-typed operation with no zero divisor and no shift out of range.
pub fn fold_binary(op: BinaryOp, left: (&Const, Ty), right: (&Const, Ty), result: Ty) -> Folded {
    if let Some(scalar) = left.1.scalar().filter(|scalar| scalar.is_long_or_short()) {
        return widths::binary(op, left.0, right.0, scalar, result);
    }
    let (a, b) = (left.0.fitted(left.1), right.0.fitted(right.1));
    let numbers = match (op, left.1, right.1) {
        (BinaryOp::Mul, Ty::Matrix(inner, ..), Ty::Matrix(..) | Ty::Vector(..))
        | (BinaryOp::Mul, Ty::Vector(inner, _), Ty::Matrix(..)) => product(&a, &b, inner.into()),
        _ => {
            let integers = left.1.scalar().is_some_and(Scalar::is_integer);
            let lane = |index: usize| apply(op, a[index % a.len()], b[index % b.len()], integers);
            (0..a.len().max(b.len())).map(lane).collect()
        }
    };
    Const::from_numbers(result, &numbers)
}

/// Folds an operation on plain numbers, as JavaScript computes it.
pub fn fold_plain(op: BinaryOp, a: f64, b: f64) -> Folded {
    if !op.is_bitwise() {
        return Const::from_numbers(PLAIN, &[apply(op, a, b, false)]);
    }
    let bits = |value: f64| Scalar::I32.fit(value.trunc() % 2f64.powi(32));
    let scalar = if op == BinaryOp::ZeroFillRShift { Scalar::U32 } else { Scalar::I32 };
    Ok(Const::Number(scalar.fit(apply(op, bits(a), bits(b), true))))
}

/// The product of two column-major matrices that meet in `inner`.
fn product(a: &[f64], b: &[f64], inner: usize) -> Few<f64> {
    let rows = a.len() / inner;
    let entry = |column: &[f64], row| (0..inner).map(|k| a[k * rows + row] * column[k]).sum();
    b.chunks(inner).flat_map(|column| (0..rows).map(move |row| entry(column, row))).collect()
}

fn apply(op: BinaryOp, a: f64, b: f64, integers: bool) -> f64 {
    let (x, y) = (a as i64, b as i64);
    let low_bits = |value: i64| f64::from(value as u32);
    let truth = |holds: bool| f64::from(u8::from(holds));
    match op {
        BinaryOp::Add => a + b,
        BinaryOp::Sub => a - b,
        BinaryOp::Mul if integers => low_bits(x.wrapping_mul(y)),
        BinaryOp::Mul => a * b,
        BinaryOp::Div if integers => (a / b).trunc(),
        BinaryOp::Div => a / b,
        BinaryOp::Mod => a % b,
        BinaryOp::Exp if integers && b < 0. => a.powf(b).trunc().clamp(-1., 1.) * truth(a != 0.),
        BinaryOp::Exp if integers => f64::from((x as u32).wrapping_pow(y as u32)),
        BinaryOp::Exp => a.powf(b),
        BinaryOp::BitAnd | BinaryOp::LogicalAnd => low_bits(x & y),
        BinaryOp::BitOr | BinaryOp::LogicalOr => low_bits(x | y),
        BinaryOp::BitXor => low_bits(x ^ y),
        BinaryOp::LShift => low_bits(x << (y & 31)),
        BinaryOp::RShift => low_bits(x >> (y & 31)),
        BinaryOp::ZeroFillRShift => (x as u32 >> (y & 31)).into(),
        BinaryOp::Lt => truth(a < b),
        BinaryOp::LtEq => truth(a <= b),
        BinaryOp::Gt => truth(a > b),
        BinaryOp::GtEq => truth(a >= b),
        BinaryOp::Equal => truth(a == b),
        BinaryOp::NotEqual => truth(a != b),
    }
}
