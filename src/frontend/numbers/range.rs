//! Interval arithmetic.

/// The numbers from `low` to `high`, either of which may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

impl Range {
    pub const EMPTY: Self = Self::new(f64::INFINITY, f64::NEG_INFINITY);
    pub const ANY: Self = Self::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const SIGNED: Self = Self::new(i32::MIN as f64, i32::MAX as f64);
    pub const UNSIGNED: Self = Self::new(0., u32::MAX as f64);
    /// The whole numbers that an `f32` holds with no gap.
    pub const SINGLE: Self = Self::around((1 << f32::MANTISSA_DIGITS) as f64);
    /// The same for JavaScript's doubles.
    pub const DOUBLE: Self = Self::around((1u64 << f64::MANTISSA_DIGITS) as f64);

    pub const fn new(low: f64, high: f64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: f64) -> Self {
        Self::new(value, value)
    }

    pub const fn around(magnitude: f64) -> Self {
        Self::new(-magnitude, magnitude)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn is_within(self, other: Self) -> bool {
        self.low >= other.low && self.high <= other.high
    }

    pub fn fits_a_word(self) -> bool {
        self.is_within(Self::SIGNED) || self.is_within(Self::UNSIGNED)
    }

    pub fn contains(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn magnitude(self) -> f64 {
        self.high.max(-self.low).max(0.)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn intersection(self, other: Self) -> Self {
        Some(Self::new(self.low.max(other.low), self.high.min(other.high)))
            .filter(|both| !both.is_empty())
            .unwrap_or(Self::EMPTY)
    }

    /// The values of `apply`, which must be monotone in each argument.
    pub fn corners(self, other: Self, apply: impl Fn(f64, f64) -> f64) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        let pairs = [self.low, self.high].into_iter().flat_map(|a| [other.low, other.high].map(|b| apply(a, b)));
        // Zero times no bound is zero, and any other corner with no value is covered by its neighbours.
        pairs.map(|value| Self::only(if value.is_nan() { 0. } else { value })).fold(Self::EMPTY, Self::hull)
    }

    /// The values of a rising function.
    pub fn map(self, apply: fn(f64) -> f64) -> Self {
        self.corners(self, |value, _| apply(value))
    }

    pub fn negated(self) -> Self {
        Self::new(-self.high, -self.low)
    }

    pub fn abs(self) -> Self {
        self.hull(self.negated()).intersection(Self::new(self.low.max(-self.high).max(0.), f64::INFINITY))
    }

    pub fn plus(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            Self::EMPTY
        } else {
            Self::new(self.low + other.low, self.high + other.high)
        }
    }

    /// A zero divisor is left out. `is_whole` says that the next nearest is then 1.
    pub fn divided(self, divisor: Self, is_whole: bool) -> Self {
        if !is_whole && divisor.contains(0.) {
            return Self::ANY;
        }
        let positive = Self::new(if is_whole { 1. } else { 0. }, f64::INFINITY);
        let quotients = |side: Self| self.corners(divisor.intersection(side), |a, b| a / b);
        quotients(positive).hull(quotients(positive.negated()))
    }

    pub fn remainder(self, divisor: Self, is_whole: bool) -> Self {
        if self.is_empty() || divisor.is_empty() {
            return Self::EMPTY;
        }
        let largest = (divisor.magnitude() - f64::from(u8::from(is_whole))).max(0.);
        self.hull(Self::only(0.)).intersection(Self::around(largest))
    }

    /// For an exponent that is whole and not negative.
    pub fn power(self, exponent: Self) -> Self {
        let largest = self.abs().corners(exponent, f64::powf);
        let is_even = exponent.low == exponent.high && exponent.low % 2. == 0.;
        if self.low >= 0. || is_even { largest } else { largest.hull(largest.negated()) }
    }

    /// What a bit operator makes of these numbers, as an integer whose values are `all`.
    pub fn wrapped(self, all: Self) -> Self {
        Some(self.map(f64::trunc)).filter(|whole| whole.is_within(all)).unwrap_or(all)
    }

    /// `self | other` or `self ^ other`, for signed words.
    pub fn mixed_bits(self, other: Self) -> Self {
        if self.is_empty() || other.is_empty() {
            return Self::EMPTY;
        }
        if other == Self::only(0.) {
            return self;
        }
        let both = self.hull(other);
        let above = ((both.high + 1.).max(-both.low) as u64).next_power_of_two() as f64;
        Self::new(if both.low < 0. { -above } else { 0. }, above - 1.)
    }

    /// `self & other`, for signed words.
    pub fn common_bits(self, other: Self) -> Self {
        let masks = [self, other].into_iter().filter(|side| side.low >= 0.);
        let limit = masks.map(|mask| Self::new(0., mask.high)).fold(Self::ANY, Self::intersection);
        self.mixed_bits(other).hull(Self::only(0.)).intersection(limit)
    }

    /// The powers of two that a shift by these amounts multiplies or divides by.
    pub fn shift_factors(self) -> Self {
        self.wrapped(Self::new(0., 31.)).map(f64::exp2)
    }
}
