//! Builtins that naga lacks, or whose naga form differs from JavaScript's.

use super::FunctionLowerer;
use super::place::Value;
use crate::frontend::builtins::Expansion;
use crate::frontend::constant::Const;
use crate::frontend::types::BinaryOp::{self, Add, Div, Equal, GtEq, Lt, Mul, Sub};
use crate::frontend::types::{F32, Scalar, Ty, UnaryOp};
use naga::MathFunction as M;
use rustc_hash::FxHashMap;
use std::f64::consts;

/// Determinants of parts of a matrix, by the columns and the rows that each keeps, a bit for each.
type Minors<'a> = FxHashMap<(u8, u8), Value<'a>>;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn apply<const N: usize>(&mut self, function: M, values: [&Value<'a>; N]) -> Value<'a> {
        self.math(function, values.map(Value::clone).into(), values[0].ty)
    }

    /// `number`, in the type of `like`.
    pub fn like(&mut self, number: f64, like: &Value<'a>) -> Value<'a> {
        let scalar = self.number(like.ty.scalar().unwrap_or(Scalar::F32), number);
        self.splat(scalar, like.ty)
    }

    pub fn with(&mut self, left: &Value<'a>, op: BinaryOp, right: &Value<'a>) -> Value<'a> {
        self.combine(op, left.clone(), right.clone())
    }

    pub fn with_number(&mut self, left: &Value<'a>, op: BinaryOp, right: f64) -> Value<'a> {
        let right = self.like(right, left);
        self.with(left, op, &right)
    }

    pub fn expand(&mut self, expansion: Expansion, values: Vec<Value<'a>>) -> Value<'a> {
        let (x, y) = (&values[0], &values[values.len() - 1]);
        match expansion {
            _ if x.ty.is_double()
                && let Some(result) = self.expand_doubles(expansion, x) =>
            {
                result
            }
            Expansion::Pow => self.power(x.clone(), y.clone()),
            Expansion::Fround => self.cast(x.clone(), Scalar::F32),
            Expansion::Min | Expansion::Max => {
                let function = if expansion == Expansion::Min { M::Min } else { M::Max };
                values[1..].iter().fold(x.clone(), |best, next| self.apply(function, [&best, next]))
            }
            Expansion::Imul => {
                let (a, b) = (self.cast(x.clone(), Scalar::I32), self.cast(y.clone(), Scalar::I32));
                self.combine(Mul, a, b)
            }
            Expansion::Mod | Expansion::Fmod => {
                let quotient = self.with(x, Div, y);
                let whole = self.apply(if expansion == Expansion::Mod { M::Floor } else { M::Trunc }, [&quotient]);
                let multiple = self.with(y, Mul, &whole);
                self.with(x, Sub, &multiple)
            }
            // `floor(x + 0.5)` would round the sum first.
            Expansion::Round => {
                let below = self.apply(M::Floor, [x]);
                let (rest, above) = (self.with(x, Sub, &below), self.with_number(&below, Add, 1.));
                let rounds_up = self.with_number(&rest, GtEq, 0.5);
                self.select(rounds_up, above, below)
            }
            Expansion::Atan2 => self.atan2(x, y),
            Expansion::Tanh => {
                let far = self.apply(M::Tanh, [x]);
                self.near_zero(x, &[1., 0., -1. / 3., 0., 2. / 15., 0., -17. / 315.], far)
            }
            Expansion::Asin => self.asin(x),
            Expansion::Acos => self.acos(x),
            Expansion::Atan => self.atan(x),
            Expansion::Sinh => self.sinh(x),
            Expansion::Cosh => self.cosh(x),
            Expansion::Acosh => self.acosh(x),
            Expansion::Atanh => {
                // Its formula cancels near -1, but not near 1.
                let (size, sign) = (self.apply(M::Abs, [x]), self.apply(M::Sign, [x]));
                let magnitude = self.apply(M::Atanh, [&size]);
                let far = self.with(&magnitude, Mul, &sign);
                self.near_zero(x, &[1., 0., 1. / 3., 0., 1. / 5., 0., 1. / 7.], far)
            }
            Expansion::Asinh => self.asinh(x),
            Expansion::Hypot => self.hypot(&values),
            Expansion::Log10 => {
                let logarithm = self.apply(M::Log2, [x]);
                let far = self.with_number(&logarithm, Mul, consts::LOG10_2);
                self.log10_near_one(x, far)
            }
            Expansion::Log1p => self.log1p(x),
            Expansion::Expm1 => {
                let power = self.apply(M::Exp, [x]);
                let far = self.with_number(&power, Sub, 1.);
                self.near_zero(x, &[1., 1. / 2., 1. / 6., 1. / 24., 1. / 120.], far)
            }
            Expansion::Cbrt => self.cube_root(x),
            Expansion::IsNaN | Expansion::IsFinite | Expansion::IsInteger => self.classify(expansion, x),
            Expansion::Inverse => self.inverse(x),
            Expansion::Random => self.random(x),
        }
    }

    /// WGSL leaves the origin undefined, where JavaScript gives 0.
    fn atan2(&mut self, y: &Value<'a>, x: &Value<'a>) -> Value<'a> {
        let (width, height) = (self.apply(M::Abs, [x]), self.apply(M::Abs, [y]));
        let size = self.apply(M::Max, [&width, &height]);
        // A driver multiplies by the reciprocal of the larger, which near the top of `f32` is flushed to zero.
        let [y, x] = if x.ty.scalar() == Some(Scalar::F32) {
            let (is_huge, less, one) = (self.with_number(&size, GtEq, 1e37), self.like(1. / 16., x), self.like(1., x));
            let scale = self.select(is_huge, less, one);
            [y, x].map(|side| self.with(side, Mul, &scale))
        } else {
            [y.clone(), x.clone()]
        };
        let angle = self.apply(M::Atan2, [&y, &x]);
        let is_origin = self.with_number(&size, Equal, 0.);
        self.select(is_origin, size, angle)
    }

    /// The adjugate over the determinant. It works in `f32`, since even `50 ** 3` overflows `f16`.
    fn inverse(&mut self, matrix: &Value<'a>) -> Value<'a> {
        let Ty::Matrix(size, _, scalar) = matrix.ty else { return self.impossible("only a matrix has an inverse") };
        let mut minors = Minors::default();
        for (column, expr) in self.members(matrix.expr, size.into()).into_iter().enumerate() {
            let lanes = self.cast(Value::new(expr, Ty::Vector(size, scalar)), Scalar::F32);
            for (row, entry) in self.members(lanes.expr, size.into()).into_iter().enumerate() {
                minors.insert((1 << column, 1 << row), Value::new(entry, F32));
            }
        }
        let all = (1 << size) - 1;
        let determinant = self.minor(all, all, &mut minors);
        let columns = (0..size).map(|column| {
            let cofactors = (0..size).map(|row| {
                let minor = self.minor(all ^ (1 << row), all ^ (1 << column), &mut minors);
                if (column + row).is_multiple_of(2) { minor.expr } else { self.unary(UnaryOp::Negate, minor).expr }
            });
            let cofactors = cofactors.collect();
            let cofactors = self.compose(Ty::Vector(size, Scalar::F32), cofactors);
            let quotient = self.with(&cofactors, Div, &determinant);
            self.cast(quotient, scalar).expr
        });
        let columns = columns.collect();
        self.compose(matrix.ty, columns)
    }

    /// Expands along the first of `columns`. `known` starts with the single entries.
    fn minor(&mut self, columns: u8, rows: u8, known: &mut Minors<'a>) -> Value<'a> {
        if let Some(minor) = known.get(&(columns, rows)) {
            return minor.clone();
        }
        let column = 1 << columns.trailing_zeros();
        let terms: Vec<_> = [1, 2, 4, 8]
            .into_iter()
            .filter(|row| rows & row != 0)
            .map(|row| {
                let rest = self.minor(columns ^ column, rows ^ row, known);
                self.with(&known[&(column, row)], Mul, &rest)
            })
            .collect();
        let signed = terms[1..].iter().zip([Sub, Add, Sub]);
        let minor = signed.fold(terms[0].clone(), |sum, (term, op)| self.with(&sum, op, term));
        known.insert((columns, rows), minor.clone());
        minor
    }

    fn random(&mut self, seed: &Value<'a>) -> Value<'a> {
        let angle = match seed.ty {
            Ty::Vector(lanes, _) => {
                let weights = [12.9898, 78.233, 37.719][..lanes.into()].iter().map(|&weight| Const::Number(weight));
                let weights = self.constant(&Const::List(weights.collect()), seed.ty);
                self.math(M::Dot, vec![seed.clone(), weights], F32)
            }
            _ => seed.clone(),
        };
        let sine = self.apply(M::Sin, [&angle]);
        let spread = self.with_number(&sine, Mul, 43758.5453123);
        self.apply(M::Fract, [&spread])
    }

    /// Tests the bits, since a driver may assume that no float is a NaN or infinite.
    fn classify(&mut self, test: Expansion, x: &Value<'a>) -> Value<'a> {
        let x = self.cast(x.clone(), Scalar::F32);
        let bits = self.bitcast(x.clone(), Ty::Scalar(Scalar::U32));
        let (size, infinity) =
            (self.with_number(&bits, BinaryOp::BitAnd, i32::MAX.into()), f32::INFINITY.to_bits().into());
        let answer = self.with_number(&size, if test == Expansion::IsNaN { BinaryOp::Gt } else { Lt }, infinity);
        if test != Expansion::IsInteger {
            return answer;
        }
        let whole = self.apply(M::Trunc, [&x]);
        let is_whole = self.with(&whole, Equal, &x);
        self.with(&answer, BinaryOp::LogicalAnd, &is_whole)
    }
}
