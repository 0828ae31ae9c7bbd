//! Finds what a call calls.

use super::inputs::Inputs;
use super::invoke::CallSite;
use crate::Few;
use crate::frontend::builtins::{Builtin, Intrinsic, Library};
use crate::frontend::check::Checker;
use crate::frontend::check::body::chains::Chain;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::body::names::Usage;
use crate::frontend::check::items::decorators::STAGES;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::errors;
use crate::frontend::errors::Sought;
use crate::frontend::syntax::{self, At, CallSyntax, FunctionSyntax};
use crate::frontend::types::{BOOL, Callable, Signature, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// Whether calling `name` builds a value of the type of that name.
pub fn is_constructor(name: &str) -> bool {
    Intrinsic::named(name) == Some(Intrinsic::Array) || Ty::numeric(name).is_some_and(|ty| ty != BOOL)
}

impl<'a> Checker<'a, '_> {
    /// `expr` is the call, and `callee` what it calls unless that is `super` or `import`.
    pub fn call(
        &mut self,
        expr: &'a Expr,
        call: CallSyntax<'a>,
        callee: Option<&'a Expr>,
        hint: Hint<'a>,
        chain: &mut Chain,
    ) -> Typed<'a> {
        match (expr, callee.map(syntax::unparenthesized)) {
            (Expr::New(new), _) => self.new_object(&new.callee, call, hint),
            (Expr::OptChain(ast::OptChainExpr { optional: true, .. }), _) => {
                self.refuse(errors::optional_call(call.span))
            }
            (Expr::Call(ast::CallExpr { callee: ast::Callee::Super(_), .. }), _) => self.super_call(call),
            (_, None) => self.refuse(errors::dynamic_import(call.span)),
            (_, Some(Expr::Ident(name))) => match self.lookup(name) {
                Some(symbol) => self.call_symbol(symbol, &name.sym, name.at(), call, hint),
                None => self.call_built_in(&name.sym, name.at(), call, hint),
            },
            (_, Some(callee)) if let Some(name) = self.global_member(callee) => {
                self.call_built_in(&name.sym, name.at(), call, hint)
            }
            (_, Some(callee)) if let Some(method) = self.console_method(callee) => self.console(method, call),
            (_, Some(Expr::SuperProp(member))) => self.super_method(member, call),
            (_, Some(callee)) => self.call_expression(callee, call, hint, chain),
        }
    }

    fn call_expression(
        &mut self,
        callee: &'a Expr,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
        chain: &mut Chain,
    ) -> Typed<'a> {
        if let Some(symbol) = self.path(callee) {
            let name = self.quote(callee.at()).unwrap_or("this");
            return self.call_symbol(symbol, name, callee.at(), call, hint);
        }
        if let Some((member, optional)) = syntax::member_access(callee) {
            return self.method(member, optional, call, hint, chain);
        }
        match FunctionSyntax::expression(callee) {
            Some(function) => {
                let callable = self.closure("block", callee.at(), function, None);
                self.call_callable(callable, None, call, hint)
            }
            None if self.operand(callee, Hint::None).ty.is_error() => Typed::error(call.span),
            None => self.refuse(errors::callee_is_not_static(callee.at())),
        }
    }

    fn call_built_in(&mut self, name: &'a Atom, at: Span, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let text = name.as_str();
        if let Some(typed) =
            Ty::numeric(text).map(|ty| self.construct(text, ty, call)).or_else(|| self.fold(text, call))
        {
            return typed;
        }
        if let Some(forms) = Builtin::named(text) {
            return self.builtin(forms, Inputs::written(call.arguments), call.type_arguments, call.span, hint);
        }
        match Intrinsic::named(text) {
            Some(Intrinsic::Array) => self.construct_array(call, hint),
            Some(Intrinsic::Fill) => self.fill(call, hint),
            Some(Intrinsic::StructuredClone) => self.deep_copy(text, false, call, hint),
            Some(Intrinsic::Clone) => self.deep_copy(text, true, call, hint),
            Some(Intrinsic::Boolean) => match self.only_argument(text, call) {
                Some(argument) => {
                    let value = self.value(argument, Hint::None);
                    Typed { access: Access::Nothing, ..self.truth_of(value) }
                }
                None => Typed::error(call.span),
            },
            Some(Intrinsic::ConstAssert) => self.assertion(call),
            Some(Intrinsic::Grad) => self.grad(call),
            Some(Intrinsic::Discard) => self.refuse(errors::discard_as_value(at)),
            None if text == "require" => self.refuse(errors::dynamic_import(call.span)),
            None if STAGES.contains(&text) || matches!(text, "uniform" | "storage") => {
                self.refuse(errors::initializer_call_misplaced(call.span, text))
            }
            None => {
                self.report_unknown(Sought::Function, name, at);
                self.check_stray_arguments(call);
                Typed::error(call.span)
            }
        }
    }

    /// Finds the mistakes in the arguments of a call that failed, since they do not follow from it.
    pub fn check_stray_arguments(&mut self, call: CallSyntax<'a>) {
        for argument in
            call.arguments.iter().filter(|argument| syntax::FunctionSyntax::expression(&argument.expr).is_none())
        {
            let unassigned = std::mem::take(&mut self.frame.flow.unassigned);
            self.operand(&argument.expr, Hint::Type(Ty::Error));
            // It may have been meant for an `@out` parameter.
            let named = argument.expr.as_ident().map(|name| &name.sym);
            self.frame.flow.unassigned =
                unassigned.into_iter().filter(|var| Some(&self.out.vars[*var].name) != named).collect();
        }
    }

    fn call_symbol(
        &mut self,
        symbol: Symbol<'a>,
        name: &str,
        at: Span,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        match symbol {
            Symbol::Function(callable, through) => self.call_callable(callable, through, call, hint),
            Symbol::Library(Library::Number) => self.number_of(call),
            Symbol::Library(Library::Array) => self.refuse(errors::new_of_javascript_array(at, name)),
            Symbol::Class(_) => self.refuse(errors::class_called(at, name)),
            Symbol::Mixin(_) => self.refuse(errors::mixin_called(at, name)),
            Symbol::Failed | Symbol::Missing(_) | Symbol::Pending(_) | Symbol::Entry(_) => {
                self.symbol(symbol, name, at, Usage::Read)
            }
            Symbol::Var(var) if self.out.vars[var].ty.is_error() => Typed::error(at),
            _ => self.refuse(errors::not_a_function(at, name, Builtin::named(name).is_some())),
        }
    }

    pub fn call_callable(
        &mut self,
        callable: Callable,
        through: Option<&'a Signature<'a>>,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let (inputs, CallSyntax { span, type_arguments, .. }) = (Inputs::written(call.arguments), call);
        let forms = match callable {
            Callable::Declared(function) => {
                return self.call_site(CallSite { through, type_arguments, ..CallSite::new(function, span) }, inputs);
            }
            Callable::Assumed(ty) => return self.call_assumed(ty, inputs, span),
            Callable::Builtin(name) => Builtin::named(name),
        };
        match (forms, through) {
            (Some(forms), Some(signature)) => self.builtin_through(&forms[..1], signature, inputs, span, hint),
            (Some(forms), None) => self.builtin(forms, inputs, type_arguments, span, hint),
            (None, _) => Typed::error(span),
        }
    }

    /// A builtin that was passed by name, and so may be given more than it takes.
    fn builtin_through(
        &mut self,
        form: &'static [Builtin],
        signature: &'a Signature<'a>,
        inputs: Inputs<'a>,
        span: Span,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let Some(mut arguments) = self.evaluate_through(form[0].name, signature, inputs, span) else {
            return Typed::error(span);
        };
        let taken = if form[0].is_variadic() { arguments.len() } else { arguments.len().min(form[0].parameters.len()) };
        let dropped: Few<_> = arguments.drain(taken..).filter(|typed| !self.is_inert(typed.node)).collect();
        let typed = self.sequence(|checker| {
            let keep = |typed: Typed<'a>| Typed {
                constant: None,
                ..if dropped.is_empty() { typed } else { checker.keep(&typed) }
            };
            let arguments: Few<_> = arguments.into_iter().map(keep).collect();
            dropped.iter().for_each(|typed| checker.emit_effect(typed));
            checker.builtin(form, Inputs::ready(arguments), None, span, hint)
        });

        match signature.result {
            Ty::Void => typed,
            number if number.is_number() => self.coerce(typed, number),
            other => {
                if self.check_conversion(&typed, other) {
                    typed
                } else {
                    Typed::error(span)
                }
            }
        }
    }

    pub fn no_type_arguments(&mut self, call: CallSyntax<'a>) -> bool {
        if let Some(written) = call.type_arguments {
            self.report(errors::call_takes_no_type_arguments(written.at()));
        }
        call.type_arguments.is_none()
    }

    pub fn only_argument(&mut self, name: &str, call: CallSyntax<'a>) -> Option<&'a Expr> {
        if let [ast::ExprOrSpread { spread: None, expr }] = call.arguments {
            return Some(expr);
        }
        self.report(errors::takes_one_argument(call.span, name));
        None
    }
}
