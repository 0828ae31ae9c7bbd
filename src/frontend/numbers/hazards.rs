//! Refuses the places where a plain number meets a GPU type and would quietly stop meaning what it does
//! in JavaScript.

use super::cells::running;
use super::facts::{Numbers, Sort};
use super::range::Range;
use super::uses::Holder;
use crate::budget::Cost;
use crate::diagnostic::Report;
use crate::frontend::builtins::{Expansion, Op};
use crate::frontend::errors;
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, GlobalKind, Kind};
use crate::frontend::types::{BinaryOp, F32, Plain, Scalar, Ty};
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
            _ => sums.get(&body.underlying(node)).copied(),
        };
        let beside_vector = |node: NodeId| is_negative(node).then(|| body[node].span);
        let is_zero = |node: NodeId| body.number(node) == Some(0.);
        let seen = match body[node].kind {
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub, left, right) => {
                let cause = (is_negative(left) || is_negative(right))
                    .then_some(body[node].span)
                    .or(wrapped(left))
                    .or(wrapped(right));
                sums.extend(cause.map(|cause| (node, cause)));
                None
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
                against_zero.or(beside_vector(left)).or(beside_vector(right))
            }
            Kind::Binary(BinaryOp::Div | BinaryOp::Mod, left, right) => beside_vector(left).or(beside_vector(right)),
            Kind::Builtin(builtin, arguments) => match builtin.op {
                Op::Math(MathFunction::Max | MathFunction::Clamp) | Op::Expand(Expansion::Max) => {
                    body[arguments].iter().find_map(|argument| wrapped(*argument).or(beside_vector(*argument)))
                }
                Op::Math(MathFunction::Min) | Op::Expand(Expansion::Min) => {
                    body[arguments].iter().find_map(|argument| beside_vector(*argument))
                }
                _ => None,
            },
            _ => None,
        };
        report.0.extend(seen.map(|sum| errors::unsigned_sum_may_wrap(body[node].span, sum)));
    }
}

/// The conversions to `f32` of whole numbers that a bit operator has made too large for one.
pub fn rounded_bits(checked: &Checked, instance: InstanceId, numbers: &Numbers) -> Vec<Span> {
    let body = &checked.instances[instance].body;
    let is_bits = |node: &NodeId| checked.types[body[*node].ty] == Ty::Plain(Plain::Bits);
    let is_large = |node: &NodeId| {
        numbers.get(node).is_some_and(|number| {
            number.fact.sort == Sort::Whole
                && number.fact.leaning != Holder::Float
                && !number.fact.shown.is_within(Range::SINGLE)
        })
    };
    let converted = |node: NodeId| match body[node].kind {
        Kind::Convert(plain) if checked.types[body[node].ty] == F32 => Some(plain),
        _ => None,
    };
    running(body)
        .into_iter()
        .filter_map(converted)
        .filter(is_bits)
        .filter(is_large)
        .map(|node| body[node].span)
        .collect()
}

/// An `f32` that a number can be stored in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FloatCell {
    Var(VarId),
    Global(GlobalId),
    Field(u32),
    Result(InstanceId),
}

/// A whole number that an `f32` has rounded must not be taken for bits or for an integer again. `rounded`
/// holds the bit operators whose results are, and the checker has noted the literals.
pub fn check_rounded_numbers(checked: &Checked, live: &[InstanceId], mut rounded: Vec<Span>, report: &mut Report) {
    rounded.extend(&checked.plain.rounded_literals);
    if rounded.is_empty() {
        return;
    }
    rounded.sort();
    let (mut causes, mut copies, mut reads) = (FxHashMap::default(), Vec::new(), Vec::new());
    for (id, global) in checked.globals.iter().filter(|(_, global)| global.ty == F32) {
        let after = rounded.partition_point(|span| span.start < global.span.end);
        if let GlobalKind::Private(start) = &global.kind
            && start.number().is_some_and(|value| Scalar::F32.fit(value) != value && value.fract() == 0.)
        {
            causes.extend(rounded.get(after).map(|span| (FloatCell::Global(id), *span)));
        }
    }
    for &instance in live {
        let body = &checked.instances[instance].body;
        for node in running(body) {
            let is_integer_cast =
                |value: NodeId| checked.types[body[node].ty].is_integer() && checked.types[body[value].ty] == F32;
            match body[node].kind {
                Kind::Cast(value) if is_integer_cast(value) => {
                    reads.push((cell_of(checked, body, value), body[node].span))
                }
                Kind::Binary(op, left, right) if op.is_bitwise() => {
                    reads.extend([left, right].map(|operand| (cell_of(checked, body, operand), body[operand].span)));
                }
                _ => {}
            }
            for (cell, value) in stores(checked, instance, node) {
                match rounded.binary_search(&body[value].span) {
                    Ok(_) => _ = causes.insert(cell, body[value].span),
                    Err(_) => copies.extend(cell_of(checked, body, value).map(|from| (from, cell))),
                }
            }
        }
    }
    let mut known = 0;
    while std::mem::replace(&mut known, causes.len()) < causes.len()
        && checked.types.budget.spend(copies.len(), Cost::Item)
    {
        for (from, to) in &copies {
            causes.get(from).copied().into_iter().for_each(|cause| _ = causes.entry(*to).or_insert(cause));
        }
    }
    let mut refused: Vec<_> = reads.into_iter().filter_map(|(cell, span)| Some((*causes.get(&cell?)?, span))).collect();
    refused.sort();
    refused.dedup_by_key(|(cause, _)| *cause);
    report.0.extend(refused.into_iter().map(|(cause, span)| errors::rounded_number_as_bits(span, cause)));
}

/// The `f32` that `node` reads, or that its arithmetic starts from.
fn cell_of(checked: &Checked, body: &Body, mut node: NodeId) -> Option<FloatCell> {
    loop {
        node = body.underlying(node);
        let is_float = checked.types[body[node].ty] == F32;
        node = match body[node].kind {
            Kind::Local(var) => return (checked.vars[var].ty == F32).then_some(FloatCell::Var(var)),
            Kind::Global(id) if is_float => return Some(FloatCell::Global(id)),
            Kind::Call(callee, ..) if is_float => return Some(FloatCell::Result(callee)),
            Kind::Part(whole, index) if is_float && let Ty::Struct(id) = checked.types[body[whole].ty] => {
                return Some(FloatCell::Field(checked.types.structs[id].fields[index as usize].span.start));
            }
            Kind::Convert(inner) | Kind::Assign(inner, _) => inner,
            Kind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, left, right)
                if body.number(right).is_some_and(|by| by.fract() == 0. && by >= 1.) =>
            {
                left
            }
            _ => return None,
        }
    }
}

/// The values that `node` stores in an `f32`.
fn stores(checked: &Checked, instance: InstanceId, node: NodeId) -> Vec<(FloatCell, NodeId)> {
    let body = &checked.instances[instance].body;
    match body[node].kind {
        Kind::Let(var, Some(value)) => vec![(FloatCell::Var(var), value)],
        Kind::Assign(target, value) => cell_of(checked, body, target).map(|cell| (cell, value)).into_iter().collect(),
        Kind::Return(Some(value)) => vec![(FloatCell::Result(instance), value)],
        Kind::Call(callee, arguments, _) => checked.instances[callee]
            .parameters
            .iter()
            .map(|var| FloatCell::Var(*var))
            .zip(body[arguments].iter().copied())
            .collect(),
        _ => Vec::new(),
    }
}
