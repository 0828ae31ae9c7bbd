//! Evaluates the arguments of a call against its parameters, inferring type arguments on the way.

use super::inputs::{Arity, Input, Inputs};
use crate::Few;
use crate::frontend::check::Checker;
use crate::frontend::check::body::member::Reference;
use crate::frontend::check::body::names::Usage;
use crate::frontend::check::inference::{UNASSIGNED, adopting};
use crate::frontend::check::items::function::{Header, ParameterType};
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::{Access, Typed, Typing};
use crate::frontend::errors;
use crate::frontend::ids::VarId;
use crate::frontend::syntax::{self, At, FunctionSyntax, Target};
use crate::frontend::tree::VarKind;
use crate::frontend::types::{Callable, F32, Scalar, Signature, Site, Ty};
use crate::source::Span;
use std::rc::Rc;
use swc_ecma_ast::Expr;

/// The parameters of the function being called.
#[derive(Clone, Copy)]
pub struct Parameters<'p, 'a, 'r> {
    pub arity: Arity<'p>,
    pub headers: Headers<'p, 'a, 'r>,
    /// Those after the header's, whose arguments are dropped.
    pub dropped: &'p [ParameterType<'a>],
}

/// Gives the header for type arguments as far as they are known.
type Headers<'h, 'a, 'r> = &'h dyn Fn(&mut Checker<'a, 'r>, &[Ty<'a>]) -> Option<Rc<Header<'a>>>;

/// An argument that has its type.
struct Pending<'a> {
    typed: Typed<'a>,
    /// Whether its parameter's type was still being inferred, so that it has not been passed yet.
    was_open: bool,
}

/// Whether some of these type arguments are placeholders.
pub fn is_inferring(bound: &[Ty]) -> bool {
    bound.iter().any(|ty| matches!(ty, Ty::Parameter(_)))
}

impl<'a, 'r> Checker<'a, 'r> {
    /// Checks `inputs` from left to right. `bound` holds the type arguments, with placeholders for
    /// those to infer.
    pub fn evaluate(
        &mut self,
        mut inputs: Inputs<'a>,
        callee: Parameters<'_, 'a, 'r>,
        bound: &mut [Ty<'a>],
    ) -> Option<Few<Typed<'a>>> {
        if is_inferring(bound) {
            return self.evaluate_inferring(inputs, callee, bound);
        }
        let (header, mut arguments) = ((callee.headers)(self, bound)?, Few::new());
        while let Some((index, input)) = self.next_input(&mut inputs, callee.arity).ok()? {
            let parameter = *header.parameters.iter().chain(callee.dropped).nth(index)?;
            let typed = self.argument(input, parameter);
            arguments.push(self.pass(typed, parameter));
        }
        Some(arguments)
    }

    fn evaluate_inferring(
        &mut self,
        mut inputs: Inputs<'a>,
        callee: Parameters<'_, 'a, 'r>,
        bound: &mut [Ty<'a>],
    ) -> Option<Few<Typed<'a>>> {
        let header = (callee.headers)(self, bound)?;
        for (index, expr) in inputs.upcoming() {
            self.learn_from_callback(expr, header.parameters.get(index).and_then(|parameter| parameter.ty), bound);
        }
        let (mut evaluated, mut waiting) = (Few::new(), Vec::new());
        while let Some((index, input)) = self.next_input(&mut inputs, callee.arity).ok()? {
            let (parameter, pattern) = self.parameter_so_far(index, callee, bound)?;
            match self.argument(input, parameter) {
                // A number with no firm type waits for the arguments that have one to give it.
                typed if pattern.is_some() && (typed.ty.is_plain() || typed.typing == Typing::Literal) => {
                    waiting.push((index, typed))
                }
                typed => evaluated.push((index, self.infer_from(typed, parameter, pattern, bound, callee.arity.call))),
            }
        }
        waiting.sort_by_key(|(_, typed)| typed.ty.is_plain());
        for (index, typed) in waiting {
            let (parameter, pattern) = self.parameter_so_far(index, callee, bound)?;
            evaluated.push((index, self.infer_from(typed, parameter, pattern, bound, callee.arity.call)));
        }
        evaluated.sort_by_key(|(index, _)| *index);
        for (index, Pending { typed, .. }) in evaluated.iter_mut().filter(|(_, argument)| argument.was_open) {
            if let (Some(Ty::Signature(signature)), Ty::Function(callable)) =
                ((callee.headers)(self, bound)?.parameters[*index].ty, typed.ty)
            {
                self.infer_from_result(typed, callable, signature, bound);
            }
        }
        if bound.contains(&Ty::Error) {
            return None;
        }
        let header = (callee.headers)(self, bound)?;
        let finish = |(index, Pending { typed, was_open }): (usize, Pending<'a>)| match header.parameters.get(index) {
            Some(parameter) if was_open && !parameter.ty.is_some_and(|ty| self.is_open(ty)) => {
                self.pass(typed, *parameter)
            }
            _ => typed,
        };
        Some(evaluated.into_iter().map(finish).collect())
    }

    /// The parameter at `index` as a guide to its argument, and its type if that mentions a placeholder.
    fn parameter_so_far(
        &mut self,
        index: usize,
        callee: Parameters<'_, 'a, 'r>,
        bound: &[Ty<'a>],
    ) -> Option<(ParameterType<'a>, Option<Ty<'a>>)> {
        let parameter = *(callee.headers)(self, bound)?.parameters.iter().chain(callee.dropped).nth(index)?;
        let pattern = parameter.ty.filter(|ty| is_inferring(bound) && self.is_open(*ty));
        let ty = parameter.ty.filter(|ty| pattern.is_none() || matches!(ty, Ty::Signature(_)));
        Some((ParameterType { ty, ..parameter }, pattern))
    }

    fn infer_from(
        &mut self,
        typed: Typed<'a>,
        parameter: ParameterType<'a>,
        pattern: Option<Ty<'a>>,
        bound: &mut [Ty<'a>],
        call: Span,
    ) -> Pending<'a> {
        let Some(pattern) = pattern else { return Pending { typed: self.pass(typed, parameter), was_open: false } };
        // As in `doubles.includes(0.1)`.
        let meets_double =
            typed.ty == F32 && matches!(pattern, Ty::Parameter(_)) && bound.iter().any(|ty| ty.is_double());
        let typed = if meets_double { self.adapt(typed, Scalar::F64) } else { typed };
        if !parameter.takes_default(typed.ty) {
            self.bind_from(pattern, &typed, bound, call);
        }
        Pending { typed, was_open: true }
    }

    /// Binds the placeholders in `pattern` to the type of `typed`. A plain number gets a site at `call`.
    pub fn bind_from(&mut self, pattern: Ty<'a>, typed: &Typed<'a>, bound: &mut [Ty<'a>], call: Span) {
        let ty = match pattern.present() {
            Ty::Parameter(index) if !typed.ty.is_object() => {
                self.kept_type(typed, Site(Span::new(call.end, call.end), index))
            }
            _ => typed.ty,
        };
        self.unify(pattern, ty, bound);
    }

    /// Binds the placeholders in the result of `signature` to what the `callback` returns.
    fn infer_from_result(
        &mut self,
        callback: &mut Typed<'a>,
        callable: Callable,
        signature: &'a Signature<'a>,
        bound: &mut [Ty<'a>],
    ) {
        let span = callback.span;
        let result =
            match self.check_fit(callable, signature, span).then(|| self.result_through(callable, signature, span)) {
                Some(Some(Ty::Void)) if matches!(signature.result, Ty::Parameter(_)) => {
                    *callback = self.refuse(errors::callback_returns_nothing(span));
                    None
                }
                Some(result) => result,
                None => {
                    *callback = Typed::error(span);
                    None
                }
            };
        self.bind_from(signature.result, &Typed::stand_in(result.unwrap_or(Ty::Error), span), bound, span);
    }

    /// The annotations of a callback's parameters are the firmest news about type arguments.
    fn learn_from_callback(&mut self, expr: &'a Expr, parameter: Option<Ty<'a>>, bound: &mut [Ty<'a>]) {
        let Some(Ty::Signature(signature)) = parameter else { return };
        let annotated: Vec<_> = match FunctionSyntax::expression(expr) {
            Some(function) if function.type_parameters.is_empty() => function
                .parameters
                .iter()
                .map(|parameter| {
                    parameter.ty.map(|written| {
                        let written = self.unqualified(written);
                        let (written, _) = self.thawed(written);
                        self.annotation(written)
                    })
                })
                .collect(),
            _ => match self.path(expr) {
                Some(Symbol::Function(Callable::Declared(function), _))
                    if self.functions[function].syntax.type_parameters.is_empty() =>
                {
                    self.header(function, &[]).parameters.iter().map(|parameter| parameter.ty).collect()
                }
                _ => return,
            },
        };
        // Only a parameter that is also the result, as an accumulator is, has no better source.
        for (pattern, ty) in
            signature.parameters.iter().zip(annotated).filter(|(pattern, _)| **pattern == signature.result)
        {
            self.unify(*pattern, ty.unwrap_or(Ty::Parameter(0)), bound);
        }
    }

    /// Checks an argument, and reads it unless the parameter takes a place or a function.
    pub fn argument(&mut self, input: Input<'a>, parameter: ParameterType<'a>) -> Typed<'a> {
        let expr = match input {
            Input::Written(expr) if let Some(ty @ Ty::Missing(condition)) = parameter.ty => {
                return match self.surplus(expr) {
                    Some(acting) => self.refuse(errors::missing_argument_acts(acting.span, &self.state_of(condition))),
                    None => Typed::stand_in(ty, expr.at()),
                };
            }
            Input::Ready(typed) if parameter.kind.is_reference() => return self.unread(typed),
            Input::Written(expr) if parameter.kind.is_reference() => expr,
            Input::Written(expr) if matches!(parameter.ty, Some(Ty::Signature(_) | Ty::Error)) => {
                return self.operand(expr, parameter.hint());
            }
            Input::Ready(typed @ Typed { ty: Ty::Function(_), .. }) => return typed,
            other => {
                let typed = self.input_value(other, parameter.hint());
                return self.read(typed);
            }
        };
        let reference = match Target::expression(expr) {
            Target::Other(_) => {
                let typed = self.operand(expr, parameter.hint());
                let is_this = syntax::unparenthesized(expr).is_this();
                Typed { access: if is_this { typed.access } else { Access::Nothing }, ..typed }.into()
            }
            name @ Target::Name(_) if parameter.kind == VarKind::Inout => self.reference(name, Usage::Update),
            target => self.reference(target, Usage::Write),
        };
        match reference {
            Reference::Place(typed) => typed,
            Reference::Accessor(accessor) => Typed::stand_in(accessor.stored_type(), accessor.span),
        }
    }

    /// Passes each argument that `header` has a parameter for.
    pub fn pass_all(&mut self, arguments: Few<Typed<'a>>, header: &Header<'a>) -> Few<Typed<'a>> {
        let pass = |(index, typed)| match header.parameters.get(index) {
            Some(parameter) => self.pass(typed, *parameter),
            None => typed,
        };
        arguments.into_iter().enumerate().map(pass).collect()
    }

    /// Checks the arguments of a call that sees only the function type `signature`.
    pub fn evaluate_through(
        &mut self,
        name: &str,
        signature: &'a Signature<'a>,
        inputs: Inputs<'a>,
        span: Span,
    ) -> Option<Few<Typed<'a>>> {
        let parameters = signature.parameters.iter().map(|ty| ParameterType::plain(*ty)).collect();
        let header = Rc::new(Header { scope: self.frame.scope, parameters });
        let arity = Arity::new(name, signature.required, signature.parameters.len(), span);
        self.evaluate(inputs, Parameters { arity, headers: &|_, _| Some(header.clone()), dropped: &[] }, &mut [])
    }

    /// Checks an evaluated argument against its parameter.
    pub fn pass(&mut self, typed: Typed<'a>, parameter: ParameterType<'a>) -> Typed<'a> {
        let (Some(ty), span) = (parameter.ty, typed.span) else { return typed };
        match (ty, typed.ty) {
            (Ty::Missing(_), _) => Typed::stand_in(ty, span),
            (Ty::Error, _) | (_, Ty::Error) => Typed::error(span),
            (_, given) if parameter.takes_default(given) => typed,
            (Ty::Signature(signature), Ty::Function(callable)) => {
                let result =
                    self.check_fit(callable, signature, span).then(|| self.result_through(callable, signature, span));
                match result {
                    Some(Some(result)) if signature.result != Ty::Void && !self.converts(result, signature.result) => {
                        self.refuse(errors::callback_returns_wrong_type(
                            span,
                            &self.show(result),
                            &self.show(signature.result),
                        ))
                    }
                    Some(_) => typed,
                    None => Typed::error(span),
                }
            }
            // An object for an optional parameter is passed as it is, so that the callee can write it.
            (Ty::Optional(inner, _), _) if parameter.kind == VarKind::Parameter && inner.is_object() => {
                let typed = self.viewed_parameter(typed.node).map_or(typed, |var| self.variable(var, span));
                let is_present = typed.ty.is_object() && typed.ty == typed.ty.present();
                self.coerce_keeping_object(typed, if is_present { *inner } else { ty })
            }
            _ if parameter.kind == VarKind::Parameter => self.coerce_keeping_object(typed, ty),
            _ => {
                if let Some(refusal) = self.refusal_to_write(&typed, true) {
                    self.report(errors::reference_is_not_writable(refusal));
                    return Typed::error(span);
                }
                let is_untyped =
                    |id: &VarId| self.locals[*id].is_inferred && (typed.ty.is_plain() || typed.ty == UNASSIGNED);
                if let Some(id) =
                    self.named_variable(&typed).filter(is_untyped).filter(|_| typed.ty.held() != ty.held())
                    && (typed.ty == UNASSIGNED || ty.is_number() && typed.ty.held() == typed.ty)
                {
                    self.retype(id, if let Ty::Scalar(scalar) = ty { adopting(scalar) } else { ty });
                } else if self.keeps_storage(typed.ty, ty) || self.stands_for(typed.ty, ty) {
                    self.meet(typed.ty, ty);
                } else if !matches!(typed.ty, Ty::Struct(id) if self.retype_literal(id, ty)) {
                    return self.refuse(errors::reference_has_wrong_type(span, &self.show(ty), &self.show(typed.ty)));
                }
                typed
            }
        }
    }
}
