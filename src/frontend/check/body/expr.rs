//! Checks an expression of any kind.

use super::literal::Hint;
use super::names::Usage;
use crate::budget::Cost;
use crate::frontend::builtins::{Builtin, Op};
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed, Typing};
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::syntax::{self, At, FunctionSyntax, NumberLiteral};
use crate::frontend::tree::{Check, Claim, Effects, Instance, Kind, VarKind};
use crate::frontend::types::{Absence, BOOL, Plain, Ty};
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    /// Checks `expr` without reading it, so it may be a place, a function or a call with no result.
    pub fn operand(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        let expr = syntax::unparenthesized(expr);
        let span = expr.at();
        if !self.visit(span) {
            return Typed::error(span);
        }
        let typed = match expr {
            Expr::Ident(name) => {
                let typed = self.name(name, Usage::Read);
                self.narrow(typed)
            }
            Expr::Lit(ast::Lit::Num(number)) => self.number_literal(NumberLiteral::new(number), span, hint),
            _ => with_stack(|| self.dispatch(expr, span, hint)),
        };
        self.spend(self.out.types.width(typed.ty), Cost::Step);
        Typed { span, ..typed }
    }

    pub fn value(&mut self, expr: &'a Expr, hint: Hint<'a>) -> Typed<'a> {
        let typed = self.operand(expr, hint);
        self.read(typed)
    }

    pub fn expect(&mut self, expr: &'a Expr, ty: Ty<'a>) -> Typed<'a> {
        let typed = self.value(expr, Hint::Type(ty));
        self.coerce(typed, ty)
    }

    /// Takes the value of `typed`. An object or a texture stays a place.
    pub fn read(&mut self, typed: Typed<'a>) -> Typed<'a> {
        match (typed.ty, self.kind(typed.node)) {
            (Ty::Void | Ty::Function(_) | Ty::Atomic(_) | Ty::RayQuery { .. }, _) => self.refuse_as_value(&typed),
            (Ty::Plain(Plain::Adopted(scalar)), _) => {
                Typed { typing: Typing::Adopted, ..self.read(Typed { ty: Ty::Scalar(scalar), ..typed }) }
            }
            (_, Kind::Local(_) | Kind::Global(_)) if typed.constant.is_some() => typed,
            // A texture is a place itself, but which one a field holds may change.
            (ty, _) if ty.is_handle() && !self.lies_in_object(typed.node) => typed,
            (ty, kind) if kind.is_place() && !ty.is_object() && !matches!(ty, Ty::Absent(_)) => {
                let node = self.known_node(Kind::Read(typed.node), ty, typed.span, typed.constant.clone()).node;
                Typed { node, ..typed }
            }
            _ => typed,
        }
    }

    fn lies_in_object(&self, mut node: NodeId) -> bool {
        while let Kind::Part(whole, _)
        | Kind::Index(whole, _)
        | Kind::Narrowed(whole)
        | Kind::Pin(whole)
        | Kind::Pinned(whole) = self.kind(node)
        {
            if self.out.types[self.tree()[whole].ty].is_object() {
                return true;
            }
            node = whole;
        }
        false
    }

    /// The place that `typed` is read from, or else `typed` itself.
    pub fn unread(&self, typed: Typed<'a>) -> Typed<'a> {
        if let Kind::Read(node) = self.kind(typed.node) { Typed { node, ..typed } } else { typed }
    }

    #[cold]
    fn refuse_as_value(&mut self, typed: &Typed<'a>) -> Typed<'a> {
        let is_method = |callee: &Instance| {
            let takes_this = callee.parameters.first().is_some_and(|first| self.out.vars[*first].kind == VarKind::This);
            takes_this || callee.span.is_built_in()
        };
        let error = match (typed.ty, self.outcome(typed.node)) {
            (Ty::Function(_), _) => errors::function_as_value,
            (Ty::Atomic(_), _) => errors::atomic_read_directly,
            (Ty::RayQuery { .. }, _) => errors::ray_query_is_no_value,
            (_, Kind::Builtin(Builtin { op: Op::Barrier(_), .. }, _)) => errors::barrier_as_value,
            (_, Kind::Call(callee, ..)) if is_method(&self.out.instances[callee]) => errors::void_method_as_value,
            _ => errors::void_as_value,
        };
        self.refuse(error(typed.span))
    }

    /// What `node` comes to, past the nodes that defaults and `?.` put around a call.
    pub fn outcome(&self, mut node: NodeId) -> Kind {
        loop {
            node = match self.kind(node) {
                Kind::Block(list) if let Some(last) = self.tree()[list].last() => *last,
                Kind::If(_, inner, _) | Kind::Convert(inner) => inner,
                other => return other,
            }
        }
    }

    fn dispatch(&mut self, expr: &'a Expr, span: Span, hint: Hint<'a>) -> Typed<'a> {
        match expr {
            Expr::Member(_) | Expr::Call(_) | Expr::New(_) | Expr::OptChain(_) => self.chain(expr, hint).0,
            Expr::Unary(_) if let Some(number) = NumberLiteral::of(expr) => self.number_literal(number, span, hint),
            Expr::Unary(_) | Expr::Lit(_) if let Some(value) = syntax::bigint(expr) => self.bigint(value, span, hint),
            Expr::Bin(binary) if matches!(binary.op, ast::BinaryOp::LogicalAnd | ast::BinaryOp::LogicalOr) => {
                self.logical_value(binary, hint).typed
            }
            Expr::Unary(_) | Expr::Bin(_) if let Some(condition) = self.narrowing_test(expr) => condition.typed,
            Expr::Unary(unary) => self.unary(unary, hint),
            Expr::Bin(binary) => self.binary(binary, hint),
            Expr::Cond(conditional) => self.conditional(conditional, hint),
            Expr::TsConstAssertion(inner) => self.operand(&inner.expr, hint),
            Expr::Lit(ast::Lit::Str(string)) => self.key(syntax::text(string), span, hint),
            Expr::Lit(ast::Lit::Bool(literal)) => self.literal(BOOL, span, literal.value),
            Expr::Lit(ast::Lit::Null(_)) => self.node(Kind::Nothing, Ty::Absent(Absence::NULL), span),
            Expr::This(_) => self.this(span),
            Expr::Array(list) => self.list(list, hint),
            Expr::Object(object) => self.object_literal(object, hint),
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Update(update) => self.update(update, !update.prefix),
            Expr::SuperProp(member) => {
                let reference = self.super_member(member, Usage::Read);
                self.get(reference)
            }
            Expr::Seq(ast::SeqExpr { exprs, .. }) => self.sequence(|checker| {
                exprs[..exprs.len() - 1].iter().for_each(|earlier| checker.effect(earlier));
                Typed { constant: None, access: Access::Nothing, ..checker.value(&exprs[exprs.len() - 1], hint) }
            }),
            Expr::TsAs(ast::TsAsExpr { expr, type_ann, .. })
            | Expr::TsSatisfies(ast::TsSatisfiesExpr { expr, type_ann, .. })
            | Expr::TsTypeAssertion(ast::TsTypeAssertion { expr, type_ann, .. }) => self.claim_type(expr, type_ann),
            Expr::TsNonNull(inner) => {
                let typed = self.operand(&inner.expr, hint);
                self.claim_presence(typed, span)
            }
            _ => match FunctionSyntax::expression(expr) {
                Some(function) => {
                    let callable = self.closure("callback", span, function, None);
                    self.node(Kind::Nothing, Ty::Function(callable), span)
                }
                None => self.javascript_only(expr),
            },
        }
    }

    fn javascript_only(&mut self, expr: &Expr) -> Typed<'a> {
        let error = match expr {
            Expr::Tpl(_) | Expr::TaggedTpl(_) => errors::template_string,

            Expr::Lit(_) => errors::regular_expression,
            Expr::Await(_) | Expr::Yield(_) => errors::await_or_yield,
            Expr::Class(_) => errors::class_expression,
            Expr::TsInstantiation(_) => errors::type_arguments_without_call,
            _ => errors::javascript_expression,
        };
        self.refuse(error(expr.at()))
    }

    /// `typed!`. On a GPU an absent value gives zeros.
    fn claim_presence(&mut self, typed: Typed<'a>, span: Span) -> Typed<'a> {
        let inner = match typed.ty {
            Ty::Optional(inner, _) => *inner,
            Ty::Absent(_) => return self.refuse(errors::object_may_be_absent(span, &self.show(typed.ty))),
            _ => return typed,
        };
        self.involves(Effects::WORK);
        let (pin, pinned) = self.pin(&self.unread(typed));
        let (is_present, payload) = (self.is_not(pin, Absence::BOTH, span), self.narrowed(&pinned, inner));
        self.sequence(|checker| {
            checker.emit(Kind::Checked(is_present.node, Check::Holds(Claim::Present)), span);
            let value = checker.read(payload);
            if inner.is_object() { value } else { Typed { access: Access::Nothing, ..value } }
        })
    }

    fn claim_type(&mut self, expr: &'a Expr, written: &'a ast::TsType) -> Typed<'a> {
        let ty = self.annotation(written);
        let typed = self.value(expr, Hint::Type(ty));
        if ty.is_error() || typed.ty.is_error() {
            return Typed::error(typed.span);
        }
        // A claim types what has no declared type yet.
        let is_untyped = typed.ty.is_plain() || typed.typing == Typing::Literal || self.is_undeclared(typed.ty);
        if typed.ty.held().fits(ty.held()) || typed.ty == ty.present() || is_untyped && self.takes_as_is(&typed, ty) {
            let ty = if typed.ty.absence().is_possible() { ty } else { ty.present() };
            return Typed { typing: Typing::Declared, access: Access::Nothing, ..self.coerce(typed, ty) };
        }
        if let (Ty::Struct(union), Ty::Struct(member)) = (typed.ty, ty)
            && self.member_for(member, union) == Some(member)
            && self.known_members(&typed).is_some_and(|known| known == [member])
        {
            return self.as_member(typed, ty);
        }
        if typed.ty.present() == ty {
            return self.claim_presence(typed, written.at());
        }
        let (found, wanted) = (self.show(typed.ty), self.show(ty));
        self.refuse(errors::claim_cannot_convert(typed.span.to(written.at()), &found, &wanted, ty))
    }
}
