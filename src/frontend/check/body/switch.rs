//! `switch`.

use super::flow::Flow;
use super::literal::Hint;
use super::stmt::TargetKind;
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::check::Checker;
use crate::frontend::errors;
use crate::frontend::ids::NodeId;
use crate::frontend::syntax::At;
use crate::frontend::tree::Kind;
use crate::frontend::types::Ty;
use crate::limits;
use crate::source::Span;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

impl<'a> Checker<'a, '_> {
    pub fn switch(&mut self, switch: &'a ast::SwitchStmt, names: Vec<Atom>) {
        let mut selector = self.value(&switch.discriminant, Hint::Integer);
        if !selector.ty.is_integer() && !matches!(selector.ty, Ty::Key(_) | Ty::Error) {
            selector = self.refuse(errors::bad_switch_selector(selector.span, (selector.ty, &self.show(selector.ty))));
        }
        if let Some(surplus) = switch.cases.get(limits::LIST_ELEMENTS) {
            self.report_lasting(errors::too_many_switch_clauses(surplus.at()));
        }
        let mut seen = FxHashMap::default();
        let mut label_of =
            |case: &'a ast::SwitchCase| Some(self.case_label(case.test.as_deref()?, selector.ty, &mut seen));
        let labels: Vec<_> = switch.cases.iter().map(&mut label_of).collect();
        let covers_all = labels.contains(&None) || matches!(selector.ty, Ty::Key(keys) if keys.len() == seen.len());

        let (target, entering) = (self.open_target(names, TargetKind::Switch), self.jump());
        let mut clauses = Vec::with_capacity(labels.len());
        for (case, label) in switch.cases.iter().zip(labels) {
            self.spend(entering.size(), Cost::Item);
            self.frame.flow.join(entering.clone());
            let body =
                (!case.cons.is_empty()).then(|| self.block_of(case.at(), |checker| checker.statements(&case.cons)));
            let falls_through = self.frame.flow.reachable;
            clauses.push(self.void_node(Kind::Clause { label, body, falls_through }, case.at()));
        }
        self.frame.flow.join(Flow { reachable: entering.reachable && !covers_all, ..entering });
        self.close_target();
        let clauses = self.node_list(clauses);
        self.emit(Kind::Switch(target, selector.node, clauses), switch.at());
    }

    /// `seen` holds the labels before it, by their values.
    fn case_label(&mut self, written: &'a Expr, ty: Ty<'a>, seen: &mut FxHashMap<i64, Span>) -> NodeId {
        let label = self.with_mismatch_as(Code::BadSwitch, |checker| checker.expect(written, ty));
        match label.number().map(|value| seen.insert(value as i64, label.span)) {
            Some(Some(first)) => self.report(errors::label_is_repeated(label.span, first)),
            None if !label.ty.is_error() => self.report(errors::label_is_not_constant(label.span)),
            _ => {}
        }
        label.node
    }
}
