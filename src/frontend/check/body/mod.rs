//! Statements and expressions: each is checked once for each instance, and becomes nodes.
//!
//! This is where syntax is desugared, so that later stages know only a few kinds of node. Beside
//! the types it follows the control `flow`: what can run, what is assigned, and which optionals a
//! test has narrowed.
//!
//! ```text
//! hit?.t ?? 0      If (IsNot null | undefined (Pin #1 (If (IsNot ... (Pin #2 hit)) #2.t undefined)))
//!                     (Read (Narrowed #1))
//!                     0
//! ```

pub mod accessors;
pub mod assign;
pub mod chains;
pub mod choices;
pub mod conditions;
pub mod declare;
pub mod doubles;
pub mod expr;
pub mod flow;
pub mod lists;
pub mod literal;
pub mod loops;
pub mod member;
pub mod names;
pub mod numbers;
pub mod objects;

pub mod operators;
pub mod patterns;
mod phony;
pub mod places;
pub mod returns;
pub mod stmt;
pub mod switch;
pub mod truth;
