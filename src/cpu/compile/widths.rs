//! Integers of 64 and 16 bits, and `bitcast` between sizes.
//!
//! An operation reads its operands as exact integers, and its result is wrapped to its type. So one
//! formula serves all four types.

use super::Compiler;
use crate::cpu::fault::{Outcome, unsupported};
use crate::cpu::machine::Reg;
use crate::cpu::word::{Packing, Word, bits, from_words, is_long_or_short, range, to_words, words_in};
use naga::{BinaryOperator as B, Expression, Handle, MathFunction as M, Scalar, ScalarKind, UnaryOperator};
use std::array::from_fn;

/// One scalar's registers, and its type.
type Operand<'r> = (&'r [Reg], Scalar);

/// From the operands, and how many bits the first has.
type Formula = fn([i128; 4], u32) -> i128;

fn ones(count: u32) -> i128 {
    (1 << count) - 1
}

/// How many bits it takes to write `x`, which is not negative.
fn significant(x: i128) -> i128 {
    (128 - x.leading_zeros()).into()
}

/// The offset and the count of a bit field, kept inside its integer.
fn field(offset: i128, count: i128, bits: u32) -> (u32, u32) {
    let offset = (offset as u32).min(bits);
    (offset, (count as u32).min(bits - offset))
}

fn operator(op: B) -> Formula {
    match op {
        B::Add => |[a, b, ..], _| a + b,
        B::Subtract => |[a, b, ..], _| a - b,
        B::Multiply => |[a, b, ..], _| a.wrapping_mul(b),
        B::Divide => |[a, b, ..], _| a.checked_div(b).unwrap_or(a),
        B::Modulo => |[a, b, ..], _| a.checked_rem(b).unwrap_or(0),
        B::And | B::LogicalAnd => |[a, b, ..], _| a & b,
        B::InclusiveOr | B::LogicalOr => |[a, b, ..], _| a | b,
        B::ExclusiveOr => |[a, b, ..], _| a ^ b,
        B::ShiftLeft => |[a, b, ..], bits| a << (b as u32 % bits),
        B::ShiftRight => |[a, b, ..], bits| a >> (b as u32 % bits),
        B::Equal => |[a, b, ..], _| (a == b).into(),
        B::NotEqual => |[a, b, ..], _| (a != b).into(),
        B::Less => |[a, b, ..], _| (a < b).into(),
        B::LessEqual => |[a, b, ..], _| (a <= b).into(),
        B::Greater => |[a, b, ..], _| (a > b).into(),
        B::GreaterEqual => |[a, b, ..], _| (a >= b).into(),
    }
}

fn builtin(function: M, is_signed: bool) -> Option<Formula> {
    Some(match function {
        M::Abs => |[x, ..], _| x.abs(),
        M::Sign => |[x, ..], _| x.signum(),
        M::Min => |[x, y, ..], _| x.min(y),
        M::Max => |[x, y, ..], _| x.max(y),
        M::Clamp => |[x, low, high, _], _| x.max(low).min(high),
        M::CountTrailingZeros => |[x, ..], bits| x.trailing_zeros().min(bits).into(),
        M::CountLeadingZeros => |[x, ..], bits| i128::from(bits) - significant(x & ones(bits)),
        M::CountOneBits => |[x, ..], bits| (x & ones(bits)).count_ones().into(),
        M::ReverseBits => |[x, ..], bits| x.reverse_bits() >> (128 - bits),
        M::FirstTrailingBit => |[x, ..], _| if x == 0 { -1 } else { x.trailing_zeros().into() },
        M::FirstLeadingBit => |[x, ..], _| significant(x.max(!x)) - 1,
        M::ExtractBits if is_signed => |[x, offset, count, _], bits| match field(offset, count, bits) {
            (_, 0) => 0,
            (offset, count) => x << (128 - offset - count) >> (128 - count),
        },
        M::ExtractBits => |[x, offset, count, _], bits| {
            let (offset, count) = field(offset, count, bits);
            x >> offset & ones(count)
        },
        M::InsertBits => |[x, new, offset, count], bits| {
            let (offset, count) = field(offset, count, bits);
            x & !(ones(count) << offset) | (new & ones(count)) << offset
        },
        _ => return None,
    })
}

/// WGSL clamps to the nearest integer that both types hold.
fn truncate(x: f32, from: Scalar, to: Scalar) -> i128 {
    let (least, most) = range(to).into_inner();
    let precision = if from == Scalar::F16 { half::f16::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS };
    (x as i128).clamp(least, most & !(most >> precision))
}

