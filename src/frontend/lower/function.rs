//! One function: its parameters, its body, and how it returns.

use super::builder::Expr;
use super::handles::{Flow, Given};
use super::place::{Access, Passing, Place, Root, Value, Via};
use super::{FunctionLowerer, Lowerer};
use crate::frontend::errors;
use crate::frontend::ids::{InstanceId, NodeId, PlanId, VarId};
use crate::frontend::types::{BOOL, Scalar, Ty, U32};
use crate::limits;
use crate::source::Span;
use naga::{Binding, Expression, FunctionArgument, FunctionResult, Handle, Statement};
use rustc_hash::FxHashMap;

/// How a function is called. It is copied for each way.
#[derive(PartialEq, Eq, Hash)]
pub struct Convention<'a> {
    pub passing: Vec<Passing<'a>>,
    pub given: Given,
    /// Where it [delivers](super::delivery) its result, and the type of that place.
    pub destination: Option<(Passing<'a>, Ty<'a>)>,
}

impl<'a> From<Vec<Passing<'a>>> for Convention<'a> {
    fn from(passing: Vec<Passing<'a>>) -> Self {
        Self { passing, given: Given::new(), destination: None }
    }
}

impl<'l, 'a> Lowerer<'l, 'a> {
    /// A function as other code will call it: with a pointer for each parameter that it writes.
    pub fn export(&mut self, instance: InstanceId) -> Handle<naga::Function> {
        let plan = self.plans.base(instance);
        let parameters = self.checked.instances[instance].parameters.iter().map(|id| &self.checked.vars[*id]);
        for var in parameters.filter(|var| matches!(var.ty, Ty::BindingArray(..))) {
            self.report.push(errors::exported_function_takes_binding_array(var.span));
        }
        let mut pointers = 0..;
        let passing =
            self.checked.instances[instance].inputs().zip(&self.plans.table[plan].in_place).map(|(id, in_place)| {
                let var = &self.checked.vars[id];
                let number = (*in_place || var.kind.is_reference()).then(|| pointers.next()).flatten();
                number.map_or(Passing::Value, |number| Passing::Place(Via::Pointer(number, var.ty), Vec::new()))
            });
        self.function(plan, passing.collect::<Vec<_>>().into())
    }

    pub fn function(&mut self, plan: PlanId, convention: Convention<'a>) -> Handle<naga::Function> {
        let key = (plan, convention, self.silences(self.plans.table[plan].instance));
        if let Some(&known) = self.functions.get(&key) {
            return known;
        }
        let (Convention { passing, given, destination }, mut body) = (&key.1, FunctionLowerer::new(self, plan));
        body.handles.given = given.clone();
        let (instance, mut pointers) = (body.instance, FxHashMap::default());
        body.code.function.name = Some(instance.name.clone());
        for (id, passing) in instance.inputs().zip(passing) {
            body.receive(id, passing, &mut pointers);
        }
        if let Some((Passing::Place(via, steps), ty)) = destination {
            body.destination = Some(body.receive_place("result", *ty, *via, steps, &mut pointers));
        }
        if let Some(ty) = destination.as_ref().map(|_| BOOL).or(instance.result).filter(|ty| *ty != Ty::Void) {
            body.code.function.result = Some(FunctionResult { ty: body.module.ty(ty), binding: None });
        }
        let (function, flow) = crate::stack::with_stack(|| body.finish());
        let handle = self.module.functions.append(function, instance.span.into());
        let is_as_written = destination.is_none() && passing.iter().all(|passing| *passing == Passing::Value);
        self.claims.push((if instance.is_authors_name { 2 - u8::from(is_as_written) } else { 3 }, handle));
        self.functions.insert(key, handle);
        if let Some(flows) = &mut self.handle_flows {
            flows.insert(handle, flow);
        }
        handle
    }

    /// Whether the module has grown past its limits. Reports that once.
    pub fn is_too_large(&mut self, span: Span) -> bool {
        let is_too_large = self.size > limits::EXPRESSIONS || self.module.functions.len() > limits::INSTANCES;
        if is_too_large && !self.report.has_errors() {
            let span = if span.is_built_in() { Span::default() } else { span };
            self.report.push(errors::module_too_large(span));
        }
        is_too_large
    }

    /// Reports that the tree is not as `check` promises, unless lowering has been cut short already.
    #[cold]
    pub fn impossible(&mut self, span: Span, what: &str) {
        if !self.report.has_errors() {
            self.report.internal(if span.is_built_in() { Span::default() } else { span }, what.into());
        }
    }
}

impl<'b, 'l, 'a> FunctionLowerer<'b, 'l, 'a> {
    pub fn new(module: &'b mut Lowerer<'l, 'a>, plan: PlanId) -> Self {
        let (checked, plan) = (module.checked, &module.plans.table[plan]);
        let (instance, code) = (&checked.instances[plan.instance], module.spare_builders.pop().unwrap_or_default());
        let variables = FxHashMap::with_capacity_and_hasher(14, Default::default());
        let (tree, (pins, constructs, globals, output)) = (&instance.body, Default::default());
        Self {
            module,
            checked,
            instance,
            tree,
            plan,
            code,
            variables,
            pins,
            constructs,
            globals,
            output,
            destination: None,
            handles: Default::default(),
            is_formula: false,
        }
    }

