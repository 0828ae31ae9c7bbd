//! Calls a declared function: passes its arguments, instantiates it, and notes what the call does.

use super::arguments::{Evaluated, Input};
use super::expr::{Access, Typed};
use super::function::ParameterType;
use super::generics::placeholders;
use super::instance::{Key, This};
use super::{Argument, Call, Checker, Meaning, Receiver, VarKind};
use crate::Few;
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::effects::{CallEvent, Event, Root};
use crate::frontend::ids::{FunctionId, InstanceId};
use crate::frontend::syntax::{self, TypeArguments};
use crate::frontend::types::{Signature, Ty};
use crate::source::Span;
use crate::{limits, passes};
use swc_ecma_ast::{self as ast};

/// A call whose callee is known.
pub struct Site<'a> {
    pub function: FunctionId,
    pub this: This,
    /// The object that is `this`, and the length of the trace once it was found.
    pub object: Option<Evaluated<'a>>,
    pub receiver: Receiver,
    pub through: Option<&'a Signature<'a>>,
    pub type_arguments: TypeArguments<'a>,
    /// The last type argument, where the others are to be inferred.
    pub last_type_argument: Option<Ty<'a>>,
    /// The parameters that an override leaves out. Their arguments are evaluated and dropped.
    pub dropped: Vec<ParameterType<'a>>,
    pub span: Span,
}

