//! One function or entry point: its parameters, its body, and how it returns.

use super::Lowerer;
use super::builder::{Builder, Expr, Opened};
use super::call::{Passing, Via};
use super::jumps::Construct;
use super::place::{Place, Root, Step, Value};
use super::types::{Layout, Part};
use crate::diagnostic::Code;
use crate::frontend::check::{Checked, Context, Entry, Fact, FieldSource, Instance, Interface};
use crate::frontend::constant::Const;
use crate::frontend::effects::{Plan, routes};
use crate::frontend::ids::{GlobalId, InstanceId, PlanId, VarId};
use crate::frontend::syntax::{self, At, Pattern};
use crate::frontend::types::{Scalar, Ty, U32};
use crate::limits;
use crate::source::Span;
use naga::{Binding, Expression, FunctionArgument, FunctionResult, Handle, Statement};
use rustc_hash::FxHashMap;

pub struct Body<'b, 'l, 'a> {
    pub module: &'b mut Lowerer<'l, 'a>,
    pub checked: &'l Checked<'a>,
    pub instance: &'l Instance<'a>,
    pub plan: &'l Plan,
    pub code: Builder,
    pub context: Context,
    /// Each variable's place, and whether that is its own.
    pub bindings: FxHashMap<VarId, (Place<'a>, bool)>,
    pub constructs: Vec<Construct>,
    /// The blocks that the `?.` of the current chain have opened, each with its condition.
    pub chain: Vec<(Opened, Expr)>,
    globals: FxHashMap<GlobalId, Expr>,
    /// The struct that an entry returns, where that is not the type of its values.
    output: Option<Handle<naga::Type>>,
}

impl<'l, 'a> Lowerer<'l, 'a> {
    /// Puts bindings on the members of the structs that entries take and give, where that is enough.
    pub fn claim_interfaces(&mut self) {
        for entry in &self.checked.entries {
            let instance = &self.checked.instances[entry.instance];
            let inputs = instance.parameters.iter().map(|var| self.checked.vars[*var].ty).zip(&entry.inputs);
            for (ty, interface) in instance.result.zip(entry.output.as_ref()).into_iter().chain(inputs) {
                if let Ty::Struct(id) = ty
                    && self.checked.types.structs[id]
                        .fields
                        .iter()
                        .all(|field| field.align.is_none() && field.size.is_none())
                {
                    self.types.bindings.entry(id).or_insert_with(|| interface.clone());
                }
            }
        }
    }

    /// The type and binding of an entry's parameter or result.
    fn interface(&mut self, ty: Ty<'a>, interface: &Interface) -> (Handle<naga::Type>, Option<Binding>) {
        match ty {
            Ty::Struct(id) if self.types.bindings.get(&id) == Some(interface) => (self.ty(ty), None),
            Ty::Struct(id) => {
                let declared = &self.checked.types.structs[id];
                let parts = declared
                    .fields
                    .iter()
                    .zip(interface)
                    .map(|(field, binding)| Part::new(&field.name, field.ty, Some(binding.clone())));
                let handle = self.structure(Some(declared.emitted.clone()), parts.collect(), Layout::Natural).handle;
                self.note_origin(handle, id);
                (handle, None)
            }
            _ => (self.ty(ty), interface.first().cloned()),
        }
    }

    pub fn entry(&mut self, entry: &Entry) -> naga::Function {
        let mut body = Body::new(self, self.plans.base(entry.instance));
        body.code.function.name = Some(entry.name.to_string());
        for (&id, interface) in body.instance.parameters.iter().zip(&entry.inputs) {
            let var = &body.checked.vars[id];
            body.code.span = var.span.into();
            let (ty, binding) = body.module.interface(var.ty, interface);
            let mut value = Value::new(body.argument(&var.name, ty, binding), var.ty);
            if ty != body.module.ty(var.ty) {
                let fields = body.members(value.expr, interface.len());
                value = body.compose(var.ty, fields);
            }
            body.bind_own(id, value);
        }
        if let Some((ty, interface)) = body.instance.result.zip(entry.output.as_ref()) {
            let (handle, binding) = body.module.interface(ty, interface);
            body.output = Some(handle).filter(|handle| *handle != body.module.ty(ty));
            body.code.function.result = Some(FunctionResult { ty: handle, binding });
        }
        body.finish()
    }

