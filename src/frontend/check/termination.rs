//! Refuses a loop that provably never ends, since it would hang the GPU.

use super::loops::Loop;
use super::{Checker, Meaning};
use crate::diagnostic::Code;
use crate::frontend::ids::VarId;
use crate::frontend::syntax::{self, At, Target};
use crate::frontend::types::Scalar;
use crate::source::Span;
use swc_ecma_ast::{self as ast, BinaryOp, Expr, Stmt};

/// A test of the form `counter < bound`, with any ordering or with `!==`.
struct Comparison<'a> {
    counter: VarId,
    op: BinaryOp,
    bound: &'a Expr,
}

/// The variables of a loop's test, each with its count of assignments before the body.
pub type Watch = Option<Vec<(VarId, u32)>>;

/// For `counter !== bound`, where the counter must hit the bound exactly.
fn judge_inequality(
    change: BinaryOp,
    amount: f64,
    ends: Option<(f64, f64)>,
) -> Option<(Code, &'static str, &'static str)> {
    let distance =
        ends.map(|(start, bound)| bound - start).filter(|distance| *distance != 0. && change == BinaryOp::Add)?;
    match distance / amount {
        _ if amount == 0. => {
            Some((Code::EndlessLoop, "its step never changes the counter", "check the step and the start"))
        }
        ..0. => Some((Code::EndlessLoop, "its step moves the counter away from the bound", "reverse the step")),
        trips if trips.fract() != 0. && amount.fract() == 0. => {
            Some((Code::CounterOverflow, "the counter steps over the bound", "compare with `<` or `>`"))
        }
        _ => None,
    }
}