impl Site<'_> {
    pub fn new(function: FunctionId, span: Span) -> Self {
        Self {
            function,
            this: This::None,
            object: None,
            receiver: Receiver::None,
            through: None,
            type_arguments: None,
            last_type_argument: None,
            dropped: Vec::new(),
            span,
        }
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn call_site(&mut self, site: Site<'a>, inputs: Vec<Input<'a>>) -> Typed<'a> {
        let span = site.span;
        match self.site_arguments(&site, inputs) {
            Some((bound, arguments)) => self.invoke(site, bound, arguments),
            None => Typed::error(span),
        }
    }

    fn site_arguments(
        &mut self,
        site: &Site<'a>,
        mut inputs: Vec<Input<'a>>,
    ) -> Option<(Vec<Ty<'a>>, Vec<Evaluated<'a>>)> {
        let (function, span) = (site.function, site.span);
        let (syntax, scope) = (self.functions[function].syntax.clone(), self.functions[function].scope);
        let name = self.functions[function].name.clone();
        if let Some(signature) = site.through {
            let mut arguments = self.evaluate_through(&name, signature, inputs, span)?;
            arguments.truncate(syntax.parameters.len());
            let given: Vec<_> = arguments.iter().map(|(typed, _)| typed.ty).collect();
            let bound = self.infer_from_types(function, &given, span)?;
            let header = self.header(function, &bound);
            let arguments = arguments
                .into_iter()
                .zip(&header.parameters)
                .map(|((typed, mark), parameter)| (self.pass(typed, *parameter), mark));
            return Some((bound, arguments.collect()));
        }
        let is_rest =
            |parameter: &syntax::Parameter| matches!(parameter.pattern, syntax::Pattern::Other(ast::Pat::Rest(_)));
        if syntax.parameters.len() > limits::PARAMETERS || syntax.parameters.iter().any(is_rest) {
            // The declaration's mistake is the only one.
            self.header(function, &placeholders(syntax.type_parameters));
            return None;
        }
        if !self.check_count(&name, &inputs, syntax.required(), syntax.parameters.len() + site.dropped.len(), span) {
            if let (Some(error), false) = (self.frame.instance.report.0.last_mut(), span.is_built_in()) {
                error.label(self.functions[function].span, "declared here");
            }
            return None;
        }
        let declared = syntax.type_parameters;
        let mut bound = match site.type_arguments {
            Some(_) => self.type_arguments(declared, site.type_arguments, scope, span)?,
            None => placeholders(declared),
        };
        if let (Some(last), Some(given)) = (bound.last_mut(), site.last_type_argument) {
            *last = given;
        }
        self.bind_static_this(site, &mut bound);
        let surplus = inputs.split_off(inputs.len().min(syntax.parameters.len()));
        let arguments = self.evaluate(inputs, &|checker, bound| Some(checker.header(function, bound)), &mut bound)?;
        for (input, parameter) in surplus.into_iter().zip(&site.dropped) {
            let typed = self.argument(input, *parameter);
            self.pass(typed, *parameter);
        }
        let was_open = bound.iter().any(|ty| matches!(ty, Ty::Parameter(_)));
        if !self.settle(declared, &mut bound, scope, span) {
            return None;
        }
        let header = self.header(function, &bound);
        // Whatever is still untyped is refused here, since no function type gives it a type.
        if header.parameters.iter().any(|parameter| parameter.ty.is_none()) {
            self.annotated(function, &header, &[]);
            return None;
        }
        let passed = |((typed, mark), parameter): (Evaluated<'a>, &ParameterType<'a>)| {
            (if was_open { self.pass(typed, *parameter) } else { typed }, mark)
        };
        Some((bound, arguments.into_iter().zip(&header.parameters).map(passed).collect()))
    }

    /// Fills in what the call leaves out, instantiates the callee, and notes what the call does.
    pub(super) fn invoke(&mut self, site: Site<'a>, bound: Vec<Ty<'a>>, written: Vec<Evaluated<'a>>) -> Typed<'a> {
        let Site { function, this, span, .. } = site;
        let header = self.header(function, &bound);
        let first = usize::from(site.object.is_some());
        let mut passed: Few<_> = site
            .object
            .into_iter()
            .chain(written)
            .enumerate()
            .map(|(index, (typed, mark))| (Argument::Written(index), typed, mark))
            .collect();
        for (index, parameter) in header.parameters.iter().enumerate() {
            let at = first + index;
            if passed.get(at).is_none_or(|(_, typed, _)| parameter.takes_default(typed.ty)) {
                if !self.spend(at, Cost::Node) {
                    return Typed::error(span);
                }
                let earlier: Vec<_> = passed[..at].iter().map(|(_, typed, _)| typed.clone()).collect();
                let (argument, typed) = self.omitted(function, this, &header, index, &earlier, span);
                match passed.get_mut(at) {
                    Some(undefined) => *undefined = (argument, typed, self.mark()),
                    None => passed.push((argument, typed, self.mark())),
                }
            }
        }
        let given: Few<_> = passed[first..].iter().map(|(_, typed, _)| typed.ty).collect();
        let is_kernel = self.refuse_kernel(function, &header, span);
        let kinds: Few<_> = std::iter::repeat_n(VarKind::This, first)
            .chain(header.parameters.iter().map(|parameter| parameter.kind))
            .collect();
        for ((_, typed, _), kind) in passed.iter().zip(&kinds) {
            if let (VarKind::Out, Access::Variable, Some(Root::Var(id))) =
                (kind, &typed.access, typed.place.as_ref().map(|place| place.root))
            {
                self.frame.flow.unassigned.retain(|var| *var != id);
            }
        }
        let needs_all = |(ty, parameter): (&Ty, &ParameterType)| {
            ty.is_error() && parameter.ty.is_none_or(|ty| matches!(ty, Ty::Signature(_) | Ty::Array(..)))
        };
        if is_kernel || given.iter().zip(&header.parameters).any(needs_all) {
            return Typed::error(span);
        }
        let parameters = self.annotated(function, &header, &given);
        let key = Key {
            function,
            this,
            type_arguments: bound,
            parameters,
            result: site.through.map(|signature| signature.result),
        };
        let Some(callee) = self.instantiate(key, span) else { return Typed::error(span) };
        self.note_call(callee, span, false);
        if let Some(signature) = site.through {
            self.check_result_through(callee, signature);
        }

        let receiver = passed.first().filter(|_| first == 1).map(|(_, typed, _)| typed.clone());
        let mut routes = Few::new();
        for ((argument, typed, mark), kind) in
            passed.into_iter().zip(kinds).rev().filter(|((_, typed, _), _)| !matches!(typed.ty, Ty::Function(_)))
        {
            let is_reference = matches!(kind, VarKind::Inout | VarKind::Out);
            let mut place = typed.place.clone().filter(|_| is_reference || typed.ty.is_object());
            match (&mut place, typed.container) {
                (Some(place), Some(container)) if is_reference => self.hold(place, container),
                (Some(place), _) if !is_reference && !matches!(argument, Argument::Default { .. }) => {
                    self.hold(place, (typed.span, place.path.len(), mark))
                }
                _ => {}
            }
            routes.push((argument, place.map(|place| (place, typed.span)), is_reference.then_some(typed)));
        }
        routes.reverse();
        let number = self.frame.next_number();
        let (result, returns_this) = (self.out.instances[callee].result, self.out.instances[callee].returns_this);
        let place = result.filter(|ty| ty.is_object()).map(|_| Root::Temporary(number));
        let fixed_receiver = receiver.as_ref().and_then(|receiver| self.why_fixed(receiver, span));
        let arguments: Vec<_> = routes.iter().map(|(_, place, _)| place.clone()).collect();
        let chained = arguments.first().cloned().flatten().map(|(place, _)| place);
        self.emit(Event::Call(Box::new(CallEvent {
            site: number,
            span,
            callee,
            arguments,
            result: place,
            fixed_receiver,
        })));
        self.absorb_effects(callee);
        for target in routes.iter().filter_map(|(.., reference)| reference.as_ref()) {
            self.note_write(target, None);
            let place = target.place.as_ref();
            self.frame.flow.narrowed.retain(|(known, _)| place.is_none_or(|place| !place.may_contain(known)));
        }

        let arguments = routes.into_iter().map(|(argument, ..)| argument).collect();
        let meaning = Meaning::Call(Box::new(Call { site: number, callee, receiver: site.receiver, arguments }));
        let typed = match (receiver, result) {
            (Some(receiver), _) if returns_this => {
                Typed { place: chained, access: Access::Returned, ..Typed::new(receiver.ty, span) }
            }
            (_, Some(ty)) => Typed { place: place.map(Into::into), ..Typed::new(ty, span) },
            (_, None) if self.declaration_depth > 0 => self.fail(
                Code::TooEarly,
                span,
                "this function's result is needed to infer that same result",
                "write its result type",
            ),
            // The recursion pass reports this.
            (_, None) => Typed::error(span),
        };
        let wanted = site
            .through
            .map(|signature| signature.result)
            .filter(|wanted| *wanted == Ty::Void || self.converts(typed.ty, *wanted));
        Typed {
            meaning,
            ty: wanted.filter(|wanted| !super::convert::fits(typed.ty, *wanted)).unwrap_or(typed.ty),
            ..typed
        }
    }

    /// Records an edge of the call graph. A `nominal` one only makes sure its callee is reported on.
    pub(super) fn note_call(&mut self, callee: InstanceId, span: Span, nominal: bool) {
        self.frame.calls.push((callee, passes::Call { span, dropped: nominal || !self.frame.flow.reachable }));
    }

    /// Takes on what `callee` captures, assigns and involves.
    fn absorb_effects(&mut self, callee: InstanceId) {
        let callee = &self.out.instances[callee];
        let (captures, optionals, height) =
            (callee.captures.clone(), callee.assigned_optionals.clone(), callee.height + 1);
        self.involves(callee.traits.of_call());
        self.spend(captures.len() + optionals.len(), Cost::Node);
        if height > limits::CALL_DEPTH && self.frame.instance.height <= limits::CALL_DEPTH && !self.exhausted {
            let span = self.frame.calls.last().map_or(self.frame.requested, |(_, call)| call.span);
            let span = if span.is_built_in() { self.frame.requested } else { span };
            self.lasting_error(Code::Limit, span, format!("calls nest more than {} deep here", limits::CALL_DEPTH));
            self.exhausted = true;
        }
        self.frame.instance.height = self.frame.instance.height.max(height);
        for (var, assigns) in captures {
            self.capture(var, assigns);
            match assigns {
                true if self.out.vars[var].is_name => self.rebind(var),
                true => self.note_assignment(var, None),
                false => {}
            }
        }
        for ty in optionals {
            self.note_part_assignment(ty);
        }
    }
}