impl Compiler<'_> {
    /// Whether `expression` computes with an integer of 64 or 16 bits, or converts to one.
    pub fn has_other_width(&self, expression: &Expression) -> bool {
        match *expression {
            Expression::As { target, .. } if is_long_or_short(target) => true,
            Expression::As { expr: first, .. }
            | Expression::Unary { expr: first, .. }
            | Expression::Binary { left: first, .. }
            | Expression::Math { arg: first, .. } => is_long_or_short(self.scalar(first)),
            _ => false,
        }
    }

    /// Computes such an expression, whose scalars are `result`s.
    pub fn other_width(&mut self, expression: &Expression, result: Scalar) -> Outcome<Vec<Reg>> {
        match *expression {
            Expression::Unary { op: UnaryOperator::Negate, expr } => {
                self.lane_by_lane(&[expr], result, |[x, ..], _| -x)
            }
            Expression::Unary { expr, .. } => self.lane_by_lane(&[expr], result, |[x, ..], _| !x),
            Expression::Binary { op, left, right } => self.lane_by_lane(&[left, right], result, operator(op)),
            Expression::As { expr, .. } => self.convert(expr, result),
            Expression::Math { fun: M::Dot, arg, arg1: Some(other), .. } => {
                let products = self.lane_by_lane(&[arg, other], result, operator(B::Multiply))?;
                let terms: Vec<_> = products.chunks(words_in(result)).map(|term| (term, result)).collect();
                Ok(self.exactly(&terms, result, |terms, _| terms.iter().sum()))
            }
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments: Vec<_> = [Some(arg), arg1, arg2, arg3].into_iter().flatten().collect();
                match builtin(fun, result.kind == ScalarKind::Sint) {
                    Some(formula) => self.lane_by_lane(&arguments, result, formula),
                    None => unsupported(self.frame.span, &format!("`{fun:?}` of this type")),
                }
            }
            _ => unsupported(self.frame.span, "such expression"),
        }
    }

    fn convert(&mut self, operand: Handle<Expression>, to: Scalar) -> Outcome<Vec<Reg>> {
        let from = self.scalar(operand);
        match (from.kind, to.kind) {
            (ScalarKind::Float, _) => {
                let parts = self.words_of(operand)?.into_iter().flat_map(|x| (0..words_in(to)).map(move |at| (x, at)));
                let word = |(x, at)| self.map([x], move |[x]: [f32; 1]| to_words(to, truncate(x, from, to))[at]);
                Ok(parts.map(word).collect::<Vec<Reg>>())
            }
            (_, ScalarKind::Float) => self.lane_by_lane(&[operand], Scalar::U32, |[x, ..], _| (x as f32).word().into()),
            _ => self.lane_by_lane(&[operand], to, |[x, ..], _| x),
        }
    }

    /// A scalar beside a vector serves each of its lanes.
    fn lane_by_lane(&mut self, operands: &[Handle<Expression>], result: Scalar, formula: Formula) -> Outcome<Vec<Reg>> {
        let values = operands.iter().map(|&operand| Ok((self.words_of(operand)?, self.scalar(operand))));
        let values = values.collect::<Outcome<Vec<_>>>()?;
        let lanes = values.iter().map(|(regs, scalar)| regs.len() / words_in(*scalar)).max().unwrap_or(0);
        let lane = |lane: usize| {
            let operands = values
                .iter()
                .map(|&(ref regs, scalar)| (&regs[lane * words_in(scalar) % regs.len()..][..words_in(scalar)], scalar));
            self.exactly(&operands.collect::<Vec<_>>(), result, formula)
        };
        Ok((0..lanes).flat_map(lane).collect())
    }

    /// The registers of one scalar. Operands that are not given are zero.
    fn exactly(&mut self, operands: &[Operand], result: Scalar, formula: Formula) -> Vec<Reg> {
        let zero = self.constant(0u32);
        let regs = from_fn(|at| operands.get(at / 2).and_then(|(regs, _)| regs.get(at % 2)).map_or(zero, |reg| *reg));
        let types: [Scalar; 4] = from_fn(|at| operands.get(at).map_or(Scalar::U32, |(_, scalar)| *scalar));
        let word = |part: usize| {
            self.map(regs, move |words: [u32; 8]| {
                let operands = from_fn(|at| from_words(types[at], [words[2 * at], words[2 * at + 1]]));
                to_words(result, formula(operands, bits(types[0])))[part]
            })
        };
        (0..words_in(result)).map(word).collect()
    }

    /// An index as one word. One of 64 bits is clamped, so that it stays out of range.
    pub fn index_word(&mut self, index: Handle<Expression>) -> Outcome<Reg> {
        let regs = match self.scalar(index) {
            Scalar::U64 => self.lane_by_lane(&[index], Scalar::U32, |[x, ..], _| x.min(u32::MAX.into()))?,
            Scalar::I64 => {
                self.lane_by_lane(&[index], Scalar::I32, |[x, ..], _| x.clamp(i32::MIN.into(), i32::MAX.into()))?
            }
            _ => self.words_of(index)?,
        };
        self.liveness.need(&regs);
        Ok(regs[0])
    }

    pub fn bitcast(&mut self, operand: Handle<Expression>, to: Scalar) -> Outcome<Vec<Reg>> {
        let (regs, from, to) = (self.words_of(operand)?, Packing::of(self.scalar(operand)), Packing::of(to));
        Ok(match (from == Packing::Whole, to == Packing::Whole) {
            (true, true) => regs,
            (false, true) => {
                let join =
                    move |[low, high]: [u32; 2]| u32::from(from.narrow(low)) | u32::from(from.narrow(high)) << 16;
                regs.as_chunks().0.iter().map(|pair| self.map(*pair, join)).collect()
            }
            (true, false) => regs
                .into_iter()
                .flat_map(|word| [(word, 0), (word, 16)])
                .map(|(word, shift)| self.map([word], move |[word]: [u32; 1]| to.widen((word >> shift) as u16)))
                .collect(),
            (false, false) => {
                regs.into_iter().map(|x| self.map([x], move |[x]: [u32; 1]| to.widen(from.narrow(x)))).collect()
            }
        })
    }
}
