//! Finds where plain numbers are kept, and what is stored there.

use super::facts::Fact;
use super::uses::{Holder, Uses, Want};
use crate::budget::Cost;
use crate::diagnostic::Report;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::{InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, GlobalKind, Kind, Loop};
use crate::frontend::types::{BinaryOp, Plain, Scalar, Site, Ty};
use crate::source::Span;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum CellId {
    Var(VarId),
    /// A counter as its loop's body sees it, which is after the test has passed.
    Tested(VarId),
    /// One of the values that a variable holds in turn. Only its ranges count.
    Version(VarId, usize),
    Result(InstanceId),
    Pin(InstanceId, NodeId),
    Site(Site),
}

/// Where the plain number that a node gives is kept.
#[derive(Clone, Copy)]
pub enum Storage {
    Cell(CellId),
    /// Its layout, or a float that it has been given, has decided what holds it.
    Fixed(Scalar),
}

#[derive(Default)]
pub struct Cell {
    /// What constants store in it.
    pub seed: Fact,
    /// The nodes whose values are stored in it.
    pub sources: Vec<(InstanceId, NodeId)>,
    /// The versions that lead to it.
    pub merges: Vec<CellId>,
    /// Whether every cycle through it also passes another cell, so that it need not be extrapolated.
    pub is_derived: bool,
    pub fact: Fact,
    pub uses: Uses,
    /// Whether it is a `for` counter with a step that it adds.
    pub counts: bool,
    /// Whether each trip of some loop multiplies it.
    pub multiplies: bool,
    /// Whether it is part of an export's result.
    pub is_for_host: bool,
    pub pinned: Option<Scalar>,
    /// How a value is stored in it.
    pub want: Want,
}

/// The test of a `for` whose step is the only assignment to its counter.
#[derive(Clone, Copy)]
pub struct Bound {
    pub instance: InstanceId,
    /// With the counter on its left.
    pub op: BinaryOp,
    pub limit: NodeId,
    /// The body and the step.
    within: [Span; 2],
}

#[derive(Default)]
pub struct Cells {
    pub cells: IndexMap<CellId, Cell, FxBuildHasher>,
    pub bounds: FxHashMap<VarId, Bound>,
    /// The version that each read of a variable gives, and each assignment.
    pub versions: FxHashMap<(InstanceId, NodeId), CellId>,
    /// From each site to one that is held alike, as a union-find forest.
    links: FxHashMap<Site, Site>,
}

/// Whether a value of `ty` is a plain number, or an optional one.
pub fn is_open(ty: Ty) -> bool {
    matches!(ty.present(), Ty::Plain(plain) if !matches!(plain, Plain::Adopted(_)))
}

/// The nodes of `body` that run. A constant's children do not.
pub fn running(body: &Body) -> Vec<NodeId> {
    body.running(body.root)
}

impl Cells {
    pub fn collect(checked: &Checked, instances: &[InstanceId], report: &mut Report) -> Self {
        let mut cells = Self::default();
        for &(one, other) in &checked.plain.links {
            let (one, other) = (cells.root(checked, one), cells.root(checked, other));
            cells.links.extend((one != other).then_some((other, one)));
        }
        for &(site, scalar) in &checked.plain.pins {
            let cell = cells.cell(CellId::Site(cells.root(checked, site)));
            cell.seed = Fact::of_storage(scalar);
            if cell.pinned.replace(scalar).is_some_and(|earlier| earlier != scalar) {
                report.push(errors::numbers_of_two_types(site.0));
            }
        }
        for (_, global) in checked.globals.iter() {
            if let GlobalKind::Constant(value) | GlobalKind::Private(value) = &global.kind {
                cells.seed(checked, value, global.ty);
            }
        }
        let exports = checked.exports.iter().map(|(export, _)| *export);
        let called_by_host = exports.chain(checked.kernels.iter().map(|kernel| kernel.instance));
        for result in called_by_host.filter_map(|instance| checked.instances[instance].result) {
            cells.show_to_host(checked, result);
        }
        let mut counters = Vec::new();
        for &instance in instances {
            for node in running(&checked.instances[instance].body) {
                cells.note_stores(checked, instance, node);
                counters.extend(cells.counters(checked, instance, node));
            }
        }
        // Each has two sources, its start and its step, unless something else assigns it.
        for (var, bound) in counters {
            if cells.cell(CellId::Var(var)).sources.len() == 2 {
                cells.bounds.insert(var, bound);
                cells.cell(CellId::Tested(var));
            }
        }
        cells
    }

    pub fn cell(&mut self, id: CellId) -> &mut Cell {
        self.cells.entry(id).or_default()
    }

    fn root(&self, checked: &Checked, site: Site) -> Site {
        let chain = std::iter::successors(Some(site), |site| self.links.get(site).copied());
        chain.inspect(|_| _ = checked.types.budget.spend(1, Cost::Step)).last().unwrap_or(site)
    }

