//! Calls of declared functions.
//!
//! naga takes a pointer only to a whole local variable. So a callee that needs any other place is
//! copied for that root and path, and gets the indices as values.

use super::function::Body;
use super::place::{Place, Root, Step, Value};
use crate::frontend::check::{Argument, Call, Fact, Meaning, Receiver};
use crate::frontend::effects::routes;
use crate::frontend::ids::{GlobalId, VarId};
use crate::frontend::syntax::{self, CallSyntax};
use crate::frontend::types::{Absence, Scalar, Ty};
use naga::{Expression, Statement};
use swc_ecma_ast::Expr;

/// An object larger than this is not copied just to be read.
const LARGEST_COPY: u64 = 256;

/// How one route reaches a callee.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Passing<'a> {
    Value,
    /// A root, and for each step its field, or `None` for an index that is passed.
    Place(Via<'a>, Vec<Option<u32>>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Via<'a> {
    Global(GlobalId),
    /// A pointer, numbered so that routes into one variable share it, and what it points to.
    Pointer(usize, Ty<'a>),
}

impl<'a> Body<'_, '_, 'a> {
    pub fn call(
        &mut self,
        syntax: CallSyntax<'a>,
        callee: Option<&'a Expr>,
        is_super: bool,
        fact: &Fact<'a>,
    ) -> Place<'a> {
        let member = callee.and_then(|callee| syntax::member_access(syntax::unparenthesized(callee)));
        let object = |body: &mut Self| member.map(|(member, optional)| body.object(&member.obj, optional));
        let result = match &fact.meaning {
            Meaning::Builtin(builtin) => self.builtin(builtin, syntax.arguments, fact.ty),
            Meaning::Construct => self.construct(syntax.arguments, fact.ty).into(),
            Meaning::Fill => self.fill(&syntax.arguments[0].expr, fact.ty).into(),
            Meaning::Copy { of_receiver } => {
                let source = if *of_receiver { object(self) } else { None }
                    .unwrap_or_else(|| self.operand(&syntax.arguments[0].expr));
                self.load(&source).into()
            }
            Meaning::Call(call) => {
                let object = if let Receiver::Object = call.receiver { object(self) } else { None };
                let mut given: Vec<_> = self.receiver(call, object).into_iter().collect();
                let (first, parameters) = (given.len(), &self.checked.instances[call.callee].parameters);
                given.extend(self.spread_out(syntax.arguments, |body, index, place| {
                    let position = call.arguments.iter().position(
                        |argument| matches!(argument, Argument::Written(written) if *written == first + index),
                    );
                    position.map_or(place.clone(), |position| body.prepare(place, parameters[position]))
                }));
                self.call_with(call, given, fact.ty)
            }
            _ => Place::nothing(fact.ty),
        };
        if is_super && self.instance.construction.as_ref().is_some_and(|construction| construction.waits_for_super) {
            self.initialize_fields();
        }
        result
    }

    /// What comes before the written arguments of `call`.
    pub fn receiver(&self, call: &Call<'a>, object: Option<Place<'a>>) -> Option<Place<'a>> {
        match call.receiver {
            Receiver::None => None,
            Receiver::Object => object,
            Receiver::This(this) => Some(self.bindings[&this].0.clone()),
        }
    }

    /// An argument as it waits for the call: a value is read now, and an object stays a place.
    fn prepare(&mut self, place: Place<'a>, parameter: VarId) -> Place<'a> {
        let var = &self.checked.vars[parameter];
        let stays = var.is_reference() || place.ty == var.ty && (var.ty.is_object() || var.ty.is_handle());
        if stays { place } else { self.convert(place, var.ty).into() }
    }

    /// Calls with the receiver and the written arguments in `given`. The result becomes a `ty`.
    pub fn call_with(&mut self, call: &Call<'a>, given: Vec<Place<'a>>, ty: Ty<'a>) -> Place<'a> {
        let mut arguments: Vec<Place> = Vec::with_capacity(routes(&self.checked.instances[call.callee]).count());
        for (argument, &parameter) in call.arguments.iter().zip(&self.checked.instances[call.callee].parameters) {
            let place = match argument {
                Argument::Written(index) => given[*index].clone(),
                Argument::Undefined => Place::nothing(Ty::Absent(Absence::UNDEFINED)),
                Argument::Default { value, context, earlier } => {
                    for (&var, argument) in earlier.iter().zip(&mut arguments) {
                        if self.plan.written.contains(&var) || self.checked.vars[var].assignments > 0 {
                            *argument = self.in_memory(argument.clone());
                        }
                        self.bind(var, Place { constant: None, ..argument.clone() }, false);
                    }
                    let outer = std::mem::replace(&mut self.context, *context);
                    let place = self.operand(value);
                    self.context = outer;
                    place
                }
            };
            arguments.push(self.prepare(place, parameter));
        }
        let result = self.invoke(call, arguments);
        match ty {
            Ty::Void => Place::nothing(ty),
            _ if result.ty == ty || !matches!(ty, Ty::Optional(..) | Ty::Key(_) | Ty::Struct(_)) => result,
            _ => self.convert(result, ty).into(),
        }
    }

    /// Calls with one argument for each parameter.
    pub fn invoke(&mut self, call: &Call<'a>, mut arguments: Vec<Place<'a>>) -> Place<'a> {
        let callee = &self.checked.instances[call.callee];
        let result = callee.result.unwrap_or(Ty::Void);
        let Some(&id) = self.plan.calls.get(&call.site) else {
            // The effects stage found that nothing reaches this call.
            return if callee.returns_this { arguments.swap_remove(0) } else { Place::nothing(result) };
        };
        let (plan, captures) = (&self.module.plans.table[id], callee.captures.len());
        arguments.splice(..0, callee.captures.keys().map(|var| self.bindings[var].0.clone()));
        let (mut passing, mut exprs, mut roots) =
            (Vec::with_capacity(arguments.len()), Vec::with_capacity(arguments.len()), Vec::new());
        for (index, (id, place)) in routes(callee).zip(&mut arguments).enumerate() {
            let (var, measure) = (&self.checked.vars[id], self.checked.types.measure(place.ty));
            let is_shared = matches!(place.root, Root::Global(id) if self.checked.globals[id].is_shared());
            let is_better_in_place = place.ty.is_object()
                && place.is_in_memory()
                && (measure.size > LARGEST_COPY || is_shared && plan.summary.has_barrier);
            let must_be_in_place = plan.in_place[index]
                || var.is_reference() && place.is_in_memory()
                || measure.holds.pins_to_memory()
                || matches!(place.root_ty, Ty::BindingArray(..));
            if !(must_be_in_place || is_better_in_place) || plan.snapshots.contains(&id) {
                passing.push(Passing::Value);
                exprs.push(self.load(place).expr);
                continue;
            }
            *place = self.in_memory(place.clone());
            passing.push(self.pass_place(place, &mut roots, &mut exprs));
        }
        let function = self.module.function(id, passing);
        let value = (result != Ty::Void).then(|| self.code.unemitted(Expression::CallResult(function)));
        self.code.push(Statement::Call { function, arguments: exprs, result: value });
        match value {
            Some(expr) => Value::new(expr, result).into(),
            None if callee.returns_this => arguments.swap_remove(captures),
            None => Place::nothing(result),
        }
    }

    /// Adds to `exprs` the pointer, unless it is among `roots` already, and the indices of `place`.
    fn pass_place(
        &mut self,
        place: &Place<'a>,
        roots: &mut Vec<super::builder::Expr>,
        exprs: &mut Vec<super::builder::Expr>,
    ) -> Passing<'a> {
        let via = match place.root {
            Root::Global(id) => Via::Global(id),
            Root::Local(pointer) | Root::Value(pointer) => {
                let number = roots.iter().position(|root| *root == pointer).unwrap_or_else(|| {
                    exprs.push(*roots.push_mut(pointer));
                    roots.len() - 1
                });
                Via::Pointer(number, place.root_ty)
            }
            Root::Nothing => return Passing::Value,
        };
        let mut ty = place.root_ty;
        let steps = place.steps.iter().map(|step| {
            let (field, index) = match *step {
                Step::Part(field) if ty.indexed().is_none() => (Some(field), None),
                Step::Part(index) => (None, Some(self.number(Scalar::U32, index.into()))),
                Step::Index(index, scalar) => {
                    (None, Some(self.cast(Value::new(index, Ty::Scalar(scalar)), Scalar::U32)))
                }
            };
            ty = self.checked.types.part(ty, field.unwrap_or(0) as usize);
            exprs.extend(index.map(|index| index.expr));
            field
        });
        Passing::Place(via, steps.collect())
    }
}
