//! Reductions, in the one order that every device keeps.
//!
//! Blocks of 256 trips are halved: slot `t` takes in `t + 128`, then `t + 64`, and so on. Then the blocks are,
//! likewise. So the tree joins trips by the bits of their numbers, from the top of each byte down, and four of those
//! are a *level*. An invocation folds one subtree in registers, and needs neither barriers nor workgroup memory.
//!
//! The first step runs the trips under each node of a *base* level, which is the lowest whose nodes fit the scratch.
//! Three more stages fold two levels each, in place. The last is in the serial step that follows.

use super::buffers;
use super::independence::Reduced;
use super::loops::{Count, ParallelLoop, WORKGROUP_SIZE};
use super::operation::Operation;
use super::plan::{Invocations, Size, Work};
use super::steps::Writer;
use super::subtree::Subtree;
use super::term::Term;
use crate::frontend::builtins::Helper;
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, VarId};
use crate::frontend::tree::words::{from_words, to_words, word_count};
use crate::frontend::tree::{Builder, Check, Fold, GlobalPart, Kind};
use crate::frontend::types::{BinaryOp, Scalar, Ty, U32, UnaryOp};
use crate::source::Span;

/// The levels that a `u32` has.
const LEVELS: u32 = 8;

/// The scratch has room for this many words of partial results, which three stages of two levels can fold. It has a
/// quarter where a host cannot tell how few are needed.
const MOST_WORDS: u32 = 1 << 18;

/// Each is an invocation, so there are at least this many, however large they are.
const FEWEST_PARTIALS: u32 = 1 << 12;

pub struct Reduction<'a> {
    parts: Vec<Reduced>,
    /// A struct with a field for each part.
    pub ty: Ty<'a>,
    /// The words of one.
    pub width: u32,
    /// Whether a join is short enough to write out 15 times. One of doubles would take a driver minutes to compile.
    is_light: bool,
    base: Term,
    highest_base: u32,
    /// The most nodes that the base level has.
    nodes: Term,
    size: Size,
    /// `join(a, b)`, `load(trip, base)`, `store(trip, base, totals)` and `fold(node, stage)`.
    pub join: InstanceId,
    load: InstanceId,
    pub store: InstanceId,
    fold: InstanceId,
}

fn combine(code: &Builder, part: &Reduced, left: NodeId, right: NodeId) -> NodeId {
    let is_truth = code.ty(left) == Ty::Scalar(Scalar::Bool);
    let op = match part.fold {
        Fold::Min => return code.apply("min", [left, right]),
        Fold::Max => return code.apply("max", [left, right]),
        Fold::Add => BinaryOp::Add,
        Fold::Multiply => BinaryOp::Mul,
        Fold::And if is_truth => BinaryOp::LogicalAnd,
        Fold::Or if is_truth => BinaryOp::LogicalOr,
        Fold::And => BinaryOp::BitAnd,
        Fold::Or => BinaryOp::BitOr,
        Fold::Xor if is_truth => BinaryOp::NotEqual,
        Fold::Xor => BinaryOp::BitXor,
    };
    let joined = code.binary(left, op, right);
    if part.must_fit { code.node(Kind::Checked(joined, Check::Overflow), code.ty(joined)) } else { joined }
}

/// `None` for `min` and `max`, whose identity may be infinite. A value that has been folded in already serves.
fn identity<'a>(code: &Builder<'_, 'a>, fold: Fold, ty: Ty<'a>) -> Option<NodeId> {
    Some(match (fold, ty.scalar()?) {
        (Fold::Min | Fold::Max, _) => return None,
        (Fold::Add, scalar) if scalar.is_float() => code.filled(ty, -0.),
        (Fold::Multiply, _) | (Fold::And, Scalar::Bool) => code.filled(ty, 1.),
        (Fold::And, _) => code.node(Kind::Unary(UnaryOp::BitNot, code.filled(ty, 0.)), ty),
        _ => code.filled(ty, 0.),
    })
}

/// `value`, in a form that a driver cannot see through, and so cannot regroup with the sum that it came from.
fn sealed(code: &Builder, value: NodeId, zero: GlobalId) -> NodeId {
    let ty = code.ty(value);
    let Some((lanes, Scalar::F32 | Scalar::F16)) = ty.lanes() else { return value };
    let (single, words) = (Ty::lanes_of(lanes, Scalar::F32), Ty::lanes_of(lanes, Scalar::U32));
    let bits = code.binary(
        code.builtin("bitcast", [code.cast(value, single)], words),
        BinaryOp::BitXor,
        code.read(code.global(zero)),
    );
    code.cast(code.builtin("bitcast", [bits], single), ty)
}

fn field(code: &Builder, totals: VarId, index: usize) -> NodeId {
    code.read(code.part(code.local(totals), index))
}

