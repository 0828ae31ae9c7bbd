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
mod declarations;
mod expressions;
mod interface;
mod names;
mod places;
mod statements;
mod types;

pub use calls::*;
pub use classes::*;
pub use declarations::*;
pub use expressions::*;
pub use interface::*;
pub use names::*;
pub use places::*;
pub use statements::*;
pub use types::*;

/// `1 argument`, `2 arguments`.
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
