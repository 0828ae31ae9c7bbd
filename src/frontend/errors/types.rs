//! Mistakes in written types.
