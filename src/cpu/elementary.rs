//! Rounding, sines, exponentials and logarithms with no call and no table, so that a row of them vectorises.
//!
//! Each curve is a Taylor series in `f64` on a reduced argument, cut off far below the precision of `f32`.

use std::f64::consts::{FRAC_1_PI, LN_2, LOG2_E, SQRT_2};

/// Adding this rounds a double to a whole number, which is then in the low bits of the sum.
const ROUNDER: f64 = (3u64 << 51) as f64;
/// π in two parts. The first is short, so its product with a count of turns is exact.
const PI: [f64; 2] = [3.141_592_653_468_251_2, 1.215_420_101_301_238_4e-10];

/// From here up, every `f32` is whole.
const WHOLE: f32 = 8_388_608.;

#[inline(always)]
pub fn round(x: f32) -> f32 {
    if x.abs() < WHOLE { (x.abs() + WHOLE - WHOLE).copysign(x) } else { x }
}

#[inline(always)]
pub fn floor(x: f32) -> f32 {
    let near = round(x);
    if near > x { near - 1. } else { near }
}

#[inline(always)]
pub fn trunc(x: f32) -> f32 {
    floor(x.abs()).copysign(x)
}

/// The word of the whole part of `x`, kept from `least` to `most`. NaN gives zero.
#[inline(always)]
pub fn whole_bits(x: f32, least: f32, most: f32) -> u32 {
    let whole = if x.is_nan() { 0. } else { trunc(x.clamp(least, most)) };
    (f64::from(whole) + ROUNDER).to_bits() as u32
}

/// Whether `x` is too large for [`sin`] and [`cos`] to reduce.
#[inline(always)]
pub fn is_huge_angle(x: f32) -> bool {
    x.abs() > 1e6
}

/// The polynomial with these coefficients, lowest first.
#[inline(always)]
fn series<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for index in (0..N - 1).rev() {
        sum = sum * x + coefficients[index];
    }
    sum
}

/// `1 / n!` for each of `ns`.
const fn inverse_factorials<const N: usize>(ns: [u32; N]) -> [f64; N] {
    let (mut inverses, mut index, mut n, mut factorial) = ([0.; N], 0, 1, 1.);
    while index < N {
        factorial *= n as f64;
        if n == ns[index] {
            inverses[index] = 1. / factorial;
            index += 1;
        }
        n += 1;
    }
    inverses
}

/// The sine of `x + phase * π`.
#[inline(always)]
fn wave(x: f32, phase: f64) -> f32 {
    let x = f64::from(x);
    let rounded = x * FRAC_1_PI + phase + ROUNDER;
    let half_turns = rounded - ROUNDER - phase;
    let rest = x - half_turns * PI[0] - half_turns * PI[1];
    let sine = rest * series(-rest * rest, const { inverse_factorials([1, 3, 5, 7, 9, 11, 13]) });
    f64::from_bits(sine.to_bits() ^ rounded.to_bits() << 63) as f32
}

#[inline(always)]
pub fn sin(x: f32) -> f32 {
    wave(x, 0.)
}

#[inline(always)]
pub fn cos(x: f32) -> f32 {
    wave(x, 0.5)
}

/// A power of two and a small number, for which `2^x` is `power * (1 + small)`.
#[inline(always)]
fn split_exp2(x: f64) -> (f64, f64) {
    // An `f32` is zero or infinite well before this.
    let x = x.clamp(-200., 200.);
    let rounded = x + ROUNDER;
    let rest = (x - (rounded - ROUNDER)) * LN_2;
    let small = rest * series(rest, const { inverse_factorials([1, 2, 3, 4, 5, 6, 7, 8, 9]) });
    (f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52), small)
}

#[inline(always)]
fn wide_exp2(x: f64) -> f32 {
    let (power, small) = split_exp2(x);
    (power * (1. + small)) as f32
}

#[inline(always)]
fn wide_log2(x: f32) -> f64 {
    // Counting from the root of a half puts the mantissa around 1, where the series is shortest.
    let bits = f64::from(x).to_bits();
    let exponent = bits.wrapping_sub((SQRT_2 / 2.).to_bits()).cast_signed() >> 52;
    let mantissa = f64::from_bits(bits.wrapping_sub(exponent.cast_unsigned() << 52));
    let ratio = (mantissa - 1.) / (mantissa + 1.);
    let atanh = ratio * series(ratio * ratio, [1., 1. / 3., 1. / 5., 1. / 7., 1. / 9., 1. / 11., 1. / 13., 1. / 15.]);
    let ordinary = f64::from(exponent as i32) + 2. * LOG2_E * atanh;
    let at_the_ends = if x == 0. { f64::NEG_INFINITY } else { f64::from(x.sqrt()) };
    if x > 0. && x < f32::INFINITY { ordinary } else { at_the_ends }
}

