//! Imported WGSL. naga has checked it, so its IR only has to be put in our terms.
//!
//! It becomes the same typed trees as TypeScript does, and every later stage treats the two alike. WGSL has
//! no objects, so a struct or an array is copied wherever it is read from memory or given to something.
//!
//! ```text
//! fn heavier(ball: ptr<function, Ball>) {    heavier(inout ball)
//!     (*ball).mass *= 2;                       Pin #1 (Read ball.mass), Pin #2 (Binary Mul #1 2)
//! }                                            Assign ball.mass #2
//! ```

mod abstract_values;
mod builtins;
mod entries;
mod expressions;
pub mod functions;
mod globals;
mod statements;
pub mod translator;
mod types;
