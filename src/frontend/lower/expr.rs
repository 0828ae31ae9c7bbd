//! Expressions, evaluated left to right.

use super::function::Body;
use super::place::{Place, Root, Value};
use crate::frontend::check::{Fact, GlobalKind, Meaning};
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::types::{Length, Scalar, Ty, U32};
use naga::{Expression, Statement};
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Body<'_, '_, 'a> {
    pub fn operand(&mut self, expr: &'a Expr) -> Place<'a> {
        let expr = syntax::unparenthesized(expr);
        let fact = self.fact(expr.at());
        if self.module.size + self.code.function.expressions.len() > crate::limits::EXPRESSIONS {
            return Place::nothing(fact.whole_ty());
        }
        let place = crate::stack::with_stack(|| match fact.chain {
            Some(ty) => self.chain(expr, *ty),
            None => self.link(expr),
        });
        self.held(place, fact)
    }

    /// `place`, or a copy of its object if later operands may replace it.
    pub fn held(&mut self, place: Place<'a>, fact: &Fact<'a>) -> Place<'a> {
        let Some(name) = fact.held.filter(|name| self.plan.snapshots.contains(name)) else { return place };
        let value = self.load(&place);
        self.bind_own(name, value);
        self.bindings[&name].0.clone()
    }

    pub fn value(&mut self, expr: &'a Expr) -> Value<'a> {
        let place = self.operand(expr);
        self.at(expr, |body| body.read(&place))
    }

    pub fn expect(&mut self, expr: &'a Expr, ty: Ty<'a>) -> Value<'a> {
        let place = self.operand(expr);
        self.at(expr, |body| body.convert(place, ty))
    }

    /// Gives what `work` emits the span of `expr`.
    pub fn at<T>(&mut self, expr: &Expr, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.code.span, expr.at().into());
        let result = work(self);
        self.code.span = outer;
        result
    }

    /// Evaluates `expr` only for what it does.
    pub fn effect(&mut self, expr: &'a Expr) {
        let expr = syntax::unparenthesized(expr);
        if let Expr::Seq(sequence) = expr {
            return sequence.exprs.iter().for_each(|part| self.effect(part));
        }
        match (self.fact(expr.at()), CallSyntax::of(expr)) {
            (Fact { constant: Some(_), .. }, _) => {}
            (Fact { meaning: Meaning::Builtin(builtin), .. }, Some((call, _))) if !super::builtin::acts(builtin.op) => {
                call.arguments.iter().for_each(|argument| self.effect(&argument.expr));
            }
            _ => _ = self.operand(expr),
        }
    }

    /// An expression, which may be a link of an optional chain.
    pub fn link(&mut self, expr: &'a Expr) -> Place<'a> {
        let span = expr.at();
        let (fact, outer) = (self.fact(span), std::mem::replace(&mut self.code.span, span.into()));
        let place = match &fact.constant {
            // A table is named in the module, and not written out at each use.
            Some(value) if !(fact.ty.is_object() && matches!(fact.meaning, Meaning::Global(_))) => {
                self.constant(value, fact.ty).into()
            }
            _ => self.evaluate(expr, fact),
        };
        self.code.span = outer;
        self.narrow(place, fact)
    }

    pub fn narrow(&mut self, place: Place<'a>, fact: &Fact<'a>) -> Place<'a> {
        match (place.ty, fact.ty) {
            (Ty::Optional(..), _) if fact.narrowed => self.part(place, 0),
            (Ty::Optional(..), ty @ Ty::Optional(..)) => Place { ty, ..place },
            _ => place,
        }
    }

    fn evaluate(&mut self, expr: &'a Expr, fact: &Fact<'a>) -> Place<'a> {
        if let Some(inner) = syntax::wrapped(expr) {
            return self.operand(inner);
        }
        if let Some(place) = self.named(fact) {
            return place;
        }
        if let Meaning::Discard = fact.meaning {
            self.code.push(Statement::Kill);
            return Place::nothing(Ty::Void);
        }
        if let Some((member, optional)) = syntax::member_access(expr) {
            return self.member(member, optional, fact);
        }
        if let Some((call, callee)) = CallSyntax::of(expr) {
            return self.call(
                call,
                callee.filter(|_| !expr.is_new()),
                expr.as_call().is_some_and(|call| call.callee.is_super_()),
                fact,
            );
        }
        match expr {
            Expr::Array(list) => self.elements(list.elems.iter().flatten(), fact.ty).into(),
            Expr::Object(object) => self.object_literal(object, fact).into(),
            Expr::Unary(unary) => self.unary(unary).into(),
            Expr::Bin(binary) => self.binary(binary, fact).into(),
            Expr::Cond(conditional) => self.conditional(conditional, fact).into(),
            Expr::Assign(assignment) => self.assignment(assignment, fact),
            Expr::Update(update) => self.update(update).into(),
            Expr::SuperProp(_) => self.select_member(None, fact),
            Expr::Seq(ast::SeqExpr { exprs, .. }) => {
                exprs[..exprs.len() - 1].iter().for_each(|earlier| self.effect(earlier));
                Place { constant: None, ..self.operand(&exprs[exprs.len() - 1]) }
            }
            _ => Place::nothing(fact.ty),
        }
    }

    /// The variable, global or function that `fact` says an expression names.
    pub fn named(&mut self, fact: &Fact<'a>) -> Option<Place<'a>> {
        match fact.meaning {
            Meaning::Var(id) => Some(self.bindings[&id].0.clone()),
            Meaning::Global(id) => {
                let global = &self.checked.globals[id];
                let root = match global.kind {
                    GlobalKind::Constant(_) => Root::Value(self.global(id)),
                    GlobalKind::Override(_) => Root::Local(self.global(id)),
                    _ => Root::Global(id),
                };
                Some(Place::new(root, global.ty))
            }
            _ => matches!(fact.ty, Ty::Function(_)).then(|| Place::nothing(fact.ty)),
        }
    }

    pub fn member(&mut self, member: &'a ast::MemberExpr, optional: bool, fact: &Fact<'a>) -> Place<'a> {
        let object = self.object_of(member, optional, fact);
        match (&member.prop, &fact.meaning, object) {
            (ast::MemberProp::Computed(index), Meaning::Plain, Some(object)) => {
                let index = match object.ty {
                    Ty::Record(key @ Ty::Key(_), ..) => self.expect(&index.expr, *key),
                    _ => self.value(&index.expr),
                };
                self.indexed(object, index)
            }
            (.., object) => self.select_member(object, fact),
        }
    }

    /// The object left of the dot, unless that is a class.
    pub fn object_of(&mut self, member: &'a ast::MemberExpr, optional: bool, fact: &Fact<'a>) -> Option<Place<'a>> {
        let is_static = matches!(&fact.meaning, Meaning::Accessor(get, set) if get.iter().chain(set).all(|call| matches!(call.receiver, crate::frontend::check::Receiver::None)));
        (!is_static).then(|| self.object(&member.obj, optional))
    }

    /// The member of `object` that `fact` names.
    pub fn select_member(&mut self, object: Option<Place<'a>>, fact: &Fact<'a>) -> Place<'a> {
        match (&fact.meaning, object) {
            (Meaning::Accessor(Some(getter), _), object) => {
                let given = self.receiver(getter, object).into_iter().collect();
                self.call_with(getter, given, fact.ty)
            }
            (Meaning::Part(index), Some(object)) => self.part(object, *index),
            (Meaning::Swizzle(swizzle), Some(vector)) => vector.swizzled(swizzle.lanes()),
            (Meaning::Length, Some(array)) => Place { constant: None, ..self.length(&array).into() },
            _ => Place::nothing(fact.ty),
        }
    }

    pub fn length(&mut self, array: &Place<'a>) -> Value<'a> {
        let length = self.checked.types.list_length(array.ty).map(|count| Length::Fixed(count as u32));
        match length.or(array.ty.indexed().map(|(_, length)| length)) {
            Some(Length::Fixed(count)) => self.number(Scalar::I32, count.into()),
            Some(Length::Override(id)) => {
                let variable = Place::new(Root::Local(self.global(id)), self.checked.globals[id].ty);
                let count = self.load(&variable);
                self.cast(count, Scalar::U32)
            }
            _ => {
                let pointer = self.access(array);
                Value::new(self.code.emit(Expression::ArrayLength(pointer), &[pointer]), U32)
            }
        }
    }
}
