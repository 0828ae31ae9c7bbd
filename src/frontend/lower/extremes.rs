//! Functions whose textbook formula, which drivers use, overflows or cancels although the result fits.

use super::FunctionLowerer;
use super::place::Value;
use crate::frontend::types::BinaryOp::{Add, GtEq, Lt, Mul, Sub};
use crate::frontend::types::Scalar;
use naga::MathFunction as M;
use std::f64::consts::{LN_2, LOG10_E};

const LOG1P: [f64; 7] = [1., -1. / 2., 1. / 3., -1. / 4., 1. / 5., -1. / 6., 1. / 7.];
const ASINH: [f64; 7] = [1., 0., -1. / 6., 0., 3. / 40., 0., -5. / 112.];

/// The number from which `x * x + 1` rounds to `x * x`.
fn swamps_one(x: &Value) -> f64 {
    if x.ty.scalar() == Some(Scalar::F16) { 32. } else { 4096. }
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// The series with these coefficients for `x`, `x * x`, ... where `x` is small, else `far`.
    pub fn near_zero(&mut self, x: &Value<'a>, coefficients: &[f64], far: Value<'a>) -> Value<'a> {
        let mut sum = self.like(0., x);
        for &coefficient in coefficients.iter().rev() {
            sum = if sum.constant.is_some() {
                self.like(coefficient, x)
            } else if coefficient == 0. {
                sum
            } else {
                self.with_number(&sum, Add, coefficient)
            };
            sum = self.with(&sum, Mul, x);
        }
        let size = self.apply(M::Abs, [x]);
        let is_small = self.with_number(&size, Lt, 0.125);
        self.select(is_small, sum, far)
    }

    pub fn log1p(&mut self, x: &Value<'a>) -> Value<'a> {
        let sum = self.with_number(x, Add, 1.);
        let far = self.apply(M::Log, [&sum]);
        self.near_zero(x, &LOG1P, far)
    }

    /// A driver's logarithm, `far`, has a fixed error that swamps a result near zero.
    pub fn log10_near_one(&mut self, x: &Value<'a>, far: Value<'a>) -> Value<'a> {
        let excess = self.with_number(x, Sub, 1.);
        self.near_zero(&excess, &LOG1P.map(|coefficient| coefficient * LOG10_E), far)
    }

    pub fn atan(&mut self, x: &Value<'a>) -> Value<'a> {
        let far = self.apply(M::Atan, [x]);
        self.near_zero(x, &[1., 0., -1. / 3., 0., 1. / 5., 0., -1. / 7.], far)
    }

    /// A driver's own is a short polynomial, taken from a quarter turn.
    pub fn asin(&mut self, x: &Value<'a>) -> Value<'a> {
        let (below, above) = self.roots_to_the_ends(x);
        let cosine = self.with(&below, Mul, &above);
        let far = self.apply(M::Atan2, [x, &cosine]);
        self.near_zero(x, &[1., 0., 1. / 6., 0., 3. / 40., 0., 5. / 112.], far)
    }

    /// By the half angle, since `PI / 2 - asin(x)` cancels near 1.
    pub fn acos(&mut self, x: &Value<'a>) -> Value<'a> {
        let (below, above) = self.roots_to_the_ends(x);
        let half = self.apply(M::Atan2, [&below, &above]);
        self.with_number(&half, Mul, 2.)
    }

    /// `sqrt(1 - x)` and `sqrt(1 + x)`.
    fn roots_to_the_ends(&mut self, x: &Value<'a>) -> (Value<'a>, Value<'a>) {
        let one = self.like(1., x);
        let (below, above) = (self.with(&one, Sub, x), self.with(&one, Add, x));
        (self.apply(M::Sqrt, [&below]), self.apply(M::Sqrt, [&above]))
    }

    pub fn sinh(&mut self, x: &Value<'a>) -> Value<'a> {
        let (size, sign) = (self.apply(M::Abs, [x]), self.apply(M::Sign, [x]));
        let magnitude = self.hyperbolic(M::Sinh, &size);
        let far = self.with(&magnitude, Mul, &sign);
        self.near_zero(x, &[1., 0., 1. / 6., 0., 1. / 120.], far)
    }

    pub fn cosh(&mut self, x: &Value<'a>) -> Value<'a> {
        let size = self.apply(M::Abs, [x]);
        self.hyperbolic(M::Cosh, &size)
    }

    /// `sinh` or `cosh`. Both tend to `exp(size) / 2`, which still fits where `exp(size)` does not.
    fn hyperbolic(&mut self, function: M, size: &Value<'a>) -> Value<'a> {
        let (plain, lowered) = (self.apply(function, [size]), self.with_number(size, Sub, LN_2));
        let (large, is_large) = (self.apply(M::Exp, [&lowered]), self.with_number(size, GtEq, 10.));
        self.select(is_large, large, plain)
    }

    /// `log(x + sqrt(x * x + 1))` cancels for a negative `x`.
    pub fn asinh(&mut self, x: &Value<'a>) -> Value<'a> {
        let (size, sign) = (self.apply(M::Abs, [x]), self.apply(M::Sign, [x]));
        let plain = self.apply(M::Asinh, [&size]);
        let magnitude = self.logarithmic_if_large(&size, plain);
        let far = self.with(&magnitude, Mul, &sign);
        self.near_zero(x, &ASINH, far)
    }

    /// `log(x + sqrt(x * x - 1))` cancels near 1.
    pub fn acosh(&mut self, x: &Value<'a>) -> Value<'a> {
        let (below, above) = (self.with_number(x, Sub, 1.), self.with_number(x, Add, 1.));
        let (low, high) = (self.apply(M::Sqrt, [&below]), self.apply(M::Sqrt, [&above]));
        let sinh = self.with(&low, Mul, &high);
        let sum = self.with(x, Add, &sinh);
        let plain = self.apply(M::Log, [&sum]);
        let far = self.logarithmic_if_large(x, plain);
        self.near_zero(&sinh, &ASINH, far)
    }

    /// `asinh` and `acosh` tend to `log(2 * size)`, and their `size * size` overflows.
    fn logarithmic_if_large(&mut self, size: &Value<'a>, plain: Value<'a>) -> Value<'a> {
        let logarithm = self.apply(M::Log, [size]);
        let (large, is_large) =
            (self.with_number(&logarithm, Add, LN_2), self.with_number(size, GtEq, swamps_one(size)));
        self.select(is_large, large, plain)
    }

    /// Scaled so that the squares neither overflow nor vanish, by a power of two so that nothing is rounded.
    pub fn hypot(&mut self, values: &[Value<'a>]) -> Value<'a> {
        let scalar = values[0].ty.scalar().unwrap_or(Scalar::F32);
        let values: Vec<_> = values.iter().map(|value| self.cast(value.clone(), Scalar::F32)).collect();
        let first = self.apply(M::Abs, [&values[0]]);
        let largest = values[1..].iter().fold(first, |largest, value| {
            let size = self.apply(M::Abs, [value]);
            self.apply(M::Max, [&size, &largest])
        });
        let is_large = self.with_number(&largest, GtEq, 50f64.exp2());
        let is_tiny = self.with_number(&largest, Lt, (-50f64).exp2());
        let [scale, back] = [80f64, -80.].map(|exponent| {
            let [tiny, large, one] = [exponent, -exponent, 0.].map(|exponent| self.like(exponent.exp2(), &largest));
            let otherwise = self.select(is_tiny.clone(), tiny, one);
            self.select(is_large.clone(), large, otherwise)
        });
        let squares: Vec<_> = values
            .iter()
            .map(|value| {
                let scaled = self.with(value, Mul, &scale);
                self.with(&scaled, Mul, &scaled)
            })
            .collect();
        let sum = squares[1..].iter().fold(squares[0].clone(), |sum, square| self.with(&sum, Add, square));
        let root = self.apply(M::Sqrt, [&sum]);
        let length = self.with(&root, Mul, &back);
        self.cast(length, scalar)
    }
}
