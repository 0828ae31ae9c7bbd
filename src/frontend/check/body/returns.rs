//! What a function returns, and whether every path does.

use super::literal::Hint;
use crate::frontend::check::Checker;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::{Kind, Node, VarKind};
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

/// The state of a function whose `return`s decide its result.
#[derive(Default)]
pub struct InferredResult {
    /// How they leave it absent so far.
    absence: Absence,
    /// Those with a value, which is converted once the result is known.
    returns: Vec<NodeId>,
}

impl<'a> Checker<'a, '_> {
    pub fn result_annotation(&mut self, written: &'a ast::TsType) -> Ty<'a> {
        match self.annotation(written) {
            Ty::Void | Ty::Absent(Absence::UNDEFINED) => Ty::Void,
            ty => self.require_result(ty, written.at()),
        }
    }

    fn require_result(&mut self, ty: Ty<'a>, span: Span) -> Ty<'a> {
        if self.out.types.measure(ty).holds.unsized_array {
            return self.refuse(errors::returns_unsized_array(span, &self.show(ty))).ty;
        }
        self.require_value(ty, span)
    }

    /// A `return`, or the end of an arrow's expression body.
    pub fn exit(&mut self, value: Option<&'a Expr>, span: Span, is_body: bool) {
        let result = self.frame.instance.result;
        let is_statement = |expr| is_body && matches!(syntax::unparenthesized(expr), Expr::Assign(_) | Expr::Update(_));
        let mut returned = None;
        match value {
            Some(expr) if self.frame.instance.returns_this => {
                if !syntax::unparenthesized(expr).is_this() {
                    self.effect(expr)
                }
            }
            Some(expr) if self.frame.construction.is_some() => {
                self.report(errors::constructor_returns_value(expr.at()))
            }
            Some(expr) if is_body && result == Some(Ty::Void) && !is_statement(expr) && !self.is_discard(expr) => {
                self.frame.outermost = Outermost { span: syntax::unparenthesized(expr).at(), is_dropped: false };
                let dropped = self.operand(expr, Hint::None);
                self.emit_effect(&dropped);
            }
            Some(expr) if matches!(result, None | Some(Ty::Void)) && (is_statement(expr) || self.is_discard(expr)) => {
                self.effect(expr)
            }
            Some(expr) => returned = self.return_value(expr),
            None => self.return_nothing(span),
        }
        self.check_out_parameters(span);
        self.leave_function(returned, span);
    }

    fn return_nothing(&mut self, span: Span) {
        match (self.frame.instance.result, &mut self.frame.inferred_result) {
            (_, Some(inferred)) => inferred.absence.undefined = true,
            (None | Some(Ty::Void | Ty::Error | Ty::Optional(..)), _) => {}
            (Some(_), _) if self.frame.construction.is_some() => {}
            (Some(ty), _) => self.report(errors::return_needs_value(span, &self.show(ty))),
        }
    }

    /// `None` if it gives no value.
    fn return_value(&mut self, expr: &'a Expr) -> Option<NodeId> {
        let mut result = self.frame.instance.result;
        self.frame.outermost = Outermost { span: syntax::unparenthesized(expr).at(), is_dropped: false };
        // An inferred key type is the union of all that is returned.
        let keys = result.filter(|ty| self.frame.inferred_result.is_some() && matches!(ty.present(), Ty::Key(_)));
        let typed = self.operand(expr, result.filter(|_| keys.is_none()).map_or(Hint::None, Hint::Type));
        if let Some(ty) = keys
            && let (Ty::Key(known), Ty::Key(more)) = (ty.present(), typed.ty.present())
            && !self.converts(typed.ty.present(), ty)
        {
            result = Some(self.out.types.optional(self.out.types.keys(&[known, more]), ty.absence()));
            self.frame.instance.result = result;
        }
        let wanted = match (result, typed.ty, &mut self.frame.inferred_result) {
            (None | Some(Ty::Void), Ty::Void, _) | (Some(Ty::Void), Ty::Error, _) => {
                self.frame.instance.result = Some(Ty::Void);
                self.emit_effect(&typed);
                return None;
            }
            (Some(Ty::Void), ..) => {
                self.report(errors::void_function_returns_value(typed.span));
                return None;
            }
            (None, Ty::Absent(absence), Some(inferred)) => {
                inferred.absence = inferred.absence.or(absence);
                return Some(typed.node);
            }
            (Some(ty), found, Some(inferred)) => {
                inferred.absence = inferred.absence.or(found.absence());
                self.out.types.optional(ty, found.absence())
            }
            (Some(ty), ..) | (None, ty, _) => ty,
        };
        let typed = self.read(typed);
        if result.is_none() {
            self.frame.instance.result = Some(self.require_result(typed.ty, typed.span));
        }
        Some(self.coerce(typed, wanted).node)
    }

    fn check_out_parameters(&mut self, span: Span) {
        for id in std::mem::take(&mut self.frame.flow.unassigned) {
            let var = &self.out.vars[id];
            if var.kind == VarKind::Out && self.frame.flow.reachable && !self.frame.flow.discarded {
                self.report(errors::out_parameter_unassigned(span, &var.name, var.span));
            }
        }
    }

    fn leave_function(&mut self, value: Option<NodeId>, span: Span) {
        let built =
            self.frame.construction.filter(|built| built.allocates).map(|built| self.variable(built.this, span).node);
        let node = self.void_node(Kind::Return(value.or(built)), span);
        self.frame.statements.push(node);
        if let (Some(inferred), Some(_)) = (&mut self.frame.inferred_result, value) {
            inferred.returns.push(node);
        }
        self.frame.flow.reachable = false;
    }

    pub fn end_function(&mut self, name: Span) {
        if self.frame.construction.is_some_and(|built| !built.is_ready) {
            self.report(errors::super_is_never_called(name));
        }
        let flow = &self.frame.flow;
        let falls_off = flow.reachable && !flow.discarded && self.frame.construction.is_none();
        let mut result = self.frame.instance.result.unwrap_or(Ty::Void);
        if let Some(InferredResult { mut absence, returns }) = self.frame.inferred_result.take() {
            absence.undefined |= falls_off && (absence.null || result.absence().null);
            result = match result {
                Ty::Void if absence.null => self.refuse(errors::returns_only_null(name)).ty,
                Ty::Void => result,
                _ => self.out.types.optional(result, absence),
            };
            returns.into_iter().for_each(|node| self.convert_return(node, result));
        }
        let needs_value =
            !matches!(result, Ty::Void | Ty::Error | Ty::Optional(..)) || self.frame.instance.returns_this;
        if falls_off && needs_value && self.frame.notes.syntax.has_body() {
            self.report(errors::ends_without_return(name));
        }
        self.frame.instance.result = Some(result);
        self.check_out_parameters(name);
        if self.frame.construction.is_some() {
            self.if_reachable(|checker| checker.leave_function(None, name));
        }
    }

    /// Makes an earlier `return` give the `result` that later ones have widened.
    fn convert_return(&mut self, node: NodeId, result: Ty<'a>) {
        let Node { kind: Kind::Return(Some(value)), span, .. } = self.tree()[node] else { return };
        let (Node { ty, span: at, .. }, constant) = (self.tree()[value], self.tree().constant(value).cloned());
        let value = Typed { node: value, constant, ..Typed::stand_in(self.out.types[ty], at) };
        self.frame.instance.body[node].kind = if result == Ty::Void {
            let exit = self.void_node(Kind::Return(None), span);
            Kind::Block(self.node_list([value.node, exit]))
        } else {
            Kind::Return(Some(self.convert(value, result).node))
        };
    }
}
