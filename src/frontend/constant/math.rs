//! Builtin functions on constants. naga's evaluator lacks several, and stops at overflow.

use super::{Const, Folded};
use crate::frontend::builtins::{Expansion, Op};
use crate::frontend::types::{Scalar, Ty};
use half::f16;
use naga::{MathFunction as M, RelationalFunction};

type Lanes = Vec<f64>;

/// `None` if `op` is not computed when compiling.
pub fn fold_builtin(op: Op, arguments: &[(&Const, Ty)], result: Ty) -> Option<Folded> {
    let values: Vec<Lanes> = arguments.iter().map(|(value, ty)| value.fitted(*ty).into_vec()).collect();
    // A plain number has the value that a double would.
    let scalar = arguments.first()?.1.scalar().unwrap_or(Scalar::F32);
    if scalar.is_long_or_short() {
        return super::widths::builtin(op, arguments, scalar, result);
    }
    let lanes = |each: &dyn Fn(&[f64]) -> Option<f64>| -> Option<Lanes> {
        let width = values.iter().map(Vec::len).max()?;
        (0..width).map(|lane| each(&values.iter().map(|value| value[lane % value.len()]).collect::<Lanes>())).collect()
    };
    let first = &values[0];
    let numbers = match op {
        Op::Select => lanes(&|x| Some(x[usize::from(x[2] != 0.)]))?,
        Op::Reduce(RelationalFunction::All) => vec![first.iter().product()],
        Op::Reduce(_) => vec![first.iter().sum()],
        Op::Expand(Expansion::Inverse) => inverse(first),
        Op::Expand(expansion) => lanes(&|x| expand(expansion, x))?,
        Op::Bitcast if scalar.bits() == 32 && result.scalar()?.bits() == 32 => {
            lanes(&|x| reinterpret(x[0], scalar, result.scalar()?))?
        }
        Op::Math(M::Transpose) => {
            let Ty::Matrix(rows, ..) = result else { return None };
            let rows = usize::from(rows);
            (0..rows).flat_map(|row| first.iter().skip(row).step_by(rows).copied()).collect()
        }
        Op::Math(M::Dot) if scalar.is_integer() => vec![lanes(&|x| expand(Expansion::Imul, x))?.iter().sum()],
        Op::Math(function) if scalar.is_integer() => {
            packed(function, &values).or_else(|| lanes(&|x| integer(function, x, scalar)))?
        }
        Op::Math(function) => {
            let whole = packed(function, &values).or_else(|| geometric(function, &values));
            whole.or_else(|| lanes(&|x| float(function, x)))?
        }
        _ => return None,
    };
    Some(Const::from_numbers(result, &numbers))
}

/// Whether `test` holds for some lane of two constants, of which one may be a scalar.
pub fn in_some_lane(left: &Const, right: &Const, ty: Ty, test: fn(f64, f64) -> bool) -> bool {
    let (a, b) = (left.fitted(ty), right.fitted(ty));
    (0..a.len().max(b.len())).any(|lane| test(a[lane % a.len()], b[lane % b.len()]))
}

fn reinterpret(value: f64, from: Scalar, to: Scalar) -> Option<f64> {
    let bits = if from.is_float() { (value as f32).to_bits() } else { value as i64 as u32 };
    // Infinities have no literal, so those are left to run time.
    Some(if to.is_float() { f32::from_bits(bits).into() } else { f64::from(bits) }).filter(|value| value.is_finite())
}

fn expand(expansion: Expansion, x: &[f64]) -> Option<f64> {
    Some(match expansion {
        Expansion::Mod => x[0] - x[1] * (x[0] / x[1]).floor(),
        Expansion::Fmod => x[0] - x[1] * (x[0] / x[1]).trunc(),
        Expansion::Round => (x[0].floor() + f64::from(u8::from(x[0] - x[0].floor() >= 0.5))).copysign(x[0]),
        Expansion::Pow => x[0].powf(x[1]),
        Expansion::Atan2 => x[0].atan2(x[1]),
        Expansion::Asin => x[0].asin(),
        Expansion::Acos => x[0].acos(),
        Expansion::Atan => x[0].atan(),
        Expansion::Acosh => x[0].acosh(),
        Expansion::Cosh => x[0].cosh(),
        Expansion::Sinh => x[0].sinh(),
        Expansion::Tanh => x[0].tanh(),
        Expansion::Asinh => x[0].asinh(),
        Expansion::Atanh => x[0].atanh(),
        Expansion::Min => x.iter().copied().min_by(f64::total_cmp)?,
        Expansion::Max => x.iter().copied().max_by(f64::total_cmp)?,
        Expansion::Hypot => x.iter().copied().fold(0., f64::hypot),
        Expansion::Log10 => x[0].log10(),
        Expansion::Log1p => x[0].ln_1p(),
        Expansion::Expm1 => x[0].exp_m1(),
        Expansion::Cbrt => x[0].cbrt(),
        Expansion::Fround => x[0],
        Expansion::IsNaN => 0.,
        Expansion::IsFinite => 1.,
        Expansion::IsInteger => u8::from(x[0].fract() == 0.).into(),
        Expansion::Imul => (x[0] as i64 as u32).wrapping_mul(x[1] as i64 as u32).into(),
        Expansion::Inverse | Expansion::Random => return None,
    })
}