#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    wide_exp2(x.into())
}

#[inline(always)]
pub fn exp(x: f32) -> f32 {
    wide_exp2(f64::from(x) * LOG2_E)
}

#[inline(always)]
pub fn log2(x: f32) -> f32 {
    wide_log2(x) as f32
}

#[inline(always)]
pub fn log(x: f32) -> f32 {
    (wide_log2(x) * LN_2) as f32
}

/// As in WGSL, a negative base gives NaN.
#[inline(always)]
pub fn pow(base: f32, exponent: f32) -> f32 {
    let power = wide_exp2(wide_log2(base) * f64::from(exponent));
    if base == 1. || exponent == 0. && base >= 0. { 1. } else { power }
}

#[inline(always)]
pub fn tanh(x: f32) -> f32 {
    let (power, small) = split_exp2(f64::from(x) * (2. * LOG2_E));
    let exp_minus_one = power * small + (power - 1.);
    ((exp_minus_one / (exp_minus_one + 2.)) as f32).copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: [f32; 10] =
        [0., -0., 1., -1., 2., f32::MAX, f32::MIN_POSITIVE, f32::INFINITY, f32::NEG_INFINITY, f32::NAN];

    fn assert_within_an_ulp(ours: f32, right: f64, call: impl Fn() -> String) {
        let right = right as f32;
        let is_close = ours.to_bits().abs_diff(right.to_bits()) <= 1 || ours.is_nan() && right.is_nan();
        assert!(is_close, "{} is {right:e}, and not {ours:e}", call());
    }

    #[test]
    fn each_function_agrees_with_the_standard_library_in_doubles() {
        type Pair = (&'static str, fn(f32) -> f32, fn(f64) -> f64);
        let functions: [Pair; 7] = [
            ("sin", sin, f64::sin),
            ("cos", cos, f64::cos),
            ("exp", exp, f64::exp),
            ("exp2", exp2, f64::exp2),
            ("log", log, f64::ln),
            ("log2", log2, f64::log2),
            ("tanh", tanh, f64::tanh),
        ];
        let near_zeros = (1..600_000).step_by(7).map(|n| (f64::from(n) * std::f64::consts::FRAC_PI_2) as f32);
        for x in (0..=u32::MAX).step_by(40_009).map(f32::from_bits).chain(near_zeros).chain(EDGES) {
            for (name, ours, right) in &functions[if is_huge_angle(x) { 2 } else { 0 }..] {
                assert_within_an_ulp(ours(x), right(x.into()), || format!("{name}({x:e})"));
            }
        }
    }

    #[test]
    fn a_whole_part_is_that_of_a_cast() {
        for x in (0..=u32::MAX).step_by(40_009).map(f32::from_bits).chain(EDGES) {
            assert_eq!(whole_bits(x, -2e9, 2e9).cast_signed(), (x as i32).clamp(-2_000_000_000, 2_000_000_000), "{x}");
            assert_eq!(whole_bits(x, 0., 4e9), (x as u32).min(4_000_000_000), "{x}");
        }
    }

    #[test]
    fn powers_agree_too_and_whole_ones_are_exact() {
        let mut random = fastrand::Rng::with_seed(1);
        let seeded = std::iter::repeat_with(|| (random.f32() * 4., (random.f32() - 0.5) * 200.)).take(100_000);
        let edges = EDGES.into_iter().filter(|base| base.is_sign_positive() && !base.is_nan());
        for (base, exponent) in seeded.chain(edges.flat_map(|base| EDGES.map(|exponent| (base, exponent)))) {
            let right = f64::from(base).powf(exponent.into());
            assert_within_an_ulp(pow(base, exponent), right, || format!("pow({base:e}, {exponent:e})"));
        }
        for (base, exponent) in (1..=15u8).flat_map(|base| (0..=6u8).map(move |exponent| (base, exponent))) {
            assert_eq!(pow(base.into(), exponent.into()), u32::from(base).pow(exponent.into()) as f32);
        }
        assert!(pow(-2., 2.).is_nan());
    }
}
