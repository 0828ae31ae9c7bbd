//! Calls a declared function: passes its arguments, instantiates it, and notes what the call does.

use super::arguments::{Parameters, is_inferring};
use super::defaults::{Arguments, Callee};
use super::inputs::{Arity, Inputs};
use super::instance::{InstanceKey, This};
use crate::Few;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::body::places::Storage;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::items::function::{Function, ParameterType};
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::check::types::generics::placeholders;
use crate::frontend::errors;
use crate::frontend::ids::{FunctionId, InstanceId};
use crate::frontend::syntax::TypeArguments;
use crate::frontend::tree::{CallEdge, FixedReceiver, Instance, Kind, VarKind};
use crate::frontend::types::{Signature, Ty};
use crate::limits;
use crate::source::Span;

/// A call whose callee is known.
pub struct CallSite<'a> {
    pub function: FunctionId,
    pub this: This,
    /// The object that is `this`.
    pub object: Option<Typed<'a>>,
    /// The function type that the caller sees the function through.
    pub through: Option<&'a Signature<'a>>,
    pub type_arguments: TypeArguments<'a>,
    /// The last type argument, where the others are to be inferred.
    pub last_type_argument: Option<Ty<'a>>,
    /// The parameters that an override leaves out. Their arguments are evaluated and dropped.
    pub dropped: Vec<ParameterType<'a>>,
    pub span: Span,
}

