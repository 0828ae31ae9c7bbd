//! Expressions that branch: `&&`, `||`, `?:`, `??`, `?.`, and the tests that narrow optionals.

use super::expr::Typed;
use super::flow::Flow;
use super::literal::Hint;
use super::{Checker, Meaning, Traits};
use crate::diagnostic::Code;
use crate::frontend::constant::Const;
use crate::frontend::effects::Event;
use crate::frontend::syntax::At;
use crate::frontend::types::{Absence, BOOL, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, BinaryOp, Expr};

/// Whether code with these traits is harmless, and cheaper to run than to skip.
fn is_simple(traits: Traits) -> bool {
    !traits.has(Traits::ANY_WRITE) && !traits.has(Traits::WORK) && !traits.has(Traits::DERIVATIVE)
}

impl<'a> Checker<'a, '_> {
    /// Checks a `bool`, and gives the flows where it holds and where it fails.
    fn test(&mut self, expr: &'a Expr) -> (Typed<'a>, Flow, Flow) {
        let typed = self.expect(expr, BOOL);
        match self.frame.split.take() {
            Some((span, holds, fails)) if span == typed.span => (typed, holds, fails),
            _ => (typed, self.frame.flow.clone(), self.frame.flow.clone()),
        }
    }

    /// The same, where a constant drops one side.
    pub(super) fn condition(&mut self, expr: &'a Expr) -> (Typed<'a>, Flow, Flow) {
        let (typed, mut holds, mut fails) = self.test(expr);
        holds.reachable &= typed.truth() != Some(false);
        fails.reachable &= typed.truth() != Some(true);
        (typed, holds, fails)
    }

    pub(super) fn logical(&mut self, binary: &'a ast::BinExpr) -> Typed<'a> {
        // The value of the left side that decides the whole.
        let decisive = binary.op == BinaryOp::LogicalOr;
        let (left, holds, fails) = self.condition(&binary.left);
        let (mut decided, undecided) = if decisive { (holds, fails) } else { (fails, holds) };
        let end = self.new_label();
        self.branch_to(end, &left, decisive);
        self.frame.flow = undecided;
        if left.ty.is_error() {
            self.value(&binary.right, Hint::Type(Ty::Error));
            self.arrive(end, decided);
            return left;
        }
        let ((right, holds, fails), traits) = self.with_traits(|checker| checker.test(&binary.right));
        self.arrive(end, decided.clone());
        let (same, opposite) = if decisive { (holds, fails) } else { (fails, holds) };
        decided.join(same);
        self.frame.split =
            Some(if decisive { (binary.at(), decided, opposite) } else { (binary.at(), opposite, decided) });
        let constant = left.truth().and_then(|left| if left == decisive { Some(left) } else { right.truth() });
        let meaning = if is_simple(traits) { Meaning::Eager } else { Meaning::Plain };
        Typed { meaning, ..Typed::constant(right.ty, binary.at(), constant.map(Const::from)) }
    }

    pub(super) fn conditional(&mut self, conditional: &'a ast::CondExpr, hint: Hint<'a>) -> Typed<'a> {
        let span = conditional.at();
        let (test, holds, fails) = self.condition(&conditional.test);
        let is_literal =
            |expr: &Expr| matches!(crate::frontend::syntax::unparenthesized(expr), Expr::Object(_) | Expr::Array(_));
        let swapped = self.second_leads(&conditional.cons, &conditional.alt)
            || is_literal(&conditional.cons) && !is_literal(&conditional.alt);
        let mut arms = [(&*conditional.cons, holds), (&*conditional.alt, fails)];
        arms.rotate_left(swapped.into());
        let [(first, first_flow), (second, second_flow)] = arms;
        let (other, end, place) = (self.new_label(), self.new_label(), self.new_temporary(span));
        self.branch_to(other, &test, swapped);
        let ((first, second), traits) = self.with_traits(|checker| {
            checker.frame.flow = first_flow;
            let first = checker.value(first, hint);
            checker.share(place.clone(), &first);
            let after_first = checker.jump(end);
            checker.emit(Event::Label(other));
            checker.frame.flow = second_flow;
            let keeps_hint =
                hint != Hint::None && first.ty.scalar().is_none() || matches!(first.ty, Ty::Absent(_) | Ty::Key(_));
            let second = checker.value(second, if keeps_hint { hint } else { checker.hint_beside(&first, hint) });
            checker.share(place.clone(), &second);
            checker.arrive(end, after_first);
            (first, second)
        });
        let ty = self.common_type(&first, &second, hint, span);
        let chosen = test.truth().map(|truth| if truth != swapped { &first } else { &second });
        let holds_derivative = traits.has(Traits::DERIVATIVE) && !traits.has(Traits::ANY_WRITE);
        let is_eager = ty.lanes().is_some() && (is_simple(traits) || holds_derivative);
        Typed {
            meaning: if is_eager { Meaning::Eager } else { Meaning::Plain },
            constant: chosen.filter(|chosen| chosen.ty == ty).and_then(|chosen| chosen.constant.clone()),
            place: ty.is_object().then_some(place),
            inferred: first.inferred && second.inferred,
            ..Typed::new(if test.ty.is_error() { Ty::Error } else { ty }, span)
        }
    }

    /// The one type that two alternatives can both become.
    fn common_type(&mut self, first: &Typed<'a>, second: &Typed<'a>, hint: Hint<'a>, span: Span) -> Ty<'a> {
        let (a, b) = (first.ty, second.ty);
        let merged = match (a.present(), b.present()) {
            (Ty::Error, _) | (_, Ty::Error) => return Ty::Error,
            (Ty::Key(left), Ty::Key(right)) if left != right => self.out.types.keys(&[left, right]),
            (Ty::Absent(_), other) => other,
            (one, other) => {
                if self.converts(one, other) && !super::convert::fits(one, other) {
                    other
                } else {
                    one
                }
            }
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
            let message = format!("one side is `{}` and the other is `{}`", self.show(a), self.show(b));
            return self
                .fail(Code::Mismatch, span, message, "a value has one type; convert one side, or use an `if`")
                .ty;
        }
        if !self.check_conversion(first, ty) || !self.check_conversion(second, ty) {
            return Ty::Error;
        }
        self.require_value(ty, span)
    }

    pub(super) fn coalesce(&mut self, binary: &'a ast::BinExpr, hint: Hint<'a>) -> Typed<'a> {
        let span = binary.at();
        let left = self.value(&binary.left, hint);
        let place = self.copy_to_temporary(&left);
        let (end, mut present) = (self.new_label(), self.frame.flow.clone());
        if let Some(tested) = &left.place {
            present.exclude(tested, Absence::BOTH);
        }
        let may_be_absent = left.ty.absence().is_possible();
        self.emit(if may_be_absent { Event::Fork(end) } else { Event::Jump(end) });
        self.frame.flow.reachable &= may_be_absent;
        let right =
            self.value(&binary.right, if matches!(left.ty, Ty::Absent(_)) { hint } else { Hint::Type(left.ty) });
        self.share(place.clone(), &right);
        self.arrive(end, present);
        let left =
            if matches!(left.ty, Ty::Absent(_)) { right.clone() } else { Typed { ty: left.ty.present(), ..left } };
        let ty = self.common_type(&left, &right, hint, span);
        Typed { place: ty.is_object().then_some(place), ..Typed::new(ty, span) }
    }

    /// `===` and its kin on keys and optionals.
    pub(super) fn compare_others(&mut self, op: BinaryOp, left: Typed<'a>, right: Typed<'a>, span: Span) -> Typed<'a> {
        let is_equal = matches!(op, BinaryOp::EqEq | BinaryOp::EqEqEq);
        let (mut equal, mut unequal) = (self.frame.flow.clone(), self.frame.flow.clone());
        let (is_loose, mut constant) = (matches!(op, BinaryOp::EqEq | BinaryOp::NotEq), None);
        match (left.ty.present(), right.ty.present()) {
            (Ty::Error, _) | (_, Ty::Error) => return Typed::error(span),
            (Ty::Absent(absence), _) | (_, Ty::Absent(absence)) => {
                let absence = if is_loose { Absence::BOTH } else { absence };
                for tested in [&left, &right].into_iter().filter(|side| matches!(side.ty, Ty::Optional(..))) {
                    let Some(place) = &tested.place else { continue };
                    self.emit(Event::Read(place.join(&[crate::frontend::effects::Step::PRESENCE]), tested.span));
                    unequal.exclude(place, absence);
                    equal.exclude(place, Absence::BOTH.without(absence));
                }
            }
            (a @ (Ty::Key(_) | Ty::Scalar(_)), b) if self.converts(a, b) || self.converts(b, a) => {
                for (tested, other) in [(&left, &right), (&right, &left)] {
                    if let (Some(place), Ty::Optional(..), false) =
                        (&tested.place, tested.ty, other.ty.absence().is_possible())
                    {
                        equal.exclude(place, Absence::BOTH);
                    }
                }
                constant = left
                    .number()
                    .zip(right.number())
                    .filter(|_| a == b)
                    .map(|(a, b)| Const::from((a == b) == is_equal));
            }
            (a, b) => {
                let help = match () {
                    _ if a.is_object() || b.is_object() => {
                        "objects have no address to compare; compare their fields, or their indices"
                    }
                    _ if a == b => "test that both are present first",
                    _ => "both sides must have one type",
                };
                return self.fail(
                    Code::Mismatch,
                    span,
                    format!("`{op}` cannot take `{}` and `{}`", self.show(left.ty), self.show(right.ty)),
                    help,
                );
            }
        }
        let chain = self.frame.last_chain.take();
        for (tested, other) in [(&left, &right), (&right, &left)] {
            // Only a constant is sure not to have changed what the chain saw.
            let is_fixed = other.constant.is_some() || matches!(other.ty, Ty::Absent(_)) || tested.span > other.span;
            let Some((_, passed, end)) = chain.as_ref().filter(|(at, ..)| *at == tested.span && is_fixed) else {
                continue;
            };
            let (flow, excluded) = match other.ty {
                Ty::Absent(absence) => (&mut unequal, if is_loose { Absence::BOTH } else { absence }),
                Ty::Optional(..) => continue,
                _ => (&mut equal, Absence::BOTH),
            };
            if excluded.undefined {
                passed.iter().for_each(|object| flow.exclude(object, Absence::BOTH));
                end.iter().for_each(|end| flow.exclude(end, excluded));
            }
        }
        self.frame.split = Some(if is_equal { (span, equal, unequal) } else { (span, unequal, equal) });
        Typed::constant(BOOL, span, constant)
    }

    /// A whole chain with `?.` in it.
    pub(super) fn chain(&mut self, expr: &'a Expr) -> Typed<'a> {
        let (outer, start) = (self.frame.chain.take(), self.mark());
        let passed = self.frame.passed.len();
        let (last, traits) = self.with_traits(|checker| checker.link(expr, Hint::None));
        let passed = self.frame.passed.split_off(passed);
        self.frame.last_chain = (!traits.has(Traits::ANY_WRITE))
            .then(|| (last.span, passed, last.place.clone().filter(|_| last.ty.absence().is_possible())));
        let Some((end, skipped)) = std::mem::replace(&mut self.frame.chain, outer) else { return last };
        let span = last.span;
        let last = if last.ty == Ty::Void { last } else { self.read(last) };
        let place = last.ty.is_object().then(|| {
            // The result starts anew also where the chain is cut short.
            let place = self.new_temporary(span);
            self.frame.instance.trace.events[start..].rotate_right(1);
            self.share(place.clone(), &last);
            place
        });
        self.arrive(end, skipped);
        let ty = match last.ty {
            Ty::Void => Ty::Void,
            ty => {
                let ty = self.require_value(ty, span);
                self.out.types.optional(ty, Absence::UNDEFINED)
            }
        };
        let whole = self.out.types.keep(ty);
        if let Some(fact) = self.fact(span) {
            fact.chain = Some(whole);
        }
        Typed { place, ..Typed::new(ty, span) }
    }

    /// The object left of a dot or a bracket. After `?.` it is present, or the chain has ended.
    pub(super) fn object(&mut self, expr: &'a Expr, optional: bool) -> Typed<'a> {
        let mut object = match expr {
            Expr::OptChain(_) => crate::stack::with_stack(|| self.link(expr, Hint::None)),
            _ => self.operand(expr, Hint::None),
        };
        match object.ty {
            Ty::Optional(inner, _) if optional => {
                let (end, mut skipped) = self.frame.chain.take().unwrap_or_else(|| (self.new_label(), Flow::default()));
                skipped.join(self.frame.flow.clone());
                self.frame.chain = Some((end, skipped));
                if let Some(place) = &object.place {
                    self.frame.passed.push(place.clone());
                    self.emit(Event::Read(place.join(&[crate::frontend::effects::Step::PRESENCE]), object.span));
                }
                self.emit(Event::Fork(end));
                self.involves(Traits::WORK);
                object.ty = *inner;
                object
            }
            Ty::Optional(..) | Ty::Absent(_) => {
                let message = format!("this is `{}`, so it may be absent here", self.show(object.ty));
                self.fail(
                    Code::Mismatch,
                    object.span,
                    message,
                    "test it first, or use `?.`; a call that may assign it ends an earlier test",
                )
            }
            Ty::Void | Ty::Function(_) | Ty::Atomic(_) => self.read(object),
            _ => object,
        }
    }
}
