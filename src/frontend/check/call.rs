//! Finds what a call calls.

use super::Checker;
use super::arguments::{Evaluated, Input};
use super::expr::Typed;
use super::function::{Header, ParameterType};
use super::invoke::Site;
use super::literal::Hint;
use super::lookout::Among;
use super::scope::Symbol;
use crate::diagnostic::Code;
use crate::frontend::builtins::Builtin;
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::types::{Callable, Signature, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

/// `1 argument`, `2 arguments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl<'a> Checker<'a, '_> {
    /// `expr` is the call, and `callee` what it calls unless that is `super` or `import`.
    pub(super) fn call(
        &mut self,
        expr: &'a Expr,
        call: CallSyntax<'a>,
        callee: Option<&'a Expr>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let span = call.span;
        let callee = match (expr, callee) {
            (Expr::New(_), Some(class)) => return self.new_object(class, call, hint),
            (Expr::OptChain(ast::OptChainExpr { optional: true, .. }), _) => {
                return self.fail(
                    Code::BadFunction,
                    span,
                    "a function is never absent",
                    "call it with plain parentheses",
                );
            }
            (_, Some(callee)) => syntax::unparenthesized(callee),
            (Expr::Call(ast::CallExpr { callee: ast::Callee::Super(_), .. }), _) => return self.super_call(call),
            _ => {
                return self.fail(
                    Code::BadImport,
                    span,
                    "a shader imports only with `import` declarations",
                    "write `import { name } from \"./file\"` at the top",
                );
            }
        };
        if let Expr::Ident(name) = callee {
            return self.call_name(name, call, hint);
        }
        if let Expr::SuperProp(member) = callee {
            return self.super_method(member, call);
        }
        if let Some(symbol) = self.path(callee) {
            let name = self.quote(callee.at()).unwrap_or("this");
            return self.call_symbol(symbol, name, callee.at(), call, hint);
        }
        if let Some((member, optional)) = syntax::member_access(callee) {
            return self.method(member, optional, call, hint);
        }
        match syntax::FunctionSyntax::expression(callee) {
            Some(function) => {
                let callable = self.closure("block", callee.at(), function, None);
                self.call_callable(callable, None, call, hint)
            }
            None if self.operand(callee, Hint::None).ty.is_error() => Typed::error(span),
            None => self.fail(
                Code::BadFunction,
                callee.at(),
                "the function to call must be known when compiling",
                "call it by its name, in an `if` if there is a choice",
            ),
        }
    }

    fn call_name(&mut self, name: &'a ast::Ident, call: CallSyntax<'a>, hint: Hint<'a>) -> Typed<'a> {
        let (text, at) = (name.sym.as_str(), name.at());
        let numeric = Ty::numeric(text);
        self.look(at, Among::Scope(Space::Value));
        // A top-level function does not hide a constructor.
        let is_constructor = text == "array" || numeric.is_some() && text != "bool";
        let is_hidden =
            |found: Option<Symbol>| found.is_some_and(|symbol| !is_constructor || !matches!(symbol, Symbol::Item(_)));
        if is_hidden(self.find(&name.sym, Space::Value)) {
            let symbol = self.lookup(&name.sym, at).unwrap_or(Symbol::Failed);
            return self.call_symbol(symbol, text, at, call, hint);
        }
        if let Some(ty) = numeric {
            return self.construct(text, ty, call);
        }
        if let Some(folded) = self.fold(text, call) {
            return folded;
        }
        match (text, Builtin::named(text)) {
            (_, Some(forms)) => self.call_builtin(forms, call, hint),
            ("array", _) => self.construct_array(call, hint),
            ("fill", _) => self.fill(call, hint),
            ("structuredClone", _) => self.structured_clone(call, hint),
            ("require", _) => self.fail(
                Code::BadImport,
                call.span,
                "a shader imports only with `import` declarations",
                "write `import { name } from \"./file\"` at the top",
            ),
            ("discard", _) => self.name(name, super::expr::Usage::Read, hint),
            ("uniform" | "storage" | "vertex" | "fragment" | "compute", _) => self.fail(
                Code::TopLevel,
                call.span,
                format!("`{text}(...)` is the whole initializer of a top-level `const`"),
                "move it there",
            ),
            _ => {
                self.unknown(Code::UnknownFunction, &name.sym, at);
                self.check_stray_arguments(call);
                Typed::error(call.span)
            }
        }
    }

    /// Finds the mistakes in the arguments of a call that failed, since they do not follow from it.
    pub(super) fn check_stray_arguments(&mut self, call: CallSyntax<'a>) {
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
            Symbol::Class(_) => {
                self.fail(Code::BadMember, at, format!("`{name}` is a class"), format!("write `new {name}(...)`"))
            }
            Symbol::Mixin(_) => self.fail(
                Code::BadMixin,
                at,
                format!("`{name}` is a mixin, which makes a class"),
                "apply it after `extends`",
            ),
            Symbol::Failed | Symbol::Pending(_) | Symbol::Entry(_) => {
                self.symbol(symbol, name, at, super::expr::Usage::Read, hint)
            }
            Symbol::Var(var) if self.out.vars[var].ty.is_error() => Typed::error(at),
            _ => {
                let help = if Builtin::named(name).is_some() {
                    "it hides the builtin of that name; rename it"
                } else {
                    "only a function can be called"
                };
                self.fail(Code::UnknownFunction, at, format!("`{name}` is not a function"), help)
            }
        }
    }

    pub(super) fn call_callable(
        &mut self,
        callable: Callable,
        through: Option<&'a Signature<'a>>,
        call: CallSyntax<'a>,
        hint: Hint<'a>,
    ) -> Typed<'a> {
        let inputs = self.inputs(call.arguments);
        match callable {
            Callable::Declared(function) => self.call_site(
                Site { through, type_arguments: call.type_arguments, ..Site::new(function, call.span) },
                inputs,
            ),
            Callable::Builtin(name) => {
                let Some(forms) = Builtin::named(name) else { return Typed::error(call.span) };
                let Some(signature) = through else {
                    return self.builtin(forms, inputs, call.type_arguments, call.span, hint);
                };
                let Some(arguments) = self.evaluate_through(name, signature, inputs, call.span) else {
                    return Typed::error(call.span);
                };
                let count = if forms[0].is_variadic() { usize::MAX } else { forms[0].parameters.len() };
                let inputs = arguments
                    .into_iter()
                    .take(count)
                    .map(|(typed, _)| Input::Ready(Typed { constant: None, ..typed }))
                    .collect();
                let typed = self.builtin(&forms[..1], inputs, None, call.span, hint);
                self.check_result(typed, signature)
            }
        }
    }

    /// A builtin gives its own type, whatever the function type that it is called through says.
    fn check_result(&mut self, typed: Typed<'a>, signature: &Signature<'a>) -> Typed<'a> {
        let fits = signature.result == Ty::Void || self.check_conversion(&typed, signature.result);
        if fits { typed } else { Typed::error(typed.span) }
    }

    pub(super) fn evaluate_through(
        &mut self,
        name: &str,
        signature: &'a Signature<'a>,
        inputs: Vec<Input<'a>>,
        span: Span,
    ) -> Option<Vec<Evaluated<'a>>> {
        if !self.check_count(name, &inputs, signature.required, signature.parameters.len(), span) {
            return None;
        }
        let plain = |ty: &Ty<'a>| ParameterType::plain(*ty);
        let header = std::rc::Rc::new(Header {
            scope: self.frame.scope,
            parameters: signature.parameters.iter().map(plain).collect(),
        });
        self.evaluate(inputs, &|_, _| Some(header.clone()), &mut Vec::new())
    }

    pub(super) fn no_type_arguments(&mut self, call: CallSyntax<'a>) -> bool {
        if let Some(written) = call.type_arguments {
            self.error(Code::TypeArguments, written.at(), "this function takes no type arguments").help("remove them");
        }
        call.type_arguments.is_none()
    }

    pub(super) fn only_argument(&mut self, name: &str, call: CallSyntax<'a>) -> Option<&'a Expr> {
        if let [ast::ExprOrSpread { spread: None, expr }] = call.arguments {
            return Some(expr);
        }
        self.error(Code::WrongCount, call.span, format!("`{name}` takes 1 argument"));
        None
    }
}
