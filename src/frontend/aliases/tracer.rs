//! Walks the tree of an instance, and writes down its trace.

use super::location::{Base, Location};
use super::trace::{CallEvent, Event, Label, Trace};
use crate::Few;
use crate::budget::Cost;
use crate::frontend::builtins::{Builtin, Op};
use crate::frontend::ids::{Id, InstanceId, LabelId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, Effects, FixedReceiver, Kind, List, Loop, Step, VarKind};
use crate::frontend::types::{BinaryOp, Ty};
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn trace(checked: &Checked, instance: InstanceId) -> Trace {
    let body = &checked.instances[instance].body;
    // Each label of the tree has two of ours: one for `break` and one for `continue`.
    let trace = Trace { labels: 2 * body.label_count(), ..Trace::default() };
    let (pins, held, aliases) = Default::default();
    let mut tracer = Tracer { checked, instance, body, trace, pins, held, aliases, last_write: 0, last_change: 0 };
    tracer.evaluate(body.root);
    tracer.emit(Event::Return);
    tracer.finish()
}

struct Tracer<'t, 'a> {
    checked: &'t Checked<'a>,
    instance: InstanceId,
    body: &'t Body,
    trace: Trace,
    pins: FxHashMap<NodeId, Found>,
    /// The operands that have an alias, since their objects may be replaced while they wait.
    held: FxHashSet<NodeId>,
    /// The events that make those aliases, each with the position in the trace where it belongs.
    aliases: Vec<(usize, Event)>,
    /// The length of the trace after the last event that may replace an object.
    last_write: usize,
    /// The same for a change to an integer, which may be in an index.
    last_change: usize,
}

/// Where a node is, and when the objects on the way to it were found.
#[derive(Clone)]
struct Found {
    location: Location,
    /// The node itself, if it is an object.
    object: Option<Mark>,
    /// The last object that it is a part of.
    container: Option<Mark>,
}

#[derive(Clone, Copy)]
struct Mark {
    node: NodeId,
    /// How many steps of the location lead to the object.
    steps: usize,
    /// The length of the trace once it was found.
    position: usize,
}

impl From<Location> for Found {
    fn from(location: Location) -> Self {
        Self { location, object: None, container: None }
    }
}

fn exit_of(label: LabelId) -> Label {
    Label(2 * label.index())
}

fn step_of(label: LabelId) -> Label {
    Label(2 * label.index() + 1)
}

