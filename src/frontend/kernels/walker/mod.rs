//! An abstract interpreter, which follows a statement into its callees and notes each access that it makes.
//!
//! A value is a [`Term`] if nothing in the statement can change it, and otherwise `None`. So `const` names and the
//! parameters of callees are seen through, and a term that mentions no counter is the same in every trip.

mod loops;
mod values;

use super::accesses::{Access, Facts, Mode, Range, Root};
use super::counting::Reader;
use super::statements::Statement;
use super::term::{Leaf, Term};
use crate::Few;
use crate::budget::Cost;
use crate::diagnostic::Diagnostic;
use crate::frontend::builtins::{AtomicOp, Builtin, Op};
use crate::frontend::ids::{GlobalId, InstanceId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Fold, Kernel, Kind, Update};
use crate::frontend::types::{BinaryOp, Scalar, Ty};
use crate::source::Span;
use crate::stack::with_stack;
use naga::AtomicFunction;
use rustc_hash::{FxHashMap, FxHashSet};

pub use loops::TopLoop;

/// What a node gives, before anything reads it.
#[derive(Clone)]
enum Found {
    /// A value, or memory that does not outlive the statement.
    Own(Option<Term>),
    Outer(Root, Vec<Option<Term>>),
}

/// One call.
struct Frame<'w> {
    body: &'w Body,
    variables: FxHashMap<VarId, Found>,
    /// What each variable was declared with, also if it changes later.
    starts: FxHashMap<VarId, Option<Term>>,
    pins: FxHashMap<NodeId, Found>,
    /// The nodes that read the target of an update.
    old_values: Few<NodeId>,
    /// What each `return` gives.
    results: Vec<Option<Term>>,
}

impl<'w> Frame<'w> {
    fn new(body: &'w Body) -> Self {
        let (variables, starts, pins, old_values, results) = Default::default();
        Self { body, variables, starts, pins, old_values, results }
    }
}

pub struct Walker<'w, 'a> {
    checked: &'w Checked<'a>,
    kernel: &'w Kernel,
    arguments: GlobalId,
    /// For each array, the field of the arguments that has its length. A list has none.
    pub lengths: Vec<Option<u32>>,
    /// What each root holds before the current statement, or `None` if that statement changes it.
    state: FxHashMap<Root, Option<Term>>,
    uniques: usize,
    /// One for each counted loop so far.
    pub ranges: Vec<Range>,
    pub errors: Vec<Diagnostic>,

    frame: Frame<'w>,
    facts: Facts,
    /// The last node that the author wrote.
    site: Span,
    open_loops: Vec<usize>,
    loop_depth: usize,
    is_conditional: bool,
    /// How many jumps have been passed.
    jumps: usize,
    /// The functions that have been walked with nothing from outside the statement.
    walked: FxHashSet<InstanceId>,
}

impl<'w, 'a> Walker<'w, 'a> {
    pub fn new(
        checked: &'w Checked<'a>,
        body: &'w Body,
        kernel: &'w Kernel,
        arguments: GlobalId,
        lengths: Vec<Option<u32>>,
    ) -> Self {
        let (state, ranges, errors, facts, open_loops, walked) = Default::default();
        Self {
            checked,
            kernel,
            arguments,
            lengths,
            state,
            uniques: 0,
            ranges,
            errors,
            frame: Frame::new(body),
            facts,
            site: kernel.span,
            open_loops,
            loop_depth: 0,
            is_conditional: false,
            jumps: 0,
            walked,
        }
    }

    pub fn reader(&self) -> Reader<'w, 'a> {
        Reader { checked: self.checked, body: self.frame.body }
    }