    /// Where a variable, a result or a part of the type `ty` keeps its number, if `own` does not.
    pub fn storage_of(&self, checked: &Checked, ty: Ty, own: Option<CellId>) -> Option<Storage> {
        match ty.present().held() {
            Ty::Scalar(scalar) => Some(Storage::Fixed(scalar)),
            Ty::Plain(Plain::Shared(site)) => Some(Storage::Cell(CellId::Site(self.root(checked, site)))),
            Ty::Plain(_) => own.map(Storage::Cell),
            _ => None,
        }
    }

    /// Where the number that `node` gives is kept, unless `node` computes it.
    pub fn storage(&self, checked: &Checked, instance: InstanceId, mut node: NodeId) -> Option<Storage> {
        let (body, mut pin) = (&checked.instances[instance].body, None);
        loop {
            node = match body[node].kind {
                _ if body[node].value.is_some() => return pin.map(Storage::Cell),
                Kind::Local(var) => return self.storage_of(checked, checked.vars[var].ty, Some(CellId::Var(var))),
                Kind::Global(_) | Kind::Part(..) | Kind::Index(..) => {
                    return self.storage_of(checked, checked.types[body[node].ty], None);
                }
                Kind::Call(callee, ..) => {
                    return self.storage_of(checked, checked.instances[callee].result?, Some(CellId::Result(callee)));
                }
                Kind::Pin(inner) => {
                    pin = Some(CellId::Pin(instance, node));
                    inner
                }
                Kind::Read(inner) | Kind::Narrowed(inner) | Kind::Pinned(inner) | Kind::Assign(inner, _) => inner,
                _ => return pin.map(Storage::Cell),
            }
        }
    }

    /// The cell whose ranges hold for `node`, which gives what is kept in `cell`.
    pub fn seen_by(&self, cell: CellId, instance: InstanceId, body: &Body, node: NodeId) -> CellId {
        let (CellId::Var(var), origin) = (cell, body[body.underlying(node)]) else { return cell };
        if let Some(bound) = self.bounds.get(&var) {
            let is_tested = bound.within.iter().any(|part| part.contains(origin.span.start));
            return if is_tested && !matches!(origin.kind, Kind::Assign(..)) { CellId::Tested(var) } else { cell };
        }
        let inner = |node: &NodeId| match body[*node].kind {
            Kind::Read(inner) | Kind::Pin(inner) | Kind::Pinned(inner) | Kind::Narrowed(inner) => Some(inner),
            _ => None,
        };
        let version = std::iter::successors(Some(node), inner).find_map(|node| self.versions.get(&(instance, node)));
        version.copied().unwrap_or(cell)
    }

    /// Gives `each` every value that `node` stores, with where that goes.
    pub fn for_each_store(
        &self,
        checked: &Checked,
        instance: InstanceId,
        node: NodeId,
        mut each: impl FnMut(NodeId, Option<Storage>),
    ) {
        let (body, types) = (&checked.instances[instance].body, &checked.types);
        let variable = |var: VarId| self.storage_of(checked, checked.vars[var].ty, Some(CellId::Var(var)));
        let part = |index: usize| self.storage_of(checked, types.part(types[body[node].ty], index), None);
        match body[node].kind {
            Kind::Let(var, Some(value)) => each(value, variable(var)),
            Kind::Assign(target, value) => each(value, self.storage(checked, instance, target)),
            Kind::Return(Some(value)) => {
                let result = checked.instances[instance].result.unwrap_or(Ty::Error);
                each(value, self.storage_of(checked, result, Some(CellId::Result(instance))));
            }
            Kind::Call(callee, arguments, _) => {
                let passed = body[arguments].iter().zip(&checked.instances[callee].parameters);
                let values = passed.filter(|(_, parameter)| !checked.vars[**parameter].kind.is_reference());
                values.for_each(|(argument, parameter)| each(*argument, variable(*parameter)));
            }
            Kind::Pin(value) if self.storage(checked, instance, value).is_none() => {
                each(value, Some(Storage::Cell(CellId::Pin(instance, node))))
            }
            Kind::Fill(value) => each(value, part(0)),
            Kind::Compose(parts) => body[parts].iter().enumerate().for_each(|(index, value)| each(*value, part(index))),
            Kind::Object(entries) => {
                for entry in &body[entries] {
                    if let Kind::Field(index, value) = body[*entry].kind {
                        each(value, part(index as usize));
                    }
                }
            }
            _ => {}
        }
    }

