//! Evaluates the arguments of a call against its parameters, inferring type arguments on the way.

use super::annotation::thawed;
use super::expr::{Access, Typed, Usage};
use super::function::{Header, ParameterType};
use super::literal::{Hint, Rank};
use super::{Checker, VarKind};
use crate::Few;
use crate::diagnostic::Code;
use crate::frontend::syntax::{self, FunctionSyntax, Target};
use crate::frontend::types::Ty;
use crate::source::Span;
use std::rc::Rc;
use swc_ecma_ast::{self as ast, Expr};

#[allow(clippy::large_enum_variant, reason = "a call has few arguments")]
pub enum Input<'a> {
    Written(&'a Expr),
    /// A receiver, an element of a spread, or a value that the compiler passes on.
    Ready(Typed<'a>),
}

/// An argument, and the length of the trace once it was evaluated.
pub type Evaluated<'a> = (Typed<'a>, usize);

/// The parameters of the function being called, for type arguments as far as they are known.
pub type Headers<'h, 'a, 'r> = &'h dyn Fn(&mut Checker<'a, 'r>, &[Ty<'a>]) -> Option<Rc<Header<'a>>>;

impl<'a, 'r> Checker<'a, 'r> {
    pub(super) fn inputs(&mut self, written: &'a [ast::ExprOrSpread]) -> Vec<Input<'a>> {
        let mut inputs = Vec::with_capacity(written.len());
        for argument in written {
            match argument.spread {
                Some(_) => inputs.extend(self.spread(&argument.expr, Hint::None).into_iter().map(Input::Ready)),
                None => inputs.push(Input::Written(&argument.expr)),
            }
        }
        inputs
    }

    pub(super) fn input_value(&mut self, input: Input<'a>, hint: Hint<'a>) -> Typed<'a> {
        match input {
            Input::Written(expr) => self.value(expr, hint),
            Input::Ready(typed) => typed,
        }
    }

    pub(super) fn input_rank(&mut self, input: &Input<'a>) -> Rank {
        match input {
            Input::Written(expr) => self.rank(expr),
            Input::Ready(_) => Rank::Typed,
        }
    }

    /// Whether `found` arguments will do. Inputs that stand for a mistake may be any number.
    pub(super) fn check_count(
        &mut self,
        name: &str,
        inputs: &[Input<'a>],
        least: usize,
        most: usize,
        span: Span,
    ) -> bool {
        let found = inputs.len();
        if inputs.iter().any(|input| matches!(input, Input::Ready(Typed { ty: Ty::Error, .. }))) {
            return false;
        }
        let expected = match () {
            _ if (least..=most).contains(&found) => return true,
            _ if least == most => super::call::counted(least, "argument"),
            _ if found < least => format!("at least {}", super::call::counted(least, "argument")),
            _ => format!("at most {}", super::call::counted(most, "argument")),
        };
        self.error(Code::WrongCount, span, format!("`{name}` takes {expected}, but this call gives {found}"));
        false
    }

    /// Evaluates `inputs`. `bound` holds the type arguments, with placeholders for those to infer.
    pub(super) fn evaluate(
        &mut self,
        inputs: Vec<Input<'a>>,
        headers: Headers<'_, 'a, 'r>,
        bound: &mut Vec<Ty<'a>>,
    ) -> Option<Vec<Evaluated<'a>>> {
        let mut header = headers(self, bound)?;
        let infers = |bound: &[Ty]| bound.iter().any(|ty| matches!(ty, Ty::Parameter(_)));
        if bound.is_empty() {
            let each = |(input, &parameter)| {
                let typed = self.argument(input, parameter);
                (self.pass(typed, parameter), self.mark())
            };
            return Some(inputs.into_iter().zip(&header.parameters).map(each).collect());
        }
        let mut order: Few<_> = inputs.into_iter().enumerate().collect();
        if infers(bound) {
            for (index, input) in &order {
                self.learn_from_callback(input, header.parameters[*index].ty, bound);
            }
            // A literal waits for the arguments that have a type to give it.
            order.sort_by_cached_key(|(_, input)| std::cmp::Reverse(self.input_rank(input)));
        }
        let mut evaluated = Few::new();
        for (index, input) in order {
            header = headers(self, bound)?;
            let parameter = header.parameters[index];
            let pattern = parameter.ty.filter(|ty| infers(bound) && self.is_open(*ty));
            let mut typed = self.argument(
                input,
                ParameterType {
                    ty: parameter.ty.filter(|ty| pattern.is_none() || matches!(ty, Ty::Signature(_))),
                    ..parameter
                },
            );
            if let Some(pattern) = pattern.filter(|_| !parameter.takes_default(typed.ty)) {
                self.unify(pattern, typed.ty, bound);
            }
            if let (None, Some(ty)) = (pattern, parameter.ty) {
                typed = self.pass(typed, ParameterType { ty: Some(ty), ..parameter });
            }
            evaluated.push((index, pattern.is_some(), typed, self.mark()));
        }
        evaluated.sort_by_key(|(index, ..)| *index);
        for (index, _, typed, _) in evaluated.iter_mut().filter(|(_, was_open, ..)| *was_open) {
            if let (Some(Ty::Signature(signature)), Ty::Function(callable)) =
                (headers(self, bound)?.parameters[*index].ty, typed.ty)
            {
                let fits = self.check_fit(callable, signature, typed.span);
                let result = if fits { self.result_through(callable, signature, typed.span) } else { Some(Ty::Error) };
                if result == Some(Ty::Void) && matches!(signature.result, Ty::Parameter(_)) {
                    *typed = self.fail(
                        Code::Mismatch,
                        typed.span,
                        "this function returns nothing, but its result is needed",
                        "return a value, or use `forEach`",
                    );
                }
                typed.ty = if fits { typed.ty } else { Ty::Error };
                self.unify(
                    signature.result,
                    if typed.ty.is_error() { Ty::Error } else { result.unwrap_or(Ty::Error) },
                    bound,
                );
            }
        }
        if bound.contains(&Ty::Error) {
            return None;
        }
        let header = headers(self, bound)?;
        let finish = |(index, was_open, typed, mark): (usize, bool, Typed<'a>, usize)| {
            let parameter: ParameterType = header.parameters[index];
            let waits = !was_open || parameter.ty.is_some_and(|ty| self.is_open(ty));
            (if waits { typed } else { self.pass(typed, parameter) }, mark)
        };
        Some(evaluated.into_iter().map(finish).collect())
    }

    /// The annotations of a callback's parameters are the firmest news about type arguments.
    fn learn_from_callback(&mut self, input: &Input<'a>, parameter: Option<Ty<'a>>, bound: &mut [Ty<'a>]) {
        let (Input::Written(expr), Some(Ty::Signature(signature))) = (input, parameter) else { return };
        let annotated: Vec<_> = match FunctionSyntax::expression(expr) {
            Some(function) if function.type_parameters.is_empty() => function
                .parameters
                .iter()
                .map(|parameter| parameter.ty.map(|written| self.annotation(thawed(written).0)))
                .collect(),
            _ => match self.path(expr) {
                Some(super::scope::Symbol::Function(crate::frontend::types::Callable::Declared(function), _))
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

    pub(super) fn argument(&mut self, input: Input<'a>, parameter: ParameterType<'a>) -> Typed<'a> {
        let hint = parameter.ty.map_or(Hint::None, Hint::Type);
        let expr = match input {
            Input::Ready(typed) => return typed,
            Input::Written(expr) => expr,
        };
        match (parameter.kind, Target::expression(expr)) {
            (VarKind::Parameter, _) if matches!(parameter.ty, Some(Ty::Signature(_) | Ty::Error)) => {
                self.operand(expr, hint)
            }
            (VarKind::Parameter, _) => self.value(expr, hint),
            (_, Target::Other(_)) => {
                let typed = self.operand(expr, hint);
                let is_this = matches!(syntax::unparenthesized(expr), Expr::This(_));
                Typed { access: if is_this { typed.access } else { Access::Nothing }, ..typed }
            }
            (kind, target) => {
                let typed = self.target(target, Usage::Write, hint);
                if let (VarKind::Inout, Access::Variable, Some(crate::frontend::effects::Root::Var(id))) =
                    (kind, &typed.access, typed.place.as_ref().map(|place| place.root))
                {
                    self.require_assigned(id, typed.span);
                }
                typed
            }
        }
    }

    /// Checks an evaluated argument against its parameter.
    pub(super) fn pass(&mut self, typed: Typed<'a>, parameter: ParameterType<'a>) -> Typed<'a> {
        let (Some(ty), span) = (parameter.ty, typed.span) else { return typed };
        match (ty, typed.ty) {
            (Ty::Error, _) | (_, Ty::Error) => Typed::error(span),
            (_, given) if parameter.takes_default(given) => typed,
            (Ty::Signature(signature), Ty::Function(callable)) => {
                let result =
                    self.check_fit(callable, signature, span).then(|| self.result_through(callable, signature, span));
                match result {
                    Some(Some(result)) if signature.result != Ty::Void && !self.converts(result, signature.result) => {
                        let message = format!(
                            "this function returns `{}`, not `{}`",
                            self.show(result),
                            self.show(signature.result)
                        );
                        self.fail(Code::Mismatch, span, message, "wrap it in an arrow that converts the result")
                    }
                    Some(_) => typed,
                    None => Typed::error(span),
                }
            }
            _ if parameter.kind == VarKind::Parameter => self.coerce(typed, ty),
            _ => {
                if let Some(mut error) = self.refusal_to_write(&typed, true) {
                    error.code = Code::BadReference;
                    error.message = format!("the parameter is the caller's variable, but {}", error.message);
                    self.frame.instance.report.0.push(error);
                    return Typed::error(span);
                }
                if !super::convert::fits(typed.ty, ty) {
                    let message = format!(
                        "the parameter is the caller's variable, so it must be `{}`, not `{}`",
                        self.show(ty),
                        self.show(typed.ty)
                    );
                    return self.fail(Code::Mismatch, span, message, "copy it into a variable of that type, and back");
                }
                typed
            }
        }
    }
}
