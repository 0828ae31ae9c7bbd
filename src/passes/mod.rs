//! Whole-program passes, each of which checks or repairs one thing.
//!
//! | Reads | Pass |
//! | --- | --- |
//! | the typed tree | `termination`, `lost_writes`, `bindings` |
//! | the call graph, with petgraph | `recursion`, `stages` |
//! | the naga module | `uniformity`, `fragment`, `demote`, `validate`, `prune` |
//!
//! A pass is a function from what it reads to diagnostics or to changes in it. The driver calls each in turn.
//!
//! ```text
//! main -> shade -> trace -> shade    error[TS8031]: this call is recursive
//! ```

pub mod bindings;
pub mod demote;
pub mod fragment;
pub mod ir;
pub mod lost_writes;
pub mod prune;
pub mod recursion;
pub mod stages;
pub mod termination;
pub mod uniformity;
pub mod validate;
