//! `?:` and `??`, which give one of two values.

use super::literal::Hint;
use super::open::{Form, Operand, Rank};
use crate::frontend::check::Checker;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::{Effects, Kind};
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

/// A `?:` whose parts have been checked.
pub struct Choice<'a> {
    test: Typed<'a>,
    /// In the order in which they were checked.
    pub arms: [Operand<'a>; 2],
    /// Whether that is the reverse of how they are written.
    is_swapped: bool,
    /// What the arms involve.
    effects: Effects,
    span: Span,
}

impl<'a> Checker<'a, '_> {
    pub fn conditional(&mut self, conditional: &'a ast::CondExpr, hint: Hint<'a>) -> Operand<'a> {
        let (test, holds, fails) = self.condition(&conditional.test);
        // An object or a list takes its type from the other arm. Only one arm runs, so they have no order.
        let is_literal = |expr: &Expr| matches!(syntax::unparenthesized(expr), Expr::Object(_) | Expr::Array(_));
        let is_swapped = is_literal(&conditional.cons) && !is_literal(&conditional.alt);
        let mut arms = [(&*conditional.cons, holds), (&*conditional.alt, fails)];
        arms.rotate_left(is_swapped.into());
        let [(first, first_flow), (second, second_flow)] = arms;
        let (arms, effects) = self.with_effects(|checker| {
            checker.frame.flow = first_flow;
            let first = checker.open_value(first, hint);
            let after_first = std::mem::replace(&mut checker.frame.flow, second_flow);
            let hint = if let Operand::Typed(first) = &first { checker.hint_for_other_arm(first, hint) } else { hint };
            let second = checker.open_value(second, hint);
            checker.frame.flow.join(after_first);
            [first, second]
        });
        let (rank, span) = (arms[0].rank().max(arms[1].rank()), conditional.at());
        let choice = Choice { test, arms, is_swapped, effects, span };
        match rank {
            Rank::Typed => self.settle_choice(choice, hint).into(),
            _ => Operand::open(rank, span, Form::Choice(Box::new(choice))),
        }
    }

    fn hint_for_other_arm(&self, leader: &Typed<'a>, hint: Hint<'a>) -> Hint<'a> {
        let keeps_hint =
            hint != Hint::None && leader.ty.scalar().is_none() || matches!(leader.ty, Ty::Absent(_) | Ty::Key(_));
        if keeps_hint { hint } else { self.hint_beside(leader, hint) }
    }

    pub fn settle_choice(&mut self, choice: Choice<'a>, hint: Hint<'a>) -> Typed<'a> {
        let Choice { test, mut arms, mut is_swapped, effects, span } = choice;
        if arms[0].follows(&arms[1]) {
            arms.reverse();
            is_swapped = !is_swapped;
        }
        let [leader, other] = arms;
        let leader = self.settle_value(leader, hint);
        let other = self.settle_value(other, self.hint_for_other_arm(&leader, hint));
        let (ty, inferred) = (self.common_type(&leader, &other, hint, span), leader.inferred && other.inferred);
        if test.ty.is_error() || ty.is_error() {
            return Typed::error(span);
        }
        let (accept, reject) = if is_swapped { (other, leader) } else { (leader, other) };
        if let Some(truth) = test.truth() {
            return Typed { inferred, ..self.only_choice(if truth { accept } else { reject }, ty, span) };
        }
        let [accept, reject] = [accept, reject].map(|arm| self.convert(arm, ty).node);
        // Running both arms keeps a derivative in one of them uniform.
        let holds_derivative = effects.contains(Effects::DERIVATIVE) && !effects.writes();
        let kind = match ty.lanes().is_some() && (effects.is_trivial() || holds_derivative) {
            true => Kind::Select(test.node, accept, reject),
            false => Kind::If(test.node, accept, Some(reject)),
        };
        Typed { inferred, ..self.node(kind, ty, span) }
    }

    /// A choice that always gives `arm`. Its object is still put in a second place, so that what
    /// compiles does not depend on the value of a constant.
    fn only_choice(&mut self, arm: Typed<'a>, ty: Ty<'a>, span: Span) -> Typed<'a> {
        self.known_node(Kind::Convert(arm.node), ty, span, arm.constant.filter(|_| arm.ty == ty))
    }

    /// The one type that two alternatives can both become.
    fn common_type(&mut self, first: &Typed<'a>, second: &Typed<'a>, hint: Hint<'a>, span: Span) -> Ty<'a> {
        let (a, b) = (first.ty, second.ty);
        let merged = match (a.present(), b.present()) {
            (Ty::Error, _) | (_, Ty::Error) => return Ty::Error,
            (Ty::Key(left), Ty::Key(right)) if left != right => self.out.types.keys(&[left, right]),
            (Ty::Absent(_), other) => other,
            (one, other) if self.converts(one, other) && !one.fits(other) => other,
            (one, _) => one,
        };
        let mut ty = self.out.types.optional(merged, a.absence().or(b.absence()));
        let takes_both = |checker: &Self, ty| [a, b].iter().all(|arm| checker.converts(*arm, ty));
        if let Hint::Type(wanted) = hint
            && (!takes_both(self, ty) || matches!(ty, Ty::Absent(_)))
            && !self.out.types.measure(wanted).holds.unsized_array
        {
            ty = wanted;
        }
        if !takes_both(self, ty) {
            return self.refuse(errors::branches_differ_in_type(span, &self.show(a), &self.show(b))).ty;
        }
        if !self.check_conversion(first, ty) || !self.check_conversion(second, ty) {
            return Ty::Error;
        }
        self.require_value(ty, span)
    }

    pub fn coalesce(&mut self, binary: &'a ast::BinExpr, hint: Hint<'a>) -> Typed<'a> {
        let (span, left) = (binary.at(), self.value(&binary.left, hint));
        let mut present = self.fork();
        self.optional_path(&left).iter().for_each(|tested| present.exclude(tested, Absence::BOTH));
        self.frame.flow.reachable &= left.ty.absence().is_possible();
        let is_absent = matches!(left.ty, Ty::Absent(_));
        let right = self.value(&binary.right, if is_absent { hint } else { Hint::Type(left.ty) });
        self.frame.flow.join(present);
        let payload = if is_absent { right.clone() } else { Typed::stand_in(left.ty.present(), left.span) };
        let ty = self.common_type(&payload, &right, hint, span);
        match left.ty {
            _ if ty.is_error() => Typed::error(span),
            Ty::Optional(inner, _) => {
                let (pin, pinned) = self.pin(&self.unread(left));
                let (test, payload) = (self.is_not(pin, Absence::BOTH, span), self.narrowed(&pinned, *inner));
                let [accept, reject] = [self.read(payload), right].map(|arm| self.convert(arm, ty).node);
                self.node(Kind::If(test.node, accept, Some(reject)), ty, span)
            }
            Ty::Absent(_) => self.sequence(|checker| {
                checker.emit_effect(&left);
                checker.only_choice(Typed { constant: None, ..right }, ty, span)
            }),
            _ => self.only_choice(Typed { constant: None, ..left }, ty, span),
        }
    }
}
