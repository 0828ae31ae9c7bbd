//! The objects of JavaScript's library that a shader has.

use super::{Builtin, CONSTANTS};

#[derive(Clone, Copy, PartialEq)]
pub enum Library {
    Math,
    Number,
    /// Only called: as `Array.from(...)` and `new Array(n).fill(...)`.
    Array,
}

/// The members of `Math` that are the free function of the same name.
const MATH_FUNCTIONS: &str = "abs cbrt ceil cos exp expm1 floor hypot log log10 log1p log2 sign sin sqrt tan trunc";

const NUMBER_CONSTANTS: [(&str, f64); 3] =
    [("EPSILON", f64::EPSILON), ("MAX_SAFE_INTEGER", 9007199254740991.), ("MIN_SAFE_INTEGER", -9007199254740991.)];

impl Library {
    pub const ALL: [Self; 3] = [Self::Math, Self::Number, Self::Array];

    pub fn name(self) -> &'static str {
        ["Math", "Number", "Array"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|library| library.name() == name)
    }

    /// The builtin that calling its member `name` calls.
    pub fn function(self, name: &str) -> Option<&'static [Builtin]> {
        match self {
            Self::Math if MATH_FUNCTIONS.split(' ').any(|known| known == name) => Some(&Builtin::named(name)?[..1]),
            _ => Builtin::named(&format!("{}.{name}", self.name())),
        }
    }

    fn constants(self) -> impl Iterator<Item = (&'static str, f64)> {
        let of_math = CONSTANTS.iter().filter(move |constant| constant.in_math && self == Self::Math);
        let of_number = NUMBER_CONSTANTS.into_iter().filter(move |_| self == Self::Number);
        of_math.map(|constant| (constant.name, constant.value)).chain(of_number)
    }

    pub fn constant(self, name: &str) -> Option<f64> {
        self.constants().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub fn members(self) -> impl Iterator<Item = &'static str> {
        let shared = MATH_FUNCTIONS.split(' ').filter(move |_| self == Self::Math);
        let own = Builtin::all().iter().filter_map(move |row| row.name.strip_prefix(self.name())?.strip_prefix('.'));
        shared.chain(own).chain(self.constants().map(|(name, _)| name))
    }
}
