//! Writes the entries of a kernel.

use super::accesses::{Mode, Root};
use super::analysis::{Analysed, Role};
use super::buffers::{self, Buffers};
use super::loops::ParallelLoop;
use super::plan::{Invocations, Size, StepPlan, Work};
use super::slices::{Line, Slicer, Sort, Unit};
use super::term::Term;
use crate::budget::Cost;
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, VarId};
use crate::frontend::tree::{Builder, Entry, Extent, GlobalKind, GlobalPart, Kind, ViewMode};
use crate::frontend::types::{BOOL, BinaryOp, Scalar, Ty, U32};
use crate::source::Span;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

pub struct Writer<'w, 'a> {
    /// The body that holds the statements, from which each step copies its own.
    pub source: &'w Builder<'w, 'a>,
    pub buffers: Buffers<'w, 'a>,
    pub units: Vec<Unit>,
    pub steps: Vec<StepPlan>,
    pub derived: Vec<(u32, Term)>,
    pub result: Option<GlobalPart>,
    /// Each array as it really is.
    pub views: Vec<GlobalId>,
    /// A variable that is zero, which no driver can know.
    pub zero: Option<GlobalId>,
    /// Whether an earlier step has returned.
    returned: Option<GlobalPart>,
    saved: IndexSet<(usize, Root)>,
    slots: FxHashMap<(usize, Root), GlobalPart>,
}

/// What the kernel does between two parallel loops, or one such loop.
enum Stage<'a> {
    Serial(Vec<Line>),
    Loop(usize, Box<ParallelLoop<'a>>, Vec<Line>),
}

impl<'w, 'a> Writer<'w, 'a> {
    pub fn new(source: &'w Builder<'w, 'a>, mut buffers: Buffers<'w, 'a>, statements: &[Analysed]) -> Self {
        let ty = source.checked.borrow().instances[buffers.kernel.instance].result.filter(|ty| *ty != Ty::Void);
        let result = ty.map(|ty| buffers.slot("result", ty));
        for access in statements.iter().flat_map(|statement| &statement.facts.accesses) {
            let Root::Array(array) = access.root else { continue };
            buffers.arrays[array].is_written |= access.mode.writes();
            if access.mode == Mode::Push && buffers.arrays[array].list.is_none() {
                let (_, path) = buffers.slot(&format!("{}_length", buffers.array_name(array)), U32);
                buffers.arrays[array].list = path.last().copied();
            }
        }
        let arrays = buffers.kernel.arrays.iter().enumerate();
        let views = arrays.map(|(array, (_, memory))| buffers.view(array, *memory, ViewMode::Direct, None)).collect();
        let (units, steps, derived, saved, slots) = Default::default();
        Self { source, buffers, units, steps, derived, result, views, zero: None, returned: None, saved, slots }
    }

    /// `reasons` has those of each statement.
    pub fn write(&mut self, statements: Vec<Analysed>, reasons: Vec<Vec<String>>) {
        let (mut loops, mut repeated) = (Vec::new(), 0);
        for (statement, reasons) in statements.into_iter().zip(reasons) {
            self.source.span.set(statement.statement.site);
            let unit = Unit { reasons, ..self.unit(&statement) };
            match statement.role {
                Role::Parallel(parallel) => {
                    loops.push(self.add_loop(unit, statement.statement.node, *parallel, repeated))
                }
                _ => {
                    repeated += if unit.sort == Sort::Pure { statement.facts.weight } else { 0 };
                    self.units.push(unit);
                }
            }
        }
        let stages = self.stages(loops);
        let last = stages.len() - 1;
        for (position, stage) in stages.into_iter().enumerate() {
            match stage {
                Stage::Serial(lines) => self.serial(&lines, position == last),
                Stage::Loop(position, each, lines) => self.parallel(position, &each, &lines),
            }
        }
    }

    fn unit(&self, Analysed { statement, facts, role, .. }: &Analysed) -> Unit {
        let checked = self.source.checked.borrow();
        let is_private = |root: &Root| match root {
            Root::Global(id) => matches!(checked.globals[*id].kind, GlobalKind::Private(_)),
            _ => false,
        };
        let is_variable = |root: &Root| is_private(root) || matches!(root, Root::Variable(_));
        let privates = facts.accesses.iter().map(|access| access.root).filter(is_private);
        let uses: IndexSet<_> = facts.mentions.iter().copied().map(Root::Variable).chain(privates).collect();
        let declared = if let Kind::Let(var, _) = self.source.kind(statement.node) { Some(var) } else { None };
        // A constant is written out where it is used.
        let declared = declared.filter(|var| checked.vars[*var].constant.is_none()).map(Root::Variable);
        let changes: IndexSet<_> = declared.into_iter().chain(facts.writes().filter(is_variable)).collect();
        let sort = match role {
            Role::Pure => Sort::Pure,
            Role::Guard => Sort::Guard,
            _ if facts.returns || !facts.writes().all(|root| is_variable(&root)) => Sort::Acts,
            _ => Sort::Computes,
        };
        drop(checked);
        let node = self.source.block(statement.aliases.iter().copied().chain([statement.node]));
        let (uses, changes) = (uses.into_iter().collect(), changes.into_iter().collect());
        Unit { node, site: statement.site, sort, uses, changes, declares: declared.is_some(), reasons: Vec::new() }
    }