impl Reduced {
    pub fn place(&self, code: &Builder) -> NodeId {
        code.within(code.local(self.var), &self.path)
    }
}

impl<'a> Writer<'_, 'a> {
    pub fn reduction(&mut self, each: &ParallelLoop<'a>, setup: &mut Vec<NodeId>) -> Reduction<'a> {
        let (code, parts, count) =
            (self.builder(self.source.span.get()), each.independence.reduced.clone(), &each.count);
        let (id, types): (_, Vec<_>) =
            (self.buffers.open_struct("Totals"), parts.iter().map(|part| code.ty(part.place(&code))).collect());
        for (part, ty) in parts.iter().zip(&types) {
            let name = code.checked.borrow().vars[part.var].name.clone();
            self.buffers.add_field(id, &name, *ty);
        }
        code.checked.borrow_mut().types.complete(id);
        let width: u32 = types.iter().map(|ty| word_count(*ty)).sum();
        let room =
            ((MOST_WORDS >> if count.is_known { 0 } else { 2 }) / width.next_power_of_two()).max(FEWEST_PARTIALS);

        // At an odd level, 16 nodes share the trips that a node of the next has.
        let (trips, lowest) = (count.term(), u32::from(each.is_light));
        let nodes_at = |level: u32| match level % 2 {
            0 => trips.div_ceil(1 << (4 * level)),
            _ => trips.div_ceil(1 << (4 * level + 4)).with(Operation::Multiply, 16),
        };
        let most_trips = |level: u32| u32::try_from(u64::from(room) << (4 * level)).ok();
        let highest_base = (lowest..).find(|level| most_trips(*level).is_none()).unwrap_or(lowest);
        let (mut base, mut nodes) = (Term::from(highest_base), nodes_at(highest_base));
        for level in (lowest..highest_base).rev() {
            let fits = trips.with(Operation::LessOrEqual, most_trips(level).unwrap_or(0));
            (base, nodes) = (fits.then(level, base), fits.then(nodes_at(level), nodes));
        }
        let size = self.size(count, nodes.clone(), WORKGROUP_SIZE, setup);
        let nodes = count.or_at_most(nodes, room);
        let words = self.buffers.words(nodes.with(Operation::Multiply, width));
        let (ty, (join, load, store, fold)) = (Ty::Struct(id), Default::default());
        let is_light = !types.iter().any(|ty| ty.is_double());
        let mut reduction =
            Reduction { parts, ty, width, is_light, base, highest_base, nodes, size, join, load, store, fold };
        reduction.join = self.join(&code, &reduction);
        (reduction.load, reduction.store) = self.partials(&code, &reduction, &words);
        reduction.fold = self.fold(&code, &reduction, count);
        reduction
    }

    fn join(&mut self, code: &Builder<'_, 'a>, reduction: &Reduction<'a>) -> InstanceId {
        let sides = ["left", "right"].map(|name| code.variable(name, reduction.ty));
        let joined = reduction.parts.iter().enumerate().map(|(index, part)| {
            let [mut left, mut right] = sides.map(|side| field(code, side, index));
            if matches!(part.fold, Fold::Add | Fold::Multiply) && code.ty(left).scalar().is_some_and(Scalar::is_float) {
                let zero = *self.zero.get_or_insert_with(|| self.buffers.private("zero", U32));
                [left, right] = [left, right].map(|side| sealed(code, side, zero));
            }
            combine(code, part, left, right)
        });
        let result = code.exit(Some(code.compose(reduction.ty, joined.collect::<Vec<_>>())));
        self.function(code, "join", sides.into(), reduction.ty, vec![result])
    }

    /// The functions that load and store the partial result whose first trip is given.
    fn partials(
        &mut self,
        code: &Builder<'_, 'a>,
        reduction: &Reduction<'a>,
        words: &GlobalPart,
    ) -> (InstanceId, InstanceId) {
        let begin = || {
            let (parameters, mut statements) = (["trip", "base"].map(|name| code.variable(name, U32)), Vec::new());
            let node = code.helper(Helper::NodeOfTrip, parameters.map(|each| code.get(each)), U32);
            let start = code.name(&mut statements, "start", code.with(node, BinaryOp::Mul, reduction.width));
            let word = move |offset: u32| {
                code.index(buffers::place(code, words), code.with(code.get(start), BinaryOp::Add, offset))
            };
            (parameters.to_vec(), statements, (0..).map(word))
        };
        let (parameters, mut statements, places) = begin();
        let (mut read, types) =
            (places.map(|place| code.read(place)), |index| code.checked.borrow().types.part(reduction.ty, index));
        let fields: Vec<_> =
            (0..reduction.parts.len()).map(|index| from_words(code, types(index), &mut read)).collect();
        statements.push(code.exit(Some(code.compose(reduction.ty, fields))));
        let load = self.function(code, "load", parameters, reduction.ty, statements);

        let (mut parameters, mut statements, places) = begin();
        let totals = *parameters.push_mut(code.variable("totals", reduction.ty));
        let values =
            (0..reduction.parts.len()).flat_map(|index| to_words(code, &|| code.part(code.local(totals), index)));
        statements.extend(values.zip(places).map(|(value, place)| code.assign(place, value)));
        (load, self.function(code, "store", parameters, Ty::Void, statements))
    }

    fn fold(&mut self, code: &Builder<'_, 'a>, reduction: &Reduction<'a>, count: &Count) -> InstanceId {
        let ([node, stage], mut statements) = (["node", "stage"].map(|name| code.variable(name, U32)), Vec::new());
        let base = code.name(&mut statements, "base", count.compute(code, &reduction.base));
        let level = code.name(
            &mut statements,
            "level",
            code.binary(code.get(base), BinaryOp::Add, code.with(code.get(stage), BinaryOp::Mul, 2)),
        );
        statements.push(code.when(code.with(code.get(level), BinaryOp::GtEq, LEVELS), [code.exit(None)]));
        let top = code.apply("min", [code.with(code.get(level), BinaryOp::Add, 2), code.word(LEVELS)]);
        let top = code.name(&mut statements, "top", top);
        let leaf = |trip| code.call(reduction.load, [trip, code.get(base)]);
        let subtree = Subtree {
            code,
            reduction,
            count,
            node,
            level,
            top,
            most_levels: 2,
            is_unrolled: reduction.is_light,
            leaf: &leaf,
        };
        subtree.fold(base, &mut statements);
        self.function(code, "fold", vec![node, stage], Ty::Void, statements)
    }

    /// Adds the steps that run `trip`, and that fold all but the last two levels.
    pub fn reduce(&mut self, site: Span, each: &ParallelLoop<'a>, reduction: &Reduction<'a>, trip: InstanceId) {
        let (code, count) = (&self.builder(site), &each.count);
        let work = if each.scan.is_some() { Work::Rehearsal } else { Work::Parallel };
        self.entry(code, work, reduction.size.clone(), |_, node| {
            let mut statements = Vec::new();
            let (level, top) = (
                code.name(&mut statements, "level", code.word(0)),
                code.name(&mut statements, "base", count.compute(code, &reduction.base)),
            );
            let (most_levels, leaf) = (reduction.highest_base, |number| code.call(trip, [number]));
            let is_unrolled = each.is_light && reduction.is_light;
            Subtree { code, reduction, count, node, level, top, most_levels, is_unrolled, leaf: &leaf }
                .fold(top, &mut statements);
            statements
        });
        for (stage, share) in [(0, 1 << 12), (1, 1 << 20)] {
            let invocations = Invocations::Known(reduction.nodes.div_ceil(share).with(Operation::Multiply, 16));
            let size = Size { workgroup: WORKGROUP_SIZE, invocations };
            self.entry(code, Work::Fold, size, |_, node| {
                vec![code.call(reduction.fold, [code.get(node), code.word(stage)])]
            });
        }
    }
}