impl CallSite<'_> {
    pub fn new(function: FunctionId, span: Span) -> Self {
        Self {
            function,
            this: This::None,
            object: None,
            through: None,
            type_arguments: None,
            last_type_argument: None,
            dropped: Vec::new(),
            span,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub fn call_site(&mut self, site: CallSite<'a>, inputs: Inputs<'a>) -> Typed<'a> {
        let checked = match site.through {
            Some(signature) => self.arguments_through(&site, signature, inputs),
            None => self.direct_arguments(&site, inputs),
        };
        match checked {
            Some((bound, arguments)) => self.invoke(site, bound, arguments),
            None => Typed::error(site.span),
        }
    }

    /// The type arguments and the arguments of a call that sees only a function type.
    fn arguments_through(
        &mut self,
        site: &CallSite<'a>,
        signature: &'a Signature<'a>,
        inputs: Inputs<'a>,
    ) -> Option<(Vec<Ty<'a>>, Few<Typed<'a>>)> {
        let name = self.functions[site.function].name.clone();
        let arguments = self.evaluate_through(&name, signature, inputs, site.span)?;
        let given: Few<_> = arguments.iter().map(|typed| typed.ty).collect();
        let bound = self.infer_from_types(site.function, &given, site.span)?;
        let header = self.header(site.function, &bound);
        Some((bound, self.pass_all(arguments, &header)))
    }

    fn direct_arguments(
        &mut self,
        site: &CallSite<'a>,
        mut inputs: Inputs<'a>,
    ) -> Option<(Vec<Ty<'a>>, Few<Typed<'a>>)> {
        let (function, span) = (site.function, site.span);
        let Function { scope, span: declared_at, ref name, ref syntax, .. } = self.functions[function];
        let (name, syntax) = (name.clone(), syntax.clone());
        let declared = syntax.type_parameters;
        if syntax.parameters.len() > limits::PARAMETERS {
            // The declaration's mistake is the only one.
            self.header(function, &placeholders(declared));
            return None;
        }
        inputs = inputs.for_function(&syntax, span);
        let explain = &|count| errors::wrong_count_for_function(declared_at, count);
        let arity = Arity {
            explain,
            ..Arity::new(&name, syntax.required(), syntax.parameters.len() + site.dropped.len(), span)
        };
        self.check_count(&mut inputs, arity).ok()?;
        let mut bound = match site.type_arguments {
            Some(_) => self.type_arguments(declared, site.type_arguments, scope, span)?,
            None => placeholders(declared),
        };
        if let (Some(last), Some(given)) = (bound.last_mut(), site.last_type_argument) {
            *last = given;
        }
        self.bind_static_this(site, &mut bound);
        let headers = &|checker: &mut Self, bound: &[Ty<'a>]| Some(checker.header(function, bound));
        let arguments = self.evaluate(inputs, Parameters { arity, headers, dropped: &site.dropped }, &mut bound)?;
        let was_open = is_inferring(&bound);
        if !self.complete_type_arguments(declared, &mut bound, scope, span) {
            return None;
        }
        let header = self.header(function, &bound);
        // Whatever is still untyped is refused here, since no function type gives it a type.
        if header.parameters.iter().any(|parameter| parameter.ty.is_none()) {
            self.annotated(function, &header, &[]);
            return None;
        }
        Some((bound, if was_open { self.pass_all(arguments, &header) } else { arguments }))
    }

    /// Fills in what the call leaves out, and makes its node.
    pub fn invoke(&mut self, site: CallSite<'a>, bound: Vec<Ty<'a>>, mut values: Few<Typed<'a>>) -> Typed<'a> {
        let CallSite { function, this, object, through, span, .. } = site;
        let header = self.header(function, &bound);
        let callee = Callee { function, this, header: &header, call: span };
        let fixed = object.as_ref().and_then(|receiver| self.fixed_receiver(receiver, span));
        let dropped = values.drain(values.len().min(header.parameters.len())..).collect();
        let mut arguments = Arguments { object, values, dropped, named: Vec::new() };
        let typed = self.sequence(|checker| {
            let defaults = checker.fill_defaults(callee, &mut arguments);
            let Some((instance, key)) = checker.instance_for(callee, bound, &arguments, through) else {
                return Typed::error(span);
            };
            checker.check_order_of_defaults(instance, defaults, span);
            match checker.notes[instance].returned_place.clone() {
                Some(place) if through.is_none() => checker.call_for_place(key, &place, callee, arguments, fixed),
                _ => checker.call_node(instance, callee, arguments, fixed),
            }
        });
        match through.map(|signature| signature.result) {
            Some(Ty::Void) if !typed.ty.is_error() => Typed::void(typed.node, span),
            Some(wanted) if !typed.ty.fits(wanted) && self.converts(typed.ty, wanted) => self.coerce(typed, wanted),
            _ => typed,
        }
    }

    fn instance_for(
        &mut self,
        callee: Callee<'_, 'a>,
        type_arguments: Vec<Ty<'a>>,
        arguments: &Arguments<'a>,
        through: Option<&'a Signature<'a>>,
    ) -> Option<(InstanceId, InstanceKey<'a>)> {
        let Callee { function, this, header, call } = callee;
        let passed = || arguments.values.iter().zip(&header.parameters);
        for (argument, _) in passed().filter(|(_, parameter)| parameter.kind == VarKind::Out) {
            let assigned = self.named_variable(argument);
            self.frame.flow.unassigned.retain(|var| Some(*var) != assigned);
        }
        let decides_the_copy =
            |parameter: &ParameterType| parameter.ty.is_none_or(|ty| matches!(ty, Ty::Signature(_) | Ty::Array(..)));
        if passed().any(|(argument, parameter)| argument.ty.is_error() && decides_the_copy(parameter)) {
            return None;
        }
        let given: Few<_> = arguments.values.iter().map(|typed| typed.ty).collect();
        let (parameters, result) =
            (self.annotated(function, header, &given), through.map(|signature| signature.result));
        let is_in_buffer = |argument: &Typed<'a>| {
            let holds_objects = matches!(argument.ty, Ty::Array(element, _) if element.is_object());
            self.memory_of(argument).filter(|id| holds_objects && self.out.globals[*id].owns_its_objects())
        };
        let buffers =
            arguments.values.iter().enumerate().filter_map(|(index, argument)| Some((index, is_in_buffer(argument)?)));
        let key = InstanceKey {
            type_arguments,
            result,
            buffers: buffers.collect(),
            ..InstanceKey::new(function, this, parameters)
        };
        let instance = self.instantiate(key.clone(), call)?;

        through.into_iter().for_each(|signature| self.check_result_through(instance, signature));
        self.check_shared_parameters(instance, arguments, call);
        Some((instance, key))
    }

    pub fn call_node(
        &mut self,
        instance: InstanceId,
        callee: Callee<'_, 'a>,
        arguments: Arguments<'a>,
        fixed: Option<FixedReceiver>,
    ) -> Typed<'a> {
        let (span, Arguments { object, values, dropped, .. }) = (callee.call, arguments);
        self.note_call(instance, span, false);
        self.absorb_effects(instance, span);
        for (argument, _) in
            values.iter().zip(&callee.header.parameters).filter(|(_, parameter)| parameter.kind.is_reference())
        {
            self.note_write(argument, true);
        }
        let passed = object.iter().chain(&values).filter(|typed| !typed.ty.is_erased());
        let nodes: Few<_> =
            passed.chain(dropped.iter().filter(|typed| !self.is_inert(typed.node))).map(|typed| typed.node).collect();
        let kind = Kind::Call(instance, self.node_list(nodes), fixed);
        match (object, &self.out.instances[instance]) {
            (Some(receiver), Instance { returns_this: true, .. }) => {
                Typed { access: Access::Returned, ..self.node(kind, receiver.ty, span) }
            }
            (_, &Instance { result: Some(ty), .. }) => self.node(kind, ty, span),
            _ => Typed::stand_in(self.result_of(instance, span), span),
        }
    }

    /// What `instance` returns, for its use at `span`. It is an error while its own body is still to show that.
    pub fn result_of(&mut self, instance: InstanceId, span: Span) -> Ty<'a> {
        match self.out.instances[instance].result {
            Some(ty) => ty,
            None if self.declaration_depth > 0 => self.refuse(errors::result_depends_on_itself(span)).ty,
            // The recursion pass reports this.
            None => Ty::Error,
        }
    }

    /// Why the call at `span` may not change `receiver`, if it may not.
    fn fixed_receiver(&self, receiver: &Typed<'a>, span: Span) -> Option<FixedReceiver> {
        let outermost = self.frame.outermost;
        let is_unkept = receiver.access == Access::Nothing && self.storage(receiver.node).0 == Storage::Temporary;
        let follows_call = receiver.access == Access::Returned
            && matches!(self.outcome(receiver.node), Kind::Call(callee, ..) if self.out.instances[callee].returns_this);
        match () {
            _ if is_unkept && outermost == (Outermost { span, is_dropped: true }) => Some(FixedReceiver::Unkept),
            _ if follows_call && outermost.span.start != span.start => Some(FixedReceiver::Chained),
            _ => None,
        }
    }

    /// Records an edge of the call graph. A `nominal` one only makes sure its callee is reported on.
    pub fn note_call(&mut self, callee: InstanceId, span: Span, nominal: bool) {
        if !nominal && !self.frame.flow.reachable {
            self.out.may_vary = true;
            self.frame.notes.dropped_callees.push(callee);
        }
        self.frame.calls.push((callee, CallEdge { span, dropped: nominal || !self.frame.flow.reachable }));
    }

    /// Takes on what `callee` captures, assigns and involves.
    fn absorb_effects(&mut self, callee: InstanceId, span: Span) {
        let (instance, notes) = (&self.out.instances[callee], &self.notes[callee]);
        let captures: Few<_> = instance.captures.iter().map(|(var, assigns)| (*var, *assigns)).collect();
        let (optionals, fields, height) =
            (notes.assigned_optionals.clone(), notes.late_fields.clone(), notes.height + 1);
        self.involves(instance.effects.of_call());
        self.spend(captures.len() + optionals.len() + fields.len(), Cost::Node);
        if height > limits::CALL_DEPTH && self.frame.notes.height <= limits::CALL_DEPTH && !self.exhausted {
            self.report_lasting(errors::calls_nest_too_deep(if span.is_built_in() {
                self.frame.requested
            } else {
                span
            }));
        }
        self.frame.notes.height = self.frame.notes.height.max(height);
        for (var, assigns) in captures {
            self.capture(var, assigns);
            match assigns {
                true if self.out.vars[var].is_alias => self.rebind(var),
                true => self.note_assignment(var),
                false => {}
            }
        }
        optionals.into_iter().for_each(|ty| self.note_part_assignment(ty));
        fields.into_iter().for_each(|field| self.note_late_field(field, span));
    }
}
