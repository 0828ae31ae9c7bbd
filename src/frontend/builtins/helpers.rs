//! The functions of `helpers.ts`, which later stages call where no GPU operation has JavaScript's result.

use crate::frontend::types::Scalar;

/// A whole constant exponent up to this is multiplied out, which is both quicker and exact.
pub const LARGEST_UNROLLED_POWER: f64 = 32.;

/// One that takes scalars works on vectors lane by lane, and on `f16` by way of `f32`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    BitsOfFloat,
    FloatOr,
    FloorQuotient,
    FloatQuotient,
    FloatFloorQuotient,
    IntegerPower,
    WholePower,
    RoundedSum,
    RoundedDifference,
    WideOfSigned,
    WideOfUnsigned,
    WideOfFloat,
    FloatOfWide,
    WideOr,
    WideNegation,
    WideSum,
    WideDifference,
    WideProduct,
    WidePower,
    WideOrder,
    WideMin,
    WideMax,
    WideMagnitude,
    WideRemainder,
    WideQuotient,
    WideFloorQuotient,
    FirstTrip,
    NodeOfTrip,
    TripInTreeOrder,
    DoubleOfWide,
    /// The function of `doubles.ts` that has this name.
    Double(&'static str),
}

impl Helper {
    /// What the steps of a kernel may call.
    pub const OF_KERNELS: [Self; 3] = [Self::FirstTrip, Self::NodeOfTrip, Self::TripInTreeOrder];

    /// What an operation on `f64` may call.
    #[rustfmt::skip]
    pub const OF_DOUBLES: [&str; 24] = [
        "double_sum", "double_product", "double_quotient", "double_remainder", "double_root",
        "double_sin", "double_cos",
        "double_floor", "double_ceil", "double_trunc", "double_round", "double_round_up", "double_sign",
        "double_min", "double_max", "double_less", "double_at_most", "double_equal",
        "double_of_f32", "double_of_i32", "double_of_u32", "double_to_f32", "double_to_i32", "double_to_u32",
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::BitsOfFloat => "bits_of_float",
            Self::FloatOr => "float_as_i32_or",
            Self::FloorQuotient => "floor_quotient",
            Self::FloatQuotient => "float_quotient",
            Self::FloatFloorQuotient => "float_floor_quotient",
            Self::IntegerPower => "integer_power",
            Self::WholePower => "whole_power",
            Self::RoundedSum => "rounded_sum",
            Self::RoundedDifference => "rounded_difference",
            Self::WideOfSigned => "wide_of_i32",
            Self::WideOfUnsigned => "wide_of_u32",
            Self::WideOfFloat => "wide_of_f32",
            Self::FloatOfWide => "wide_to_f32",
            Self::WideOr => "wide_as_i32_or",
            Self::WideNegation => "wide_negation",
            Self::WideSum => "wide_sum",
            Self::WideDifference => "wide_difference",
            Self::WideProduct => "wide_product",
            Self::WidePower => "wide_power",
            Self::WideOrder => "wide_order",
            Self::WideMin => "wide_min",
            Self::WideMax => "wide_max",
            Self::WideMagnitude => "wide_magnitude",
            Self::WideRemainder => "wide_remainder",
            Self::WideQuotient => "wide_quotient",
            Self::WideFloorQuotient => "wide_floor_quotient",
            Self::FirstTrip => "first_trip",
            Self::NodeOfTrip => "node_of_trip",
            Self::TripInTreeOrder => "trip_in_tree_order",
            Self::DoubleOfWide => "wide_to_f64",
            Self::Double(name) => name,
        }
    }

    /// What `base ** exponent` needs to be exact, given the lanes of those that are constants.
    pub fn for_power(scalar: Scalar, base: Option<&[f64]>, exponent: Option<&[f64]>) -> Option<Self> {
        let only = exponent.and_then(|lanes| lanes.iter().all(|lane| *lane == lanes[0]).then_some(lanes[0]));
        let is_unrolled = only.is_some_and(|power| power.fract() == 0. && power.abs() <= LARGEST_UNROLLED_POWER);
        if scalar.is_integer() {
            return (!is_unrolled || only < Some(0.)).then_some(Self::IntegerPower);
        }
        // A whole number comes only of a whole base or its inverse, and of an exponent that takes few square roots.
        let is_whole = |value: f64| (value as f32).fract() == 0.;
        let base_may = base.is_none_or(|lanes| lanes.iter().any(|lane| is_whole(*lane) || is_whole(1. / lane)));
        let may_stay_small = |power: &&f64| power.abs() <= f32::MANTISSA_DIGITS.into();
        let exponent_may = exponent.is_none_or(|lanes| {
            lanes.iter().filter(may_stay_small).any(|lane| is_whole(lane * 16.) || *lane as f32 == 1. / 3.)
        });
        (base_may && exponent_may && !is_unrolled && only != Some(0.5)).then_some(Self::WholePower)
    }
}
