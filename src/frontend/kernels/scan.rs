//! Loops whose trips must know how far the earlier ones have come: count, scan, store.
//!
//! Each invocation has a run of consecutive trips, and a *cursor* for each list that they push onto. A rehearsal finds
//! how far each run moves the cursors. Three passes turn that into where each run starts, and the trips then run for
//! real.

use super::buffers;
use super::independence::{Reduced, Written};
use super::loops::{ParallelLoop, WORKGROUP_SIZE};
use super::operation::Operation;
use super::plan::{Invocations, Size, Work};
use super::steps::Writer;
use super::term::Term;
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, VarId};
use crate::frontend::tree::{Builder, GlobalPart};
use crate::frontend::types::{BinaryOp, U32};
use crate::source::Span;

/// An invocation of a pass scans this many counts, and leaves their sum to the next pass.
const RADIX: u32 = 128;
const PASSES: usize = 3;

/// There are at most this many runs, or a quarter of it where a host cannot tell how few are needed.
const MOST_RUNS: u32 = 1 << 20;

/// A run of light trips has at least this many.
const LIGHT_RUN: u32 = 32;

enum Moves {
    /// The array, and where its length is between steps.
    List(usize, GlobalPart),
    /// The cursor says how much earlier trips have added to this.
    Sum(Reduced),
}

pub struct Scan {
    cursors: Vec<(GlobalId, Moves)>,
    words: GlobalPart,
    /// Where the counts that each pass scans start among the words, and then where the totals are.
    starts: [u32; PASSES + 1],
    most_runs: u32,
    run: Term,
    runs: Term,
    size: Size,
}

impl Scan {
    pub fn cursor_of(&self, list: usize) -> Option<GlobalId> {
        self.cursors
            .iter()
            .find(|(_, moves)| matches!(moves, Moves::List(own, _) if *own == list))
            .map(|(cursor, _)| *cursor)
    }

    /// The word for `cursor` of the count at `index` among those of `pass`.
    fn word(&self, code: &Builder, pass: usize, index: NodeId, cursor: usize) -> NodeId {
        let record = code.with(index, BinaryOp::Mul, self.cursors.len() as u32);
        code.index(
            buffers::place(code, &self.words),
            code.with(record, BinaryOp::Add, self.starts[pass] + cursor as u32),
        )
    }

    /// Adds what a trip does first, and gives what it does last.
    pub fn around_trip(&self, code: &Builder, statements: &mut Vec<NodeId>) -> Vec<NodeId> {
        let mut after = Vec::new();
        for (cursor, moves) in &self.cursors {
            let Moves::Sum(sum) = moves else { continue };
            let value = || code.read(sum.place(code));
            let earlier = code.name(statements, "earlier", value());
            let added = code.cast(code.read(code.global(*cursor)), code.ty(value()));
            statements.push(code.assign(sum.place(code), code.binary(value(), BinaryOp::Add, added)));
            after.push(
                code.assign(
                    code.global(*cursor),
                    code.cast(code.binary(value(), BinaryOp::Sub, code.get(earlier)), U32),
                ),
            );
        }
        after
    }

    /// Moves each length and each sum on by its total.
    pub fn take_in(&self, code: &Builder) -> Vec<NodeId> {
        let add = |(cursor, (_, moves)): (usize, &(_, Moves))| {
            let place = || match moves {
                Moves::List(_, length) => buffers::place(code, length),
                Moves::Sum(sum) => sum.place(code),
            };
            let total = code.cast(code.read(self.word(code, PASSES, code.word(0), cursor)), code.ty(place()));
            code.assign(place(), code.binary(code.read(place()), BinaryOp::Add, total))
        };
        self.cursors.iter().enumerate().map(add).collect()
    }
}