    fn note_stores(&mut self, checked: &Checked, instance: InstanceId, node: NodeId) {
        let body = &checked.instances[instance].body;
        let ty = |node: NodeId| checked.types[body[node].ty];
        if let Some(value) = body.constant(node) {
            if ty(node).is_object() && !body[node].kind.is_place() {
                self.seed(checked, value, ty(node));
            }
            // A length or an enum member in a constant list still suits an integer.
            if !matches!(body[node].kind, Kind::Compose(_)) {
                return;
            }
        }
        let mut stores = crate::Few::new();
        self.for_each_store(checked, instance, node, |value, storage| {
            if let (Some(Storage::Cell(cell)), true) = (storage, is_open(ty(value))) {
                stores.push((cell, value));
            }
        });
        stores.into_iter().for_each(|(cell, value)| self.cell(cell).sources.push((instance, value)));
    }

    fn seed<'a>(&mut self, checked: &Checked<'a>, value: &Const, ty: Ty<'a>) {
        let types = &checked.types;
        if !types.measure(ty).holds.plain || !types.budget.spend(1, Cost::Step) {
            return;
        }
        match (value, self.storage_of(checked, ty, None)) {
            (Const::List(parts), _) => {
                parts.iter().enumerate().for_each(|(index, part)| self.seed(checked, part, types.part(ty, index)))
            }
            (Const::Number(number), Some(Storage::Cell(cell))) => {
                let seed = &mut self.cell(cell).seed;
                *seed = seed.join(Fact::of_constant(*number, ty));
            }
            _ => {}
        }
    }

    fn show_to_host<'a>(&mut self, checked: &Checked<'a>, ty: Ty<'a>) {
        if !checked.types.measure(ty).holds.plain || !checked.types.budget.spend(1, Cost::Item) {
            return;
        }
        match (ty.present(), self.storage_of(checked, ty, None)) {
            (_, Some(Storage::Cell(cell))) => self.cell(cell).is_for_host = true,
            (Ty::Struct(id), _) => {
                checked.types.structs[id].fields.iter().for_each(|field| self.show_to_host(checked, field.ty))
            }
            (Ty::Array(element, _) | Ty::Record(_, element, _), _) => self.show_to_host(checked, *element),
            _ => {}
        }
    }

    /// Marks the counters that the block `node` declares for its loop, and gives those that the test bounds.
    fn counters(&mut self, checked: &Checked, instance: InstanceId, node: NodeId) -> Vec<(VarId, Bound)> {
        let body = &checked.instances[instance].body;
        let statements =
            |node: &NodeId| if let Kind::Block(list) = body[*node].kind { body[list].to_vec() } else { vec![*node] };
        let Kind::Block(list) = body[node].kind else { return Vec::new() };
        let Some((&last, header)) = body[list].split_last() else { return Vec::new() };
        let Kind::Loop(Loop { test, step: Some(step), body: trip, tests_last: false, .. }) = body[last].kind else {
            return Vec::new();
        };
        let variable = |node| read_variable(body, node);
        let mut bounded = Vec::new();
        for step in statements(&step) {
            let Kind::Assign(target, value) = body[step].kind else { continue };
            let is_declared_here =
                |var: &VarId| header.iter().any(|node| matches!(body[*node].kind, Kind::Let(own, _) if own == *var));
            let Some(var) = variable(target).filter(is_declared_here).filter(|var| is_open(checked.vars[*var].ty))
            else {
                continue;
            };
            let adds = match body[value].kind {
                Kind::Binary(BinaryOp::Add | BinaryOp::Sub, left, _) => variable(left) == Some(var),
                _ => false,
            };
            let cell = self.cell(CellId::Var(var));
            cell.counts |= adds;
            cell.seed.leaning = Holder::Signed;
            let within = [body[trip].span, body[step].span];
            let bound = test.and_then(|test| limit_of(body, test, var)).map(|(op, limit)| Bound {
                instance,
                op,
                limit,
                within,
            });
            bounded.extend(bound.map(|bound| (var, bound)));
        }
        bounded
    }
}

/// The variable whose value `node` is, in whatever type.
fn read_variable(body: &Body, node: NodeId) -> Option<VarId> {
    match body[body.underlying(node)].kind {
        Kind::Local(var) => Some(var),
        Kind::Convert(inner) => read_variable(body, inner),
        _ => None,
    }
}

/// A comparison of `counter` that holds if `test` does.
fn limit_of(body: &Body, test: NodeId, counter: VarId) -> Option<(BinaryOp, NodeId)> {
    match body[test].kind {
        Kind::Binary(BinaryOp::LogicalAnd, left, right) => {
            crate::stack::with_stack(|| limit_of(body, left, counter)).or_else(|| limit_of(body, right, counter))
        }
        Kind::Binary(op, left, right) => {
            let sides = [(left, op, right), (right, op.mirrored()?, left)];
            let (_, op, limit) = sides.into_iter().find(|(side, ..)| read_variable(body, *side) == Some(counter))?;
            (!op.is_equality()).then_some((op, limit))
        }
        _ => None,
    }
}
