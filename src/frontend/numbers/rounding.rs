//! Refuses the uses that need the low bits of a whole number which an `f32` has rounded.
//!
//! `number` is `f32`, so the usual hashes of JavaScript would quietly give other values:
//!
//! ```text
//! function hash(x: number) { return (x * 73856093) & 255; }
//! ```

use super::cells::running;
use super::facts::{Numbers, Sort};
use super::range::Range;
use super::uses::Holder;
use crate::budget::Cost;
use crate::diagnostic::Report;
use crate::frontend::errors;
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, GlobalKind, Kind, Node};
use crate::frontend::types::{BinaryOp, F32, Plain, Scalar, Ty};
use crate::source::Span;
use rustc_hash::FxHashMap;

/// Where a whole number is rounded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// It is a bit pattern or a literal, which a cast should give back whole.
    Bits(Span),
    /// It is the result of arithmetic, of which a cast may want only the size.
    Arithmetic(Span),
}

/// The conversions to `f32` of plain numbers that are too large for one.
pub fn rounded_numbers(checked: &Checked, instance: InstanceId, numbers: &Numbers) -> Vec<Cause> {
    let body = &checked.instances[instance].body;
    let cause = |node: NodeId| {
        let Kind::Convert(plain) = body[node].kind else { return None };
        let fact = numbers.get(&plain).filter(|_| checked.types[body[node].ty] == F32)?.fact;
        match checked.types[body[plain].ty] {
            _ if fact.sort != Sort::Whole || fact.leaning == Holder::Float => None,
            Ty::Plain(Plain::Bits) if !fact.shown.is_within(Range::SINGLE) => Some(Cause::Bits(body[plain].span)),
            // A product of two modest sizes is no sign of anything.
            _ => (fact.shown.magnitude() >= Range::SIGNED.high).then_some(Cause::Arithmetic(body[plain].span)),
        }
    };
    running(body).into_iter().filter_map(cause).collect()
}

/// An `f32`, or an array of them, that a number can be stored in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum FloatCell {
    Var(VarId),
    Global(GlobalId),
    Field(u32),
    Result(InstanceId),
}

/// What the low bits of a float depend on.
#[derive(Clone, Copy)]
enum Origin {
    Cell(FloatCell),
    Rounded(Cause),
}

struct Tracker<'t, 'a> {
    checked: &'t Checked<'a>,
    rounded: FxHashMap<Span, Cause>,
    stores: Vec<(Origin, FloatCell)>,
    /// Each with its span, and whether it is a cast.
    reads: Vec<(Origin, Span, bool)>,
}

/// `rounded` is what [`rounded_numbers`] has found. The checker has noted the literals.
pub fn check(checked: &Checked, live: &[InstanceId], rounded: Vec<Cause>, report: &mut Report) {
    let mut literals = checked.plain.rounded_literals.clone();
    literals.sort();
    let causes = rounded.into_iter().chain(literals.iter().copied().map(Cause::Bits));
    let rounded = causes.map(|cause @ (Cause::Bits(span) | Cause::Arithmetic(span))| (span, cause)).collect();
    let mut tracker = Tracker { checked, rounded, stores: Vec::new(), reads: Vec::new() };
    for &instance in live {
        let body = &checked.instances[instance].body;
        running(body).into_iter().for_each(|node| tracker.note_reads(body, node));
    }
    if tracker.reads.is_empty() {
        return;
    }
    for (id, global) in checked.globals.iter().filter(|(_, global)| global.ty == F32) {
        let initializer = literals.get(literals.partition_point(|span| span.start < global.span.end));
        if matches!(&global.kind, GlobalKind::Private(start) if start.number().is_some_and(loses_digits)) {
            tracker.stores.extend(initializer.map(|span| (Origin::Rounded(Cause::Bits(*span)), FloatCell::Global(id))));
        }
    }
    for &instance in live {
        let body = &checked.instances[instance].body;
        body.descendants(body.root).for_each(|node| tracker.note_stores(instance, node));
    }
    tracker.refuse(report);
}

