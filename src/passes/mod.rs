//! Whole-program passes. The first two read the checker's call graph; the rest read the module.

mod call_graph;
pub mod demote;
pub mod fragment;
pub mod ir;
pub mod recursion;
pub mod stages;
pub mod uniformity;
pub mod validate;

pub use call_graph::{Call, CallGraph, Function, Restricted, Use};