    /// The stages that do something, in order. There is at least one.
    fn stages(&mut self, loops: Vec<(usize, ParallelLoop<'a>)>) -> Vec<Stage<'a>> {
        let (mut slicer, mut stages, mut end) =
            (Slicer { units: &self.units, saved: IndexSet::new() }, Vec::new(), self.units.len());
        let budget = self.source.checked.borrow().types.budget;
        for each in
            loops.into_iter().map(Some).rev().chain([None]).take_while(|_| budget.spend(self.units.len(), Cost::Item))
        {
            let start = each.as_ref().map_or(0, |(position, _)| position + 1);
            let lines = slicer.serial(start..end);
            let runs = |wanted: &dyn Fn(usize) -> bool| {
                lines.iter().any(|line| matches!(line, Line::Run(own) if wanted(*own)))
            };
            let is_last = end == self.units.len();
            let has_work = runs(&|own| match self.units[own].sort {
                Sort::Guard => is_last && self.result.is_some(),
                sort => sort != Sort::Pure,
            });
            // The unit after a loop takes in its totals.
            let is_live = each
                .as_ref()
                .is_some_and(|(_, each)| each.writes_memory() || each.has_totals() && runs(&|own| own == start));
            stages.extend(has_work.then_some(Stage::Serial(lines)));
            if let Some((position, each)) = each {
                stages.extend(is_live.then(|| Stage::Loop(position, each.into(), slicer.before_trip(position))));
                end = position;
            }
        }
        self.saved = slicer.saved;
        stages.extend(stages.is_empty().then(|| Stage::Serial(Vec::new())));
        stages.reverse();
        stages
    }

    pub fn builder(&self, span: Span) -> Builder<'w, 'a> {
        Builder::new(self.source.checked, span)
    }

    /// A copy of `node`, which is in the source, for `code`. Our own code takes the span of its call.
    pub fn copy(&self, code: &Builder, node: NodeId, site: Span) -> NodeId {
        let body = &mut *code.body.borrow_mut();
        let copies = body.import(&self.source.body.borrow(), node);
        self.source.checked.borrow().types.budget.spend(copies.len(), Cost::Node);
        copies.values().for_each(|copy| {
            body[*copy].span = Some(body[*copy].span).filter(|own| !own.is_built_in()).unwrap_or(site)
        });
        copies[&node]
    }

    fn holder(code: &Builder, root: Root) -> NodeId {
        match root {
            Root::Variable(var) => code.local(var),
            Root::Global(id) => code.global(id),
            Root::Array(_) | Root::Texture | Root::Console => code.statement(Kind::Error),
        }
    }

    fn slot(&mut self, code: &Builder<'_, 'a>, unit: usize, root: Root) -> GlobalPart {
        let ty = code.ty(Self::holder(code, root));
        let name = match root {
            Root::Variable(var) => code.checked.borrow().vars[var].name.to_string(),
            _ => "state".to_owned(),
        };
        self.slots.entry((unit, root)).or_insert_with(|| self.buffers.slot(&name, ty)).clone()
    }

    /// The statements that name each array as one of `views`, and then run `lines`.
    pub fn lines(&mut self, code: &Builder<'_, 'a>, views: &[GlobalId], lines: &[Line]) -> Vec<NodeId> {
        let arrays = self.buffers.kernel.arrays.iter().zip(views);
        let mut statements: Vec<_> =
            arrays.map(|((var, _), view)| code.statement(Kind::Alias(*var, code.global(*view)))).collect();
        for line in lines {
            match *line {
                Line::Run(position) => {
                    statements.push(self.copy(code, self.units[position].node, self.units[position].site));
                    for root in self.units[position].changes.clone() {
                        if self.saved.contains(&(position, root)) {
                            let slot = self.slot(code, position, root);
                            statements.push(buffers::store(code, &slot, code.read(Self::holder(code, root))));
                        }
                    }
                }
                Line::Load(position, root) => {
                    let (slot, holder) = (self.slot(code, position, root), Self::holder(code, root));
                    let value = buffers::load(code, &slot, code.ty(holder));
                    statements.push(if let Root::Variable(var) = root {
                        code.declare(var, value)
                    } else {
                        code.assign(holder, value)
                    });
                }
            }
        }
        statements
    }

    fn serial(&mut self, lines: &[Line], is_last: bool) {
        let units = lines
            .iter()
            .filter_map(|line| if let Line::Run(position) = line { Some(&self.units[*position]) } else { None });
        let span = units
            .clone()
            .find(|unit| !matches!(unit.sort, Sort::Pure | Sort::Guard))
            .map_or(self.buffers.kernel.span, |unit| unit.site);
        let (reasons, code) = (units.flat_map(|unit| unit.reasons.clone()).collect(), self.builder(span));
        let earlier = self.returned.as_ref().map(|flag| code.when(buffers::load(&code, flag, BOOL), [code.exit(None)]));
        let views = self.views.clone();
        let body = code.block(self.lines(&code, &views, lines));
        for node in code.descendants(body) {
            let Kind::Return(value) = code.kind(node) else { continue };
            let mut statements = Vec::new();
            match (value, &self.result) {
                (Some(value), Some(result)) => {
                    let name = code.name(&mut statements, "result", value);
                    statements.push(buffers::store(&code, result, code.get(name)));
                }
                _ => statements.extend(value),
            }
            // A guard returns from each step by itself, so a kernel that has only those needs no scratch for this.
            if !is_last && self.units.iter().any(|unit| unit.sort == Sort::Acts && self.returns(unit)) {
                let flag = self.returned.get_or_insert_with(|| self.buffers.slot("returned", BOOL));
                statements.push(buffers::store(&code, flag, code.filled(BOOL, 1.)));
            }
            code.replace(node, code.block(statements.into_iter().chain([code.exit(None)])));
        }
        let size = Size { workgroup: 1, invocations: Invocations::Known(1.into()) };
        let statements = earlier.into_iter().chain(self.name_invocation(&code, code.word(0), true)).chain([body]);
        self.entry(&code, Work::Serial, size, |_, _| statements.collect()).reasons = reasons;
    }

    /// What tells `console` which `trip` of the next step is running, and whether it `records`.
    pub fn name_invocation(&self, code: &Builder<'_, 'a>, trip: NodeId, records: bool) -> Option<NodeId> {
        let invocation = code.checked.borrow().logs.recording.as_ref()?.invocation;
        let rest = [0, self.steps.len() as u32, records.into()].map(|word| code.word(word));
        let name = code.compose(Ty::Vector(4, Scalar::U32), [trip].into_iter().chain(rest));
        Some(code.assign(code.global(invocation), name))
    }

    fn returns(&self, unit: &Unit) -> bool {
        self.source.descendants(unit.node).into_iter().any(|node| matches!(self.source.kind(node), Kind::Return(_)))
    }

    pub fn function(
        &mut self,
        code: &Builder<'_, 'a>,
        role: &str,
        parameters: Vec<VarId>,
        result: Ty<'a>,
        statements: Vec<NodeId>,
    ) -> InstanceId {
        code.finish(format!("{}_{role}", self.buffers.kernel.name), parameters, result, statements)
    }

    /// Adds a step. `body` gets the variable that numbers the invocation.
    pub fn entry(
        &mut self,
        code: &Builder<'_, 'a>,
        work: Work,
        size: Size,
        body: impl FnOnce(&mut Self, VarId) -> Vec<NodeId>,
    ) -> &mut StepPlan {
        let (id, kernel) = (code.variable("id", Ty::Vector(3, Scalar::U32)), self.buffers.kernel);
        let lane = |lane| code.read(code.part(code.local(id), lane));
        let (mut statements, row) = (Vec::new(), f64::from(Size::row(size.workgroup)) * f64::from(size.workgroup));
        let invocation = match work {
            Work::Serial => id,
            _ => code.name(
                &mut statements,
                "invocation",
                code.binary(lane(0), BinaryOp::Add, code.with(lane(1), BinaryOp::Mul, row)),
            ),
        };
        statements.extend(self.zero.map(|zero| code.assign(code.global(zero), lane(2))));
        statements.extend(body(self, invocation));
        let name = match self.steps.len() {
            0 => kernel.name.to_string(),
            earlier => self.buffers.shared.claim(format!("{}_step{}", kernel.name, earlier + 1)),
        };
        let (span, instance) = (code.span.get(), code.finish(name.clone(), vec![id], Ty::Void, statements));
        code.checked.borrow_mut().entries.push(Entry {
            name: name.as_str().into(),
            span: kernel.span,
            result_span: kernel.span,
            stage: naga::ShaderStage::Compute,
            instance,
            workgroup: [size.workgroup, 1, 1].map(Extent::Fixed),
            inputs: vec![vec![naga::Binding::BuiltIn(naga::BuiltIn::GlobalInvocationId)]],
            output: None,
            early_depth_test: None,
            payload: None,
            mesh: None,
            may_write: true,
        });
        self.steps.push_mut(StepPlan { entry: name, span, work, reasons: Vec::new(), trips: None, size })
    }
}
