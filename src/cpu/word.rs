//! Every scalar as one 32-bit word, or as two with the low one first.

use half::f16;
use naga::{ArraySize, Handle, Module, Scalar, ScalarKind, Type, TypeInner};
use std::ops::RangeInclusive;

/// A scalar in a register. `true` has every bit set, so that it serves as a mask, and a scalar of
/// 16 bits is held as the `f32`, `i32` or `u32` of the same value.
pub trait Word: Copy + 'static {
    fn from_word(word: u32) -> Self;
    fn word(self) -> u32;
}

macro_rules! words {
    ($($ty:ty, $from:expr, $to:expr;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn from_word(word: u32) -> Self { $from(word) }
            #[inline(always)]
            fn word(self) -> u32 { $to(self) }
        }
    )*};
}

words! {
    u32, std::convert::identity, std::convert::identity;
    i32, u32::cast_signed, i32::cast_unsigned;
    f32, f32::from_bits, f32::to_bits;
    bool, |word| word != 0, |truth| u32::from(truth).wrapping_neg();
}

/// The register's word for `number` as a `scalar`, or the low word of a small one of 64 bits.
pub fn word(scalar: Scalar, number: f64) -> u32 {
    match scalar {
        Scalar::BOOL => (number != 0.).word(),
        Scalar::I32 | Scalar::I16 => (number as i32).word(),
        Scalar::U32 | Scalar::U16 | Scalar::U64 | Scalar::I64 => number as u32,
        Scalar::F16 => f16::from_f64(number).to_f32().word(),
        _ => (number as f32).word(),
    }
}

pub fn double_words(number: f64) -> [u32; 2] {
    [number.to_bits() as u32, (number.to_bits() >> 32) as u32]
}

pub fn double_of([low, high]: [u32; 2]) -> f64 {
    f64::from_bits(u64::from(high) << 32 | u64::from(low))
}

pub fn words_in(scalar: Scalar) -> usize {
    usize::from(scalar.width).div_ceil(4)
}

/// The words of a value of this type. An array whose length is not a constant counts as empty.
pub fn scalar_words(module: &Module, ty: Handle<Type>) -> usize {
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => words_in(scalar),
        TypeInner::Vector { size, scalar } => size as usize * words_in(scalar),
        TypeInner::Matrix { columns, rows, scalar } => columns as usize * rows as usize * words_in(scalar),
        TypeInner::Array { base, size: ArraySize::Constant(count), .. } => {
            scalar_words(module, base) * count.get() as usize
        }
        TypeInner::Array { .. } => 0,
        TypeInner::Struct { ref members, .. } => members.iter().map(|member| scalar_words(module, member.ty)).sum(),
        _ => 1,
    }
}

pub fn is_long_or_short(scalar: Scalar) -> bool {
    matches!(scalar.kind, ScalarKind::Sint | ScalarKind::Uint) && scalar.width != 4
}

pub fn bits(scalar: Scalar) -> u32 {
    8 * u32::from(scalar.width)
}

/// The values of an integer type.
pub fn range(scalar: Scalar) -> RangeInclusive<i128> {
    let count = 1 << bits(scalar);
    if scalar.kind == ScalarKind::Sint { -count / 2..=count / 2 - 1 } else { 0..=count - 1 }
}

/// The integer or the `bool` that words hold. Only one of 64 bits looks at the second.
pub fn from_words(scalar: Scalar, [low, high]: [u32; 2]) -> i128 {
    let long = u64::from(high) << 32 | u64::from(low);
    match scalar {
        Scalar::U64 => long.into(),
        Scalar::I64 => long.cast_signed().into(),
        Scalar::I32 | Scalar::I16 => low.cast_signed().into(),
        Scalar::BOOL => (low != 0).into(),
        _ => low.into(),
    }
}

/// The words of `value`, wrapped to an integer type or tested as a `bool`.
pub fn to_words(scalar: Scalar, value: i128) -> [u32; 2] {
    match scalar {
        Scalar::BOOL => [(value != 0).word(), 0],
        Scalar::I16 | Scalar::U16 => [Packing::of(scalar).widen(value as u16), 0],
        _ => [value as u32, (value >> 32) as u32],
    }
}

/// How a register's word lies in a buffer: whole, or as the 16 bits of this type.
#[derive(Clone, Copy, PartialEq)]
pub enum Packing {
    Whole,
    F16,
    I16,
    U16,
}

impl Packing {
    pub fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::F16 => Self::F16,
            Scalar::I16 => Self::I16,
            Scalar::U16 => Self::U16,
            _ => Self::Whole,
        }
    }

    pub fn widen(self, bits: u16) -> u32 {
        match self {
            Self::F16 => f16::from_bits(bits).to_f32().word(),
            Self::I16 => i32::from(bits.cast_signed()).word(),
            Self::U16 | Self::Whole => bits.into(),
        }
    }

    pub fn narrow(self, word: u32) -> u16 {
        if self == Self::F16 { f16::from_f32(f32::from_word(word)).to_bits() } else { word as u16 }
    }
}
