//! `**` and `Math.cbrt`, which are exact where the result is a whole number that `f32` holds.

use super::FunctionLowerer;
use super::place::Value;
use crate::frontend::builtins::{Helper, LARGEST_UNROLLED_POWER};
use crate::frontend::constant::Const;
use crate::frontend::tree::Claim;
use crate::frontend::types::BinaryOp::{self, Add, BitAnd, BitOr, Div, Equal, Gt, GtEq, Mul};
use crate::frontend::types::Scalar;
use naga::MathFunction as M;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// `base ** exponent`. WGSL's `pow` is undefined for a base of zero or less.
    pub fn power(&mut self, base: Value<'a>, exponent: Value<'a>) -> Value<'a> {
        let (base, exponent) = (self.splat(base.clone(), exponent.ty), self.splat(exponent, base.ty));
        let [bases, exponents] = [&base, &exponent].map(|side| side.constant.as_ref().map(Const::numbers));
        let scalar = base.ty.scalar().unwrap_or(Scalar::F32);
        let helper = Helper::for_power(scalar, bases.as_deref(), exponents.as_deref());
        let only = exponents.and_then(|lanes| lanes.iter().all(|lane| *lane == lanes[0]).then_some(lanes[0]));
        if let (true, Some(helper)) = (scalar.is_integer(), helper) {
            return self.helper(helper, &[base.clone(), exponent], base.ty);
        }
        let is_positive = bases.is_some_and(|lanes| lanes.iter().all(|lane| *lane > 0.));
        if !is_positive && !only.is_some_and(|power| power >= 0. && power.fract() == 0.) {
            self.claim_real_power(&base, &exponent);
        }
        if let Some(whole) = only.filter(|whole| whole.fract() == 0. && whole.abs() <= LARGEST_UNROLLED_POWER) {
            let product = self.multiply_out(&base, whole.abs() as u32);
            let one = self.like(1., &base);
            return if whole < 0. { self.with(&one, Div, &product) } else { Value { constant: None, ..product } };
        }
        let size = if is_positive { base.clone() } else { self.apply(M::Abs, [&base]) };
        let magnitude = match helper {
            _ if only == Some(0.5) => {
                let rough = self.apply(M::Sqrt, [&size]);
                return self.exact_root(&size, rough, 2);
            }
            Some(helper) => self.helper(helper, &[size.clone(), exponent.clone()], size.ty),
            None => self.apply(M::Pow, [&size, &exponent]),
        };
        if is_positive {
            return magnitude;
        }
        let is_zero = self.with_number(&size, Equal, 0.);
        let magnitude = self.select(is_zero, size, magnitude);
        self.signed_power(magnitude, &base, &exponent, only)
    }

    /// `only` is the exponent, if that is one constant.
    fn signed_power(
        &mut self,
        magnitude: Value<'a>,
        base: &Value<'a>,
        exponent: &Value<'a>,
        only: Option<f64>,
    ) -> Value<'a> {
        match only.map(|exponent| exponent.rem_euclid(2.) == 1.) {
            Some(false) => return magnitude,
            Some(true) => {
                let sign = self.apply(M::Sign, [base]);
                return self.with(&magnitude, Mul, &sign);
            }
            None => {}
        }
        let half = self.with_number(exponent, Mul, 0.5);
        let parity = self.apply(M::Fract, [&half]);
        let (is_odd, sign, one) =
            (self.with_number(&parity, Equal, 0.5), self.apply(M::Sign, [base]), self.like(1., base));
        let sign = self.select(is_odd, sign, one.clone());
        let (signed, is_empty) = (self.with(&magnitude, Mul, &sign), self.with_number(exponent, Equal, 0.));
        self.select(is_empty, one, signed)
    }

    /// JavaScript has no finite number for `0 ** -1` or for `(-4) ** 0.5`.
    fn claim_real_power(&mut self, base: &Value<'a>, exponent: &Value<'a>) {
        let (either, both) = if base.ty.lanes().is_some_and(|(lanes, _)| lanes > 1) {
            (BitOr, BitAnd)
        } else {
            (BinaryOp::LogicalOr, BinaryOp::LogicalAnd)
        };
        let holds = match exponent.constant.as_ref().map(Const::numbers).as_deref() {
            Some(lanes) if lanes.iter().all(|lane| *lane > 0. && lane.fract() != 0.) => {
                self.with_number(base, GtEq, 0.)
            }
            Some(lanes) if lanes.iter().all(|lane| *lane < 0. && lane.fract() != 0.) => self.with_number(base, Gt, 0.),
            Some(lanes) if lanes.iter().all(|lane| *lane < 0.) => self.with_number(base, BinaryOp::NotEqual, 0.),
            _ => {
                let (part, size) = (self.apply(M::Fract, [exponent]), self.apply(M::Abs, [base]));
                let (is_whole, has_root) = (self.with_number(&part, Equal, 0.), self.with_number(base, GtEq, 0.));
                let (multiplies, divides) = (self.with_number(exponent, GtEq, 0.), self.with_number(&size, Gt, 0.));
                let (is_real, is_finite) =
                    (self.with(&is_whole, either, &has_root), self.with(&multiplies, either, &divides));
                self.with(&is_real, both, &is_finite)
            }
        };
        self.claim(holds, Claim::RealPower);
    }

    pub fn cube_root(&mut self, x: &Value<'a>) -> Value<'a> {
        let (size, sign, third) = (self.apply(M::Abs, [x]), self.apply(M::Sign, [x]), self.like(1. / 3., x));
        let rough = self.apply(M::Pow, [&size, &third]);
        let root = self.exact_root(&size, rough, 3);
        let (root, is_zero) = (self.with(&root, Mul, &sign), self.with_number(x, Equal, 0.));
        self.select(is_zero, x.clone(), root)
    }

    /// The exact root of an `f32` has few bits, so rounding a `rough` one to those finds it, if there is one.
    fn exact_root(&mut self, size: &Value<'a>, rough: Value<'a>, degree: u32) -> Value<'a> {
        let (single, dropped) =
            (self.cast(rough.clone(), Scalar::F32), f32::MANTISSA_DIGITS - f32::MANTISSA_DIGITS / degree);
        let bits = self.bitcast(single.clone(), single.ty.with_scalar(Scalar::U32));
        let raised = self.with_number(&bits, Add, f64::from(1u32 << (dropped - 1)));
        let leading = self.with_number(&raised, BitAnd, (u32::MAX << dropped).into());
        let short = self.bitcast(leading, single.ty);
        let (power, size) = (self.multiply_out(&short, degree), self.cast(size.clone(), Scalar::F32));
        let (is_exact, short) =
            (self.with(&power, Equal, &size), self.cast(short, rough.ty.scalar().unwrap_or(Scalar::F32)));
        self.select(is_exact, short, rough)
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
