//! Refuses the uses that would show that a negative plain number has become a `u32`.

use super::cells::running;
use super::facts::Numbers;
use crate::diagnostic::Report;
use crate::frontend::builtins::{Expansion, Op};
use crate::frontend::errors;
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{Checked, Kind};
use crate::frontend::types::{BinaryOp, Plain, Scalar, Ty};
use crate::source::Span;
use naga::MathFunction;
use rustc_hash::FxHashMap;

/// `id.x + dx` wraps where `dx` is negative. That is harmless as an index or before a test against a
/// size, but `max`, `clamp`, a float and a test against zero would see a huge number.
pub fn check_unsigned_sums(checked: &Checked, instance: InstanceId, numbers: &Numbers, report: &mut Report) {
    let body = &checked.instances[instance].body;
    let is_unsigned = |node: NodeId| checked.types[body[node].ty].scalar() == Some(Scalar::U32);
    let is_negative = |node: NodeId| match body[node].kind {
        Kind::Convert(plain) if is_unsigned(node) && checked.types[body[plain].ty] != Ty::Plain(Plain::Bits) => {
            body.number(plain).or_else(|| Some(numbers.get(&plain)?.fact.shown.low)).is_some_and(|low| low < 0.)
        }
        _ => false,
    };
    let nodes = running(body);
    if !nodes.iter().any(|node| is_negative(*node)) {
        return;
    }
    // Each sum that may have wrapped, and each variable that is given one.
    let (mut sums, mut variables) = (FxHashMap::<NodeId, Span>::default(), FxHashMap::<VarId, Span>::default());
    let mut order = nodes;
    order.sort_by_key(|node| (body[*node].span.end, *node));
    for node in order {
        let wrapped = |node: NodeId| match body[body.underlying(node)].kind {
            Kind::Local(var) => variables.get(&var).copied(),
            Kind::Part(whole, _) | Kind::Index(whole, _)
                if let Kind::Local(var) = body[whole].kind
                    && is_unsigned(node) =>
            {
                variables.get(&var).copied()
            }
            _ => sums.get(&body.underlying(node)).copied(),
        };
        let negative = |node: NodeId| is_negative(node).then(|| body[node].span);
        let is_zero = |node: NodeId| body.number(node).is_some_and(|value| value <= 0.);
        let is_below_zero = |node: NodeId| numbers.get(&node).is_some_and(|number| number.fact.shown.high < 0.);
        let seen = match body[node].kind {
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub, left, right)
            | Kind::Select(_, left, right)
            | Kind::If(_, left, Some(right)) => {
                let cause = (is_negative(left) || is_negative(right))
                    .then_some(body[node].span)
                    .or(wrapped(left))
                    .or(wrapped(right));
                sums.extend(cause.map(|cause| (node, cause)));
                None
            }
            // A large factor is a hash's, which is meant to wrap.
            Kind::Binary(BinaryOp::Mul, left, right)
                if [left, right].iter().all(|side| body.number(*side).is_none_or(|by| by < 65536.)) =>
            {
                let cause = negative(left).or(negative(right)).or(wrapped(left)).or(wrapped(right));
                sums.extend(cause.map(|cause| (node, cause)));
                None
            }
            Kind::Compose(parts) if checked.types[body[node].ty].is_object() => {
                let cause = body[parts].iter().find_map(|part| wrapped(*part));
                sums.extend(cause.map(|cause| (node, cause)));
                None
            }
            Kind::Assign(target, value) if let Kind::Local(var) = body[body.underlying(target)].kind => {
                let cause = wrapped(value);
                variables.extend(cause.map(|cause| (var, cause)));
                None
            }
            Kind::Binary(op, left, right) if op.is_equality() => {
                wrapped(left).filter(|_| is_below_zero(right)).or(wrapped(right).filter(|_| is_below_zero(left)))
            }
            Kind::Convert(value) => {
                let cause = wrapped(value);
                sums.extend(cause.map(|cause| (node, cause)));
                None
            }
            Kind::Let(var, Some(value)) => {
                let cause = wrapped(value);
                variables.extend(cause.map(|cause| (var, cause)));
                None
            }
            Kind::Cast(value) if checked.types[body[node].ty].scalar().is_some_and(Scalar::is_float) => wrapped(value),
            Kind::Binary(op, left, right) if op.is_comparison() && !op.is_equality() => {
                let against_zero =
                    wrapped(left).filter(|_| is_zero(right)).or(wrapped(right).filter(|_| is_zero(left)));
                against_zero.or(negative(left)).or(negative(right))
            }
            Kind::Binary(op @ (BinaryOp::Div | BinaryOp::Mod), left, right) => {
                let cause = wrapped(left).filter(|_| op == BinaryOp::Div);
                sums.extend(cause.map(|cause| (node, cause)));
                negative(left).or(negative(right))
            }
            Kind::Builtin(builtin, arguments) => match builtin.op {
                Op::Math(MathFunction::Max | MathFunction::Clamp) | Op::Expand(Expansion::Max) => {
                    body[arguments].iter().find_map(|argument| wrapped(*argument).or(negative(*argument)))
                }
                Op::Math(MathFunction::Min) | Op::Expand(Expansion::Min) => {
                    body[arguments].iter().find_map(|argument| negative(*argument))
                }
                _ => None,
            },
            _ => None,
        };
        report.0.extend(seen.map(|sum| errors::unsigned_sum_may_wrap(body[node].span, sum)));
    }
}