impl Reduction<'_> {
    /// Each trip starts from the identity.
    pub fn start_trip(&self, code: &Builder) -> Vec<NodeId> {
        let reset = |part: &Reduced| {
            let place = part.place(code);
            Some(code.assign(place, identity(code, part.fold, code.ty(place))?))
        };
        self.parts.iter().filter_map(reset).collect()
    }

    /// Finishes the tree, and joins its root to the variables' earlier values.
    pub fn take_in(&self, code: &Builder, each: &ParallelLoop) -> Vec<NodeId> {
        let mut statements = vec![code.call(self.fold, [code.word(0), code.word(2)])];
        let totals = code.name(
            &mut statements,
            "totals",
            code.call(self.load, [code.word(0), each.count.compute(code, &self.base)]),
        );
        for (index, part) in self.parts.iter().enumerate() {
            let joined = combine(code, part, code.read(part.place(code)), field(code, totals, index));
            statements.push(code.assign(part.place(code), joined));
        }
        statements
    }
}

impl<'a> Reduction<'a> {
    pub fn of_trip(&self, code: &Builder<'_, 'a>) -> NodeId {
        code.compose(self.ty, self.parts.iter().map(|part| code.read(part.place(code))))
    }

    /// What stands for a trip past the last, given the `totals` of one that is not.
    pub fn padding(&self, code: &Builder<'_, 'a>, totals: VarId) -> NodeId {
        let own = self.parts.iter().enumerate().map(|(index, part)| (part.fold, field(code, totals, index)));
        code.compose(self.ty, own.map(|(fold, value)| identity(code, fold, code.ty(value)).unwrap_or(value)))
    }
}
