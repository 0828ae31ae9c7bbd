//! Plain numbers: those that mean what they do in JavaScript, because no one wrote a GPU integer.
//!
//! The checker only says *that* a number is plain. The stage `numbers` then decides what holds it,
//! and no later stage sees these types.

use super::{Scalar, Ty};
use crate::source::Span;

/// Where a plain number comes from, or where it is kept. The operators treat them all alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plain {
    /// Made of whole literals alone. Where it must have a type and nothing says which, it is `f32`.
    Literal,
    /// Made from `Math.floor` or its kin on a float, so `f32` holds it.
    Rounded,
    /// Made from a counter, a length or an enum member. Its type, if it must have one, is `i32`.
    Integer,
    /// What a bit operator gives. A declared integer takes its bits.
    Bits,
    /// An enum, a union of whole literals or a length, whose layout is that of this integer.
    Held(Scalar),
    /// An element, a field or a type argument. All that have one site are held alike.
    Shared(Site),
    /// It started plain and was given this declared integer. It reads as one, except under `/`.
    Adopted(Scalar),
}

/// The list, object literal or call that made a type, and which of its parts is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site(pub Span, pub u32);

pub const PLAIN: Ty = Ty::Plain(Plain::Literal);
/// The type of every enum of numbers.
pub const ENUM: Ty = Ty::Plain(Plain::Held(Scalar::I32));

impl Plain {
    /// What arithmetic on two plain numbers gives.
    pub fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Literal, Self::Literal) => Self::Literal,
            (Self::Literal | Self::Rounded, Self::Literal | Self::Rounded) => Self::Rounded,
            _ => Self::Integer,
        }
    }

    /// The type of a variable or a result of its own that starts as this.
    pub fn copied(self) -> Self {
        if let Self::Held(_) | Self::Shared(_) = self { Self::Integer } else { self }
    }
}

impl Ty<'_> {
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Plain(_))
    }

    /// The scalar that holds a plain number, where its type alone says. Any other type is itself.
    pub fn held(self) -> Self {
        if let Self::Plain(Plain::Held(scalar) | Plain::Adopted(scalar)) = self { Self::Scalar(scalar) } else { self }
    }

    /// Whether it is one number of any kind.
    pub fn is_number(self) -> bool {
        self.is_plain() || matches!(self, Self::Scalar(scalar) if scalar != Scalar::Bool)
    }

    /// Whether a variable of this type may be, or be part of, an index.
    pub fn is_index(self) -> bool {
        self.is_number() || self.scalar().is_some_and(Scalar::is_integer)
    }
}
