//! Tests what JavaScript would get right or report, at the expressions that the compiler has listed.

use super::Compiler;
use crate::cpu::fault::{Outcome, fault};
use crate::cpu::machine::{HELPER, Reg};
use crate::frontend::tree::{Check, Claim};
use naga::BinaryOperator::{self, Add, Divide, Modulo, Multiply, Subtract};
use naga::{Expression, Handle, ScalarKind};

const OVERFLOW: &str =
    "a GPU would wrap; use `Math.imul` or `| 0` if that is meant, or else make it a float: `x * 1.0`";
const ZERO_DIVISOR: &str = "JavaScript has no whole number for this; test the divisor first";

fn wording(check: Check) -> (&'static str, &'static str) {
    match check {
        Check::Overflow | Check::Holds(Claim::Fits) => ("this number overflows the 32 bits that hold it", OVERFLOW),
        Check::Divisor | Check::Holds(Claim::NonzeroDivisor) => ("this divisor is zero", ZERO_DIVISOR),
        Check::Whole => (
            "this is used as an integer, but is a fraction or too large",
            "a GPU would truncate or clamp it; round it, and keep it in range",
        ),
        Check::Holds(Claim::Present) => {
            ("this is absent, although `!` says that it is not", "a GPU would go on with zeros; test it first")
        }
        Check::Holds(Claim::Covered) => (
            "a `switch` in this function met a number that its enum lacks",
            "a GPU would return zeros; add a `default`",
        ),
        Check::Holds(Claim::RealPower) => (
            "this power is no finite number in JavaScript",
            "a GPU would go on with some number; keep the base above zero",
        ),
    }
}

impl Compiler<'_> {
    /// Compiles the test of `handle`, if it has one.
    pub fn check(&mut self, handle: Handle<Expression>) -> Outcome {
        let mark = self.frame.function.expressions.get_span(handle);
        let Some(&(span, check)) = self.shader.origins.checks.get(&mark.into()) else { return Ok(()) };
        let is_signed = self.scalar(handle).kind == ScalarKind::Sint;
        let failures = match (check, &self.frame.function.expressions[handle]) {
            (Check::Holds(_), Expression::Unary { .. }) => self.words_of(handle)?,
            (Check::Divisor, &Expression::Binary { op: Divide | Modulo, right, .. }) => {
                let divisor = self.words_of(right)?[0];
                vec![lanes!(self, [divisor]: u32 => divisor == 0)]
            }
            (Check::Overflow, &Expression::Binary { op: op @ (Add | Subtract | Multiply), left, right }) => {
                let operands = [self.words_of(left)?[0], self.words_of(right)?[0]];
                vec![self.overflows(op, operands, is_signed)]
            }
            (Check::Whole, &Expression::As { expr, .. }) => {
                let float = self.words_of(expr)?[0];
                vec![match is_signed {
                    true => lanes!(self, [float]: f32 => f64::from(float as i32) != f64::from(float)),
                    false => lanes!(self, [float]: f32 => f64::from(float as u32) != f64::from(float)),
                }]
            }
            _ => Vec::new(),
        };
        self.liveness.need(&failures);
        for fails in failures {
            self.push(move |machine| {
                if machine.count_active(fails) == 0 {
                    return Ok(());
                }
                // A helper works on made-up inputs, and its results are dropped.
                machine.each_active(|machine, lane| {
                    match machine.get::<u32>(fails, lane) != 0 && !machine.get::<bool>(HELPER, lane) {
                        true => fault(span.into(), lane, wording(check).0.into(), wording(check).1),
                        false => Ok(()),
                    }
                })
            });
        }
        Ok(())
    }

    fn overflows(&mut self, op: BinaryOperator, [a, b]: [Reg; 2], is_signed: bool) -> Reg {
        match (op, is_signed) {
            (Add, true) => lanes!(self, [a, b]: i32 => a.checked_add(b).is_none()),
            (Add, false) => lanes!(self, [a, b]: u32 => a.checked_add(b).is_none()),
            (Subtract, true) => lanes!(self, [a, b]: i32 => a.checked_sub(b).is_none()),
            (Subtract, false) => lanes!(self, [a, b]: u32 => a < b),
            (_, true) => lanes!(self, [a, b]: i32 => a.checked_mul(b).is_none()),
            (_, false) => lanes!(self, [a, b]: u32 => a.checked_mul(b).is_none()),
        }
    }
}
