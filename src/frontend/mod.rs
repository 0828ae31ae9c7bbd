//! From TypeScript to naga IR, in stages. Each imports only from those above it.
//!
//! | Stage | Makes |
//! | --- | --- |
//! | `ids`, `types`, `builtins`, `constant`, `name`, `errors` | the vocabulary of the rest |
//! | `syntax` | swc's AST, from text |
//! | `wgsl` | a valid naga module, from WGSL text |
//! | `resolve` | a declaration for each name |
//! | `tree` | nothing: it defines the typed tree |
//! | `evaluate` | the value of a constant, from its tree |
//! | `numbers` | a GPU type for each plain number |
//! | `check` | a tree for each instance of each function, on which it runs those two |
//! | `aliases` | a plan for holding each instance's objects |
//! | `grad` | the derivative of each function that is given to `grad` |
//! | `recording` | a function that records each call of `console` |
//! | `kernels` | the steps of each kernel |
//! | `lower` | a `naga::Module` |
//!
//! ```text
//! (x: f32) => x * 2    Return (Binary Mul (Read x) 2)    fn f(x: f32) -> f32 { return x * 2f; }
//! ```

pub mod aliases;
pub mod builtins;
pub mod check;
pub mod console;
pub mod constant;
pub mod errors;
pub mod evaluate;
pub mod grad;
pub mod ids;
pub mod kernels;
pub mod lower;
mod name;
pub mod numbers;
pub mod recording;
pub mod resolve;
pub mod syntax;
pub mod tree;
pub mod types;
pub mod wgsl;

pub use name::{Kind, Name};
