//! Types: reading the written ones, converting between them, and inferring type arguments.
//!
//! Structs are nominal, and a generic one is a separate struct for each list of type arguments.
//! Those of a call are inferred by first-order unification of each parameter with its argument.
//!
//! ```text
//! function first<T, N>(xs: array<T, N>): T    given array<vec2, 4>, binds T = vec2 and N = 4
//! ```

pub mod annotation;
pub mod built_in;
pub mod computed;
pub mod convert;
pub mod generics;
pub mod named_types;
pub mod shapes;
pub mod spreads;
pub mod structs;
pub mod structural;
pub mod unions;
