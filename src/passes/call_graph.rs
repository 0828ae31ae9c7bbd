//! Who calls whom, and what each function does that only some stages may.

use crate::Few;
use crate::source::Span;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

/// One node for each instance of a function, as the checker made them.
pub type CallGraph = DiGraph<Function, Call>;

#[derive(Default)]
pub struct Function {
    /// As the author would call it: `Ray.at`.
    pub name: String,
    pub uses: Vec<Use>,
}

#[derive(Clone, Copy)]
pub struct Call {
    pub span: Span,
    /// Whether it stands in a branch that a constant condition drops.
    pub dropped: bool,
}

/// Something that not every stage may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Restricted {
    Discard,
    /// A derivative, or a sample at an implicit level.
    Derivative,
    Barrier,
    WorkgroupMemory,
    /// An atomic, or a call on a writable storage texture.
    Write,
    /// Any mention of a writable buffer or texture.
    WritableResource,
    Subgroup,
}

pub struct Use {
    pub what: Restricted,
    /// The builtin or the variable.
    pub name: swc_atoms::Atom,
    pub span: Span,
    pub dropped: bool,
}

/// The calls that `caller` makes, in source order.
pub fn calls_from(graph: &CallGraph, caller: NodeIndex) -> Few<EdgeReference<'_, Call>> {
    let mut calls: Few<_> = graph.edges(caller).collect();
    calls.sort_by_key(|call| call.id());
    calls
}
