//! The steps of a parallel loop: how many trips it has, the function that runs one, and the passes that call that.

use super::accesses::Root;
use super::analysis::Parallel;
use super::buffers;
use super::independence::{Independence, Written};
use super::operation::{Arithmetic, Operation};
use super::plan::{Invocations, Size, WORKGROUPS_PER_SIDE, Work};
use super::reduction::Reduction;
use super::scan::Scan;
use super::slices::{Line, Sort, Unit};
use super::steps::Writer;
use super::term::{Leaf, Term};
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, VarId};
use crate::frontend::tree::{Builder, GlobalPart, Kind, ViewMode};
use crate::frontend::types::{BinaryOp, Length, Ty, U32};

pub const WORKGROUP_SIZE: u32 = 64;

/// A trip of at most this many nodes costs less than the invocation around it, so each invocation runs several.
const LIGHT_TRIP: usize = 160;

/// How many trips a loop has.
#[derive(Clone)]
pub struct Count {
    place: GlobalPart,
    /// Whether that is among the arguments.
    pub is_known: bool,
}

impl Count {
    /// Stands for it in a term.
    pub fn term(&self) -> Term {
        Term::Leaf(Leaf::Argument(self.place.1.clone()), Some(Arithmetic::U32))
    }

    pub fn read(&self, code: &Builder) -> NodeId {
        buffers::load(code, &self.place, U32)
    }

    /// Computes a term whose only leaf is this count.
    pub fn compute(&self, code: &Builder, term: &Term) -> NodeId {
        term.build(code, &|_| self.read(code))
    }

    /// `term` if a host can compute it, and otherwise `most`.
    pub fn or_at_most(&self, term: Term, most: u32) -> Term {
        if self.is_known { term } else { most.into() }
    }
}

pub struct ParallelLoop<'a> {
    counter: VarId,
    step: i32,
    pub independence: Independence,
    pub count: Count,
    pub is_light: bool,
    /// For a loop that neither reduces nor scans.
    size: Option<Size>,
    pub reduction: Option<Reduction<'a>>,
    pub scan: Option<Scan>,
}

impl ParallelLoop<'_> {
    pub fn writes_memory(&self) -> bool {
        !self.independence.arrays.is_empty() || self.independence.logs
    }

    pub fn has_totals(&self) -> bool {
        self.reduction.is_some() || self.scan.is_some()
    }
}

