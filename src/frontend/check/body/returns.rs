//! What a function returns, and whether every path does.

use super::literal::Hint;
use super::names::Usage;
use crate::frontend::check::Checker;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::items::function::Role;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::syntax::{self, At, Target};
use crate::frontend::tree::{Check, Claim, Kind, Node, Var, VarKind};
use crate::frontend::types::{Absence, BOOL, Plain, Ty};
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
        // The array methods that give their receiver return only its place.
        if span.is_built_in() {
            return ty;
        }
        if self.out.types.measure(ty).holds.unsized_array {
            let is_kernel = self.kernel.is_some() && self.frame.function == self.kernel;
            let error = if is_kernel {
                errors::kernel_returns_array(span)
            } else {
                errors::returns_unsized_array(span, &self.show(ty))
            };
            return self.refuse(error).ty;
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
            Some(expr) if matches!(result, None | Some(Ty::Void)) && self.is_discard(expr) => self.effect(expr),
            Some(expr)
                if is_statement(expr) && (result == Some(Ty::Void) || result.is_none() && !self.gives_update(expr)) =>
            {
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

    /// Whether an arrow whose body is the assignment or update `expr` returns its value. An export's
    /// type is the host's to see, and an object that no one asked for would only be shared.
    fn gives_update(&mut self, expr: &'a Expr) -> bool {
        let is_for_host =
            self.frame.function.is_some_and(|id| matches!(self.functions[id].role, Role::Exported | Role::Entry));
        let target = match syntax::unparenthesized(expr) {
            Expr::Assign(assignment) => Target::assigned(&assignment.left),
            _ => return !is_for_host,
        };
        let is_value = |checker: &mut Self| {
            let ty = checker.destination(target, Usage::Write).as_typed().ty;
            !ty.is_object() && !ty.is_error()
        };
        !is_for_host && self.peek(is_value)
    }

    /// `None` if it gives no value.
    fn return_value(&mut self, expr: &'a Expr) -> Option<NodeId> {
        let mut result = self.frame.instance.result;
        self.frame.outermost = Outermost { span: syntax::unparenthesized(expr).at(), is_dropped: false };
        // An inferred key type is the union of all that is returned.
        let keys = result.filter(|ty| self.frame.inferred_result.is_some() && matches!(ty.present(), Ty::Key(_)));
        let mut typed = self.operand(expr, result.filter(|_| keys.is_none()).map_or(Hint::None, Hint::Type));
        // Another variant may have another result.
        if self.is_excused() && !typed.ty.is_number() && !matches!(typed.ty, Ty::Absent(_) | Ty::Key(_)) {
            return None;
        }
        if self.frame.inferred_result.is_some() && !matches!(typed.ty, Ty::Void | Ty::Absent(_)) {
            typed = self.read(typed);
            result = self.widened_result(result, &typed);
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

        // A later `return` may yet make the result a float or a declared integer.
        let waits =
            self.frame.inferred_result.is_some() && wanted.present().is_plain() && typed.ty.present().is_plain();
        Some(if waits { typed } else { self.coerce(typed, wanted) }.node)
    }

    /// The inferred result, once `typed` is returned too.
    fn widened_result(&mut self, result: Option<Ty<'a>>, typed: &Typed<'a>) -> Option<Ty<'a>> {
        let own = self.own_type(typed);
        let Some(known) = result else {
            let is_for_host =
                self.frame.function.is_some_and(|id| matches!(self.functions[id].role, Role::Exported | Role::Entry));
            let ty = if is_for_host { self.with_declared_structs(own, typed.span) } else { own };
            return Some(self.require_result(ty, typed.span));
        };
        let payload = match (known.present(), own.present()) {
            (Ty::Key(known), Ty::Key(more)) => self.out.types.keys(&[known, more]),
            (adopted @ Ty::Plain(Plain::Adopted(_)), _) => adopted,
            (Ty::Plain(_), adopted @ Ty::Plain(Plain::Adopted(_))) => adopted,
            (Ty::Plain(known), Ty::Plain(more)) if known != more => Ty::Plain(known.with(more)),
            (Ty::Plain(_), number) if number.is_number() => number,
            (same, _) => same,
        };
        Some(self.out.types.optional(payload, known.absence()))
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
        let is_stray = flow.reachable && flow.is_stray && !flow.discarded;
        let falls_off = flow.reachable && !flow.discarded && !is_stray && self.frame.construction.is_none();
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
        if is_stray && needs_value {
            let is_covered = self.literal(BOOL, name, false);
            self.emit(Kind::Checked(is_covered.node, Check::Holds(Claim::Covered)), name);
        }
        for id in std::mem::take(&mut self.frame.untyped) {
            let Var { ref name, span, ty, .. } = self.out.vars[id];
            if matches!(ty, Ty::Absent(_)) {
                self.report(errors::local_has_no_type(span, name));
            }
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
        let value = self.typed_node(value);
        self.frame.instance.body[node].kind = if result == Ty::Void {
            let exit = self.void_node(Kind::Return(None), span);
            Kind::Block(self.node_list([value.node, exit]))
        } else {
            Kind::Return(Some(self.convert(value, result).node))
        };
    }
}
