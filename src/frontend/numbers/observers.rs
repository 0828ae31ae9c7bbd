//! The code that runs only for `console`, or never. What it asks of a number must not change what holds it for the
//! rest.
//!
//! ```text
//! let n = 1;
//! for (let i = 0; i < 40; i++) n *= 2;
//! console.log(n >> 1);                      as a use of `n`, this would make it an integer, which overflows
//! ```

use super::cells::{CellId, running};
use crate::frontend::builtins::{Builtin, Op};
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{CallEdge, Checked, Kind};
use crate::source::Span;
use petgraph::graph::EdgeReference;
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Walker};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct Observers {
    /// The arguments of `console` that write nothing, in order. None lies in another.
    arguments: Vec<Span>,
    /// The functions that only those lead to, or that nothing calls.
    instances: FxHashSet<InstanceId>,
    /// The source of those functions, less any that has another instance too.
    functions: Vec<Span>,
    variables: FxHashSet<VarId>,
}

/// The same spans in order, less those that lie in another.
pub fn outermost(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<_> = spans.into_iter().collect();
    spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
    spans.dedup_by(|next, kept| next.end <= kept.end);
    spans
}

pub fn is_among(outermost: &[Span], span: Span) -> bool {
    outermost[..outermost.partition_point(|each| each.start <= span.start)]
        .last()
        .is_some_and(|last| span.end <= last.end)
}

impl Observers {
    pub fn find(checked: &Checked) -> Self {
        let mut found = Self {
            arguments: outermost(checked.logs.idle.difference(&checked.logs.acting).copied()),
            ..Self::default()
        };
        let outside = InstanceId::OUTSIDE.node();
        let is_needed = |call: EdgeReference<CallEdge>| {
            call.source() == outside || !call.weight().dropped && !is_among(&found.arguments, call.weight().span)
        };
        if checked.calls.edge_references().all(is_needed) {
            return found;
        }
        let calls = EdgeFiltered::from_fn(&checked.calls, is_needed);
        let needed: FxHashSet<_> = Dfs::new(&calls, outside).iter(&calls).map(InstanceId::of_node).collect();
        found.instances = checked.live_instances().filter(|id| !needed.contains(id)).collect();
        let source = |id: &InstanceId| checked.instances[*id].span;
        let needed: FxHashSet<_> = needed.iter().map(source).collect();
        found.functions = outermost(found.instances.iter().map(source).filter(|span| !needed.contains(span)));
        for &id in &found.instances {
            let own = &checked.instances[id];
            let declared = |node: NodeId| if let Kind::Let(var, _) = own.body[node].kind { Some(var) } else { None };
            found.variables.extend(running(&own.body).into_iter().filter_map(declared).chain(own.parameters.clone()));
        }
        found
    }

    pub fn has_node(&self, checked: &Checked, instance: InstanceId, node: NodeId) -> bool {
        let node = &checked.instances[instance].body[node];
        matches!(node.kind, Kind::Builtin(Builtin { op: Op::Log, .. }, _))
            || self.instances.contains(&instance)
            || is_among(&self.arguments, node.span)
    }

    pub fn has_cell(&self, checked: &Checked, cell: CellId) -> bool {
        match cell {
            CellId::Var(var) | CellId::Tested(var) | CellId::Version(var, _) => self.variables.contains(&var),
            CellId::Result(instance) => self.instances.contains(&instance),
            CellId::Pin(instance, node) => self.has_node(checked, instance, node),
            CellId::Site(site) => is_among(&self.arguments, site.0) || is_among(&self.functions, site.0),
        }
    }
}
