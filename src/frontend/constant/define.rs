//! What a host sets a constant to.

/// A value for [`Frontend::define`](crate::Frontend::define). Numbers, `bool` and strings convert to it.
#[derive(Clone, Debug, PartialEq)]
pub enum Define {
    /// A number, or 0 or 1 for a `bool`.
    Number(f64),
    /// A key, or the name of an enum's member.
    Word(String),
}

macro_rules! from_numbers {
    ($($ty:ty)*) => {$(
        impl From<$ty> for Define {
            fn from(value: $ty) -> Self {
                Self::Number(value.into())
            }
        }
    )*};
}

from_numbers!(bool u8 u16 u32 i8 i16 i32 half::f16 f32 f64);

impl From<&str> for Define {
    fn from(word: &str) -> Self {
        Self::Word(word.to_owned())
    }
}

impl From<String> for Define {
    fn from(word: String) -> Self {
        Self::Word(word)
    }
}

impl std::fmt::Display for Define {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(formatter),
            Self::Word(word) => word.fmt(formatter),
        }
    }
}
