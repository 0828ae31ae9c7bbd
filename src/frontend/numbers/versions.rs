//! Tells apart the values that one variable holds at different points, as in static single assignment form.
//!
//! One type holds them all, but each has a range of its own. So `n *= n` is no cycle unless it is in a loop, and
//! after `hash |= 0` the variable fits a word again.

use super::cells::{CellId, Cells, is_open};
use crate::budget::Cost;
use crate::frontend::ids::{InstanceId, LabelId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Kind, Loop};
use crate::frontend::types::BinaryOp;
use litemap::LiteMap;
use rustc_hash::{FxHashMap, FxHashSet};

/// The current version of each variable, or `None` at a point that is not reached.
type Flow = Option<LiteMap<VarId, CellId>>;

struct Walker<'w, 'a> {
    cells: &'w mut Cells,
    checked: &'w Checked<'a>,
    instance: InstanceId,
    body: &'w Body,
    followed: &'w FxHashSet<VarId>,
    flow: Flow,
    breaks: FxHashMap<LabelId, Flow>,
    continues: FxHashMap<LabelId, Flow>,
}

impl Cells {
    /// Makes versions of each variable that only its own function assigns. A bounded counter needs none.
    pub fn split_variables(&mut self, checked: &Checked, instances: &[InstanceId]) {
        let variables = self.cells.keys().filter_map(|id| if let CellId::Var(var) = *id { Some(var) } else { None });
        let mut followed: FxHashSet<_> =
            variables.filter(|var| checked.vars[*var].is_assigned && !self.bounds.contains_key(var)).collect();
        for (var, assigns) in instances.iter().flat_map(|instance| &checked.instances[*instance].captures) {
            if *assigns {
                followed.remove(var);
            }
        }
        let owners: FxHashSet<_> = followed.iter().map(|var| checked.vars[*var].owner).collect();
        for &instance in instances.iter().filter(|instance| owners.contains(instance)) {
            let (own, (breaks, continues)) = (&checked.instances[instance], Default::default());
            let (body, followed, flow) = (&own.body, &followed, Some(LiteMap::new()));
            let mut walker = Walker { cells: self, checked, instance, body, followed, flow, breaks, continues };
            for &parameter in own.parameters.iter().filter(|parameter| followed.contains(parameter)) {
                let mut arguments = walker.cells.cell(CellId::Var(parameter)).sources.clone();
                arguments.retain(|(caller, _)| *caller != instance);
                let version = walker.define(parameter);
                walker.cells.cell(version).sources = arguments;
            }
            walker.walk(body.root);
        }
    }
}

impl Walker<'_, '_> {
    fn new_version(&mut self, var: VarId) -> CellId {
        let version = CellId::Version(var, self.cells.cells.len());
        self.cells.cell(version).is_derived = true;
        self.cells.cell(CellId::Var(var)).is_derived = true;
        version
    }

    /// Starts a version of `var`, which is the current one from here on.
    fn define(&mut self, var: VarId) -> CellId {
        let version = self.new_version(var);
        self.flow.iter_mut().for_each(|flow| _ = flow.insert(var, version));
        version
    }

    /// The followed variable that the place `node` is.
    fn variable(&self, node: NodeId) -> Option<VarId> {
        match self.body[node].kind {
            Kind::Local(var) => Some(var).filter(|var| self.checked.vars[*var].owner == self.instance),
            Kind::Pin(inner) | Kind::Pinned(inner) | Kind::Narrowed(inner) => self.variable(inner),
            _ => None,
        }
        .filter(|var| self.followed.contains(var))
    }

    fn store(&mut self, node: NodeId, var: VarId, value: Option<NodeId>) {
        let version = self.define(var);
        let value = value.filter(|value| is_open(self.checked.types[self.body[*value].ty]));
        self.cells.cell(version).sources.extend(value.map(|value| (self.instance, value)));
        self.cells.versions.insert((self.instance, node), version);
    }

    fn fork(&self) -> Flow {
        self.checked.types.budget.spend(self.flow.as_ref().map_or(0, LiteMap::len), Cost::Item);
        self.flow.clone()
    }