    /// A function as other code will call it: with a pointer for each parameter that it writes.
    pub fn export(&mut self, instance: InstanceId) -> Handle<naga::Function> {
        let plan = self.plans.base(instance);
        let mut pointers = 0..;
        let passing =
            routes(&self.checked.instances[instance]).zip(&self.plans.table[plan].in_place).map(|(id, in_place)| {
                let var = &self.checked.vars[id];
                let number = (*in_place || var.is_reference()).then(|| pointers.next()).flatten();
                number.map_or(Passing::Value, |number| Passing::Place(Via::Pointer(number, var.ty), Vec::new()))
            });
        self.function(plan, passing.collect())
    }

    pub fn function(&mut self, plan: PlanId, passing: Vec<Passing<'a>>) -> Handle<naga::Function> {
        let key = (plan, passing);
        if let Some(&known) = self.functions.get(&key) {
            return known;
        }
        let mut body = Body::new(self, plan);
        let (instance, mut pointers) = (body.instance, FxHashMap::default());
        body.code.function.name = Some(instance.name.clone());
        for (id, passing) in routes(instance).zip(&key.1) {
            body.receive(id, passing, &mut pointers);
        }
        if let Some(ty) = instance.result.filter(|ty| *ty != Ty::Void) {
            body.code.function.result = Some(FunctionResult { ty: body.module.ty(ty), binding: None });
        }
        let function = crate::stack::with_stack(|| body.finish());
        let handle = self.module.functions.append(function, instance.syntax.span.into());
        let is_as_written = key.1.iter().all(|passing| *passing == Passing::Value);
        self.claims.push((if instance.is_authors_name { 2 - u8::from(is_as_written) } else { 3 }, handle));
        self.functions.insert(key, handle);
        handle
    }

    /// Whether the module has grown past its limits. Reports that once.
    pub fn is_too_large(&mut self, span: Span) -> bool {
        let is_too_large = self.size > limits::EXPRESSIONS || self.module.functions.len() > limits::INSTANCES;
        if is_too_large && !self.report.has_errors() {
            let span = if span.is_built_in() { Span::default() } else { span };
            self.report
                .error(Code::Limit, span, "the module would be too large")
                .help("a function is copied for each kind of place it is given; keep large tables in a buffer");
        }
        is_too_large
    }
}

impl<'b, 'l, 'a> Body<'b, 'l, 'a> {
    fn new(module: &'b mut Lowerer<'l, 'a>, plan: PlanId) -> Self {
        let (checked, plan) = (module.checked, &module.plans.table[plan]);
        let (instance, (constructs, chain, globals)) = (&checked.instances[plan.instance], Default::default());
        let code = module.spare_builders.pop().unwrap_or_default();
        let bindings =
            FxHashMap::with_capacity_and_hasher(instance.declared.len() + routes(instance).count(), Default::default());
        Self { module, checked, instance, plan, code, context: 0, bindings, constructs, chain, globals, output: None }
    }

    pub fn fact(&self, span: Span) -> &'l Fact<'a> {
        self.instance.facts.get(span, self.context).expect("the checker saw every expression")
    }

    pub fn declared(&self, position: u32) -> Option<VarId> {
        self.instance.declared.get(&(position, self.context)).copied()
    }

    pub fn argument(&mut self, name: &str, ty: Handle<naga::Type>, binding: Option<Binding>) -> Expr {
        let arguments = &mut self.code.function.arguments;
        arguments.push(FunctionArgument { name: Some(name.to_owned()), ty, binding });
        let index = arguments.len() as u32 - 1;
        self.code.unemitted(Expression::FunctionArgument(index))
    }

    pub fn members(&mut self, base: Expr, count: usize) -> Vec<Expr> {
        (0..count as u32).map(|index| self.code.emit(Expression::AccessIndex { base, index }, &[base])).collect()
    }

