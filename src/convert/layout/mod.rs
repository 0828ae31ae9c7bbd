//! TypeScript's text, broken into lines as Prettier breaks it.

mod doc;
mod expr;

pub use doc::{Doc, Printed};
pub use expr::{Element, Expr, assignment, bracketed, hugging};

/// Joins whatever can become a [`Doc`].
macro_rules! docs {
    ($($part:expr),* $(,)?) => {
        $crate::convert::layout::Doc::concat(vec![$($crate::convert::layout::Doc::from($part)),*])
    };
}
pub(crate) use docs;
