//! The bit functions on integers of 64 and 16 bits, which Vulkan and Direct3D have only on 32.

use super::FunctionLowerer;
use super::place::Value;
use crate::frontend::types::BinaryOp::{Add, BitAnd, BitOr, BitXor, Equal, LShift, RShift, Sub};
use crate::frontend::types::{Scalar, UnaryOp};
use naga::MathFunction as M;

impl<'a> FunctionLowerer<'_, '_, 'a> {
    /// `None` if `function` is none of them.
    pub fn bit_function(&mut self, function: M, values: &[Value<'a>]) -> Option<Value<'a>> {
        let (x, scalar) = (&values[0], values[0].ty.scalar()?);
        let last = f64::from(scalar.bits() - 1);
        Some(match function {
            M::CountOneBits | M::CountLeadingZeros | M::CountTrailingZeros | M::ReverseBits => {
                let bits = self.cast(x.clone(), scalar.unsigned());
                let result = if scalar.bits() == 64 {
                    self.by_two_words(function, &bits)
                } else {
                    self.by_half_a_word(function, &bits)
                };
                self.cast(result, scalar)
            }
            M::FirstLeadingBit => {
                let sign = if scalar.is_unsigned() { self.like(0., x) } else { self.shifted(x, RShift, last) };
                let differing = self.with(x, BitXor, &sign);
                let (zeros, top) = (self.apply(M::CountLeadingZeros, [&differing]), self.like(last, x));
                self.with(&top, Sub, &zeros)
            }
            M::FirstTrailingBit => {
                let (zeros, is_zero, ones) =
                    (self.apply(M::CountTrailingZeros, [x]), self.with_number(x, Equal, 0.), self.all_ones(x));
                self.select(is_zero, ones, zeros)
            }
            M::ExtractBits | M::InsertBits => self.bit_field(function, values, scalar),
            _ => return None,
        })
    }

    fn shifted(&mut self, x: &Value<'a>, direction: crate::frontend::types::BinaryOp, amount: f64) -> Value<'a> {
        let amount = self.number(Scalar::U32, amount);
        self.with(x, direction, &amount)
    }

    fn all_ones(&mut self, like: &Value<'a>) -> Value<'a> {
        let zero = self.like(0., like);
        self.unary(UnaryOp::BitNot, zero)
    }

    fn by_half_a_word(&mut self, function: M, bits: &Value<'a>) -> Value<'a> {
        let word = self.cast(bits.clone(), Scalar::U32);
        let word = if function == M::CountTrailingZeros { self.with_number(&word, BitOr, 65536.) } else { word };
        let result = self.apply(function, [&word]);
        match function {
            M::CountLeadingZeros => self.with_number(&result, Sub, 16.),
            M::ReverseBits => self.shifted(&result, RShift, 16.),
            _ => result,
        }
    }

    fn by_two_words(&mut self, function: M, bits: &Value<'a>) -> Value<'a> {
        let upper = self.shifted(bits, RShift, 32.);
        let [low, high] = [bits.clone(), upper].map(|part| {
            let word = self.cast(part, Scalar::U32);
            self.apply(function, [&word])
        });
        if function == M::ReverseBits {
            let [low, high] = [low, high].map(|word| self.cast(word, Scalar::U64));
            let raised = self.shifted(&low, LShift, 32.);
            return self.with(&raised, BitOr, &high);
        }
        let sum = self.with(&low, Add, &high);
        let first = match function {
            M::CountLeadingZeros => high,
            M::CountTrailingZeros => low,
            _ => return sum,
        };
        let is_empty = self.with_number(&first, Equal, 32.);
        self.select(is_empty, sum, first)
    }

    fn bit_field(&mut self, function: M, values: &[Value<'a>], scalar: Scalar) -> Value<'a> {
        let (x, width) = (&values[0], self.number(Scalar::U32, scalar.bits().into()));
        let offset = self.apply(M::Min, [&values[values.len() - 2], &width]);
        let room = self.with(&width, Sub, &offset);
        let count = self.apply(M::Min, [&values[values.len() - 1], &room]);
        let (unused, is_empty) = (self.with(&width, Sub, &count), self.with_number(&count, Equal, 0.));
        if function == M::ExtractBits {
            let above = self.with(&room, Sub, &count);
            let raised = self.with(x, LShift, &above);
            let (field, zero) = (self.with(&raised, RShift, &unused), self.like(0., x));
            return self.select(is_empty, zero, field);
        }
        let unsigned = self.cast(x.clone(), scalar.unsigned());
        let ones = self.all_ones(&unsigned);
        let mask = self.with(&ones, RShift, &unused);
        let mask = self.with(&mask, LShift, &offset);
        let (mask, new) = (self.cast(mask, scalar), self.with(&values[1], LShift, &offset));
        let differing = self.with(x, BitXor, &new);
        let changed = self.with(&differing, BitAnd, &mask);
        let inserted = self.with(x, BitXor, &changed);
        self.select(is_empty, x.clone(), inserted)
    }
}
