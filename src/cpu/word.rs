//! Every scalar as one 32-bit word.

use naga::Scalar;

/// A scalar in a register. `true` has every bit set, so that it serves as a mask, and an `f16` is
/// held as the `f32` of the same value.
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

/// The register's word for `number` as a `scalar`.
pub fn word(scalar: Scalar, number: f64) -> u32 {
    match scalar {
        Scalar::BOOL => (number != 0.).word(),
        Scalar::I32 => (number as i32).word(),
        Scalar::U32 => number as u32,
        Scalar::F16 => half::f16::from_f64(number).to_f32().word(),
        _ => (number as f32).word(),
    }
}
