//! `%` on floats, which is exact in JavaScript.
//!
//! A GPU computes `x - y * trunc(x / y)`. That is wrong by a whole `y` when the quotient rounds
//! across an integer, and has no right digit left once the quotient is large. So the mantissas are
//! divided as integers instead.

use super::FunctionLowerer;

use super::place::Value;
use crate::frontend::types::BinaryOp::{BitAnd, BitOr, Equal, GtEq, LShift, Lt, Mod, Mul, RShift, Sub};
use crate::frontend::types::{BOOL, Scalar, Ty};
use naga::{Expression, Function, FunctionResult, Handle, MathFunction as M, RelationalFunction, Statement};

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
/// How far a mantissa can move left and still fit a `u32`.
const SPARE_BITS: u32 = u32::BITS - f32::MANTISSA_DIGITS;

/// Whether the GPU's own `%` is exact for this divisor, as it is for a power of two. Below 1, the
/// quotient could overflow.
pub fn divides_exactly(divisor: &Value) -> bool {
    let is_exact = |lane: &f64| lane.abs() >= 1. && lane.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - 1;
    divisor.constant.as_ref().is_some_and(|known| known.fitted(divisor.ty).iter().all(is_exact))
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// `x % y`, where both have one type.
    pub fn remainder(&mut self, x: Value<'a>, y: Value<'a>) -> Value<'a> {
        let (scalar, ty) = (x.ty.scalar().unwrap_or(Scalar::F32), x.ty.with_scalar(Scalar::F32));
        let arguments = [x, y].map(|operand| self.cast(operand, Scalar::F32).expr).into();
        let function = self.module.remainders.get(&ty).copied().unwrap_or_else(|| self.remainder_function(ty));
        let result = self.code.unemitted(Expression::CallResult(function));
        self.code.push(Statement::Call { function, arguments, result: Some(result) });
        self.cast(Value::new(result, ty), scalar)
    }

    fn remainder_function(&mut self, ty: Ty<'a>) -> Handle<Function> {
        let (caller, handle) = (std::mem::take(&mut self.code), self.module.ty(ty));
        self.code.function.name = Some(format!("remainder_{}", self.checked.types.identifier(ty)));
        self.code.function.result = Some(FunctionResult { ty: handle, binding: None });
        let [x, y] = ["x", "y"].map(|name| Value::new(self.argument(name, handle, None), ty));
        let value = Some(self.long_division(&x, &y).expr);
        self.code.push(Statement::Return { value });
        let function = std::mem::replace(&mut self.code, caller).finish();
        let function = self.module.module.functions.append(function, naga::Span::UNDEFINED);
        self.module.claims.push((3, function));
        self.module.remainders.insert(ty, function);
        function
    }

    fn long_division(&mut self, x: &Value<'a>, y: &Value<'a>) -> Value<'a> {
        let (size, limit) = (self.apply(M::Abs, [x]), self.apply(M::Abs, [y]));
        let ((dividend, high), (divisor, low)) = (self.take_apart(&size), self.take_apart(&limit));
        let higher = self.apply(M::Max, [&high, &low]);
        let gap = self.with(&higher, Sub, &low);
        let (rest, gap) = (self.variable("rest", dividend), self.variable("gap", gap));
        self.in_loop(None, |this| {
            let body = this.block(|body| {
                let (before, left) = (body.load(&rest), body.load(&gap));
                let most = body.like(SPARE_BITS.into(), &left);
                let shift = body.apply(M::Min, [&left, &most]);
                let shifted = body.with(&before, LShift, &shift);
                let (after, left) = (body.with(&shifted, Mod, &divisor), body.with(&left, Sub, &shift));
                body.store(&rest, after);
                body.store(&gap, left);
            });
            let mut break_if = None;
            let continuing = this.block(|body| {
                let left = body.load(&gap);
                let is_done = body.with_number(&left, Equal, 0.);
                let all = |[argument]: [_; 1]| Expression::Relational { fun: RelationalFunction::All, argument };
                break_if = Some(if is_done.ty == BOOL { is_done } else { body.operation([is_done], BOOL, all) }.expr);
            });
            Statement::Loop { body, continuing, break_if }
        });
        let (rest, scale) = (self.load(&rest), self.with_number(&low, LShift, FRACTION_BITS.into()));
        let (rest, scale) = (self.cast(rest, Scalar::F32), self.bitcast(scale, x.ty));
        let fraction = self.with_number(&rest, Mul, f32::EPSILON.into());
        let (magnitude, sign) = (self.with(&fraction, Mul, &scale), self.apply(M::Sign, [x]));
        let (signed, is_whole_rest) = (self.with(&magnitude, Mul, &sign), self.with(&size, Lt, &limit));
        let exact = self.select(is_whole_rest, x.clone(), signed);
        // Zero, infinity and NaN have no mantissa, so those get the device's own answer.
        let (can_divide, is_finite) =
            (self.with_number(&limit, GtEq, f32::MIN_POSITIVE.into()), self.with_number(&high, Lt, 255.));
        let modulo = |[left, right]: [_; 2]| Expression::Binary { op: naga::BinaryOperator::Modulo, left, right };
        let own = self.operation([x.clone(), y.clone()], x.ty, modulo);
        let result = self.select(can_divide, exact, own.clone());
        self.select(is_finite, result, own)
    }

    /// The mantissa, with its leading 1, and the biased exponent of a float that is not negative.
    fn take_apart(&mut self, size: &Value<'a>) -> (Value<'a>, Value<'a>) {
        let (bits, one) = (self.bitcast(size.clone(), size.ty.with_scalar(Scalar::U32)), f64::from(1 << FRACTION_BITS));
        let fraction = self.with_number(&bits, BitAnd, one - 1.);
        (self.with_number(&fraction, BitOr, one), self.with_number(&bits, RShift, FRACTION_BITS.into()))
    }
}