impl<'a> Tracer<'_, 'a> {
    fn finish(mut self) -> Trace {
        if !self.aliases.is_empty() {
            self.aliases.sort_by_key(|(position, _)| *position);
            let mut aliases = self.aliases.into_iter().peekable();
            for (position, event) in std::mem::take(&mut self.trace.events).into_iter().enumerate() {
                while let Some((_, alias)) = aliases.next_if(|(due, _)| *due == position) {
                    self.trace.events.push(alias);
                }
                self.trace.events.push(event);
            }
        }
        self.trace
    }

    fn emit(&mut self, event: Event) {
        let after = self.trace.events.len() + 1;
        match &event {
            Event::Write { .. } => self.last_write = after,
            Event::Call(call) if self.checked.instances[call.callee].effects.contains(Effects::REPLACEMENT) => {
                self.last_write = after;
            }
            Event::Change(..) => self.last_change = after,
            _ => {}
        }
        self.trace.events.push(event);
    }

    fn new_label(&mut self) -> Label {
        self.trace.labels += 1;
        Label(self.trace.labels - 1)
    }

    fn ty(&self, node: NodeId) -> Ty<'a> {
        self.checked.types[self.body[node].ty]
    }

    /// Traces `node`, and gives its location if it is a place or an object.
    fn evaluate(&mut self, node: NodeId) -> Option<Found> {
        let mut found = crate::stack::with_stack(|| self.by_kind(node))?;
        let (steps, position) = (found.location.path.len(), self.trace.events.len());
        found.object = self.ty(node).is_object().then_some(Mark { node, steps, position });
        Some(found)
    }

    fn by_kind(&mut self, node: NodeId) -> Option<Found> {
        let (body, span) = (self.body, self.body[node].span);
        match body[node].kind {
            Kind::Local(var) => return Some(Location::from(Base::Var(var)).into()),
            Kind::Global(id) => return Some(Location::from(Base::Global(id)).into()),
            Kind::Narrowed(whole) | Kind::Lanes(whole, _) => return self.evaluate(whole),
            Kind::Part(whole, index) => {
                let step = Step::to_part(&self.checked.types, self.ty(whole), index as usize);
                return Some(part_of(self.evaluate(whole)?, step));
            }
            Kind::Index(whole, index) => return self.index(node, whole, index),
            Kind::Pin(inner) => {
                let found = self.evaluate(inner)?;
                self.pins.insert(node, found.clone());
                return Some(found);
            }
            Kind::Pinned(pin) => {
                let mut found = self.pins.get(&pin)?.clone();
                self.hold(found.container, &mut found);
                return Some(found);
            }
            Kind::Assign(target, value) => return self.assign(node, target, value),
            Kind::Call(callee, arguments, fixed) => return self.call(node, callee, arguments, fixed),
            Kind::Block(list) => return body[list].iter().fold(None, |_, child| self.evaluate(*child)),
            Kind::If(test, accept, reject) => return self.branches(node, test, accept, reject),
            Kind::Builtin(builtin, arguments) => self.builtin(builtin, arguments, span),
            _ if self.ty(node).is_object() => return Some(self.new_object(node).into()),
            Kind::Read(place) => self.evaluate(place).into_iter().for_each(|found| self.read(found.location, span)),
            Kind::IsNot(optional, _) => {
                let flags = self.evaluate(optional).map(|found| found.location.join(&[Step::PRESENCE]));
                flags.into_iter().for_each(|flags| self.read(flags, body[optional].span));
            }
            Kind::Let(var, value) => self.declare(var, value),
            Kind::Alias(var, place) => {
                if let Some(found) = self.evaluate(place).filter(|found| found.object.is_some()) {
                    self.emit(Event::Alias(Base::Var(var), found.location, body[place].span));
                }
            }
            Kind::Detach(var) => self.emit(Event::Detach(var, self.checked.vars[var].span)),
            Kind::Switch(label, selector, clauses) => self.switch(label, selector, clauses),
            Kind::Loop(each) => self.repeat(each),
            Kind::Labeled(label, inner) => {
                self.evaluate(inner);
                self.emit(Event::Label(exit_of(label)));
            }
            Kind::Break(label) => self.emit(Event::Jump(exit_of(label))),
            Kind::Continue(label) => self.emit(Event::Jump(step_of(label))),
            Kind::Return(value) => {
                value.into_iter().for_each(|value| self.share(Base::Result.into(), value));
                self.emit(Event::Return);
            }
            // The rest only compute with what their children give.
            _ => body.for_each_child(node, |child| _ = self.evaluate(child)),
        }
        self.ty(node).is_object().then(|| self.temporary(node).into())
    }

    fn index(&mut self, node: NodeId, whole: NodeId, index: NodeId) -> Option<Found> {
        let found = self.evaluate(whole);
        self.evaluate(index);
        let mut found = found?;
        self.hold(found.object.or(found.container), &mut found);
        let is_object = self.ty(node).is_object();
        let step = if is_object { self.trace.terms.step(self.checked, self.body, index) } else { Step::Any };
        Some(part_of(found, step))
    }

    /// Keeps the object at `mark`, which `found` lies in, safe from what has been evaluated since.
    fn hold(&mut self, mark: Option<Mark>, found: &mut Found) {
        let Some(Mark { node, steps, position }) = mark else { return };
        let (location, name) = (&mut found.location, Base::Operand(node));
        let is_replaceable = match location.base {
            Base::Global(id) => {
                let global = &self.checked.globals[id];
                global.is_writable() && (steps > 0 || !self.checked.types.measure(global.ty).holds.pins_to_memory())
            }
            base => base.is_name() && base != name,
        };
        if is_replaceable && self.last_write > position {
            let rest = Location { base: name, path: location.path.drain(steps..).collect() };
            let object = std::mem::replace(location, rest);
            if self.held.insert(node) {
                self.aliases.push((position, Event::Alias(name, object, self.body[node].span)));
            }
            // The marks count their steps from the new base.
            for mark in [&mut found.object, &mut found.container] {
                *mark = mark.and_then(|mark| Some(Mark { steps: mark.steps.checked_sub(steps)?, ..mark }));
            }
        }
        if self.last_change > position {
            found.location = found.location.without_terms();
        }
    }

    /// Whether nothing but its own name can reach `location`, so that the trace can leave it out.
    fn is_private(&self, location: &Location) -> bool {
        match location.base {
            Base::Var(id) => {
                let var = &self.checked.vars[id];
                let is_own = !self.checked.instances[self.instance].captures.contains_key(&id);
                var.constant.is_some() || is_own && !var.ty.is_object() && !var.kind.is_reference()
            }
            Base::Global(id) => !self.checked.globals[id].is_writable() && !self.checked.globals[id].ty.is_object(),
            _ => false,
        }
    }

    fn read(&mut self, location: Location, span: Span) {
        if !self.is_private(&location) {
            self.emit(Event::Read(location, span));
        }
    }

    fn temporary(&mut self, node: NodeId) -> Location {
        let location = Location::from(Base::Temporary(node));
        self.emit(Event::Initialize { to: location.clone(), from: None, span: self.body[node].span });
        location
    }

    /// Evaluates `value`, and if it is an object puts that into `to`, which is new.
    fn share(&mut self, to: Location, value: NodeId) {
        if let Some(found) = self.evaluate(value).filter(|found| found.object.is_some()) {
            self.emit(Event::Initialize { to, from: Some(found.location), span: self.body[value].span });
        }
    }

    /// An object that `node` builds. The objects that it is built from are then in two places.
    fn new_object(&mut self, node: NodeId) -> Location {
        let (body, types, ty) = (self.body, &self.checked.types, self.ty(node));
        let object = self.temporary(node);
        let part = |index: usize| object.join(&[Step::to_part(types, ty, index)]);
        match body[node].kind {
            Kind::Convert(value) => self.share(object.clone(), value),
            Kind::Compose(parts) => (0..).zip(&body[parts]).for_each(|(index, value)| self.share(part(index), *value)),
            Kind::Object(entries) => {
                for &entry in &body[entries] {
                    match body[entry].kind {
                        Kind::Field(index, value) => self.share(part(index as usize), value),
                        _ => _ = self.evaluate(entry),
                    }
                }
            }
            Kind::ValueCopy(source) | Kind::Cast(source) => {
                self.evaluate(source).into_iter().for_each(|found| self.read(found.location, body[source].span))
            }
            kind @ (Kind::Fill(source) | Kind::ShallowCopy(source) | Kind::DeepCopy(source)) => {
                let Some(Found { location: from, .. }) = self.evaluate(source) else { return object };
                let span = body[source].span;
                match kind {
                    Kind::DeepCopy(_) => self.emit(Event::Clone { to: object.clone(), from, span }),
                    Kind::ShallowCopy(_) if types.part(ty, 0).is_object() => {
                        let (to, from) = (object.join(&[Step::Any]), Some(from.join(&[Step::Any])));
                        self.emit(Event::Initialize { to, from, span: body[node].span });
                    }
                    Kind::Fill(_) if self.ty(source).is_object() => {
                        let (each, from) = (object.join(&[Step::Any]), Some(from));
                        self.emit(Event::Initialize { to: each.clone(), from, span: body[node].span });
                        self.emit(Event::Repeat(each, body[node].span));
                    }
                    _ => self.read(from, span),
                }
            }
            _ => {}
        }
        object
    }

    fn may_index(&self, var: VarId) -> bool {
        self.checked.vars[var].ty.is_index()
    }

    fn declare(&mut self, id: VarId, value: Option<NodeId>) {
        let (var, found) = (&self.checked.vars[id], value.and_then(|value| self.evaluate(value)));
        if var.ty.is_object() {
            let span = value.map_or(var.span, |value| self.body[value].span);
            self.emit(Event::Initialize { to: Base::Var(id).into(), from: found.map(|found| found.location), span });
        } else if self.may_index(id) {
            self.emit(Event::Change(id, None));
            if let Some(value) = value.filter(|_| var.kind == VarKind::Let && var.is_assigned && var.ty.is_integer())
                && self.body.constant(value).is_none()
                && let Step::Index(term, offset) = self.trace.terms.step(self.checked, self.body, value)
            {
                self.emit(Event::Equate(id, term, offset));
            }
        }
    }

    fn assign(&mut self, node: NodeId, target: NodeId, value: NodeId) -> Option<Found> {
        let (to, from) = (self.evaluate(target), self.evaluate(value));
        let mut to = to?;
        self.hold(to.container, &mut to);
        if !self.is_private(&to.location) {
            // The other lanes stay, and a location does not tell lanes apart.
            if let Kind::Part(whole, _) | Kind::Index(whole, _) | Kind::Lanes(whole, _) =
                self.body[self.body.underlying(target)].kind
                && !self.ty(whole).is_object()
            {
                self.emit(Event::Read(to.location.clone(), self.body[target].span));
            }
            let from = from.filter(|from| from.object.is_some()).map(|from| from.location);
            let span = Span::new(self.body[target].span.start, self.body[value].span.end);
            self.emit(Event::Write { to: to.location.clone(), from, span });
        }
        self.note_change(&to.location, self.increment(target, value));
        self.ty(node).is_object().then_some(to)
    }

    /// What assigning `value` adds to the variable `target`, if that is a constant.
    fn increment(&self, target: NodeId, value: NodeId) -> Option<i64> {
        let kind = |node| self.body[self.body.underlying(self.body.same_integer(&self.checked.types, node))].kind;
        let (Kind::Local(assigned), Kind::Binary(op, left, right)) = (kind(target), kind(value)) else { return None };
        let amount = self
            .body
            .number(right)
            .filter(|_| self.ty(target).is_integer() && matches!(kind(left), Kind::Local(var) if var == assigned))?;
        match op {
            BinaryOp::Add => Some(amount as i64),
            BinaryOp::Sub => Some(-amount as i64),
            _ => None,
        }
    }

    fn note_change(&mut self, location: &Location, by: Option<i64>) {
        match location.base {
            Base::Var(var) if self.may_index(var) => self.emit(Event::Change(var, by)),
            _ => {}
        }
    }

    fn call(&mut self, site: NodeId, id: InstanceId, arguments: List, fixed: Option<FixedReceiver>) -> Option<Found> {
        let (body, checked) = (self.body, self.checked);
        let (callee, span) = (&checked.instances[id], body[site].span);
        let mut evaluated: Few<_> = body[arguments].iter().map(|argument| self.evaluate(*argument)).collect();
        let (mut passed, mut references) = (Vec::new(), Few::new());
        for ((found, parameter), argument) in evaluated.iter_mut().zip(&callee.parameters).zip(&body[arguments]) {
            let is_reference = checked.vars[*parameter].kind.is_reference();
            let found = found.as_mut().filter(|found| is_reference || found.object.is_some());
            passed.push(found.map(|found| {
                self.hold(if is_reference { found.container } else { found.object }, found);
                references.extend(is_reference.then(|| found.location.clone()));
                (found.location.clone(), body[*argument].span)
            }));
        }
        let result = callee.result.filter(|ty| ty.is_object()).map(|_| Base::Temporary(site));
        let call = CallEvent { site, span, callee: id, arguments: passed, result, fixed_receiver: fixed };
        self.emit(Event::Call(Box::new(call)));
        checked.types.budget.spend(callee.captures.len(), Cost::Item);
        let assigned = callee.captures.iter().filter(|(_, assigns)| **assigns).map(|(var, _)| Base::Var(*var).into());
        assigned.chain(references).for_each(|location| self.note_change(&location, None));
        if callee.returns_this { evaluated.into_iter().next()? } else { Some(Location::from(result?).into()) }
    }

    fn builtin(&mut self, builtin: &Builtin, arguments: List, span: Span) {
        let mut arguments = self.body[arguments].iter().copied();
        let memory = builtin.takes_memory().then(|| arguments.next()).flatten();
        let found = memory.and_then(|place| self.evaluate(place));
        arguments.for_each(|argument| _ = self.evaluate(argument));
        match (builtin.op, memory.zip(found)) {
            (Op::Atomic(_), Some((_, mut atomic))) => {
                self.hold(atomic.container, &mut atomic);
                self.emit(Event::Write { to: atomic.location, from: None, span });
            }
            (Op::Push, Some((_, list))) => {
                self.emit(Event::Write { to: list.location.join(&[Step::Any]), from: None, span });
            }
            (Op::UniformLoad, Some((place, found))) => {
                self.read(found.location, self.body[place].span);
                self.emit(Event::Barrier(span));
            }
            (Op::Barrier(_), _) => self.emit(Event::Barrier(span)),
            _ => {}
        }
    }

    fn branches(&mut self, node: NodeId, test: NodeId, accept: NodeId, reject: Option<NodeId>) -> Option<Found> {
        self.evaluate(test);
        let result = self.ty(node).is_object().then(|| self.temporary(node));
        let arm = |tracer: &mut Self, arm| match &result {
            Some(result) => tracer.share(result.clone(), arm),
            None => _ = tracer.evaluate(arm),
        };
        let otherwise = self.new_label();
        self.emit(Event::Fork(otherwise));
        arm(self, accept);
        let end = reject.map_or(otherwise, |reject| {
            let end = self.new_label();
            self.emit(Event::Jump(end));
            self.emit(Event::Label(otherwise));
            arm(self, reject);
            end
        });
        self.emit(Event::Label(end));
        result.map(Found::from)
    }

    fn switch(&mut self, label: LabelId, selector: NodeId, clauses: List) {
        self.evaluate(selector);
        let clauses = &self.body[clauses];
        let starts: Vec<_> = clauses.iter().map(|_| self.new_label()).collect();
        starts.iter().for_each(|start| self.emit(Event::Fork(*start)));
        self.emit(Event::Jump(exit_of(label)));
        for (clause, start) in clauses.iter().zip(starts) {
            self.emit(Event::Label(start));
            self.evaluate(*clause);
        }
        self.emit(Event::Label(exit_of(label)));
    }

    fn repeat(&mut self, Loop { label, test, tests_last, body, step }: Loop) {
        let run_test = |tracer: &mut Self, test| {
            tracer.evaluate(test);
            let always_fails = tracer.body.constant(test).is_some();
            tracer.emit(if always_fails { Event::Jump(exit_of(label)) } else { Event::Fork(exit_of(label)) });
        };
        let top = self.new_label();
        self.emit(Event::Label(top));
        test.filter(|_| !tests_last).into_iter().for_each(|test| run_test(self, test));
        self.evaluate(body);
        self.emit(Event::Label(step_of(label)));
        step.into_iter().for_each(|step| _ = self.evaluate(step));
        test.filter(|_| tests_last).into_iter().for_each(|test| run_test(self, test));
        self.emit(Event::Jump(top));
        self.emit(Event::Label(exit_of(label)));
    }
}

/// The part of `whole` that `step` leads to. The lanes of a vector all have its location.
fn part_of(mut whole: Found, step: Step) -> Found {
    if whole.object.is_some() {
        whole.location.path.push(step);
        whole.container = whole.object;
    }
    whole
}
