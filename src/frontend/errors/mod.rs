//! Every mistake that the front end reports, by name, with its wording.
//!
//! A stage decides *that* something is wrong, and a function here says *how* to tell the author.
//! They take spans and text only, so nothing here depends on a stage.
//!
//! ```text
//! self.refuse(errors::hole_in_list(span))
//!
//! error[TS8114]: a list cannot have a hole
//!   = write each element
//! ```

mod calls;
mod classes;
mod console;
mod declarations;
mod decorators;
mod doubles;
mod expressions;
mod functions;
mod grad;
mod imports;
mod interface;
mod kernels;
mod loops;
mod members;
mod names;
mod numbers;
mod objects;
mod places;
mod rays;
mod resources;
mod sizes;
mod statements;
mod structs;
mod syntax;
mod types;
mod variants;
mod wgsl;

pub use calls::*;
pub use classes::*;
pub use console::*;
pub use declarations::*;
pub use decorators::*;
pub use doubles::*;
pub use expressions::*;
pub use functions::*;
pub use grad::*;
pub use imports::*;
pub use interface::*;
pub use kernels::*;
pub use loops::*;
pub use members::*;
pub use names::*;
pub use numbers::*;
pub use objects::*;
pub use places::*;
pub use rays::*;
pub use resources::*;
pub use sizes::*;
pub use statements::*;
pub use structs::*;
pub use syntax::*;
pub use types::*;
pub use variants::*;
pub use wgsl::*;

/// `1 argument`, `2 arguments`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