/// Whether `value` is a whole number whose low digits matter, and that an `f32` does not hold.
pub fn loses_digits(value: f64) -> bool {
    is_rounded(value) && !is_sentinel(value)
}

fn is_rounded(value: f64) -> bool {
    value.fract() == 0. && Scalar::F32.fit(value) != value
}

/// Whether a large number only stands for "far" or "none", as 999999999 and `0xffffffff` do.
fn is_sentinel(value: f64) -> bool {
    [0., 1.].iter().map(|more| value.abs() + more).any(|round| round % 1000. == 0. || round.log2().fract() == 0.)
}

/// Whether a constant factor is one of a hash. A power of two, or one less, only scales a fraction up to a word.
fn scrambles(factor: f64) -> bool {
    let is_scale = [0., 1.].iter().any(|more| (factor.abs() + more).log2().fract() == 0.);
    factor.fract() == 0.
        && !is_scale
        && (is_rounded(factor) && factor % 1000. != 0. || factor.abs() > 65536. && factor % 2. != 0.)
}

impl Tracker<'_, '_> {
    fn is_float(&self, body: &Body, node: NodeId) -> bool {
        matches!(self.checked.types[body[node].ty].present(), F32 | Ty::Array(&F32, _))
    }

    fn note_reads(&mut self, body: &Body, node: NodeId) {
        let Node { kind, span, .. } = body[node];
        let (operands, is_cast) = match kind {
            Kind::Cast(value) if self.checked.types[body[node].ty].is_integer() && self.is_float(body, value) => {
                ([Some((value, span)), None], true)
            }
            Kind::Binary(op, left, right) if op.is_bitwise() => {
                ([left, right].map(|side| Some((side, body[side].span))), false)
            }
            Kind::Binary(BinaryOp::Mod, dividend, divisor) => match body.number(divisor) {
                // Only a generator of random numbers has such a modulus.
                Some(modulus)
                    if self.is_float(body, node)
                        && modulus.fract() == 0.
                        && modulus > Range::SINGLE.high
                        && modulus % 10. != 0.
                        && matches!(body[dividend].kind, Kind::Binary(..)) =>
                {
                    return self.reads.push((Origin::Rounded(Cause::Arithmetic(body[dividend].span)), span, false));
                }
                Some(modulus) if modulus.fract() == 0. && modulus > 1. => ([Some((dividend, span)), None], false),
                _ => return,
            },
            _ => return,
        };
        for (operand, span) in operands.into_iter().flatten() {
            let origins = self.origins(body, operand);
            self.reads.extend(origins.into_iter().map(|origin| (origin, span, is_cast)));
        }
    }

    fn note_stores(&mut self, instance: InstanceId, node: NodeId) {
        let (checked, body) = (self.checked, &self.checked.instances[instance].body);
        let stored: Vec<_> = match body[node].kind {
            Kind::Let(var, Some(value)) | Kind::Alias(var, value) => vec![(FloatCell::Var(var), value)],
            Kind::Assign(target, value) => self.cell(body, target).map(|cell| (cell, value)).into_iter().collect(),
            Kind::Return(Some(value)) => vec![(FloatCell::Result(instance), value)],
            Kind::Call(callee, arguments, _) => {
                let parameters = checked.instances[callee].parameters.iter().map(|var| FloatCell::Var(*var));
                parameters.zip(body[arguments].iter().copied()).collect()
            }
            Kind::Object(entries) if let Ty::Struct(id) = checked.types[body[node].ty] => {
                let cell = |index: u32| FloatCell::Field(checked.types.structs[id].fields[index as usize].span.start);
                let given = |entry: &NodeId| {
                    if let Kind::Field(index, value) = body[*entry].kind { Some((cell(index), value)) } else { None }
                };
                body[entries].iter().filter_map(given).collect()
            }
            _ => return,
        };
        for (cell, value) in stored {
            let origins = if self.is_float(body, value) { self.origins(body, value) } else { Vec::new() };
            self.stores.extend(origins.into_iter().map(|origin| (origin, cell)));
        }
    }

