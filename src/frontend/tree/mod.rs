//! The typed tree: what `check` makes, and all that later stages read.
//!
//! Each [`Instance`] of a function has a [`Body`], an arena of [`Node`]s. A body is monomorphic,
//! every conversion in it is explicit, and all sugar is gone: `?.`, `??`, `&&`, `+=`, `++`,
//! patterns, spreads, accessors, defaults, `for...of` and constructors are spelt with a few
//! [`Kind`]s. Code that cannot run is left out. Children run left to right, and
//! [`Body::for_each_child`] gives that order.
//!
//! ```text
//! xs[next()] += bonus ?? 1
//!
//! Block
//!   Pin #1
//!     Index
//!       Local xs
//!       Call next
//!   Assign
//!     Pinned #1
//!     Binary Add
//!       Read
//!         Pinned #1
//!       If
//!         IsNot null | undefined
//!           Pin #2
//!             Local bonus
//!         Read
//!           Narrowed
//!             Pinned #2
//!         1
//! ```
//!
//! Objects have JavaScript's identity here. The tree does not say whether one is passed by address
//! or copied: `aliases` decides that, in a table beside it.

mod body;
mod build;
mod calls;
mod copy;
mod kernel;
mod logs;
mod mentions;
mod node;
mod path;
#[cfg(test)]
pub mod print;
mod program;
mod update;
pub mod words;

pub use body::Body;
pub use build::Builder;
pub use calls::{CallEdge, CallGraph, CallNode, Use, calls_from};
pub use kernel::{GlobalPart, Kernel, View, ViewMode};
pub use logs::{LogCall, Logs, Recording};
pub use mentions::Sampling;
pub use node::{Check, Claim, FixedReceiver, Kind, List, Loop, Node, Swizzle};
pub use path::{Step, Term, Terms};
pub use program::{
    Checked, DiagnosticSetting, Effects, Entry, Extent, Global, GlobalKind, Instance, Interface, MeshOutput, Setting,
    Sharing, UniformityRule, Var, VarKind,
};
pub use update::{Fold, Update};