    /// Makes the current point one that `other` also leads to.
    fn join(&mut self, other: Flow) {
        let Some(theirs) = other else { return };
        let Some(mut ours) = self.flow.take() else { return self.flow = Some(theirs) };
        // A variable that only one side has is out of scope, or is declared in an earlier clause of a `switch`.
        for (var, their_version) in theirs {
            let version = match ours.get(&var) {
                Some(&our_version) if our_version != their_version => {
                    let both = self.new_version(var);
                    self.cells.cell(both).merges = vec![our_version, their_version];
                    both
                }
                _ => their_version,
            };
            ours.insert(var, version);
        }
        self.flow = Some(ours);
    }

    fn jump(&mut self, label: LabelId, continues: bool) {
        let earlier = if continues { &mut self.continues } else { &mut self.breaks }.remove(&label);
        self.join(earlier.flatten());
        if continues { &mut self.continues } else { &mut self.breaks }.insert(label, self.flow.take());
    }

    fn land(&mut self, label: LabelId, continues: bool) {
        let arriving = if continues { &mut self.continues } else { &mut self.breaks }.remove(&label);
        self.join(arriving.flatten());
    }

    fn walk(&mut self, node: NodeId) {
        if self.body[node].value.is_none() {
            crate::stack::with_stack(|| self.by_kind(node));
        }
    }

    fn by_kind(&mut self, node: NodeId) {
        let body = self.body;
        match body[node].kind {
            Kind::If(test, accept, reject) => self.branches(test, accept, reject),
            Kind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, right) => self.branches(left, right, None),
            Kind::Loop(each) => self.repeat(node, each),
            Kind::Switch(label, selector, clauses) => {
                self.walk(selector);
                let start = self.flow.take();
                for &clause in &body[clauses] {
                    self.checked.types.budget.spend(start.as_ref().map_or(0, LiteMap::len), Cost::Item);
                    self.join(start.clone());
                    self.walk(clause);
                }
                self.join(start);
                self.land(label, false);
            }
            kind => {
                body.for_each_child(node, |child| self.walk(child));
                self.after_children(node, kind);
            }
        }
    }

    fn after_children(&mut self, node: NodeId, kind: Kind) {
        match kind {
            Kind::Read(place) if let Some(var) = self.variable(place) => {
                let version = self.flow.as_ref().and_then(|flow| flow.get(&var));
                self.cells.versions.extend(version.map(|version| ((self.instance, node), *version)));
            }
            Kind::Let(var, value) if self.followed.contains(&var) => self.store(node, var, value),
            Kind::Assign(target, value) if let Some(var) = self.variable(target) => self.store(node, var, Some(value)),
            Kind::Labeled(label, _) => self.land(label, false),
            Kind::Break(label) => self.jump(label, false),
            Kind::Continue(label) => self.jump(label, true),
            Kind::Return(_) => self.flow = None,
            _ => {}
        }
    }

    fn branches(&mut self, test: NodeId, accept: NodeId, reject: Option<NodeId>) {
        self.walk(test);
        let other = self.fork();
        self.walk(accept);
        let accepted = std::mem::replace(&mut self.flow, other);
        reject.into_iter().for_each(|reject| self.walk(reject));
        self.join(accepted);
    }

    fn repeat(&mut self, node: NodeId, Loop { label, test, tests_last, body, step }: Loop) {
        let mut heads = LiteMap::<VarId, CellId>::new();
        for inner in self.body.descendants(node).take_while(|_| self.checked.types.budget.spend(1, Cost::Item)) {
            if let Kind::Assign(target, _) = self.body[inner].kind
                && let Some(var) = self.variable(target).filter(|var| !heads.contains_key(var))
                && let Some(&before) = self.flow.as_ref().and_then(|flow| flow.get(&var))
            {
                let head = self.define(var);
                let cell = self.cells.cell(head);
                (cell.merges, cell.is_derived) = (vec![before], false);
                heads.insert(var, head);
            }
        }
        let run_test = |walker: &mut Self, test| {
            walker.walk(test);
            let passed = walker.fork();
            walker.jump(label, false);
            walker.flow = passed;
        };
        test.filter(|_| !tests_last).into_iter().for_each(|test| run_test(self, test));
        self.walk(body);
        self.land(label, true);
        step.into_iter().for_each(|step| self.walk(step));
        test.filter(|_| tests_last).into_iter().for_each(|test| run_test(self, test));
        if let Some(end) = self.flow.take() {
            heads.into_iter().for_each(|(var, head)| self.cells.cell(head).merges.extend(end.get(&var)));
        }
        self.land(label, false);
    }
}
