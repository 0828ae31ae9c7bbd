//! The part of a reduction's tree that one invocation folds.

use super::loops::Count;
use super::reduction::Reduction;
use crate::frontend::builtins::Helper;
use crate::frontend::ids::{NodeId, VarId};
use crate::frontend::tree::{Builder, Kind};
use crate::frontend::types::{BinaryOp, Length, U32};

/// The lowest heights of the stack of partial results are variables, since an index into an array is slow on a GPU.
const LOW_HEIGHTS: u32 = 4;

/// One node at the level `top`, over the nodes at `level`, each of which `leaf` gives from its first trip.
pub struct Subtree<'s, 'a> {
    pub code: &'s Builder<'s, 'a>,
    pub reduction: &'s Reduction<'a>,
    pub count: &'s Count,
    pub node: VarId,
    pub level: VarId,
    pub top: VarId,
    pub most_levels: u32,
    /// Whether the lowest level is written out.
    pub is_unrolled: bool,
    pub leaf: &'s dyn Fn(NodeId) -> NodeId,
}

impl Subtree<'_, '_> {
    /// Adds the code that folds it, if it has a trip, and stores the result among the nodes at `base`.
    ///
    /// That is pairwise summation with a stack: the binary digits of a subtree's number say which wait for a partner.
    pub fn fold(&self, base: VarId, statements: &mut Vec<NodeId>) {
        let Self { code, reduction, count, .. } = *self;
        let bits = |level| code.with(code.get(level), BinaryOp::Mul, 4);
        let first = code.name(
            statements,
            "first",
            code.helper(Helper::FirstTrip, [code.get(self.node), code.get(self.top)], U32),
        );
        let trips = code.name(statements, "trips", count.read(code));
        statements.push(code.when(code.binary(code.get(first), BinaryOp::GtEq, code.get(trips)), [code.exit(None)]));
        let unrolled_bits = if self.is_unrolled { 4 } else { 0 };
        let shift = code.name(statements, "shift", code.with(bits(self.level), BinaryOp::Add, unrolled_bits));
        let units =
            code.binary(code.word(1), BinaryOp::LShift, code.binary(bits(self.top), BinaryOp::Sub, code.get(shift)));
        let units = code.name(statements, "units", units);
        let low_bits = if self.is_unrolled { LOW_HEIGHTS } else { 0 };
        let heights = (4 * self.most_levels - unrolled_bits).saturating_sub(low_bits) + 1;
        let stack = code.checked.borrow().types.array(reduction.ty, Length::Fixed(heights));
        let (waiting, [totals, padding]) =
            (code.mutable("waiting", stack), ["totals", "padding"].map(|name| code.mutable(name, reduction.ty)));
        let low: Vec<_> = (0..low_bits).map(|_| code.mutable("waiting", reduction.ty)).collect();
        let variables = [waiting, totals, padding].into_iter().chain(low.iter().copied());
        statements.extend(variables.map(|var| code.statement(Kind::Let(var, None))));

        let fold_unit = |unit: NodeId| {
            let offset =
                code.helper(Helper::TripInTreeOrder, [code.binary(unit, BinaryOp::LShift, code.get(shift))], U32);
            let mut body = Vec::new();
            let start = code.name(&mut body, "start", code.binary(code.get(first), BinaryOp::Add, offset));
            let exists = code.binary(code.get(start), BinaryOp::Lt, code.get(trips));
            body.extend([
                code.set(totals, code.get(padding)),
                code.when(exists, self.unit(start, trips, totals, padding)),
            ]);
            body
        };
        let runs = code.apply("max", [code.with(code.get(units), BinaryOp::RShift, low_bits), code.word(1)]);
        statements.push(code.count("run", code.word(0), runs, |run| {
            let mut body = match low_bits {
                0 => fold_unit(code.get(run)),
                _ => {
                    let length = code.apply("min", [code.get(units), code.word(1 << low_bits)]);
                    vec![code.count("unit", code.word(0), length, |unit| {
                        let before = code.with(code.get(run), BinaryOp::LShift, low_bits);
                        let folded = fold_unit(code.binary(before, BinaryOp::Add, code.get(unit)));
                        [folded, self.carry_in_variables(unit, &low, totals)].concat()
                    })]
                }
            };
            body.extend(self.carry_on_stack(run, waiting, totals));
            body
        }));
        statements.push(code.call(reduction.store, [first, base, totals].map(|var| code.get(var))));
    }

    /// Joins `totals`, which is subtree `number`, to each that has waited for it, and leaves the result waiting.
    fn carry_on_stack(&self, number: VarId, waiting: VarId, totals: VarId) -> [NodeId; 3] {
        let (code, height) = (self.code, self.code.mutable("height", U32));
        let slot = || code.index(code.local(waiting), code.get(height));
        let digit = code.with(code.binary(code.get(number), BinaryOp::RShift, code.get(height)), BinaryOp::BitAnd, 1);
        let join = code.set(totals, code.call(self.reduction.join, [code.read(slot()), code.get(totals)]));
        [
            code.declare(height, code.word(0)),
            code.count_while(height, code.with(digit, BinaryOp::NotEqual, 0), [join]),
            code.assign(slot(), code.get(totals)),
        ]
    }

    /// The same, with a variable for each height.
    fn carry_in_variables(&self, number: VarId, waiting: &[VarId], totals: VarId) -> Vec<NodeId> {
        let code = self.code;
        let at_height = |(height, slot): (u32, &VarId)| {
            let mask = (2u32 << height) - 1;
            let ends_in =
                |digits| code.with(code.with(code.get(number), BinaryOp::BitAnd, mask), BinaryOp::Equal, digits);
            let joined = code.call(self.reduction.join, [code.get(*slot), code.get(totals)]);
            [
                code.when(ends_in(mask >> 1), [code.set(*slot, code.get(totals))]),
                code.when(ends_in(mask), [code.set(totals, joined)]),
            ]
        };
        (0..).zip(waiting).flat_map(at_height).collect()
    }

    /// Sets `totals` to the fold of the one leaf or the 16 whose first trip is `start`, and sets `padding`.
    fn unit(&self, start: VarId, trips: VarId, totals: VarId, padding: VarId) -> Vec<NodeId> {
        let (&Self { code, reduction, leaf, .. }, mut statements) = (self, Vec::new());
        let mut slots = vec![code.name(&mut statements, "leaf", leaf(code.get(start)))];
        statements.push(code.set(padding, reduction.padding(code, slots[0])));
        if self.is_unrolled {
            let digit = code.with(code.with(code.get(self.level), BinaryOp::BitXor, 1), BinaryOp::Mul, 4);
            let stride = code.name(&mut statements, "stride", code.binary(code.word(1), BinaryOp::LShift, digit));
            for child in 1..16 {
                let trip = code.name(
                    &mut statements,
                    "trip",
                    code.binary(code.get(start), BinaryOp::Add, code.with(code.get(stride), BinaryOp::Mul, child)),
                );
                let value = code.choose(
                    code.binary(code.get(trip), BinaryOp::Lt, code.get(trips)),
                    leaf(code.get(trip)),
                    code.get(padding),
                );
                slots.push(code.name(&mut statements, "leaf", value));
            }
        }
        while slots.len() > 1 {
            let upper = slots.split_off(slots.len() / 2);
            for (slot, partner) in slots.iter_mut().zip(upper) {
                *slot = code.name(
                    &mut statements,
                    "joined",
                    code.call(reduction.join, [code.get(*slot), code.get(partner)]),
                );
            }
        }
        statements.push(code.set(totals, code.get(slots[0])));
        statements
    }
}
