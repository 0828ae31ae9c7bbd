//! Builtins that naga lacks, or whose naga form differs from JavaScript's.

use super::FunctionLowerer;
use super::place::Value;
use crate::frontend::builtins::Expansion;
use crate::frontend::constant::Const;
use crate::frontend::types::BinaryOp::{self, Add, Div, Equal, GtEq, Mul, Sub};
use crate::frontend::types::{F32, Scalar, Ty};
use naga::MathFunction as M;
use std::f64::consts;

/// A whole constant exponent up to this is multiplied out, which is both quicker and exact.
const LARGEST_UNROLLED_POWER: f64 = 32.;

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
            Expansion::Mod => {
                let quotient = self.with(x, Div, y);
                let whole = self.apply(M::Floor, [&quotient]);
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
            // Some drivers divide two infinities here.
            Expansion::Tanh => {
                let (low, high) = (self.like(-10., x), self.like(10., x));
                let bounded = self.apply(M::Clamp, [x, &low, &high]);
                let far = self.apply(M::Tanh, [&bounded]);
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
            Expansion::Log | Expansion::Log2 => {
                let (function, of_e) =
                    if expansion == Expansion::Log { (M::Log, 1.) } else { (M::Log2, consts::LOG2_E) };
                let far = self.apply(function, [x]);
                self.logarithm_near_one(x, of_e, far)
            }
            Expansion::Log10 => {
                let logarithm = self.apply(M::Log2, [x]);
                let far = self.with_number(&logarithm, Mul, consts::LOG10_2);
                self.logarithm_near_one(x, consts::LOG10_E, far)
            }
            Expansion::Log1p => self.log1p(x),
            Expansion::Expm1 => {
                let power = self.apply(M::Exp, [x]);
                let far = self.with_number(&power, Sub, 1.);
                self.near_zero(x, &[1., 1. / 2., 1. / 6., 1. / 24., 1. / 120.], far)
            }
            Expansion::Cbrt => {
                let (size, sign, third) = (self.apply(M::Abs, [x]), self.apply(M::Sign, [x]), self.like(1. / 3., x));
                let root = self.apply(M::Pow, [&size, &third]);
                let (root, is_zero) = (self.with(&root, Mul, &sign), self.with_number(x, Equal, 0.));
                self.select(is_zero, x.clone(), root)
            }
            Expansion::Random => self.random(x),
        }
    }

    /// WGSL leaves the origin undefined, where JavaScript gives 0.
    fn atan2(&mut self, y: &Value<'a>, x: &Value<'a>) -> Value<'a> {
        let (angle, width, height) = (self.apply(M::Atan2, [y, x]), self.apply(M::Abs, [x]), self.apply(M::Abs, [y]));
        let size = self.apply(M::Max, [&width, &height]);
        let is_origin = self.with_number(&size, Equal, 0.);
        self.select(is_origin, size, angle)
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

    /// `base ** exponent`. WGSL's `pow` is undefined for a base of zero or less.
    pub fn power(&mut self, base: Value<'a>, exponent: Value<'a>) -> Value<'a> {
        let lanes = exponent.constant.as_ref().map(Const::numbers).unwrap_or_default();
        let uniform = lanes.first().copied().filter(|first| lanes.iter().all(|lane| lane == first));
        if let Some(whole) = uniform.filter(|whole| whole.fract() == 0. && whole.abs() <= LARGEST_UNROLLED_POWER) {
            let product = self.multiply_out(&base, whole.abs() as u32);
            let one = self.like(1., &base);
            return if whole < 0. { self.with(&one, Div, &product) } else { Value { constant: None, ..product } };
        }
        if base.constant.as_ref().is_some_and(|base| base.numbers().iter().all(|lane| *lane > 0.)) {
            return self.positive_power(&base, &exponent);
        }
        let size = self.apply(M::Abs, [&base]);
        let (magnitude, is_zero) = (self.positive_power(&size, &exponent), self.with_number(&size, Equal, 0.));
        let magnitude = self.select(is_zero, size, magnitude);
        match uniform.map(|exponent| exponent.rem_euclid(2.) == 1.) {
            Some(false) => return magnitude,
            Some(true) => {
                let sign = self.apply(M::Sign, [&base]);
                return self.with(&magnitude, Mul, &sign);
            }
            None => {}
        }
        let half = self.with_number(&exponent, Mul, 0.5);
        let parity = self.apply(M::Fract, [&half]);
        let (is_odd, sign, one) =
            (self.with_number(&parity, Equal, 0.5), self.apply(M::Sign, [&base]), self.like(1., &base));
        let sign = self.select(is_odd, sign, one.clone());
        let (signed, is_empty) = (self.with(&magnitude, Mul, &sign), self.with_number(&exponent, Equal, 0.));
        self.select(is_empty, one, signed)
    }

    /// A GPU's `pow(10, 2)` may be just under 100, so a power of whole numbers is rounded.
    fn positive_power(&mut self, base: &Value<'a>, exponent: &Value<'a>) -> Value<'a> {
        let power = self.apply(M::Pow, [base, exponent]);
        let is_fraction = |value: &Value| {
            value.constant.as_ref().is_some_and(|known| known.numbers().iter().all(|lane| lane.fract() != 0.))
        };
        if exponent.constant.is_some() || is_fraction(base) {
            return power;
        }
        let (below, whole) = (self.apply(M::Fract, [base]), self.apply(M::Floor, [exponent]));
        // Zero only for a whole base, and a whole exponent that is not negative.
        let size = self.apply(M::Abs, [exponent]);
        let excess = self.with(&size, Sub, &whole);
        let rest = self.with(&below, Add, &excess);
        let (is_whole, rounded) = (self.with_number(&rest, Equal, 0.), self.apply(M::Round, [&power]));
        self.select(is_whole, rounded, power)
    }

    fn multiply_out(&mut self, base: &Value<'a>, exponent: u32) -> Value<'a> {
        if exponent < 2 {
            return if exponent == 0 { self.like(1., base) } else { base.clone() };
        }
        let half = self.multiply_out(base, exponent / 2);
        let square = self.with(&half, Mul, &half);
        if exponent.is_multiple_of(2) { square } else { self.with(&square, Mul, base) }
    }
}
