//! Finds the calls that are worth a loop, and the values that pass between them.

use crate::passes::ir;
use crate::repairs::toolkit::{Code, Expr};
use naga::{Block, FastIndexMap, FastIndexSet, Function, Handle, Statement, TypeInner};
use std::ops::Range;

/// The expressions that a callee must have after inlining, for a trip of a loop to cost next to nothing beside it.
const LEAST_CALLEE: u64 = 1 << 12;
/// The expressions that one loop must spare DXC, which takes about a second over so many.
const LEAST_SPARED: u64 = 1 << 14;
/// The calls in one loop. DXC merges each of its variables over each of its ways round, and both grow with them.
const MOST_CALLS: usize = 32;

#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// Among the statements of its block.
    pub position: usize,
    pub callee: Handle<Function>,
    pub arguments: &'a [Expr],
    pub result: Option<Expr>,
}

/// The code from one call's result to the next call's arguments.
pub struct Gap<'a> {
    pub before: Call<'a>,
    pub after: Call<'a>,
    /// How often it uses each value.
    pub uses: FastIndexMap<Expr, usize>,
    /// The values that it makes and later code uses.
    pub outliving: FastIndexSet<Expr>,
}

/// Calls that become one loop.
pub struct Run<'a> {
    pub first: Call<'a>,
    pub gaps: Vec<Gap<'a>>,
}

/// Those of `block`, in order.
pub fn runs<'a>(code: &Code, block: &'a Block) -> Vec<Run<'a>> {
    let (mut runs, mut calls) = (Vec::new(), Vec::new());
    for (position, statement) in block.iter().enumerate() {
        if let Statement::Call { function, ref arguments, result } = *statement
            && code.facts.inlined_size(function) >= LEAST_CALLEE
            && arguments.iter().all(|argument| is_storable(code, *argument))
        {
            calls.push(Call { position, callee: function, arguments, result });
        }
        if calls.len() == MOST_CALLS || !calls.is_empty() && !is_plain(statement) {
            runs.extend(Run::among(code, block, &std::mem::take(&mut calls)));
        }
    }
    runs.extend(Run::among(code, block, &calls));
    runs
}

impl<'a> Run<'a> {
    /// The calls of those functions that `calls` has more than once, if one copy of each would spare enough.
    fn among(code: &Code, block: &Block, calls: &[Call<'a>]) -> Option<Self> {
        let mut counts = FastIndexMap::<_, u64>::default();
        calls.iter().for_each(|call| *counts.entry(call.callee).or_default() += 1);
        let spared = counts.iter().map(|(callee, count)| code.facts.inlined_size(*callee).saturating_mul(count - 1));
        if spared.fold(0, u64::saturating_add) < LEAST_SPARED {
            return None;
        }
        let calls: Vec<_> = calls.iter().filter(|call| counts[&call.callee] > 1).collect();
        let gaps = calls.windows(2).map(|pair| Gap::between(code, block, *pair[0], *pair[1]));
        Some(Self { first: *calls[0], gaps: gaps.collect::<Option<_>>()? })
    }

    pub fn calls(&self) -> impl Iterator<Item = Call<'a>> {
        std::iter::once(self.first).chain(self.gaps.iter().map(|gap| gap.after))
    }

    pub fn last(&self) -> Call<'a> {
        self.gaps.last().map_or(self.first, |gap| gap.after)
    }
}

impl<'a> Gap<'a> {
    /// `None` if later code uses something of it that no variable can hold, such as a pointer.
    fn between(code: &Code, block: &Block, before: Call<'a>, after: Call<'a>) -> Option<Self> {
        let mut gap = Self { before, after, uses: Default::default(), outliving: Default::default() };
        for statement in &block[before.position + 1..=after.position] {
            for_each_use(code, statement, &mut |value| *gap.uses.entry(value).or_default() += 1);
        }
        let mut made = Vec::from_iter(before.result);
        for statement in &block[gap.positions()] {
            match *statement {
                Statement::Emit(ref values) => made.extend(values.clone()),
                Statement::Call { result, .. } => made.extend(result),
                _ => {}
            }
        }
        gap.outliving = made.into_iter().filter(|value| code.info[*value].ref_count > gap.uses_of(*value)).collect();
        gap.outliving.iter().all(|value| is_storable(code, *value)).then_some(gap)
    }

    /// Those of the statements between the two calls.
    pub fn positions(&self) -> Range<usize> {
        self.before.position + 1..self.after.position
    }

    pub fn uses_of(&self, value: Expr) -> usize {
        self.uses.get(&value).copied().unwrap_or(0)
    }
}

/// Whether `statement` only computes, stores, calls and branches. Any other ends a run: a jump would mean something
/// else inside a loop, and [`for_each_use`] knows only these.
fn is_plain(statement: &Statement) -> bool {
    use Statement::{Block, Call, Emit, If, Store};
    matches!(statement, Emit(_) | Store { .. } | Call { .. } | If { .. } | Block(_))
        && ir::blocks(statement).iter().all(|block| block.iter().all(is_plain))
}

/// Calls `each` for every use of a value in the plain `statement`, as naga's `ref_count` counts them.
fn for_each_use(code: &Code, statement: &Statement, each: &mut impl FnMut(Expr)) {
    match *statement {
        Statement::Emit(ref values) => values.clone().for_each(|value| ir::operands(&code[value], &mut *each)),
        Statement::Store { pointer, value } => [pointer, value].into_iter().for_each(&mut *each),
        Statement::Call { ref arguments, .. } => arguments.iter().copied().for_each(&mut *each),
        Statement::If { condition, .. } => each(condition),
        _ => {}
    }
    ir::blocks(statement).iter().flat_map(|block| block.iter()).for_each(|inner| for_each_use(code, inner, each));
}

fn is_storable(code: &Code, value: Expr) -> bool {
    use TypeInner::{Array, Matrix, Scalar, Struct, Vector};
    matches!(code.ty(value), Scalar(_) | Vector { .. } | Matrix { .. } | Array { .. } | Struct { .. })
}
