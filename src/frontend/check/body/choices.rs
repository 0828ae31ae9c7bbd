//! `?:` and `??`, which give one of two values.

use super::literal::Hint;
use super::operators::typing_of;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::errors;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::{Effects, Kind};
use crate::frontend::types::{Absence, Scalar, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    pub fn conditional(&mut self, conditional: &'a ast::CondExpr, hint: Hint<'a>) -> Typed<'a> {
        let ((test, holds, fails), span) = (self.condition(&conditional.test), conditional.at());
        // A literal takes its type from the other arm. Only one arm runs, so they have no order.
        let is_literal = |expr: &Expr| {
            matches!(syntax::unparenthesized(expr), Expr::Object(_) | Expr::Array(_) | Expr::Lit(ast::Lit::Str(_)))
        };
        let is_swapped = is_literal(&conditional.cons) && !is_literal(&conditional.alt);
        let mut arms = [(&*conditional.cons, holds), (&*conditional.alt, fails)];
        arms.rotate_left(is_swapped.into());
        let [(first, first_flow), (second, second_flow)] = arms;
        let (mut arms, effects) = self.with_effects(|checker| {
            checker.frame.flow = first_flow;
            let first = checker.value(first, hint);
            let after_first = std::mem::replace(&mut checker.frame.flow, second_flow);
            let second = checker.value(second, hint_for_other_arm(first.ty, hint));
            checker.frame.flow.join(after_first);
            [first, second]
        });
        let typing = typing_of(&arms);
        if let Some(truth) = test.truth()
            && let Some(only) = self.only_arm(&arms, usize::from(truth == is_swapped), hint, span)
        {
            return only;
        }
        let ty = self.common_type(&mut arms, hint, span);
        if test.ty.is_error() || ty.is_error() {
            return Typed::error(span);
        }
        arms.rotate_left(is_swapped.into());
        let [accept, reject] = arms;
        if let Some(truth) = test.truth() {
            return Typed { typing, ..self.only_choice(if truth { accept } else { reject }, ty, span) };
        }
        let [accept, reject] = [accept, reject].map(|arm| self.convert(arm, ty).node);
        // Running both arms keeps a derivative in one of them uniform.
        let holds_derivative =
            effects.contains(Effects::DERIVATIVE) && !effects.writes() && !effects.contains(Effects::RISK);
        let kind = match (ty.lanes().is_some() || ty.is_plain()) && (effects.is_trivial() || holds_derivative) {
            true => Kind::Select(test.node, accept, reject),
            false => Kind::If(test.node, accept, Some(reject)),
        };
        Typed { typing, ..self.node(kind, ty, span) }
    }

    /// The arm at `chosen` as it is, where a constant chooses it and the two need have no type in common.
    fn only_arm(&mut self, arms: &[Typed<'a>; 2], chosen: usize, hint: Hint<'a>, span: Span) -> Option<Typed<'a>> {
        let arm = Typed { access: Access::Nothing, ..arms[chosen].clone() };
        if arm.ty.is_handle() {
            return Some(arm);
        }
        let differs = self.program.has_variants
            && self.as_dropped(|checker| checker.common_type(&mut arms.clone(), hint, span)).is_error();
        differs.then(|| Typed { typing: arm.typing, ..self.only_choice(arm.clone(), arm.ty, span) })
    }

    /// A choice that always gives `arm`. Its object is still put in a second place, so that what
    /// compiles does not depend on the value of a constant.
    pub fn only_choice(&mut self, arm: Typed<'a>, ty: Ty<'a>, span: Span) -> Typed<'a> {
        let arm = self.convert(arm, ty);
        self.known_node(Kind::Convert(arm.node), arm.ty, span, arm.constant)
    }

    /// The one type that two alternatives can both become.
    pub fn common_type(&mut self, arms: &mut [Typed<'a>; 2], hint: Hint<'a>, span: Span) -> Ty<'a> {
        for scalar in [Scalar::F16, Scalar::F64] {
            let is_asked =
                hint.ty() == Some(Ty::Scalar(scalar)) && arms.iter().any(|arm| matches!(arm.ty, Ty::Absent(_)));
            if is_asked || arms.iter().any(|arm| arm.ty.present() == Ty::Scalar(scalar)) {
                arms.iter_mut().for_each(|arm| *arm = self.adapt(arm.clone(), scalar));
            }
        }
        let [first, second] = &*arms;
        let (a, b) = (first.ty, second.ty);
        let merged = match (a.present(), b.present()) {
            (Ty::Error, _) | (_, Ty::Error) => return Ty::Error,
            (Ty::Key(left), Ty::Key(right)) if left != right => self.out.types.keys(&[left, right]),
            (Ty::Plain(one), Ty::Plain(other)) => Ty::Plain(if one == other { one.copied() } else { one.with(other) }),
            (Ty::Plain(plain), Ty::Absent(_)) | (Ty::Absent(_), Ty::Plain(plain)) => Ty::Plain(plain.copied()),
            (Ty::Absent(_), other) | (other, Ty::Plain(_)) => other,
            (one, other) if self.converts(one, other) && !one.fits(other) => other,
            (one, _) => one,
        };
        let mut ty = self.out.types.optional(merged.held(), a.absence().or(b.absence()));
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
        let left = self.value(&binary.left, hint);
        self.or_else(left, Absence::BOTH, &binary.right, hint, binary.at())
    }

    /// `left`, or `fallback` if that is absent in one of the `ways`.
    pub fn or_else(
        &mut self,
        left: Typed<'a>,
        ways: Absence,
        fallback: &'a Expr,
        hint: Hint<'a>,
        span: Span,
    ) -> Typed<'a> {
        let mut present = self.fork();
        self.optional_path(&left).iter().for_each(|tested| present.exclude(tested, ways));
        let kept_absence = left.ty.absence().without(ways);
        let may_fall_back = kept_absence != left.ty.absence();
        self.frame.flow.reachable &= may_fall_back;
        let is_absent = matches!(left.ty, Ty::Absent(_)) && !kept_absence.is_possible();
        let right = self.value(fallback, if is_absent { hint } else { Hint::Type(left.ty) });
        self.frame.flow.join(present);
        if !may_fall_back && (right.ty.is_error() || left.ty.is_handle()) {
            return Typed { access: Access::Nothing, ..left };
        }
        let kept = self.out.types.optional(left.ty.present(), kept_absence);
        let mut arms = [if is_absent { right.clone() } else { Typed::stand_in(kept, left.span) }, right];
        let (ty, [_, right]) = (self.common_type(&mut arms, hint, span), arms);
        match left.ty {
            _ if ty.is_error() => Typed::error(span),
            Ty::Optional(..) if may_fall_back => {
                let (pin, pinned) = self.pin(&self.unread(left));
                let (test, payload) = (self.is_not(pin, ways, span), self.narrowed(&pinned, kept));
                let [accept, reject] = [self.read(payload), right].map(|arm| self.convert(arm, ty).node);
                self.node(Kind::If(test.node, accept, Some(reject)), ty, span)
            }
            _ if is_absent => self.sequence(|checker| {
                checker.emit_effect(&left);
                checker.only_choice(Typed { constant: None, ..right }, ty, span)
            }),
            _ => self.only_choice(Typed { constant: None, ..left }, ty, span),
        }
    }
}

fn hint_for_other_arm<'a>(leader: Ty<'a>, hint: Hint<'a>) -> Hint<'a> {
    let keeps_hint = hint != Hint::None && leader.scalar().is_none()
        || matches!(leader, Ty::Absent(_) | Ty::Plain(_) | Ty::Key([_]));
    if keeps_hint { hint } else { Hint::Type(leader) }
}