    fn cell(&self, body: &Body, node: NodeId) -> Option<FloatCell> {
        let node = Some(body.underlying(node)).filter(|node| self.is_float(body, *node))?;
        match body[node].kind {
            Kind::Local(var) => Some(FloatCell::Var(var)),
            Kind::Global(id) => Some(FloatCell::Global(id)),
            Kind::Call(callee, ..) => Some(FloatCell::Result(callee)),
            Kind::Part(whole, index) if let Ty::Struct(id) = self.checked.types[body[whole].ty] => {
                Some(FloatCell::Field(self.checked.types.structs[id].fields[index as usize].span.start))
            }
            Kind::Part(whole, _) | Kind::Index(whole, _) => self.cell(body, whole),
            _ => None,
        }
    }

    /// Follows `node` through sums, and products that do not scale it down.
    fn origins(&self, body: &Body, node: NodeId) -> Vec<Origin> {
        let (mut pending, mut found) = (vec![node], Vec::new());
        while let Some(node) = pending.pop().filter(|_| self.checked.types.budget.spend(1, Cost::Step)) {
            let node = body.underlying(node);
            let (Node { kind, span, .. }, is_float) = (body[node], self.is_float(body, node));
            let has_constant = |sides: [NodeId; 2], is_such: fn(f64) -> bool| {
                sides.iter().any(|side| body.number(*side).is_some_and(is_such))
            };
            match kind {
                _ if let Some(cause) = self.rounded.get(&span).filter(|_| is_float) => {
                    found.push(Origin::Rounded(*cause))
                }
                _ if let Some(value) = body.constant(node) => {
                    let is_pattern = |value: f64| is_float && loses_digits(value);
                    found.extend(
                        value.numbers().into_iter().any(is_pattern).then_some(Origin::Rounded(Cause::Arithmetic(span))),
                    );
                }
                _ if let Some(cell) = self.cell(body, node) => found.push(Origin::Cell(cell)),
                Kind::Convert(inner) | Kind::Narrowed(inner) | Kind::Assign(inner, _) | Kind::Unary(_, inner) => {
                    pending.push(inner)
                }
                Kind::Select(_, accept, reject) | Kind::If(_, accept, Some(reject)) => pending.extend([accept, reject]),
                Kind::Compose(parts) if is_float => pending.extend(&body[parts]),
                Kind::Binary(op @ (BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul), left, right) => {
                    let is_product = op == BinaryOp::Mul;
                    if is_float && has_constant([left, right], if is_product { scrambles } else { is_rounded }) {
                        found.push(Origin::Rounded(Cause::Arithmetic(span)));
                    } else if !is_product || has_constant([left, right], |by| by.fract() == 0. && by != 0.) {
                        pending.extend([left, right]);
                    }
                }
                _ => {}
            }
        }
        found
    }

    fn refuse(self, report: &mut Report) {
        let (mut causes, mut has_changed) = (FxHashMap::<FloatCell, Cause>::default(), true);
        let cause_of = |origin: Origin, causes: &FxHashMap<FloatCell, Cause>| match origin {
            Origin::Cell(cell) => causes.get(&cell).copied(),
            Origin::Rounded(cause) => Some(cause),
        };
        while std::mem::take(&mut has_changed) && self.checked.types.budget.spend(self.stores.len(), Cost::Step) {
            for &(origin, cell) in &self.stores {
                if let Some(cause) =
                    cause_of(origin, &causes).filter(|cause| causes.get(&cell).is_none_or(|known| cause < known))
                {
                    causes.insert(cell, cause);
                    has_changed = true;
                }
            }
        }
        let refusal = |(origin, span, is_cast)| match cause_of(origin, &causes)? {
            Cause::Arithmetic(_) if is_cast => None,
            Cause::Bits(cause) | Cause::Arithmetic(cause) => Some((cause, span)),
        };
        let mut refused: Vec<_> = self.reads.into_iter().filter_map(refusal).collect();
        refused.sort();
        refused.dedup_by_key(|(cause, _)| *cause);
        report.0.extend(refused.into_iter().map(|(cause, span)| errors::rounded_number_as_bits(span, cause)));
    }
}