    fn ty(&self, node: NodeId) -> Ty<'a> {
        self.checked.types[self.frame.body[node].ty]
    }

    /// Starts on `statement`, which changes `written`.
    fn begin(&mut self, statement: &Statement, written: &[Root]) {
        self.state.extend(written.iter().map(|root| (*root, None)));
        (self.frame, self.site, self.is_conditional) = (Frame::new(self.frame.body), statement.site, false);
        self.walked.clear();
        statement.aliases.iter().for_each(|alias| self.effect(*alias));
    }

    fn end(&mut self, written: &[Root]) -> Facts {
        written.iter().for_each(|root| _ = self.state.remove(root));
        self.facts.returns = !self.frame.results.is_empty();
        std::mem::take(&mut self.facts)
    }

    /// Walks `statement`. Terms hold only if `written` has all that it writes, which a first walk finds.
    pub fn statement(&mut self, statement: &Statement, written: &[Root]) -> Facts {
        self.begin(statement, written);
        let Kind::Let(var, value) = self.frame.body[statement.node].kind else {
            self.effect(statement.node);
            return self.end(written);
        };
        let term = match value {
            Some(value) => self.value(value),
            None => self.checked.vars[var].ty.is_integer().then_some(0.into()),
        };
        let facts = self.end(written);
        self.state.remove(&Root::Variable(var));
        self.state.extend(term.filter(Term::is_fixed).map(|term| (Root::Variable(var), Some(term))));
        facts
    }

    /// The value of the test of `statement`, which is an `if` that writes nothing.
    pub fn condition(&mut self, statement: &Statement, test: NodeId) -> Option<Term> {
        self.begin(statement, &[]);
        let term = self.value(test);
        self.end(&[]);
        term
    }

    fn note(&mut self, place: &Found, mode: Mode, node: NodeId) {
        let Found::Outer(root, path) = place else { return };
        let span = Some(self.frame.body[node].span).filter(|span| !span.is_built_in()).unwrap_or(self.site);
        self.facts.scans_array |= self.loop_depth > 0 && matches!(root, Root::Array(_));
        let (loops, is_conditional) = (self.open_loops.clone(), self.is_conditional);
        self.facts.accesses.push(Access { root: *root, path: path.clone(), mode, span, loops, is_conditional });
    }

    /// A name or an argument may be a copy of its element, so making one counts as a read.
    fn note_named(&mut self, place: &Found, node: NodeId) {
        let has_atomics = self.checked.types.measure(self.ty(node)).holds.atomic;
        if matches!(place, Found::Outer(Root::Array(_), path) if !path.is_empty()) && !has_atomics {
            self.note(place, Mode::Read, node);
        }
    }

    fn variable(&mut self, var: VarId) -> Found {
        match (self.frame.variables.get(&var), self.kernel.arrays.iter().position(|(own, _)| *own == var)) {
            (Some(known), _) => known.clone(),
            (None, Some(array)) => Found::Outer(Root::Array(array), Vec::new()),
            (None, None) => {
                self.facts.mentions.insert(var);
                Found::Outer(Root::Variable(var), Vec::new())
            }
        }
    }

    fn declare(&mut self, var: VarId, term: Option<Term>) {
        let declared = &self.checked.vars[var];
        let is_fixed = !declared.is_assigned && !declared.ty.is_object();
        self.frame.variables.insert(var, Found::Own(term.clone().filter(|_| is_fixed)));
        self.frame.starts.insert(var, term);
    }

    fn effect(&mut self, node: NodeId) {
        self.evaluate(node, false);
    }

    fn place(&mut self, node: NodeId) -> Found {
        self.evaluate(node, true)
    }

    fn value(&mut self, node: NodeId) -> Option<Term> {
        if self.frame.old_values.contains(&node) {
            let Kind::Read(place) = self.frame.body[node].kind else { return None };
            self.place(place);
            return None;
        }
        let place = self.place(node);
        self.note(&place, Mode::Read, node);
        self.held_in(&place, self.ty(node))
    }

    fn evaluate(&mut self, node: NodeId, is_used: bool) -> Found {
        let (body, outer) = (self.frame.body, self.site);
        self.facts.weight += 1;
        if let Some(constant) = body.constant(node) {
            return Found::Own(Some(self.constant(constant, self.ty(node))));
        }
        if !self.checked.types.budget.spend_at(self.site, 1, Cost::Item) {
            return Found::Own(None);
        }
        self.site = Some(body[node].span).filter(|span| !span.is_built_in()).unwrap_or(outer);
        let found = with_stack(|| self.by_kind(node, is_used));
        self.site = outer;
        found
    }

    fn by_kind(&mut self, node: NodeId, is_used: bool) -> Found {
        let body = self.frame.body;
        match body[node].kind {
            Kind::Local(var) => return self.variable(var),
            Kind::Global(id) if id == self.arguments => {
                return Found::Own(Some(Term::Leaf(Leaf::Argument(Vec::new()), None)));
            }
            Kind::Global(id) => return Found::Outer(Root::Global(id), Vec::new()),
            Kind::Part(whole, index) => {
                let whole = self.place(whole);
                return self.step(whole, Some(index.into()), node);
            }
            Kind::Index(whole, index) => {
                let (whole, index) = (self.place(whole), self.value(index));
                return self.step(whole, index, node);
            }
            Kind::Lanes(whole, _) | Kind::Narrowed(whole) => {
                let whole = self.place(whole);
                return self.blurred(whole, node);
            }
            Kind::Pin(inner) => {
                let found = self.place(inner);
                return self.frame.pins.entry(node).insert_entry(found).get().clone();
            }
            Kind::Pinned(pin) => return self.frame.pins.get(&pin).cloned().unwrap_or(Found::Own(None)),
            // `numbers` gives a type even to a value that is dropped.
            Kind::Cast(inner) | Kind::Convert(inner) | Kind::Checked(inner, _)
                if !is_used && self.ty(inner).is_number() =>
            {
                self.effect(inner)
            }
            Kind::Length(array) => return Found::Own(self.length(array, node, is_used)),
            Kind::Assign(target, value) => return self.assign(node, target, value, is_used),
            Kind::Call(callee, arguments, _) => return self.call(node, callee, &body[arguments]),
            Kind::Builtin(Builtin { op: Op::Log, .. }, _) => {
                self.operation(node);
                self.note(&Found::Outer(Root::Console, Vec::new()), Mode::Write, node);
            }
            Kind::Builtin(builtin, arguments) if builtin.takes_memory() || builtin.op.needs_a_gpu() => {
                return Found::Own(self.memory_builtin(node, builtin, &body[arguments], is_used));
            }
            Kind::Let(var, value) => {
                let term = value.map_or(Some(0.into()), |value| self.value(value));
                self.declare(var, term.filter(|_| value.is_some() || self.checked.vars[var].ty.is_integer()));
            }
            Kind::Alias(var, source) => {
                let place = self.place(source);
                self.note_named(&place, source);
                self.frame.variables.insert(var, place);
            }
            Kind::Detach(var) => {
                let place = self.variable(var);
                self.note(&place, Mode::Read, node);
                self.frame.variables.insert(var, Found::Own(None));
            }
            Kind::Block(list) if let Some((&last, earlier)) = body[list].split_last() => {
                earlier.iter().for_each(|statement| self.effect(*statement));
                match body[last].kind {
                    Kind::Loop(each) => self.inner_loop(last, each, earlier),
                    _ => return self.evaluate(last, is_used),
                }
            }
            Kind::Loop(each) => self.inner_loop(node, each, &[]),
            Kind::If(test, accept, reject) if !is_used || self.ty(node) == Ty::Void => {
                self.value(test);
                self.conditionally(|walker| [accept].into_iter().chain(reject).for_each(|arm| walker.effect(arm)));
            }
            Kind::Switch(_, selector, clauses) => {
                self.value(selector);
                self.conditionally(|walker| body[clauses].iter().for_each(|clause| walker.effect(*clause)));
            }
            Kind::Clause { .. } | Kind::Labeled(..) => body.for_each_child(node, |child| self.effect(child)),
            Kind::Break(_) | Kind::Continue(_) | Kind::Discard => self.jumps += 1,
            Kind::Return(value) => {
                let term = value.and_then(|value| self.value(value));
                self.frame.results.push(term);
                self.jumps += 1;
            }
            _ => return Found::Own(self.operation(node)),
        }
        Found::Own(None)
    }

    /// Runs `walk` for code that may be skipped. If that has a jump, so may all that follows.
    fn conditionally<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, jumps) = (std::mem::replace(&mut self.is_conditional, true), self.jumps);
        let result = walk(self);
        self.is_conditional = outer || self.jumps > jumps;
        result
    }

    fn assign(&mut self, node: NodeId, target: NodeId, value: NodeId, is_used: bool) -> Found {
        let (body, place) = (self.frame.body, self.place(target));
        let Found::Outer(root, _) = place else {
            self.value(value);
            return Found::Own(None);
        };
        let update = Update::of(self.checked, body, target, value).filter(|_| !is_used);
        let (reads, first) =
            (update.iter().flat_map(|(_, update)| update.reads.clone()).collect(), self.facts.accesses.len());
        let outer = std::mem::replace(&mut self.frame.old_values, reads);
        self.value(value);
        self.frame.old_values = outer;
        // The assignment would undo what its own right side writes there.
        let is_disturbed = self.facts.accesses[first..].iter().any(|inner| inner.root == root && inner.mode.writes());
        let mode = match update {
            Some((fold, Update { is_indirect, must_fit, .. })) if !is_disturbed => {
                Mode::Update { fold, is_indirect, must_fit }
            }
            Some(_) => {
                self.note(&place, Mode::Read, target);
                Mode::Write
            }
            None if matches!(body[value].kind, Kind::Binary(BinaryOp::Sub, ..))
                && self.facts.accesses.get(first).is_some_and(|read| read.root == root)
                && self.ty(target).scalar().is_some_and(Scalar::is_float) =>
            {
                Mode::Subtract
            }
            None => Mode::Write,
        };
        self.note(&place, mode, node);
        if self.ty(node).is_object() { place } else { Found::Own(None) }
    }

    fn memory_builtin(&mut self, node: NodeId, builtin: &Builtin, arguments: &[NodeId], is_used: bool) -> Option<Term> {
        let (&first, rest) = arguments.split_first()?;
        if builtin.op == Op::ArrayLength {
            return self.length(first, node, is_used);
        }
        let place = self.place(first);
        // Each must be walked, whatever the others give.
        let operands: Few<_> = rest.iter().map(|operand| self.value(*operand)).collect();
        let fold = |function| match function {
            _ if is_used || !self.ty(node).scalar().is_some_and(Scalar::is_integer) => None,
            AtomicFunction::Add | AtomicFunction::Subtract => Some(Fold::Add),
            AtomicFunction::And => Some(Fold::And),
            AtomicFunction::InclusiveOr => Some(Fold::Or),
            AtomicFunction::ExclusiveOr => Some(Fold::Xor),
            AtomicFunction::Min => Some(Fold::Min),
            AtomicFunction::Max => Some(Fold::Max),
            AtomicFunction::Exchange { .. } => None,
        };
        let mode = match builtin.op {
            Op::Push => Mode::Push,
            Op::Atomic(AtomicOp::Update(function)) if let Some(fold) = fold(function) => Mode::Atomic(fold),
            Op::Atomic(AtomicOp::Load) => Mode::Read,
            op if op.acts() => Mode::Write,
            _ => Mode::Read,
        };
        if let Op::Texture(_) = builtin.op {
            self.note(&place, Mode::Read, first);
            let is_storage =
                |ty| matches!(ty, Ty::Texture(texture) if matches!(texture.class, naga::ImageClass::Storage { .. }));
            if arguments.iter().any(|argument| is_storage(self.ty(*argument))) {
                self.note(&Found::Outer(Root::Texture, Vec::new()), mode, node);
                return None;
            }
            let texture = self.held_in(&place, self.ty(first));
            return self.opaque(operands.iter().chain([&texture]), self.ty(node));
        }
        self.note(&place, mode, node);
        None
    }

    fn call(&mut self, node: NodeId, id: InstanceId, arguments: &[NodeId]) -> Found {
        let (callee, vars) = (&self.checked.instances[id], &self.checked.vars);
        let mut inputs: Vec<_> = callee.captures.keys().map(|var| self.variable(*var)).collect();
        for (position, &argument) in arguments.iter().enumerate() {
            match callee.parameters.get(position).map(|var| &vars[*var]) {
                Some(var) if var.ty.is_object() || var.kind.is_reference() => {
                    let place = self.place(argument);
                    self.note_named(&place, argument);
                    inputs.push(place);
                }
                Some(_) => inputs.push(Found::Own(self.value(argument))),
                None => self.effect(argument),
            }
        }
        let terms: Vec<_> = inputs.iter().map(|input| self.held_in(input, Ty::Void)).collect();
        let opaque = self.opaque(&terms, self.ty(node));
        let receiver = inputs.get(callee.captures.len()).filter(|_| callee.returns_this).cloned();
        // Such a call makes the same accesses each time, and gives no index.
        let is_closed = inputs.iter().all(|input| matches!(input, Found::Own(_))) && !self.ty(node).is_integer();
        if is_closed && !self.walked.insert(id) {
            self.facts.weight += callee.body.nodes().len();
            return receiver.unwrap_or(Found::Own(opaque));
        }
        let caller = std::mem::replace(&mut self.frame, Frame::new(&callee.body));
        for (position, (var, input)) in callee.inputs().zip(inputs).enumerate() {
            match input {
                Found::Own(term) if position >= callee.captures.len() => self.declare(var, term),
                _ => _ = self.frame.variables.insert(var, input),
            }
        }
        let outer = (self.is_conditional, self.jumps);
        self.effect(callee.body.root);
        (self.is_conditional, self.jumps) = outer;
        let results = std::mem::replace(&mut self.frame, caller).results;
        receiver.unwrap_or(match &results[..] {
            [Some(only)] if self.ty(node).scalar().is_some() && self.is_in_scope(only) => {
                Found::Own(Some(only.clone()))
            }
            _ => Found::Own(opaque),
        })
    }
}