    /// Declares the naga arguments that carry one route.
    fn receive(&mut self, id: VarId, passing: &Passing<'a>, pointers: &mut FxHashMap<usize, Expr>) {
        let var = &self.checked.vars[id];
        self.code.span = var.span.into();
        let Passing::Place(via, steps) = passing else {
            let ty = self.module.ty(var.ty);
            let value = Value::new(self.argument(&var.name, ty, None), var.ty);
            // A capture's own function has its variable; here it is only read. A name stays one
            // until it is detached, since other names may be bound through it.
            let is_own = var.owner == self.plan.instance;
            return if (is_own || self.plan.written.contains(&id))
                && !(is_own && var.is_name && !self.plan.snapshots.contains(&id))
            {
                self.bind_own(id, value)
            } else {
                self.bind(id, value.into(), false)
            };
        };
        let mut place = match *via {
            Via::Global(global) => Place::new(Root::Global(global), self.checked.globals[global].ty),
            Via::Pointer(number, ty) => {
                let pointer = pointers.entry(number).or_insert_with(|| {
                    let inner =
                        naga::TypeInner::Pointer { base: self.module.ty(ty), space: naga::AddressSpace::Function };
                    let ty = self.module.module.types.insert(naga::Type { name: None, inner }, naga::Span::UNDEFINED);
                    self.argument(&var.name, ty, None)
                });
                Place::new(Root::Local(*pointer), ty)
            }
        };
        for step in steps {
            place.steps.push(step.map(Step::Part).unwrap_or_else(|| {
                let ty = self.module.ty(U32);
                Step::Index(self.argument(&format!("{}_index", var.name), ty, None), Scalar::U32)
            }));
        }
        self.bind(id, Place { ty: var.ty, ..place }, false);
    }

    pub fn bind(&mut self, id: VarId, place: Place<'a>, is_own: bool) {
        self.bindings.insert(id, (place, is_own));
    }

    /// Gives a variable a value of its own, in memory if it is ever written.
    pub fn bind_own(&mut self, id: VarId, value: Value<'a>) {
        let var = &self.checked.vars[id];
        let value = Value { constant: None, ..value };
        if var.assignments > 0 || self.plan.written.contains(&id) || self.code.is_constant(value.expr) {
            let place = self.variable(&var.name, value);
            return self.bind(id, place, true);
        }
        if !var.ty.is_handle() {
            self.code.name(value.expr, &var.name);
        }
        self.bind(id, value.into(), true);
    }

    /// Binds a new variable to `source`: as its place if it is a name, or else as a copy.
    pub fn initialize(&mut self, id: VarId, source: Place<'a>) {
        let var = &self.checked.vars[id];
        let span = std::mem::replace(&mut self.code.span, var.span.into());
        if (var.is_name || var.ty.is_handle()) && !self.plan.snapshots.contains(&id) {
            self.bind(id, Place { constant: None, ..source }, false);
        } else if var.constant.is_none() {
            let value = self.convert(source, var.ty);
            self.bind_own(id, value);
        }
        self.code.span = span;
    }

    /// Gives the names that the statement at `position` assigns storage of their own.
    pub fn detach(&mut self, position: u32) {
        for &id in self.instance.detached.get(&position).into_iter().flatten() {
            if let Some((place, false)) = self.bindings.get(&id).cloned() {
                let value = self.load(&place);
                self.bind_own(id, value);
            }
        }
    }

    pub fn global(&mut self, id: GlobalId) -> Expr {
        if let Some(&known) = self.globals.get(&id) {
            return known;
        }
        let (global, expression) = (&self.checked.globals[id], self.module.global(id));
        let is_override = matches!(expression, Expression::Override(_));
        let mut expr = self.code.unemitted(expression);
        // An operation on overrides is evaluated when the pipeline is made, and could fail there.
        if is_override {
            let ty = self.module.ty(global.ty);
            expr = self.code.variable(&format!("{}_value", global.name), ty, Some(expr));
        }
        *self.globals.entry(id).or_insert(expr)
    }

    pub fn constant(&mut self, value: &Const, ty: Ty<'a>) -> Value<'a> {
        let expr = self.module.constant(value, ty, &mut |expression| self.code.constant(expression));
        Value { expr, ty, constant: Some(value.clone()) }
    }

    pub fn number(&mut self, scalar: Scalar, value: f64) -> Value<'a> {
        self.constant(&Const::Number(value), Ty::Scalar(scalar))
    }

