//! What a function returns, and whether every path does.

use super::literal::Hint;
use super::{Checker, VarKind};
use crate::diagnostic::Code;
use crate::frontend::effects::{Event, Root};
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;
use swc_ecma_ast as ast;

impl<'a> Checker<'a, '_> {
    pub(super) fn result_annotation(&mut self, written: &'a ast::TsType) -> Ty<'a> {
        match self.annotation(written) {
            Ty::Void | Ty::Absent(Absence::UNDEFINED) => Ty::Void,
            ty => self.require_result(ty, written.at()),
        }
    }

    fn require_result(&mut self, ty: Ty<'a>, span: Span) -> Ty<'a> {
        if self.out.types.measure(ty).holds.unsized_array {
            let message = format!("a function cannot return `{}`, whose length is not known", self.show(ty));
            return self
                .fail(
                    Code::BadFunction,
                    span,
                    message,
                    "return an element or an index, or give a sized array's length, as in `array<f32, 4>`",
                )
                .ty;
        }
        self.require_value(ty, span)
    }

    /// A `return`, or the end of an arrow's expression body.
    pub(super) fn exit(&mut self, value: Option<&'a ast::Expr>, span: Span, is_body: bool) {
        self.frame.returns += u32::from(self.frame.flow.reachable);
        let result = self.frame.instance.result;
        let is_statement =
            |expr| is_body && matches!(syntax::unparenthesized(expr), ast::Expr::Assign(_) | ast::Expr::Update(_));
        match value {
            Some(expr) if self.frame.instance.returns_this => {
                if !syntax::unparenthesized(expr).is_this() {
                    self.effect(expr)
                }
            }
            Some(expr) if self.frame.constructing.is_some() => {
                self.error(Code::BadReturn, expr.at(), "a constructor returns nothing").help("write plain `return`");
            }
            Some(expr) if is_body && result == Some(Ty::Void) && !is_statement(expr) && !self.is_discard(expr) => {
                self.frame.whole = (syntax::unparenthesized(expr).at(), false);
                self.operand(expr, Hint::None);
            }
            Some(expr) if matches!(result, None | Some(Ty::Void)) && (is_statement(expr) || self.is_discard(expr)) => {
                self.effect(expr)
            }
            Some(expr) => self.return_value(expr),
            None => match (result, &mut self.frame.absent_result) {
                (_, Some(absence)) => absence.undefined = true,
                (Some(ty), _)
                    if ty.absence().is_possible()
                        || matches!(ty, Ty::Void | Ty::Error)
                        || self.frame.constructing.is_some() => {}
                (ty, _) => {
                    let message = format!(
                        "this function returns `{}`, so `return` needs a value",
                        self.show(ty.unwrap_or(Ty::Error))
                    );
                    self.error(Code::BadReturn, span, message).help("return one, or make the result `T | undefined`");
                }
            },
        }
        self.leave_function(span);
    }

    fn return_value(&mut self, expr: &'a ast::Expr) {
        let mut result = self.frame.instance.result;
        self.frame.whole = (syntax::unparenthesized(expr).at(), false);
        // An inferred key type is the union of all that is returned.
        let keys = result.filter(|ty| self.frame.absent_result.is_some() && matches!(ty.present(), Ty::Key(_)));
        let typed = self.operand(expr, result.filter(|_| keys.is_none()).map_or(Hint::None, Hint::Type));
        if let Some(ty) = keys
            && let (Ty::Key(known), Ty::Key(more)) = (ty.present(), typed.ty.present())
            && !self.converts(typed.ty.present(), ty)
        {
            result = Some(self.out.types.optional(self.out.types.keys(&[known, more]), ty.absence()));
            (self.frame.instance.result, self.frame.lessons.result, self.frame.learnt) = (result, result, true);
        }
        let wanted = match (result, typed.ty, &mut self.frame.absent_result) {
            (None | Some(Ty::Void), Ty::Void, _) | (Some(Ty::Void), Ty::Error, _) => {
                return self.frame.instance.result = Some(Ty::Void);
            }
            (Some(Ty::Void), ..) => {
                self.error(Code::BadReturn, typed.span, "this function returns nothing")
                    .help("give it a result type, or write plain `return`");
                return;
            }
            (None, Ty::Absent(absence), Some(so_far)) => return *so_far = so_far.or(absence),
            (Some(ty), found, Some(so_far)) => {
                *so_far = so_far.or(found.absence());
                self.out.types.optional(ty, found.absence())
            }
            (Some(ty), ..) => ty,
            (None, ty, _) => *self.frame.instance.result.insert(ty),
        };
        let typed = self.read(typed);
        if result.is_none() {
            self.frame.instance.result = Some(self.require_result(typed.ty, typed.span));
        }
        let typed = self.coerce(typed, wanted);
        self.share(Root::Result.into(), &typed);
    }

    fn leave_function(&mut self, span: Span) {
        for id in std::mem::take(&mut self.frame.flow.unassigned) {
            let var = &self.out.vars[id];
            if var.kind == VarKind::Out && self.frame.flow.reachable && !self.frame.flow.discarded {
                let (name, declared) = (var.name.clone(), var.span);
                self.error(Code::Unassigned, span, format!("the function can return without assigning `{name}`"))
                    .label(declared, "declared `@out` here")
                    .help("assign it on every path, or make it `@inout`");
            }
        }
        if let Some(super::Construction { this, allocates: true, .. }) = self.frame.instance.construction {
            self.emit(Event::Initialize { to: Root::Result.into(), from: Some(Root::Var(this).into()), span });
        }
        self.emit(Event::Return);
        self.frame.flow.reachable = false;
    }

    pub(super) fn end_function(&mut self, name: Span) {
        if let Some((_, false)) = self.frame.constructing {
            self.error(Code::BadMember, name, "this constructor never calls `super(...)`")
                .help("call it first, as a statement of the body");
        }
        let falls_off = self.frame.flow.reachable && !self.frame.flow.discarded && self.frame.constructing.is_none();
        let mut result = self.frame.instance.result.unwrap_or(Ty::Void);
        if let Some(absence) = &mut self.frame.absent_result {
            absence.undefined |= falls_off && (absence.null || result.absence().null);
        }
        match self.frame.absent_result {
            Some(absence) if result != Ty::Void && !result.absence().covers(absence) && !result.is_error() => {
                result = self.out.types.optional(result, absence);
                (self.frame.lessons.result, self.frame.learnt) = (Some(result), true);
            }
            Some(Absence { null: true, .. }) if result == Ty::Void => {
                result = self
                    .fail(
                        Code::BadReturn,
                        name,
                        "this function returns only `null`",
                        "write its result type, as `T | null`",
                    )
                    .ty;
            }
            _ => {}
        }
        let needs_value =
            !matches!(result, Ty::Void | Ty::Error | Ty::Optional(..)) || self.frame.instance.returns_this;
        if falls_off && needs_value && self.frame.instance.syntax.has_body() {
            self.error(Code::BadReturn, name, "this function can end without returning a value")
                .help("add a `return` at its end, or a `default` to a `switch` that ends it");
        }
        self.frame.instance.result = Some(result);
        self.leave_function(name);
    }
}
