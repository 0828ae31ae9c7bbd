//! Who calls whom, and what each function does that only some stages may.

use crate::Few;
use crate::frontend::builtins::Restricted;
use crate::frontend::ids::{Id, InstanceId};
use crate::source::Span;
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::visit::EdgeRef;

/// One node for each instance of a function, as the checker made them.
pub type CallGraph = DiGraph<CallNode, CallEdge>;

impl InstanceId {
    pub fn node(self) -> NodeIndex {
        NodeIndex::new(self.index())
    }

    pub fn of_node(node: NodeIndex) -> Self {
        Self::new(node.index())
    }
}

#[derive(Default)]
pub struct CallNode {
    /// As the author would call it: `Ray.at`.
    pub name: String,
    pub uses: Vec<Use>,
}

#[derive(Clone, Copy)]
pub struct CallEdge {
    pub span: Span,
    /// Whether it stands in a branch that a constant condition drops.
    pub dropped: bool,
}

pub struct Use {
    pub what: Restricted,
    /// The builtin or the variable.
    pub name: swc_atoms::Atom,
    pub span: Span,
    pub dropped: bool,
}

/// The calls that `caller` makes, in source order.
pub fn calls_from(graph: &CallGraph, caller: NodeIndex) -> Few<EdgeReference<'_, CallEdge>> {
    let mut calls: Few<_> = graph.edges(caller).collect();
    calls.sort_by_key(|call| call.id());
    calls
}
