//! naga's own `f64`, which only a module compiled with `Float64::Native` has. Each takes two registers.

use super::Compiler;
use crate::cpu::fault::{Outcome, unsupported};
use crate::cpu::machine::Reg;
use crate::cpu::word::{Word, double_of, double_words, word, words_in};
use naga::{BinaryOperator as B, Expression, Handle, MathFunction as M, Scalar, TypeInner, UnaryOperator};
use std::array::from_fn;

/// Every operand and result fits a double, with `true` as 1.
type Formula = fn(f64, f64) -> f64;

fn operator(op: B) -> Option<Formula> {
    Some(match op {
        B::Add => |a, b| a + b,
        B::Subtract => |a, b| a - b,
        B::Multiply => |a, b| a * b,
        B::Divide => |a, b| a / b,
        B::Equal => |a, b| (a == b).into(),
        B::NotEqual => |a, b| (a != b).into(),
        B::Less => |a, b| (a < b).into(),
        B::LessEqual => |a, b| (a <= b).into(),
        B::Greater => |a, b| (a > b).into(),
        B::GreaterEqual => |a, b| (a >= b).into(),
        _ => return None,
    })
}

fn read(scalar: Scalar, words: [u32; 2]) -> f64 {
    match scalar {
        Scalar::F64 => double_of(words),
        Scalar::I32 => i32::from_word(words[0]).into(),
        Scalar::U32 => words[0].into(),
        _ => f32::from_word(words[0]).into(),
    }
}

impl Compiler<'_> {
    /// Computes `expression`, if it works on a double or converts to one.
    pub fn on_doubles(&mut self, expression: &Expression, result: Scalar) -> Option<Outcome<Vec<Reg>>> {
        let (operands, formula): (_, Option<Formula>) = match *expression {
            Expression::Binary { op, left, right } => ([left, right], operator(op)),
            Expression::Unary { op: UnaryOperator::Negate, expr } => ([expr; 2], Some(|x, _| -x)),
            Expression::Math { fun, arg, .. } => ([arg; 2], (fun == M::Sqrt).then_some(|x, _| x.sqrt())),
            Expression::As { expr, .. } => ([expr; 2], Some(|x, _| x)),
            _ => return None,
        };
        if self.scalar(operands[0]) != Scalar::F64 && result != Scalar::F64 {
            return None;
        }
        Some(match (formula, self.inner(operands[0])) {
            (Some(formula), &TypeInner::Scalar(from)) => self.double(operands, from, result, formula),
            _ => unsupported(self.frame.span, "such operation on a native `f64`"),
        })
    }

    fn double(
        &mut self,
        [left, right]: [Handle<Expression>; 2],
        from: Scalar,
        to: Scalar,
        formula: Formula,
    ) -> Outcome<Vec<Reg>> {
        let operands = [self.words_of(left)?, self.words_of(right)?];
        let regs = from_fn(|at| operands[at / 2][at % words_in(from)]);
        let part = |part: usize| {
            self.map(regs, move |[a, b, c, d]: [u32; 4]| {
                let value = formula(read(from, [a, b]), read(from, [c, d]));
                if to == Scalar::F64 { double_words(value)[part] } else { word(to, value) }
            })
        };
        Ok((0..words_in(to)).map(part).collect())
    }
}
