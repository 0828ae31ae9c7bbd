//! Keeps the rounding of a float sum where the program goes on to measure it.
//!
//! A driver may take `(a + b) - a` for `b`, and so lose the error term of a Kahan sum or a two-sum. Where
//! a sum meets one of its own operands in a difference, both are computed in integers instead.

use crate::budget::Cost;
use crate::frontend::builtins::Helper;
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Kind, Node};
use crate::frontend::types::{BinaryOp, Scalar, Ty};
use rustc_hash::FxHashMap;

/// Operands are compared only this deep.
const DEEPEST: u32 = 6;

/// What holds a sum: a variable, or the nodes that name some other place.
#[derive(Default)]
struct Sums {
    declared: FxHashMap<VarId, Vec<NodeId>>,
    assigned: Vec<(NodeId, NodeId)>,
    /// The place that each variable starts as a copy of.
    copies: FxHashMap<VarId, NodeId>,
}

pub fn keep_rounding(checked: &mut Checked, instance: InstanceId) {
    let (body, types) = (&checked.instances[instance].body, &checked.types);
    let operands = |node: &Node, wanted| match (node.kind, types[node.ty]) {
        (Kind::Binary(op, left, right), Ty::Scalar(scalar) | Ty::Vector(_, scalar))
            if op == wanted && node.value.is_none() =>
        {
            matches!(scalar, Scalar::F32 | Scalar::F16).then_some([left, right])
        }
        _ => None,
    };
    if !body.nodes().iter().any(|node| operands(node, BinaryOp::Sub).is_some()) {
        return;
    }
    let (mut sums, mut exact) = (Sums::default(), Vec::new());
    let is_sum = |node: NodeId| operands(&body[node], BinaryOp::Add).is_some();
    // Nodes are made in the order in which they run.
    for node in body.ids() {
        match body[node].kind {
            Kind::Let(var, Some(value)) if is_sum(value) => sums.declared.entry(var).or_default().push(value),
            Kind::Let(var, Some(value)) if matches!(body[value].kind, Kind::Read(_)) => {
                _ = sums.copies.insert(var, value)
            }
            Kind::Assign(target, value) if is_sum(value) => match body[body.underlying(target)].kind {
                Kind::Local(var) => sums.declared.entry(var).or_default().push(value),
                _ => sums.assigned.push((target, value)),
            },
            _ => {}
        }
        let Some([left, right]) = operands(&body[node], BinaryOp::Sub) else { continue };
        for (total, part) in [(left, right), (right, left)] {
            let candidates = sums.held_by(body, total, is_sum(total));
            types.budget.spend(candidates.len() + sums.assigned.len(), Cost::Item);
            let has_part = |sum: &NodeId| {
                operands(&body[*sum], BinaryOp::Add)
                    .is_some_and(|terms| terms.iter().any(|term| sums.are_alike(body, *term, part, DEEPEST)))
            };
            exact.extend(candidates.into_iter().filter(has_part).flat_map(|sum| [sum, node]));
        }
    }
    let body = &mut checked.instances[instance].body;
    for node in exact {
        if let Kind::Binary(op, left, right) = body[node].kind {
            let helper = if op == BinaryOp::Add { Helper::RoundedSum } else { Helper::RoundedDifference };
            checked.helpers.entry(helper).or_default();
            body[node].kind = Kind::Helper(helper, body.list([left, right]));
        }
    }
}

impl Sums {
    /// The sums that `node` may be.
    fn held_by(&self, body: &Body, node: NodeId, is_sum: bool) -> Vec<NodeId> {
        match body[body.underlying(node)].kind {
            _ if is_sum => vec![node],
            Kind::Local(var) => self.declared.get(&var).cloned().unwrap_or_default(),
            Kind::Part(..) | Kind::Index(..) | Kind::Global(_) | Kind::Lanes(..) => self
                .assigned
                .iter()
                .filter(|(target, _)| self.are_alike(body, *target, node, DEEPEST))
                .map(|(_, sum)| *sum)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Whether two nodes are written alike, or one is a copy of the other.
    fn are_alike(&self, body: &Body, one: NodeId, other: NodeId, depth: u32) -> bool {
        let (one, other) = (body.underlying(one), body.underlying(other));
        let alike = |one, other| depth > 0 && self.are_alike(body, one, other, depth - 1);
        match (body[one].kind, body[other].kind) {
            _ if body[one].value.is_some() || body[other].value.is_some() => body.constant(one) == body.constant(other),
            (Kind::Local(a), Kind::Local(b)) if a == b => true,
            (_, Kind::Local(copy)) if self.copies.get(&copy).is_some_and(|source| alike(one, *source)) => true,
            (Kind::Local(copy), _) => self.copies.get(&copy).is_some_and(|source| alike(*source, other)),
            (Kind::Global(a), Kind::Global(b)) => a == b,
            (Kind::Part(a, i), Kind::Part(b, j)) => i == j && alike(a, b),
            (Kind::Lanes(a, i), Kind::Lanes(b, j)) => i == j && alike(a, b),
            (Kind::Index(a, i), Kind::Index(b, j)) => alike(a, b) && alike(i, j),
            (Kind::Binary(op, a, c), Kind::Binary(same, b, d)) => op == same && alike(a, b) && alike(c, d),
            (Kind::Unary(_, a), Kind::Unary(_, b))
            | (Kind::Cast(a), Kind::Cast(b))
            | (Kind::Convert(a), Kind::Convert(b)) => alike(a, b),
            (Kind::Checked(a, _), Kind::Checked(b, _)) | (Kind::Narrowed(a), Kind::Narrowed(b)) => alike(a, b),
            _ => false,
        }
    }
}