/// NaN stands for an argument outside the domain.
fn float(function: M, x: &[f64]) -> Option<f64> {
    let a = x[0];
    Some(match function {
        M::Abs => a.abs(),
        M::Min => expand(Expansion::Min, x)?,
        M::Max => expand(Expansion::Max, x)?,
        M::Clamp => a.max(x[1]).min(x[2]),
        M::Saturate => a.clamp(0., 1.),
        M::Sign if a == 0. => a,
        M::Sign => a.signum(),
        M::Sin => a.sin(),
        M::Cos => a.cos(),
        M::Tan => a.tan(),
        M::Asin => a.asin(),
        M::Acos => a.acos(),
        M::Atan => a.atan(),
        M::Atan2 => a.atan2(x[1]),
        M::Sinh => a.sinh(),
        M::Cosh => a.cosh(),
        M::Tanh => a.tanh(),
        M::Asinh => a.asinh(),
        M::Acosh => a.acosh(),
        M::Atanh => a.atanh(),
        M::Radians => a.to_radians(),
        M::Degrees => a.to_degrees(),
        M::Ceil => a.ceil(),
        M::Floor => a.floor(),
        M::Round => a.round_ties_even(),
        M::Trunc => a.trunc(),
        M::Fract => a - a.floor(),
        M::Exp => a.exp(),
        M::Exp2 => a.exp2(),
        M::Log => a.ln(),
        M::Log2 => a.log2(),
        M::Pow if a < 0. => f64::NAN,
        M::Pow => a.powf(x[1]),
        M::Sqrt => a.sqrt(),
        M::InverseSqrt => 1. / a.sqrt(),
        M::Ldexp => a * x[1].exp2(),
        M::Fma => a * x[1] + x[2],
        M::Mix => a * (1. - x[2]) + x[1] * x[2],
        M::Step => u8::from(a <= x[1]).into(),
        M::SmoothStep => {
            let t = ((x[2] - a) / (x[1] - a)).clamp(0., 1.);
            t * t * (3. - 2. * t)
        }
        M::QuantizeToF16 => f16::from_f64(a).into(),
        _ => return None,
    })
}

fn integer(function: M, x: &[f64], scalar: Scalar) -> Option<f64> {
    let bits = x[0] as i64 as u32;
    let field = |offset: f64, count: f64| {
        let offset = offset.min(32.) as u32;
        (offset, (count as u32).min(32 - offset))
    };
    let or_minus_one = |bits: u32, position: u32| if bits == 0 { u32::MAX } else { position };
    let result = match function {
        M::Abs | M::Min | M::Max | M::Clamp | M::Sign => return float(function, x),
        M::CountOneBits => bits.count_ones(),
        M::CountLeadingZeros => bits.leading_zeros(),
        M::CountTrailingZeros => bits.trailing_zeros(),
        M::ReverseBits => bits.reverse_bits(),
        M::FirstTrailingBit => or_minus_one(bits, bits.trailing_zeros()),
        M::FirstLeadingBit => {
            let bits = if x[0] < 0. { !bits } else { bits };
            or_minus_one(bits, bits.checked_ilog2().unwrap_or(0))
        }
        M::ExtractBits => match field(x[1], x[2]) {
            (_, 0) => 0,
            (offset, count) if scalar == Scalar::I32 => ((bits << (32 - offset - count)) as i32 >> (32 - count)) as u32,
            (offset, count) => bits << (32 - offset - count) >> (32 - count),
        },
        M::InsertBits => {
            let (offset, count) = field(x[2], x[3]);
            let mask = (((1u64 << count) - 1) << offset) as u32;
            bits & !mask | ((x[1] as i64) << offset) as u32 & mask
        }
        _ => return None,
    };
    Some(result.into())
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn geometric(function: M, values: &[Lanes]) -> Option<Lanes> {
    let (a, b) = (&values[0], &values[values.len().min(2) - 1]);
    let combine = |p: f64, q: f64| a.iter().zip(b).map(|(a, b)| p * a + q * b).collect::<Lanes>();
    Some(match function {
        M::Dot => vec![dot(a, b)],
        M::Length => vec![dot(a, a).sqrt()],
        M::Distance => vec![dot(&combine(1., -1.), &combine(1., -1.)).sqrt()],
        M::Normalize => a.iter().map(|lane| lane / dot(a, a).sqrt()).collect(),
        M::Cross => (0..3).map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]).collect(),
        M::Reflect => combine(1., -2. * dot(a, b)),
        M::FaceForward => combine(if dot(b, &values[2]) < 0. { 1. } else { -1. }, 0.),
        M::Refract => {
            let (eta, cosine) = (values[2][0], dot(a, b));
            let k = 1. - eta * eta * (1. - cosine * cosine);
            if k < 0. { combine(0., 0.) } else { combine(eta, -(eta * cosine + k.sqrt())) }
        }
        M::Determinant => vec![determinant(a)],
        _ => return None,
    })
}

