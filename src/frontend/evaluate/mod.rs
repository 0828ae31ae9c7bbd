//! Computes a module's constants when compiling, by interpreting their trees.
//!
//! Objects have JavaScript's identity here, and plain numbers are doubles. Every step is charged to
//! the budget, so an initializer that never ends is refused like any other program that is too large.
//!
//! ```text
//! const WEIGHTS = [0, 1, 2].map((x) => exp(-x * x));    [1, 0.3679, 0.0183]
//! ```

mod values;

use crate::Few;
use crate::budget::Cost;
use crate::frontend::builtins::{Builtin, Op};
use crate::frontend::constant::{Const, Folded, fold_binary, fold_builtin, fold_plain};
use crate::frontend::ids::{GlobalId, InstanceId, LabelId, NodeId, VarId};
use crate::frontend::tree::{Body, Checked, GlobalKind, Kind, List, Loop, Node, Sharing};
use crate::frontend::types::{Absence, BinaryOp, Plain, Ty};
use crate::frontend::types::{Length, Scalar};
use crate::limits;
use crate::source::Span;
use rustc_hash::FxHashMap;
use values::{Place, Value};

pub struct Evaluated {
    pub value: Const,
    pub sharing: Sharing,
    /// The globals whose objects it holds, each with how many steps lead to one there.
    pub lenders: Vec<(GlobalId, usize)>,
}

/// Why an initializer has no value.
pub enum Stop {
    /// Something that has been reported, or will be.
    Mistake,
    /// This code needs the shader to be running.
    Impure(Span),
    /// This overflows, is out of range or is outside its function's domain.
    NoValue(Span),
}

/// How code ends early.
enum Exit {
    Stop(Stop),
    Break(LabelId),
    Continue(LabelId),
    Return(Option<Value>),
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        Self::Stop(stop)
    }
}

type Outcome<T = Place> = Result<T, Exit>;

/// One call.
struct Interpreter<'i, 'a> {
    checked: &'i Checked<'a>,
    body: &'i Body,
    /// Nothing recurses, so each variable has one place at a time, which closures find by its id too.
    variables: &'i mut FxHashMap<VarId, Place>,
    /// The constants that have been mentioned, so that each is one object.
    globals: &'i mut FxHashMap<GlobalId, Place>,
    pins: FxHashMap<NodeId, Place>,
    depth: u32,
}

pub fn evaluate<'a>(checked: &Checked<'a>, body: &Body, node: NodeId, ty: Ty<'a>) -> Result<Evaluated, Stop> {
    let (variables, globals) = (&mut FxHashMap::default(), &mut FxHashMap::default());
    let mut interpreter = Interpreter { checked, body, variables, globals, pins: FxHashMap::default(), depth: 0 };
    match interpreter.value(node) {
        Ok(value) => values::freeze(&checked.types, &value, ty).ok_or(Stop::Mistake),
        Err(Exit::Stop(stop)) => Err(stop),
        Err(_) => Err(Stop::Mistake),
    }
}

