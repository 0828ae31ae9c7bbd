//! `switch`.

use super::conditions::Condition;
use super::flow::Flow;
use super::literal::Hint;
use super::stmt::TargetKind;
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::constant::Const;
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::syntax::{self, At};
use crate::frontend::tree::Kind;
use crate::frontend::types::{BOOL, I32, Ty};
use crate::limits;
use crate::source::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

/// How a `switch` comes to its clauses.
struct Dispatch {
    selector: NodeId,
    /// For each, its label unless it is the `default`, and the flow that jumps to it.
    clauses: Vec<(Option<NodeId>, Flow)>,
    /// The flow that comes to none.
    unmatched: Flow,
}

impl<'a> Checker<'a, '_> {
    pub fn switch(&mut self, switch: &'a ast::SwitchStmt, names: Vec<Atom>) {
        if let Some(surplus) = switch.cases.get(limits::LIST_ELEMENTS) {
            return self.report_lasting(errors::too_many_switch_clauses(surplus.at()));
        }
        let Dispatch { selector, clauses: entries, unmatched } = match syntax::unparenthesized(&switch.discriminant) {
            Expr::Lit(ast::Lit::Bool(ast::Bool { value: true, .. })) => self.dispatch_by_tests(switch),
            _ => self.dispatch_by_value(switch),
        };
        let target = self.open_target(names, TargetKind::Switch);
        let mut clauses = Vec::with_capacity(entries.len());
        for (case, (label, entering)) in switch.cases.iter().zip(entries) {
            self.frame.flow.join(entering);
            let body =
                (!case.cons.is_empty()).then(|| self.block_of(case.at(), |checker| checker.statements(&case.cons)));
            let falls_through = self.frame.flow.reachable;
            clauses.push(self.void_node(Kind::Clause { label, body, falls_through }, case.at()));
        }
        self.frame.flow.join(unmatched);
        self.close_target();
        let clauses = self.node_list(clauses);
        self.emit(Kind::Switch(target, selector, clauses), switch.at());
    }

    fn dispatch_by_value(&mut self, switch: &'a ast::SwitchStmt) -> Dispatch {
        let value = self.value(&switch.discriminant, Hint::None);
        let (tag, known) = (self.tag_of(&value), value.number().filter(|_| self.program.has_variants));
        let selector = match value.ty {
            Ty::Scalar(scalar) if scalar.is_float() || scalar.is_long_or_short() => self.as_plain(value),
            BOOL => self.node(Kind::Cast(value.node), I32, value.span),
            Ty::Scalar(_) | Ty::Plain(_) | Ty::Key(_) | Ty::Error => value,
            ty => self.refuse(errors::bad_switch_selector(value.span, &self.show(ty))),
        };
        let is_truth = matches!(self.kind(selector.node), Kind::Cast(inner) if self.typed_node(inner).ty == BOOL);
        let (ty, mut seen) = (if is_truth { BOOL } else { selector.ty }, FxHashMap::default());
        let labels: Vec<_> =
            switch.cases.iter().map(|case| Some(self.case_label(case.test.as_deref()?, ty, &mut seen))).collect();
        let (entering, mut clauses) = (self.jump(), Vec::new());
        let mut unmatched = entering.clone();
        for label in &labels {
            self.spend(entering.size(), Cost::Item);
            let mut flow = entering.clone();
            if let Some((tag, value)) = tag.as_ref().zip(label.and_then(|label| self.tree().number(label))) {
                self.split_by_tag(tag, value, &mut flow, &mut unmatched);
            }
            if let Some((known, value)) = known.zip(label.and_then(|label| self.tree().number(label))) {
                if known == value { &mut unmatched } else { &mut flow }.reachable = false;
            }
            clauses.push((*label, flow));
        }
        let covers_type = match ty {
            Ty::Key(keys) => keys.len() == seen.len(),
            _ => {
                is_truth && seen.len() == 2
                    || tag.as_ref().is_some_and(|tag| self.possible_members(tag, &unmatched).is_empty())
            }
        };
        if let Some((_, flow)) = clauses.iter_mut().find(|(label, _)| label.is_none()) {
            *flow = std::mem::take(&mut unmatched);
        } else if covers_type && !ty.is_plain() {
            unmatched.reachable = false;
        } else if covers_type || self.covers_enum(switch, ty, seen.len()) {
            // A buffer may still hold any other number.
            unmatched = Flow { is_stray: true, unassigned: Vec::new(), ..unmatched };
        }
        Dispatch { selector: selector.node, clauses, unmatched }
    }

    /// Whether the labels, which have `count` values, are all the members of one enum.
    fn covers_enum(&mut self, switch: &'a ast::SwitchStmt, ty: Ty<'a>, count: usize) -> bool {
        let mut enums = switch.cases.iter().map(|case| match self.path(&case.test.as_deref()?.as_member()?.obj)? {
            Symbol::Enum(id) => Some(id),
            _ => None,
        });
        let Some(id) = enums.next().flatten().filter(|first| enums.all(|other| other == Some(*first))) else {
            return false;
        };
        let value =
            |(member, _): &(Symbol, Span)| if let Symbol::EnumMember(value) = member { Some(*value) } else { None };
        ty.is_plain() && self.enums[id].values().map(value).collect::<FxHashSet<_>>().len() == count
    }

    /// `switch (true)` selects the number of the first label that holds.
    fn dispatch_by_tests(&mut self, switch: &'a ast::SwitchStmt) -> Dispatch {
        let (span, mut tests, mut clauses) = (switch.discriminant.at(), Vec::new(), Vec::new());
        let number = |checker: &mut Self, index: usize| checker.literal(I32, span, Const::Number(index as f64)).node;
        for (index, case) in switch.cases.iter().enumerate() {
            let Some(written) = &case.test else {
                clauses.push((None, Flow::default()));
                continue;
            };
            // A label is compared with `true`, so a value that is only truthy would not match.
            let Condition { typed, split } = self.logical_operand(written, Hint::None);
            let (mut holds, mut fails) = split.unwrap_or_else(|| (self.fork(), self.fork()));
            if let Some(truth) = typed.truth().filter(|_| self.program.has_variants) {
                if truth { &mut fails } else { &mut holds }.reachable = false;
            }
            let typed = if self.is_excused() { self.literal(BOOL, span, false) } else { typed };
            tests.push((self.with_mismatch_as(Code::BadSwitch, |checker| checker.coerce(typed, BOOL)).node, index));
            clauses.push((Some(number(self, index)), holds));
            self.frame.flow = fails;
        }
        let mut unmatched = self.jump();
        if let Some((_, flow)) = clauses.iter_mut().find(|(label, _)| label.is_none()) {
            *flow = std::mem::take(&mut unmatched);
        }
        let none = number(self, clauses.len());
        let selector = tests.into_iter().rfold(none, |rest, (test, index)| {
            let own = number(self, index);
            self.node(Kind::If(test, own, Some(rest)), I32, span).node
        });
        Dispatch { selector, clauses, unmatched }
    }

    /// `seen` holds the labels before it, by their values.
    fn case_label(&mut self, written: &'a Expr, ty: Ty<'a>, seen: &mut FxHashMap<i64, Span>) -> NodeId {
        let label = self.with_mismatch_as(Code::BadSwitch, |checker| {
            let label = checker.value(written, Hint::Type(ty));
            match (ty, label.number()) {
                (Ty::Plain(_), Some(value)) if label.ty.is_number() && value.fract() == 0. => checker.as_plain(label),
                (Ty::Plain(_), _) if label.constant.is_some() => checker.coerce(label, I32),
                (Ty::Plain(_), _) => label,
                _ => checker.coerce(label, ty),
            }
        });
        match label.number().map(|value| seen.insert(value as i64, label.span)) {
            Some(Some(first)) => self.report(errors::label_is_repeated(label.span, first)),
            None if !label.ty.is_error() => self.report(errors::label_is_not_constant(label.span)),
            _ => {}
        }
        label.node
    }
}