impl<'a> Checker<'a, '_> {
    fn local_at(&mut self, span: Span) -> Option<VarId> {
        let Meaning::Var(id) = self.fact(span)?.meaning else { return None };
        (self.out.vars[id].owner == self.frame.id && !self.out.vars[id].is_reference()).then_some(id)
    }

    fn comparison(&mut self, statement: &'a Stmt) -> Option<Comparison<'a>> {
        let header = statement.as_for_stmt()?;
        let test = syntax::unparenthesized(header.test.as_deref()?).as_bin()?;
        let mirrored = match test.op {
            BinaryOp::Lt => BinaryOp::Gt,
            BinaryOp::LtEq => BinaryOp::GtEq,
            BinaryOp::Gt => BinaryOp::Lt,
            BinaryOp::GtEq => BinaryOp::LtEq,
            BinaryOp::NotEq | BinaryOp::NotEqEq => test.op,
            _ => return None,
        };
        let name = match syntax::unparenthesized(header.update.as_deref()?) {
            Expr::Update(update) => update.arg.as_ident()?,
            Expr::Assign(assignment) => assignment.left.as_ident()?,
            _ => return None,
        };
        let sides = [(&test.left, test.op, &test.right), (&test.right, mirrored, &test.left)];
        let (counter, op, bound) =
            sides.into_iter().find(|(side, ..)| side.as_ident().is_some_and(|side| side.sym == name.sym))?;
        Some(Comparison { counter: self.local_at(counter.at())?, op, bound: syntax::unparenthesized(bound) })
    }

    pub(super) fn watch_header(&mut self, statement: &'a Stmt) -> Watch {
        let Comparison { counter, bound, .. } = self.comparison(statement)?;
        let is_fixed = self.number_at(bound).is_some() || matches!(self.fact(bound.at())?.meaning, Meaning::Length);
        let bound = if is_fixed { None } else { Some(self.local_at(bound.at())?) };
        Some([counter].into_iter().chain(bound).map(|var| (var, self.out.vars[var].assignments)).collect())
    }

    /// Whether the body wrote neither the counter nor the bound.
    pub(super) fn is_undisturbed(&self, watch: &Watch) -> bool {
        watch
            .as_ref()
            .is_some_and(|watched| watched.iter().all(|(var, before)| self.out.vars[*var].assignments == *before))
    }

    /// The update as an operator and a constant: `i++` is `(Add, 1)`, and `i -= 2` is `(Add, -2)`.
    fn step(&mut self, update: &'a Expr, counter: VarId) -> Option<(BinaryOp, f64)> {
        let (op, amount) = match syntax::unparenthesized(update) {
            Expr::Update(update) => (BinaryOp::Add, if update.op == ast::UpdateOp::PlusPlus { 1. } else { -1. }),
            Expr::Assign(assignment) if matches!(Target::assigned(&assignment.left), Target::Name(_)) => {
                match assignment.op.to_update() {
                    Some(op) => (op, self.number_at(&assignment.right)?),
                    None => {
                        let sum = syntax::unparenthesized(&assignment.right).as_bin()?;
                        let commutes = matches!(sum.op, BinaryOp::Add | BinaryOp::Mul);
                        match (
                            self.local_at(sum.left.at()) == Some(counter),
                            commutes && self.local_at(sum.right.at()) == Some(counter),
                        ) {
                            (true, _) => (sum.op, self.number_at(&sum.right)?),
                            (_, true) => (sum.op, self.number_at(&sum.left)?),
                            _ => return None,
                        }
                    }
                }
            }
            _ => return None,
        };
        match op {
            BinaryOp::Sub => Some((BinaryOp::Add, -amount)),
            BinaryOp::Add | BinaryOp::Mul | BinaryOp::Div => Some((op, amount)),
            _ => None,
        }
    }

    /// For a loop that nothing in its body leaves.
    pub(super) fn check_termination(&mut self, statement: &'a Stmt, parts: Loop<'a>, is_undisturbed: bool) {
        let header =
            Span::new(parts.position, if parts.tests_last { parts.position + 2 } else { parts.body.at().start });
        let verdict = match parts.test.map_or(Some(1.), |test| self.number_at(test)) {
            Some(1.) => Some((
                Code::EndlessLoop,
                "its condition is always true, and nothing in it breaks or returns",
                "add a `break` or a `return`; `discard` does not leave a loop",
            )),
            None if is_undisturbed => self.judge_counter(statement),
            _ => None,
        };
        if let Some((code, reason, help)) = verdict {
            // It says more than the refusal of a sign test in the header does.
            self.frame.instance.report.0.retain(|error| parts.test.is_none_or(|test| error.span != test.at()));
            self.error(code, header, format!("this loop never ends: {reason}")).help(help);
        }
    }

    fn judge_counter(&mut self, statement: &'a Stmt) -> Option<(Code, &'static str, &'static str)> {
        let (header, Comparison { counter, op, bound }) = (statement.as_for_stmt()?, self.comparison(statement)?);
        let (change, amount) = self.step(header.update.as_deref()?, counter)?;
        let declarators =
            header.init.iter().filter_map(|init| init.as_var_decl()).flat_map(|variables| &variables.decls);
        let start = declarators
            .filter(|declarator| declarator.at().start == self.out.vars[counter].span.start)
            .find_map(|declarator| declarator.init.as_deref());
        let (start, bound, scalar) =
            (start.and_then(|start| self.number_at(start)), self.number_at(bound), self.out.vars[counter].ty.scalar()?);
        if matches!(op, BinaryOp::NotEq | BinaryOp::NotEqEq) {
            return judge_inequality(change, amount, start.zip(bound));
        }
        let (rises, is_strict) =
            (matches!(op, BinaryOp::Lt | BinaryOp::LtEq), matches!(op, BinaryOp::Lt | BinaryOp::Gt));
        let holds = |value: f64, bound: f64| if value == bound { !is_strict } else { (value < bound) == rises };
        if start.zip(bound).is_some_and(|(start, bound)| !holds(start, bound)) {
            return None;
        }
        let stuck = Some((Code::EndlessLoop, "its step never changes the counter", "check the step and the start"));
        let away = Some((
            Code::EndlessLoop,
            "its step moves the counter away from the bound",
            "reverse the step or the comparison",
        ));
        let overflows = Some((
            Code::CounterOverflow,
            "the counter wraps around before the condition fails",
            "count with `i32`, or stop one step earlier",
        ));
        match (change, start, bound) {
            (BinaryOp::Add, ..) if amount == 0. => stuck,
            (BinaryOp::Add, ..) if (amount > 0.) != rises => away,
            (BinaryOp::Add, Some(start), Some(bound)) if scalar.is_integer() => {
                let trips = (bound - start) / amount;
                overflows.filter(|_| {
                    !scalar.holds(start + amount * if is_strict { trips.ceil() } else { trips.floor() + 1. })
                })
            }
            (_, _, Some(0.)) if scalar == Scalar::U32 && op == BinaryOp::GtEq => {
                Some((Code::EndlessLoop, "a `u32` is never below 0", "count with `i32`: `let i = i32(n) - 1`"))
            }
            (BinaryOp::Add, ..) => None,
            _ if amount == 1. || start == Some(0.) && bound != Some(0.) => stuck,
            (_, Some(start), _)
                if start > 0. && amount > 0. && ((amount > 1.) == (change == BinaryOp::Mul)) != rises =>
            {
                away
            }
            (_, Some(start), Some(bound)) if scalar.is_integer() => {
                let next =
                    |value: &f64| Some(if change == BinaryOp::Mul { value * amount } else { (value / amount).trunc() });
                match std::iter::successors(Some(start), next)
                    .take(64)
                    .find(|value| !scalar.holds(*value) || !holds(*value, bound))
                {
                    Some(last) => overflows.filter(|_| !scalar.holds(last)),
                    None => stuck,
                }
            }
            _ => None,
        }
    }
}