fn determinant(matrix: &[f64]) -> f64 {
    laplace(matrix, -1.)
}

/// Expands along the first column. `sign` is that of the odd rows, so 1 gives the permanent.
fn laplace(matrix: &[f64], sign: f64) -> f64 {
    let size = matrix.len().isqrt();
    let term = |row: usize| sign.powi(row as i32) * matrix[row] * laplace(&without(matrix, 0, row), sign);
    if size == 1 { matrix[0] } else { (0..size).map(term).sum() }
}

fn without(matrix: &[f64], column: usize, row: usize) -> Lanes {
    let size = matrix.len().isqrt();
    (0..matrix.len()).filter(|index| index / size != column && index % size != row).map(|index| matrix[index]).collect()
}

/// NaN for a singular matrix.
fn inverse(matrix: &[f64]) -> Lanes {
    let (size, divisor) = (matrix.len().isqrt(), determinant(matrix));
    // A product of three `f32`s is rounded, so terms that should cancel may leave this much.
    let noise = 8. * f64::EPSILON * laplace(&matrix.iter().map(|entry| entry.abs()).collect::<Lanes>(), 1.);
    if divisor.abs() <= noise {
        return vec![f64::NAN; matrix.len()];
    }
    let entry = |index: usize| {
        let (column, row) = (index / size, index % size);
        let sign = if (column + row).is_multiple_of(2) { 1. } else { -1. };
        sign * determinant(&without(matrix, row, column)) / divisor
    };
    (0..matrix.len()).map(entry).collect()
}

/// The functions that move between a word and its bytes or halves.
fn packed(function: M, values: &[Lanes]) -> Option<Lanes> {
    let pack = |encode: &dyn Fn(f64) -> f64| {
        let width = 32 / values[0].len();
        let part = |(lane, &value): (usize, &f64)| (encode(value) as i64 & ((1 << width) - 1)) << (lane * width);
        vec![values[0].iter().enumerate().map(part).sum::<i64>() as f64]
    };
    let unpack = |argument: usize, width: u32, signed: bool, decode: &dyn Fn(f64) -> f64| -> Lanes {
        let top = |lane: u32| (values[argument][0] as u32) << (32 - width * (lane + 1));
        let part =
            |top: u32| if signed { f64::from(top as i32 >> (32 - width)) } else { f64::from(top >> (32 - width)) };
        (0..32 / width).map(|lane| decode(part(top(lane)))).collect()
    };
    let scaled = |low: f64, scale: f64| pack(&|value| (0.5 + scale * value.clamp(low, 1.)).floor());
    let same = |value| value;
    Some(match function {
        M::Pack4x8unorm => scaled(0., 255.),
        M::Pack4x8snorm => scaled(-1., 127.),
        M::Pack2x16unorm => scaled(0., 65535.),
        M::Pack2x16snorm => scaled(-1., 32767.),
        M::Pack2x16float if !values[0].iter().all(|&value| Scalar::F16.holds(value)) => vec![f64::NAN],
        M::Pack2x16float => pack(&|value| f16::from_f64(value).to_bits().into()),
        M::Pack4xI8 | M::Pack4xU8 => pack(&same),
        M::Pack4xI8Clamp => pack(&|value| value.clamp(-128., 127.)),
        M::Pack4xU8Clamp => pack(&|value| value.min(255.)),
        M::Unpack4x8unorm => unpack(0, 8, false, &|value| value / 255.),
        M::Unpack4x8snorm => unpack(0, 8, true, &|value| (value / 127.).max(-1.)),
        M::Unpack2x16unorm => unpack(0, 16, false, &|value| value / 65535.),
        M::Unpack2x16snorm => unpack(0, 16, true, &|value| (value / 32767.).max(-1.)),
        M::Unpack2x16float => unpack(0, 16, false, &|value| f16::from_bits(value as u16).into()),
        M::Unpack4xI8 | M::Unpack4xU8 => unpack(0, 8, function == M::Unpack4xI8, &same),
        M::Dot4I8Packed | M::Dot4U8Packed => {
            let bytes = |argument| unpack(argument, 8, function == M::Dot4I8Packed, &same);
            vec![dot(&bytes(0), &bytes(1))]
        }
        _ => return None,
    })
}