    /// Reports a bug of ours, and gives a value to go on with.
    pub fn impossible(&mut self, what: &str) -> Value<'a> {
        self.module.impossible(self.code.span.into(), what);
        self.number(Scalar::U32, 0.)
    }

    pub fn argument(&mut self, name: &str, ty: Handle<naga::Type>, binding: Option<Binding>) -> Expr {
        let arguments = &mut self.code.function.arguments;
        arguments.push(FunctionArgument { name: Some(name.to_owned()), ty, binding });
        let index = arguments.len() as u32 - 1;
        let argument = self.code.unemitted(Expression::FunctionArgument(index));
        self.handles.receive(index, argument);
        argument
    }

    /// Declares the naga arguments that carry one input.
    fn receive(&mut self, id: VarId, passing: &Passing<'a>, pointers: &mut FxHashMap<usize, Expr>) {
        let var = &self.checked.vars[id];
        self.code.span = var.span.into();
        if *passing == Passing::NoHandle {
            let nothing = self.number(Scalar::U32, 0.).expr;
            return self.bind(id, Value::new(nothing, var.ty).into(), false);
        }
        let Passing::Place(via, steps) = passing else {
            let ty = self.module.ty(var.ty);
            let value = Value::new(self.argument(&var.name, ty, None), var.ty);
            // A capture's own function has its variable; here it is only read. An alias stays one
            // until it is detached, since other aliases may be bound through it.
            let is_own = !self.instance.captures.contains_key(&id);
            return if (is_own || self.plan.is_written(id)) && !(is_own && var.is_alias && !self.plan.is_snapshot(id)) {
                self.bind_own(id, value)
            } else {
                self.bind(id, value.into(), false)
            };
        };
        let place = self.receive_place(&var.name, var.ty, *via, steps, pointers);
        self.bind(id, place, false);
    }

    /// Declares the pointer, unless it is among `pointers` already, and the indices of a place that holds a `ty`.
    fn receive_place(
        &mut self,
        name: &str,
        ty: Ty<'a>,
        via: Via<'a>,
        steps: &[Option<u32>],
        pointers: &mut FxHashMap<usize, Expr>,
    ) -> Place<'a> {
        let mut place = match via {
            Via::Global(global) => Place::new(Root::Global(global), self.checked.globals[global].ty),
            Via::Pointer(number, ty) => {
                let pointer = pointers.entry(number).or_insert_with(|| {
                    let inner =
                        naga::TypeInner::Pointer { base: self.module.ty(ty), space: naga::AddressSpace::Function };
                    let ty = self.module.module.types.insert(naga::Type { name: None, inner }, naga::Span::UNDEFINED);
                    self.argument(name, ty, None)
                });
                Place::new(Root::Local(*pointer), ty)
            }
        };
        for step in steps {
            place.steps.push(step.map(Access::Part).unwrap_or_else(|| {
                let ty = self.module.ty(U32);
                Access::Index(self.argument(&format!("{name}_index"), ty, None), Scalar::U32)
            }));
        }
        Place { ty, ..place }
    }

    pub fn finish(mut self) -> (naga::Function, Flow) {
        let span = self.instance.span;
        if self.code.function.arguments.len() > limits::PARAMETERS {
            self.module.report.push(errors::too_many_inputs(span));
        }
        self.code.span = span.into();
        if !self.module.is_too_large(span) && !self.module.report.has_errors() {
            self.statement(self.tree.root);
        }
        if !self.code.has_ended() {
            self.code.span = Span::new(span.end.saturating_sub(1), span.end).into();
            self.exit(None);
        }
        self.module.size += self.code.function.expressions.len();
        self.module.is_too_large(span);
        let mut function = self.code.finish();
        if !self.checked.diagnostic_settings.is_empty() {
            let holds = |within: Option<Span>| within.is_some_and(|within| within.contains(span.start));
            function.diagnostic_filter_leaf =
                self.module.diagnostic_filters(self.module.module.diagnostic_filter_leaf, holds);
        }
        self.module.spare_builders.push(self.code);
        (function, self.handles.finish())
    }

    /// Returns `value`, or with none zeros.
    pub fn exit(&mut self, value: Option<NodeId>) {
        if let Some(destination) = self.destination.clone() {
            self.note_return(None);
            return self.exit_by_delivery(value, &destination);
        }
        let value = match (value, self.instance.result) {
            (Some(value), _) => Some(self.value(value)),
            (None, None | Some(Ty::Void)) => None,
            (None, Some(ty)) => Some(self.zero(ty)),
        };
        self.note_return(value.as_ref());
        // An entry has no result if this variant lacks all its fields.
        let value = value.filter(|_| self.code.function.result.is_some()).map(|value| match (self.output, value.ty) {
            (Some(ty), Ty::Struct(id)) => {
                let fields: Vec<_> = (0..self.checked.types.structs[id].fields.len())
                    .map(|index| self.load(&self.part(value.clone().into(), index)).expr)
                    .collect();
                self.code.emit(Expression::Compose { ty, components: fields.clone() }, &fields)
            }
            _ => value.expr,
        });
        self.code.push(Statement::Return { value });
    }
}
