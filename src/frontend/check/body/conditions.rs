//! The tests that narrow optionals: `!`, `&&`, `||` and the equalities.

use super::chains::ChainPaths;
use super::flow::{Flow, Path};
use super::literal::Hint;
use super::operators::Operation;
use crate::Few;
use crate::frontend::check::Checker;
use crate::frontend::check::typed::{Access, Typed};
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::{Effects, Kind};
use crate::frontend::types::{Absence, BOOL, BinaryOp, F64, Scalar, Ty, UnaryOp};
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Expr};

/// A checked test.
pub struct Condition<'a> {
    pub typed: Typed<'a>,
    /// The flows where it holds and where it fails, if they may differ from the current one.
    pub split: Option<(Flow, Flow)>,
}

impl<'a> From<Typed<'a>> for Condition<'a> {
    fn from(typed: Typed<'a>) -> Self {
        Self { typed, split: None }
    }
}

/// One side of an equality.
struct Compared<'a> {
    typed: Typed<'a>,
    /// Its path, unless a later operand may have assigned that.
    path: Option<Path>,
    /// What is present if it is, where it is a `?.` chain.
    chain: Option<ChainPaths>,
}

impl<'a> Checker<'a, '_> {
    /// Checks a condition, and gives its truth and the flows where it holds and where it fails. A constant drops one.
    pub fn condition(&mut self, expr: &'a Expr) -> (Typed<'a>, Flow, Flow) {
        let (typed, mut holds, mut fails) = self.test(expr);
        holds.reachable &= typed.truth() != Some(false);
        fails.reachable &= typed.truth() != Some(true);
        (typed, holds, fails)
    }

    fn test(&mut self, expr: &'a Expr) -> (Typed<'a>, Flow, Flow) {
        let Condition { typed, split } = self.tested(expr);
        let (holds, fails) = split.unwrap_or_else(|| (self.fork(), self.fork()));
        (self.truth_of(typed), holds, fails)
    }

    /// An expression of any type, with what its truth would show.
    pub fn tested(&mut self, expr: &'a Expr) -> Condition<'a> {
        let expr = syntax::unparenthesized(expr);
        if let Some(condition) = self.visit(expr.at()).then(|| with_stack(|| self.narrowing_test(expr))).flatten() {
            return condition;
        }
        let (typed, chain) = self.side(expr, Hint::None);
        self.with_truth(typed, chain)
    }

    /// What the truth of a checked value shows: that it is present, or what a union is.
    pub fn with_truth(&mut self, typed: Typed<'a>, chain: Option<ChainPaths>) -> Condition<'a> {
        let chain = chain.into_iter().flat_map(|chain| chain.passed.into_iter().chain(chain.end));
        let present: Few<_> = self.optional_path(&typed).into_iter().chain(chain).collect();
        let tag = (typed.ty == BOOL || typed.ty.is_number()).then(|| self.tag_of(&typed)).flatten();
        let split = (!present.is_empty() || tag.is_some()).then(|| {
            let (mut holds, mut fails) = (self.fork(), self.fork());
            present.iter().for_each(|path| holds.exclude(path, Absence::BOTH));
            tag.into_iter().for_each(|tag| self.split_by_tag(&tag, 0., &mut fails, &mut holds));
            (holds, fails)
        });
        Condition { typed, split }
    }

    /// Checks `expr` if its operator is one that narrows.
    pub fn narrowing_test(&mut self, expr: &'a Expr) -> Option<Condition<'a>> {
        use ast::BinaryOp::{EqEq, EqEqEq, LogicalAnd, LogicalOr, NotEq, NotEqEq};
        match expr {
            Expr::Unary(unary) if unary.op == ast::UnaryOp::Bang => {
                let Condition { typed, split } = self.tested(&unary.arg);
                let truth = if let Ty::Vector(_, Scalar::Bool) = typed.ty { typed } else { self.truth_of(typed) };
                let typed = self.not(Typed { span: unary.at(), ..truth });
                Some(Condition { typed, split: split.map(|(holds, fails)| (fails, holds)) })
            }
            Expr::Bin(binary) if matches!(binary.op, LogicalAnd | LogicalOr) => Some(self.logical(binary)),
            Expr::Bin(binary) if matches!(binary.op, EqEq | EqEqEq | NotEq | NotEqEq) => Some(self.equality(binary)),
            _ => None,
        }
    }

    /// `&&` or `||` where only its truth counts.
    fn logical(&mut self, binary: &'a ast::BinExpr) -> Condition<'a> {
        // The value of the left side that decides the whole.
        let (decisive, span) = (binary.op == ast::BinaryOp::LogicalOr, binary.at());
        let ((left, holds, fails), before) = self.with_effects(|checker| checker.condition(&binary.left));
        let (mut decided, undecided) = if decisive { (holds, fails) } else { (fails, holds) };
        self.frame.flow = undecided;
        if left.ty.is_error() {
            self.value(&binary.right, Hint::Type(Ty::Error));
            self.frame.flow.join(decided);
            return Typed::error(span).into();
        }
        let ((right, holds, fails), effects) = self.with_effects(|checker| checker.test(&binary.right));
        self.frame.flow.join(decided.clone());
        let (same, opposite) = if decisive { (holds, fails) } else { (fails, holds) };
        decided.join(same);
        let typed = self.short_circuit((left, before), (right, effects), decisive, span);
        Condition { typed, split: Some(if decisive { (decided, opposite) } else { (opposite, decided) }) }
    }

    /// Joins two truths. Each comes with what it involves.
    pub fn short_circuit(
        &mut self,
        (left, before): (Typed<'a>, Effects),
        (right, effects): (Typed<'a>, Effects),
        decisive: bool,
        span: Span,
    ) -> Typed<'a> {
        match left.truth() {
            Some(truth) if truth == decisive => self.literal(BOOL, span, truth),
            _ if right.ty.is_error() => Typed::error(span),
            // `isLit && SHADOWS` drops code as `SHADOWS && isLit` does.
            None if self.program.has_variants && right.truth() == Some(decisive) && !before.writes() => {
                self.literal(BOOL, span, decisive)
            }
            Some(_) => Typed { span, access: Access::Nothing, ..right },
            None if effects.is_trivial() => {
                let op = if decisive { BinaryOp::LogicalOr } else { BinaryOp::LogicalAnd };
                self.node(Kind::Binary(op, left.node, right.node), BOOL, span)
            }
            None => {
                let known = self.literal(BOOL, span, decisive).node;
                let (accept, reject) = if decisive { (known, right.node) } else { (right.node, known) };
                self.node(Kind::If(left.node, accept, Some(reject)), BOOL, span)
            }
        }
    }

    fn equality(&mut self, binary: &'a ast::BinExpr) -> Condition<'a> {
        // A string or a `bigint` takes its type from the other side, and runs nothing.
        let is_swapped = syntax::string_literal(&binary.left).is_some() || syntax::bigint(&binary.left).is_some();
        let (first, second) = if is_swapped { (&binary.right, &binary.left) } else { (&binary.left, &binary.right) };
        let (left, mut left_chain) = self.side(first, Hint::None);
        let (hint, left_path) = (Hint::Type(left.ty), self.optional_path(&left));
        // Listing the path shows afterwards whether the right side may have assigned it.
        left_path.iter().for_each(|path| self.frame.flow.exclude(path, Absence::default()));
        let ((right, right_chain), effects) = self.with_effects(|checker| checker.side(second, hint));
        let operation = self.operation(binary.op, binary.at());
        let mut chained = left_chain.as_mut().and_then(|chain| chain.tag.take());
        let tag =
            [(&left, &right), (&right, &left)].into_iter().filter(|_| !effects.writes()).find_map(|(tag, other)| {
                let (chained, value) = (chained.take(), other.number()?);
                Some((chained.or_else(|| self.tag_of(tag))?, self.rank_among(value, other.ty, tag.ty)?))
            });
        let is_numeric = |side: &Typed| side.ty.is_plain() || side.ty.scalar().is_some();
        let mut condition = if is_numeric(&left) && is_numeric(&right) {
            self.combine(operation, left, right).into()
        } else {
            let left_path = left_path.filter(|path| !effects.writes() || self.frame.flow.knows(path));
            let left = Compared { typed: left, path: left_path, chain: left_chain.filter(|_| !effects.writes()) };
            let right = Compared { path: self.optional_path(&right), typed: right, chain: right_chain };
            self.compare_others(operation, left, right)
        };
        if let Some((tag, value)) = tag {
            let (holds, fails) = condition.split.get_or_insert_with(|| (self.fork(), self.fork()));
            let (equal, unequal) = if operation.op == BinaryOp::Equal { (holds, fails) } else { (fails, holds) };
            self.split_by_tag(&tag, value, equal, unequal);
        }
        condition
    }

    pub fn side(&mut self, expr: &'a Expr, hint: Hint<'a>) -> (Typed<'a>, Option<ChainPaths>) {
        match syntax::unparenthesized(expr) {
            chain @ Expr::OptChain(_) => {
                let (typed, paths) = self.chain(chain, hint);
                (self.read(typed), paths)
            }
            other => (self.value(other, hint), None),
        }
    }

    pub fn optional_path(&mut self, typed: &Typed<'a>) -> Option<Path> {
        if let Ty::Optional(..) = typed.ty { self.path_of(typed) } else { None }
    }

    /// `===` and its kin on keys and optionals.
    fn compare_others(
        &mut self,
        operation: Operation,
        mut left: Compared<'a>,
        mut right: Compared<'a>,
    ) -> Condition<'a> {
        if left.typed.ty.present() == F64 || right.typed.ty.present() == F64 {
            (left.typed, right.typed) = (self.adapt(left.typed, Scalar::F64), self.adapt(right.typed, Scalar::F64));
        }
        let (span, is_equal) = (operation.span, operation.op == BinaryOp::Equal);
        let is_loose = matches!(operation.written, ast::BinaryOp::EqEq | ast::BinaryOp::NotEq);
        let ways = |absence| if is_loose { Absence::BOTH } else { absence };
        let (a, b) = (left.typed.ty.present(), right.typed.ty.present());
        let typed = match (a, b) {
            (Ty::Error, _) | (_, Ty::Error) => return Typed::error(span).into(),
            (_, Ty::Absent(absence)) => {
                self.compare_with_absent(left.typed.clone(), &right.typed, ways(absence), operation)
            }
            (Ty::Absent(absence), _) => self.sequence(|checker| {
                checker.emit_effect(&left.typed);
                let absent = checker.undefined(span);
                checker.compare_with_absent(right.typed.clone(), &absent, ways(absence), operation)
            }),
            (Ty::Key(_) | Ty::Scalar(_) | Ty::Plain(_), _) if self.converts(a, b) || self.converts(b, a) => {
                let common = if self.converts(a, b) { b } else { a };
                self.compare_values([left.typed.clone(), right.typed.clone()], common, is_loose, operation)
            }
            _ => {
                let (op, shown) = (operation.written.as_str(), [&left, &right].map(|side| self.show(side.typed.ty)));
                return self.refuse(errors::cannot_compare(span, op, (a, &shown[0]), (b, &shown[1]))).into();
            }
        };
        let (mut equal, mut unequal) = (self.fork(), self.fork());
        for (tested, other) in [(&left, &right), (&right, &left)] {
            let (flow, excluded) = match other.typed.ty {
                Ty::Absent(absence) => {
                    tested.path.iter().for_each(|path| equal.exclude(path, Absence::BOTH.without(ways(absence))));
                    (&mut unequal, ways(absence))
                }
                Ty::Optional(..) => continue,
                _ => (&mut equal, Absence::BOTH),
            };
            tested.path.iter().for_each(|path| flow.exclude(path, excluded));
            if let Some(ChainPaths { passed, end, .. }) = tested.chain.as_ref().filter(|_| excluded.undefined) {
                passed.iter().for_each(|object| flow.exclude(object, Absence::BOTH));
                end.iter().for_each(|end| flow.exclude(end, excluded));
            }
        }
        Condition { typed, split: Some(if is_equal { (equal, unequal) } else { (unequal, equal) }) }
    }

    /// Whether `typed` is absent in none of the `ways`.
    pub fn is_not(&mut self, typed: Typed<'a>, ways: Absence, span: Span) -> Typed<'a> {
        let place = self.unread(typed);
        self.node(Kind::IsNot(place.node, ways), BOOL, span)
    }

    pub fn not(&mut self, truth: Typed<'a>) -> Typed<'a> {
        let value = truth.constant.map(|value| value.unary(UnaryOp::Not, truth.ty));
        self.folded_node(Kind::Unary(UnaryOp::Not, truth.node), truth.ty, truth.span, value)
    }

    fn compare_with_absent(
        &mut self,
        tested: Typed<'a>,
        absent: &Typed<'a>,
        ways: Absence,
        at: Operation,
    ) -> Typed<'a> {
        let differs = self.is_not(tested, ways, at.span);
        let answer = if at.op == BinaryOp::Equal { self.not(differs) } else { differs };
        if self.is_inert(absent.node) {
            return answer;
        }
        self.sequence(|checker| {
            let answer = checker.keep(&answer);
            checker.emit_effect(absent);
            checker.read(answer)
        })
    }

    /// Compares two keys or scalars of the type `common`, either of which may be optional.
    fn compare_values(&mut self, sides: [Typed<'a>; 2], common: Ty<'a>, is_loose: bool, at: Operation) -> Typed<'a> {
        let (span, absences) = (at.span, sides.each_ref().map(|side| side.ty.absence()));
        if !absences[0].or(absences[1]).is_possible() {
            let [left, right] = sides.map(|side| self.convert(side, common));
            let same = left.number().zip(right.number()).map(|(a, b)| (a == b) == (at.op == BinaryOp::Equal));
            return self.known_node(Kind::Binary(at.op, left.node, right.node), BOOL, span, same.map(Const::from));
        }
        self.sequence(|checker| {
            let sides = sides.map(|side| checker.keep(&side));
            let join = |checker: &mut Self, op, a: Typed<'a>, b: Typed<'a>| {
                checker.node(Kind::Binary(op, a.node, b.node), BOOL, span)
            };
            let is_not = |checker: &mut Self, side: usize, ways| {
                let side = checker.again(&sides[side]);
                checker.is_not(side, ways, span)
            };
            let [left, right] = sides.each_ref().map(|side| {
                let payload =
                    if side.ty == side.ty.present() { side.clone() } else { checker.narrowed(side, side.ty.present()) };
                let value = checker.read(payload);
                if common.is_number() { value } else { checker.convert(value, common) }
            });
            let mut equal = checker.combine(checker.operation(ast::BinaryOp::EqEqEq, span), left, right);
            for side in (0..2).filter(|side| absences[*side].is_possible()) {
                let present = is_not(checker, side, Absence::BOTH);
                equal = join(checker, BinaryOp::LogicalAnd, present, equal);
            }
            // They are also equal if both are absent, and for `===` in the same way.
            let kinds: &[_] = if is_loose { &[Absence::BOTH] } else { &[Absence::NULL, Absence::UNDEFINED] };
            for &ways in kinds.iter().filter(|ways| absences.iter().all(|own| own.without(**ways) != *own)) {
                let (left, right) = (is_not(checker, 0, ways), is_not(checker, 1, ways));
                let either = join(checker, BinaryOp::LogicalOr, left, right);
                let neither = checker.not(either);
                equal = join(checker, BinaryOp::LogicalOr, neither, equal);
            }
            if at.op == BinaryOp::Equal { equal } else { checker.not(equal) }
        })
    }
}