impl<'a> Interpreter<'_, 'a> {
    fn ty(&self, node: NodeId) -> Ty<'a> {
        self.checked.types[self.body[node].ty].held()
    }

    fn value(&mut self, node: NodeId) -> Outcome<Value> {
        Ok(self.place(node)?.load())
    }

    fn values(&mut self, nodes: List) -> Outcome<Vec<Value>> {
        self.body[nodes].iter().map(|node| self.value(*node)).collect()
    }

    /// A scalar, a vector, a matrix or a key.
    fn constant(&mut self, node: NodeId) -> Outcome<Const> {
        if let Value::Const(value) = self.value(node)? { Ok(value) } else { Err(Stop::Mistake.into()) }
    }

    fn number(&mut self, node: NodeId) -> Outcome<f64> {
        Ok(self.constant(node)?.number().ok_or(Stop::Mistake)?)
    }

    fn place(&mut self, node: NodeId) -> Outcome {
        let (Node { kind, span, .. }, ty) = (self.body[node], self.ty(node));
        if !self.checked.types.budget.spend_at(span, 2, Cost::Item) {
            return Err(Stop::Mistake.into());
        }
        // A constant object is still walked, to find which of its parts are shared.
        if let Some(value) = self.body.constant(node).filter(|_| !ty.is_object()) {
            return Ok(Value::Const(value.clone()).into());
        }
        crate::stack::with_stack(|| match kind {
            Kind::Local(var) => Ok(self.variables.get(&var).cloned().ok_or(Stop::Impure(span))?),
            Kind::Global(id) => self.global(id, span),
            Kind::Part(whole, index) if let Ty::BindingArray(..) = self.ty(whole) => {
                self.handle_in(whole, index.into(), span)
            }
            Kind::Index(whole, index) if let Ty::BindingArray(..) = self.ty(whole) => {
                let index = self.number(index)?;
                self.handle_in(whole, index, span)
            }
            Kind::Part(whole, index) => Ok(self.place(whole)?.part(index as usize).ok_or(Stop::NoValue(span))?),
            Kind::Index(whole, index) => {
                let (whole, index) = (self.place(whole)?.settled(), self.number(index)?);
                Ok(whole
                    .part(index as usize)
                    .filter(|_| index >= 0. && index.fract() == 0.)
                    .ok_or(Stop::NoValue(span))?)
            }
            Kind::Lanes(vector, swizzle) => Ok(self.place(vector)?.lanes(swizzle.lanes())),
            Kind::Narrowed(optional) => self.place(optional),
            Kind::Pin(inner) => {
                let place = self.place(inner)?;
                self.pins.insert(node, place.clone());
                Ok(place)
            }
            Kind::Pinned(pin) => Ok(self.pins.get(&pin).cloned().ok_or(Stop::Mistake)?),
            Kind::Assign(target, value) => {
                let (target, value) = (self.place(target)?, self.value(value)?);
                target.store(value.clone()).ok_or(Stop::Impure(span))?;
                Ok(value.into())
            }
            Kind::Call(callee, arguments, _) => self.call(callee, arguments, span),
            Kind::Block(list) => self.body[list].iter().try_fold(Value::NOTHING.into(), |_, child| self.place(*child)),
            _ => Ok(self.compute(node, ty)?.into()),
        })
    }

    fn global(&mut self, id: GlobalId, span: Span) -> Outcome {
        let global = &self.checked.globals[id];
        let value = match &global.kind {
            _ if let Some(known) = self.globals.get(&id) => return Ok(known.clone()),
            GlobalKind::Constant(value) => value,
            GlobalKind::Resource(..) if global.ty.is_handle() => return Ok(Value::Const(Const::handle(id, 0.)).into()),
            // No initializer writes a module variable, so it still holds its first value.
            GlobalKind::Private(start) if !global.ty.is_object() && global.formula.is_none() => start,
            _ => return Err(Stop::Impure(span).into()),
        };
        let value = Value::of_constant(&self.checked.types, value, global.ty, Some((id, 0))).ok_or(Stop::Mistake)?;
        Ok(self.globals.entry(id).or_insert(values::lent(value, id)).clone())
    }

    /// An element of the binding array `array`.
    fn handle_in(&mut self, array: NodeId, index: f64, span: Span) -> Outcome {
        let (resource, _) = self.constant(array)?.as_handle().ok_or(Stop::Mistake)?;
        let is_past_the_end =
            matches!(self.ty(array), Ty::BindingArray(_, Length::Fixed(count)) if index >= count.into());
        if is_past_the_end || !Scalar::U32.holds(index) {
            return Err(Stop::NoValue(span).into());
        }
        Ok(Value::Const(Const::handle(resource, index)).into())
    }

    fn compute(&mut self, node: NodeId, ty: Ty<'a>) -> Outcome<Value> {
        let (Node { kind, span, .. }, types) = (self.body[node], &self.checked.types);
        let folded = |folded: Folded| Ok(Value::Const(folded.map_err(|_| Stop::NoValue(span))?));
        let zero = |ty| Value::of_constant(types, &Const::zero(ty), ty, None).ok_or(Stop::Mistake);
        Ok(match kind {
            Kind::Nothing => Value::Absent(ty.absence()),
            Kind::Read(place) => self.value(place)?,
            Kind::Length(array) => Value::Const(Const::Number(self.value(array)?.parts().len() as f64)),
            Kind::IsNot(optional, ways) => {
                Value::Const((!matches!(self.value(optional)?, Value::Absent(way) if ways.covers(way))).into())
            }
            Kind::Unary(op, operand) => return folded(self.constant(operand)?.unary(op, ty)),
            Kind::Binary(op @ (BinaryOp::LogicalAnd | BinaryOp::LogicalOr), left, right) => {
                let truth = self.number(left)? != 0.;
                if truth == (op == BinaryOp::LogicalOr) { Value::Const(truth.into()) } else { self.value(right)? }
            }
            Kind::Binary(op, left, right) if self.is_plain(left) => {
                return folded(fold_plain(op, self.number(left)?, self.number(right)?));
            }
            Kind::Binary(op, left, right) => {
                let (a, b) = (self.constant(left)?, self.constant(right)?);
                return folded(fold_binary(op, (&a, self.ty(left)), (&b, self.ty(right)), ty));
            }
            Kind::Cast(value) | Kind::Convert(value) => {
                self.value(value)?.converted(types, self.ty(value), ty).ok_or(Stop::NoValue(span))?
            }
            Kind::Compose(parts) if self.body[parts].is_empty() => zero(ty)?,
            Kind::Compose(parts) if ty.is_object() => Value::object(self.values(parts)?),
            Kind::Compose(parts) => {
                let values = self.body[parts].iter().map(|part| self.constant(*part)).collect::<Outcome<Few<_>>>()?;
                return folded(Const::composed(ty, self.ty(self.body[parts][0]), values.iter()));
            }
            Kind::Fill(value) => {
                let count = types
                    .list_length(ty)
                    .filter(|count| types.budget.spend(*count, Cost::Item))
                    .ok_or(Stop::Mistake)?;
                Value::object(vec![self.value(value)?; count])
            }
            Kind::Object(entries) => {
                let mut fields = Vec::new();
                for &entry in &self.body[entries] {
                    match self.body[entry].kind {
                        Kind::Field(index, value) => fields.push((index, self.value(value)?)),
                        _ => _ = self.place(entry)?,
                    }
                }
                fields.sort_by_key(|(index, _)| *index);
                Value::object(fields.into_iter().map(|(_, value)| value).collect())
            }
            Kind::ShallowCopy(source) | Kind::DeepCopy(source) | Kind::ValueCopy(source) => {
                let (source, is_deep) = (self.value(source)?, !matches!(kind, Kind::ShallowCopy(_)));
                // A constant does not say which of its objects are one.
                if is_deep && self.globals.keys().any(|id| self.checked.globals[*id].sharing.has_repeats) {
                    return Err(Stop::Impure(span).into());
                }
                source.copied(is_deep, types.budget).ok_or(Stop::Mistake)?
            }
            // The arm that is not chosen has no effects, and may have no value.
            Kind::Select(test, accept, reject) | Kind::If(test, accept, Some(reject)) => {
                let chosen = if self.number(test)? != 0. { accept } else { reject };
                self.value(chosen)?
            }
            // No invocation is running, so nothing is printed.
            Kind::Builtin(Builtin { op: Op::Log, .. }, _) => Value::NOTHING,
            Kind::Builtin(builtin, _) if builtin.op.needs_a_gpu() => return Err(Stop::Impure(span).into()),
            Kind::Builtin(builtin, arguments) => {
                let values =
                    self.body[arguments].iter().map(|node| self.constant(*node)).collect::<Outcome<Few<_>>>()?;
                let typed: Few<_> =
                    values.iter().zip(&self.body[arguments]).map(|(value, node)| (value, self.ty(*node))).collect();
                return folded(
                    fold_builtin(builtin.op, &typed, ty).filter(|_| !ty.is_object()).ok_or(Stop::Impure(span))?,
                );
            }
            Kind::Checked(claim, _) if self.number(claim)? == 0. => return Err(Stop::NoValue(span).into()),
            Kind::Checked(..) => Value::NOTHING,
            _ => self.statement(node).map(|()| Value::NOTHING)?,
        })
    }

    /// Whether `node` is plain, even if an integer holds it.
    fn is_plain(&self, node: NodeId) -> bool {
        matches!(self.checked.types[self.body[node].ty], Ty::Plain(plain) if !matches!(plain, Plain::Adopted(_)))
    }

    fn statement(&mut self, node: NodeId) -> Outcome<()> {
        let Node { kind, span, .. } = self.body[node];
        let until_break = |label: LabelId, outcome: Outcome<()>| match outcome {
            Err(Exit::Break(target)) if target == label => Ok(()),
            other => other,
        };
        match kind {
            Kind::Let(var, None) => {
                let ty = self.checked.vars[var].ty.held();
                let start = Value::of_constant(&self.checked.types, &Const::zero(ty), ty, None).ok_or(Stop::Mistake)?;
                self.variables.insert(var, start.into());
            }
            Kind::Let(var, Some(value)) | Kind::Alias(var, value) => {
                let value = self.value(value)?;
                self.variables.insert(var, value.into());
            }
            Kind::Detach(_) => {}
            Kind::If(test, accept, None) => {
                if self.number(test)? != 0. {
                    self.place(accept)?;
                }
            }
            Kind::Switch(label, selector, clauses) => return until_break(label, self.switch(selector, clauses)),
            Kind::Loop(each) => return until_break(each.label, self.repeat(each)),
            Kind::Labeled(label, inner) => return until_break(label, self.place(inner).map(drop)),
            Kind::Break(label) => return Err(Exit::Break(label)),
            Kind::Continue(label) => return Err(Exit::Continue(label)),
            Kind::Return(value) => return Err(Exit::Return(value.map(|value| self.value(value)).transpose()?)),
            Kind::Discard => return Err(Stop::Impure(span).into()),
            _ => return Err(Stop::Mistake.into()),
        }
        Ok(())
    }

    fn switch(&mut self, selector: NodeId, clauses: List) -> Outcome<()> {
        let (value, body) = (self.number(selector)?, self.body);
        self.checked.types.budget.spend(body[clauses].len(), Cost::Step);
        let parts = |clause: &NodeId| {
            if let Kind::Clause { label, body, .. } = body[*clause].kind { (label, body) } else { (None, None) }
        };
        let clauses: Vec<_> = body[clauses].iter().map(parts).collect();
        let matching = clauses.iter().position(|(label, _)| label.and_then(|label| body.number(label)) == Some(value));
        let first = matching.or_else(|| clauses.iter().position(|(label, _)| label.is_none())).unwrap_or(clauses.len());
        clauses[first..]
            .iter()
            .filter_map(|(_, statements)| *statements)
            .try_for_each(|statements| self.place(statements).map(drop))
    }

    fn repeat(&mut self, Loop { label, test, tests_last, body, step }: Loop) -> Outcome<()> {
        let mut skips_test = tests_last;
        while std::mem::take(&mut skips_test) || test.map_or(Ok(1.), |test| self.number(test))? != 0. {
            match self.place(body) {
                Err(Exit::Continue(target)) if target == label => {}
                other => _ = other?,
            }
            step.map(|step| self.place(step)).transpose()?;
        }
        Ok(())
    }

    fn call(&mut self, id: InstanceId, arguments: List, span: Span) -> Outcome {
        let (checked, mut places) = (self.checked, Vec::new());
        let callee = &checked.instances[id];
        for (index, argument) in self.body[arguments].iter().enumerate() {
            let place = self.place(*argument)?;
            let is_reference = callee.parameters.get(index).is_some_and(|var| checked.vars[*var].kind.is_reference());
            places.push(if is_reference { place } else { place.load().into() });
        }
        // A function that is still being checked is the one that needs this constant.
        if callee.body.nodes().is_empty() {
            return Err(Stop::Impure(span).into());
        }
        if self.depth > limits::CALL_DEPTH {
            return Err(Stop::Mistake.into());
        }
        let receiver = places.first().filter(|_| callee.returns_this).map(Place::load);
        self.variables.extend(callee.parameters.iter().copied().zip(places));
        let mut inner = Interpreter {
            checked,
            body: &callee.body,
            variables: self.variables,
            globals: self.globals,
            pins: FxHashMap::default(),
            depth: self.depth + 1,
        };
        let result = match inner.place(callee.body.root) {
            Ok(_) => None,
            Err(Exit::Return(value)) => value,
            Err(other) => return Err(other),
        };
        let absence = callee.result.map(Ty::absence).filter(|absence| !absence.undefined).unwrap_or(Absence::UNDEFINED);
        Ok(receiver.or(result).unwrap_or(Value::Absent(absence)).into())
    }
}