impl<'a> Writer<'_, 'a> {
    /// Adds the units of the loop `node`: one that counts its trips, its own, one that takes in its totals, and one
    /// that advances its counter. `repeated` is the weight of what a trip may run first.
    pub fn add_loop(
        &mut self,
        whole: Unit,
        node: NodeId,
        parallel: Parallel,
        repeated: usize,
    ) -> (usize, ParallelLoop<'a>) {
        let (code, Parallel { counting, independence, trips, is_straight, weight }) = (self.source, parallel);
        let (mut aliases, mut setup) = (code.children(whole.node), Vec::new());
        aliases.pop();
        let count = self.count(trips);
        if !count.is_known {
            let operand = |leaf: &Leaf| if let Leaf::Node(node) = leaf { code.copy(*node) } else { code.word(0) };
            setup.extend(aliases.iter().map(|alias| code.copy(*alias)));
            // The test comes first, since one side of an `&&` may guard the other.
            let store = |trips| buffers::store(code, &count.place, trips);
            let (test, trips) = (code.copy(counting.test), counting.trips().build(code, &operand));
            setup.extend([store(code.word(0)), code.when(test, [store(trips)])]);
        }
        let (counter, step, is_light) =
            (counting.counter, counting.step, is_straight && weight + repeated <= LIGHT_TRIP);
        let mut each =
            ParallelLoop { counter, step, independence, count, is_light, size: None, reduction: None, scan: None };
        each.reduction = (!each.independence.reduced.is_empty()).then(|| self.reduction(&each, &mut setup));
        each.scan = each.independence.needs_scan().then(|| self.scan(&each, &mut setup));
        each.size =
            (!each.has_totals()).then(|| self.size(&each.count, each.count.term(), self.workgroup_size(), &mut setup));

        let unit = |node, sort, uses: &[Root], changes: &[Root]| Unit {
            node,
            site: whole.site,
            sort,
            uses: uses.to_vec(),
            changes: changes.to_vec(),
            declares: false,
            reasons: Vec::new(),
        };
        if !setup.is_empty() {
            self.units.push(unit(code.block(setup), Sort::Acts, &whole.uses, &[]));
        }
        let position = self.units.len();
        self.units.push(unit(
            code.block(aliases.into_iter().chain([self.one_trip(node)])),
            Sort::Trips,
            &whole.uses,
            &[],
        ));
        if each.has_totals() {
            let mut statements =
                each.reduction.as_ref().map(|reduction| reduction.take_in(code, &each)).unwrap_or_default();
            statements.extend(each.scan.iter().flat_map(|scan| scan.take_in(code)));
            let variables: Vec<_> =
                whole.changes.iter().copied().filter(|root| *root != Root::Variable(counter)).collect();
            let pushes = each.independence.arrays.iter().any(|(_, written)| *written == Written::Pushed);
            let node = code.when(code.with(each.count.read(code), BinaryOp::Gt, 0), statements);
            self.units.push(unit(node, if pushes { Sort::Acts } else { Sort::Computes }, &variables, &variables));
        }
        let counted = [Root::Variable(counter)];
        self.units.push(unit(each.advance(code, each.count.read(code)), Sort::Pure, &counted, &counted));
        (position, each)
    }

    pub fn workgroup_size(&self) -> u32 {
        self.buffers.kernel.workgroup_size.map_or(WORKGROUP_SIZE, |(size, _)| size)
    }

    fn count(&mut self, trips: Option<Term>) -> Count {
        let field = match trips {
            None => return Count { place: self.buffers.slot("trips", U32), is_known: false },
            Some(Term::Leaf(Leaf::Argument(path), Some(Arithmetic::U32))) if path.len() == 1 => path[0],
            Some(trips) => self.derived.push_mut((self.buffers.argument("trips", U32), trips)).0,
        };
        Count { place: (self.buffers.arguments, vec![field]), is_known: true }
    }

    /// The size of a step with this many `invocations`. If only the GPU knows, adds to `setup` the code that says so.
    pub fn size(&mut self, count: &Count, invocations: Term, workgroup: u32, setup: &mut Vec<NodeId>) -> Size {
        if count.is_known {
            return Size { workgroup, invocations: Invocations::Known(invocations) };
        }
        let (code, ty) = (self.source, Ty::Array(&U32, Length::Fixed(3)));
        let groups = code.name(setup, "workgroups", count.compute(code, &invocations.div_ceil(workgroup)));
        let (all, row) = (count.term(), Size::row(workgroup));
        let fits = all.with(Operation::LessOrEqual, WORKGROUPS_PER_SIDE);
        let sides = [fits.then(all.clone(), row), fits.then(1, all.div_ceil(row)), 1.into()];
        let slot = self.buffers.slot("workgroups", ty);
        setup.push(buffers::store(
            code,
            &slot,
            code.compose(ty, sides.map(|side| side.build(code, &|_| code.get(groups)))),
        ));
        Size { workgroup, invocations: Invocations::Indirect(slot.1[1]) }
    }

    /// The body of the loop `node`, as a statement that runs once.
    fn one_trip(&self, node: NodeId) -> NodeId {
        let (code, Kind::Loop(each)) = (self.source, self.source.kind(node)) else { return node };
        let mut continues = false;
        for inner in code.descendants(each.body) {
            if matches!(code.kind(inner), Kind::Continue(label) if label == each.label) {
                code.replace(inner, code.statement(Kind::Break(each.label)));
                continues = true;
            }
        }
        // The body of a `for...of` takes its index from the test.
        let is_variable = |read| matches!(code.kind(code.body.borrow().underlying(read)), Kind::Local(_));
        let is_index = |inner: &NodeId| matches!(code.kind(*inner), Kind::Pin(read) if is_variable(read));
        let pins = each.test.into_iter().flat_map(|test| code.descendants(test)).filter(is_index);
        code.block(pins.chain([if continues {
            code.statement(Kind::Labeled(each.label, each.body))
        } else {
            each.body
        }]))
    }

    /// Adds the steps of the loop whose unit is at `position`. Each trip runs `lines` first.
    pub fn parallel(&mut self, position: usize, each: &ParallelLoop<'a>, lines: &[Line]) {
        let (first, site) = (self.steps.len(), self.units[position].site);
        let trip =
            |writer: &mut Self, is_rehearsal, reduction| writer.trip(position, each, lines, is_rehearsal, reduction);
        if let Some(reduction) = &each.reduction {
            let function = trip(self, each.scan.is_some(), Some(reduction));
            self.reduce(site, each, reduction, function);
        }
        if let Some(scan) = &each.scan {
            let (rehearsal, function) = (trip(self, true, None), trip(self, false, None));
            self.count_and_store(site, each, scan, rehearsal, function);
        }
        if let Some(size) = each.size.clone() {
            let (function, code) = (trip(self, false, None), self.builder(site));
            self.entry(&code, Work::Parallel, size, |_, index| {
                vec![code.when(
                    code.binary(code.get(index), BinaryOp::Lt, each.count.read(&code)),
                    [code.call(function, [code.get(index)])],
                )]
            });
        }
        let runs_trips =
            self.steps[first..].iter_mut().filter(|step| matches!(step.work, Work::Parallel | Work::Rehearsal));
        runs_trips.for_each(|step| step.trips = each.count.is_known.then(|| each.count.term()));
    }

    /// The function that runs the trip with a given number. With a `reduction`, it gives what that trip folds in.
    fn trip(
        &mut self,
        position: usize,
        each: &ParallelLoop<'a>,
        lines: &[Line],
        is_rehearsal: bool,
        reduction: Option<&Reduction<'a>>,
    ) -> InstanceId {
        let (mut views, site) = (self.views.clone(), self.units[position].site);
        for &(array, written) in &each.independence.arrays {
            let cursor = each.scan.as_ref().and_then(|scan| scan.cursor_of(array));
            views[array] = self.view(array, written, cursor, is_rehearsal);
        }
        let code = self.builder(site);
        let (index, mut statements) = (code.variable("trip", U32), self.lines(&code, &views, lines));
        statements.extend(self.name_invocation(&code, code.get(index), !is_rehearsal));
        statements.push(each.advance(&code, code.get(index)));
        statements.extend(reduction.iter().flat_map(|reduction| reduction.start_trip(&code)));
        let after = each.scan.as_ref().map(|scan| scan.around_trip(&code, &mut statements)).unwrap_or_default();
        statements.push(self.copy(&code, self.units[position].node, site));
        statements
            .extend(after.into_iter().chain(reduction.map(|reduction| code.exit(Some(reduction.of_trip(&code))))));
        let role = if is_rehearsal { "trip_rehearsed" } else { "trip" };
        self.function(&code, role, vec![index], reduction.map_or(Ty::Void, |reduction| reduction.ty), statements)
    }

    /// How a trip sees an array that it writes. A list has its length in `cursor`.
    fn view(&mut self, array: usize, written: Written, cursor: Option<GlobalId>, is_rehearsal: bool) -> GlobalId {
        let (source, name) = (self.buffers.kernel.arrays[array].1, self.buffers.array_name(array));
        let mut private = |role: &str, element, count| {
            let ty = self.source.checked.borrow().types.array(element, Length::Fixed(count));
            self.buffers.private(&format!("{name}_{role}"), ty)
        };
        let element = self.source.checked.borrow().types.part(self.source.checked.borrow().globals[source].ty, 0);
        let (memory, mode) = match (written, is_rehearsal) {
            (Written::Own(Some(width)), true) => {
                (private("copy", element, width), ViewMode::Cache { source, tags: private("tags", U32, width) })
            }
            (_, true) => (private("sink", element, 1), ViewMode::Sink),
            (Written::Scattered, false) => (self.buffers.atomics(array), ViewMode::Atomic),
            (_, false) => (source, ViewMode::Direct),
        };
        self.buffers.view(array, memory, mode, cursor.map(|cursor| (cursor, Vec::new())))
    }
}

impl ParallelLoop<'_> {
    /// Moves the counter on by this many `trips`.
    fn advance(&self, code: &Builder, trips: NodeId) -> NodeId {
        let (counter, size) = (code.get(self.counter), self.step.unsigned_abs());
        let distance =
            code.cast(if size == 1 { trips } else { code.with(trips, BinaryOp::Mul, size) }, code.ty(counter));
        code.set(
            self.counter,
            code.binary(counter, if self.step > 0 { BinaryOp::Add } else { BinaryOp::Sub }, distance),
        )
    }
}