    pub fn zero(&mut self, ty: Ty<'a>) -> Value<'a> {
        Value { constant: None, ..self.constant(&Const::zero(ty), ty) }
    }

    pub fn compose(&mut self, ty: Ty<'a>, parts: Vec<Expr>) -> Value<'a> {
        let lowered = self.module.lowered(ty, Layout::Natural);
        let padded = self.module.padded(&lowered, parts).into_iter();
        let components: Vec<_> = padded
            .map(|part| part.unwrap_or_else(|padding| self.code.unemitted(Expression::ZeroValue(padding))))
            .collect();
        Value::new(
            self.code.emit(Expression::Compose { ty: lowered.handle, components: components.clone() }, &components),
            ty,
        )
    }

    fn finish(mut self) -> naga::Function {
        let syntax = &self.instance.syntax;
        let types = routes(self.instance).map(|id| self.checked.vars[id].ty).chain(self.instance.result);
        if types.chain(self.instance.facts.types()).any(Ty::is_error) {
            let message = "a type in this function is a mistake that was not reported";
            self.module.report.internal(syntax.span, message.into());
        }
        if self.code.function.arguments.len() > limits::PARAMETERS {
            let message = format!("with its captures, this function takes more than {} values", limits::PARAMETERS);
            self.module.report.error(Code::Limit, syntax.span, message).help("gather some in a struct");
        }
        self.code.span = syntax.span.into();
        if !self.module.is_too_large(syntax.span) && !self.module.report.has_errors() {
            self.prologue();
            match syntax.body {
                syntax::Body::Block(block) => self.statements(&block.stmts),
                syntax::Body::Expression(expr) => {
                    self.detach(expr.at().start);
                    self.exit(Some(expr));
                }
                syntax::Body::Missing => {}
            }
        }
        if !self.code.has_ended() {
            self.code.span = Span::new(syntax.span.end.saturating_sub(1), syntax.span.end).into();
            self.exit(None);
        }
        self.module.size += self.code.function.expressions.len();
        self.module.is_too_large(syntax.span);
        let function = self.code.finish();
        self.module.spare_builders.push(self.code);
        function
    }

    fn prologue(&mut self) {
        let vars = &self.checked.vars;
        for parameter in &self.instance.syntax.parameters {
            if let (Pattern::Other(pattern), true) = (parameter.pattern, self.instance.syntax.has_body())
                && let Some(whole) = self.instance.parameters.iter().find(|id| vars[**id].span == parameter.span)
            {
                self.destructure(pattern, self.bindings[whole].0.clone());
            }
        }
        let Some(construction) = &self.instance.construction else { return };
        if construction.allocates {
            let object = self.temporary("self", vars[construction.this].ty);
            self.bind(construction.this, object, true);
        }
        if let Some(call) = &construction.inherited {
            // Parameters that are functions have no variable, and are not passed.
            let own = self.instance.parameters.iter().filter(|id| **id != construction.this);
            let mut given = [construction.this]
                .iter()
                .chain(own)
                .map(|id| self.bindings[id].0.clone())
                .collect::<Vec<_>>()
                .into_iter();
            let arguments = call.arguments.iter().filter_map(|_| given.next()).collect();
            self.invoke(call, arguments);
        }
        if !construction.waits_for_super {
            self.initialize_fields();
        }
    }

    pub fn initialize_fields(&mut self) {
        let Some(construction) = &self.instance.construction else { return };
        for &(index, source) in &construction.fields {
            let field = self.part(self.bindings[&construction.this].0.clone(), index);
            let source = match source {
                FieldSource::Parameter(id) => self.bindings[&id].0.clone(),
                FieldSource::Initializer(value) => self.operand(value),
            };
            let value = self.convert(source, field.ty);
            self.store(&field, value);
        }
    }

    /// Returns `value`, or with none whatever the function gives then: its object, or zero.
    pub fn exit(&mut self, value: Option<&'a swc_ecma_ast::Expr>) {
        let result = self.instance.result.unwrap_or(Ty::Void);
        let value = match (
            value.filter(|expr| !(self.instance.returns_this && syntax::unparenthesized(expr).is_this())),
            &self.instance.construction,
        ) {
            (Some(expr), _) if result == Ty::Void => {
                self.effect(expr);
                None
            }
            _ if result == Ty::Void => None,
            (Some(expr), _) => Some(self.expect(expr, result)),
            (None, Some(construction)) if self.bindings.contains_key(&construction.this) => {
                Some(self.load(&self.bindings[&construction.this].0.clone()))
            }
            (None, _) => Some(self.zero(result)),
        };
        let value = value.map(|value| match (self.output, value.ty) {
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