impl<'a> Writer<'_, 'a> {
    pub fn scan(&mut self, each: &ParallelLoop<'a>, setup: &mut Vec<NodeId>) -> Scan {
        let lists = each.independence.arrays.iter().filter(|(_, written)| *written == Written::Pushed);
        let mut moves: Vec<_> = lists.map(|(list, _)| Moves::List(*list, self.buffers.length(*list))).collect();
        moves.extend(each.independence.running.iter().cloned().map(Moves::Sum));
        let cursors: Vec<_> = moves.into_iter().map(|moves| (self.buffers.private("cursor", U32), moves)).collect();

        let (trips, most_runs) = (each.count.term(), MOST_RUNS >> if each.count.is_known { 0 } else { 2 });
        let run = trips.div_ceil(most_runs).with(Operation::Max, if each.is_light { LIGHT_RUN } else { 1 });
        let (runs, width) = (trips.div_ceil(run.clone()), cursors.len() as u32);
        // The root of a reduction stays in the first words.
        let mut starts = [each.reduction.as_ref().map_or(0, |reduction| reduction.width); PASSES + 1];
        for pass in (0..PASSES).rev() {
            starts[pass] = starts[pass + 1] + width * most_runs.div_ceil(RADIX.pow(pass as u32 + 1));
        }
        let counts = each.count.or_at_most(runs.clone(), most_runs).with(Operation::Multiply, width);
        let words = self.buffers.words(counts.with(Operation::Add, starts[0]));
        let size = self.size(&each.count, runs.clone(), self.workgroup_size(), setup);
        Scan { cursors, words, starts, most_runs, run, runs, size }
    }

    pub fn count_and_store(
        &mut self,
        site: Span,
        each: &ParallelLoop<'a>,
        scan: &Scan,
        rehearsal: InstanceId,
        trip: InstanceId,
    ) {
        let (code, count, cursors) = (&self.builder(site), &each.count, || scan.cursors.iter().enumerate());
        let below = |own: VarId, limit: &Term| code.binary(code.get(own), BinaryOp::Lt, count.compute(code, limit));
        let run_trips = |function, run: VarId| {
            let mut statements = Vec::new();
            let length = code.name(&mut statements, "length", count.compute(code, &scan.run));
            let first =
                code.name(&mut statements, "first", code.binary(code.get(run), BinaryOp::Mul, code.get(length)));
            let own =
                code.apply("min", [code.get(length), code.binary(count.read(code), BinaryOp::Sub, code.get(first))]);
            let end = code.name(&mut statements, "end", code.binary(code.get(first), BinaryOp::Add, own));
            statements.push(
                code.count("trip", code.get(first), code.get(end), |trip| vec![code.call(function, [code.get(trip)])]),
            );
            statements
        };
        self.entry(code, Work::Rehearsal, scan.size.clone(), |_, run| {
            let keep = |(index, (cursor, _)): (_, &(_, _))| {
                code.assign(scan.word(code, 0, code.get(run), index), code.read(code.global(*cursor)))
            };
            vec![code.when(below(run, &scan.runs), run_trips(rehearsal, run).into_iter().chain(cursors().map(keep)))]
        });
        for pass in 0..PASSES {
            let (share, next) = (RADIX.pow(pass as u32), RADIX.pow(pass as u32 + 1));
            let (counts, groups) = (scan.runs.div_ceil(share), scan.runs.div_ceil(next));
            let invocations = Invocations::Known(count.or_at_most(groups.clone(), scan.most_runs.div_ceil(next)));
            self.entry(code, Work::Scan, Size { workgroup: WORKGROUP_SIZE, invocations }, |_, group| {
                let (mut statements, first) = (Vec::new(), || code.with(code.get(group), BinaryOp::Mul, RADIX));
                let end = code.apply("min", [code.with(first(), BinaryOp::Add, RADIX), count.compute(code, &counts)]);
                let end = code.name(&mut statements, "end", end);
                for (cursor, _) in cursors() {
                    let total = code.mutable("total", U32);
                    statements.push(code.declare(total, code.word(0)));
                    statements.push(code.count("index", first(), code.get(end), |index| {
                        let (mut body, word) = (Vec::new(), || scan.word(code, pass, code.get(index), cursor));
                        let own = code.name(&mut body, "count", code.read(word()));
                        body.extend([
                            code.assign(word(), code.get(total)),
                            code.set(total, code.binary(code.get(total), BinaryOp::Add, code.get(own))),
                        ]);
                        body
                    }));
                    statements.push(code.assign(scan.word(code, pass + 1, code.get(group), cursor), code.get(total)));
                }
                vec![code.when(below(group, &groups), statements)]
            });
        }
        self.entry(code, Work::Parallel, scan.size.clone(), |_, run| {
            let start = |(index, (cursor, moves)): (_, &(_, Moves))| {
                let within = |pass| {
                    code.read(scan.word(
                        code,
                        pass,
                        code.with(code.get(run), BinaryOp::Div, RADIX.pow(pass as u32)),
                        index,
                    ))
                };
                let length =
                    if let Moves::List(_, length) = moves { buffers::load(code, length, U32) } else { code.word(0) };
                code.assign(
                    code.global(*cursor),
                    (0..PASSES).fold(length, |sum, pass| code.binary(sum, BinaryOp::Add, within(pass))),
                )
            };
            vec![code.when(below(run, &scan.runs), cursors().map(start).chain(run_trips(trip, run)))]
        });
    }
}
