//! Statements.

use super::FunctionLowerer;
use super::place::Value;
use crate::frontend::ids::{LabelId, NodeId};
use crate::frontend::tree::{Kind, Loop};
use crate::frontend::types::{BinaryOp, Scalar, Ty};
use naga::{Block, Statement, SwitchCase, SwitchValue};

/// The writers nest each `else if`, so a chain longer than this is flattened.
const NESTED_ARMS: usize = 5;

/// The parts of a [`Kind::Clause`].
struct Clause {
    label: Option<f64>,
    body: Option<NodeId>,
    falls_through: bool,
}

impl<'a> FunctionLowerer<'_, '_, 'a> {
    pub fn statement(&mut self, node: NodeId) {
        let tree = self.tree;
        self.code.span = tree[node].span.into();
        crate::stack::with_stack(|| match tree[node].kind {
            Kind::Let(var, value) => self.declare(var, value),
            Kind::Alias(var, source) => self.alias(var, source),
            Kind::Detach(var) => self.detach(var),
            Kind::Block(list) => tree[list].iter().for_each(|statement| self.statement(*statement)),
            Kind::If(..) => self.branches(node),
            Kind::Switch(label, selector, clauses) => self.switch(label, selector, &tree[clauses]),
            Kind::Loop(each) => self.repeat(each),
            Kind::Labeled(label, inner) => self.breakable(Some(label), |body, _| body.statement(inner)),
            Kind::Break(label) => self.jump(label, false),
            Kind::Continue(label) => self.jump(label, true),
            Kind::Return(value) => self.exit(value),
            _ => self.effect(node),
        });
    }

    /// Evaluates `test`, whose span the statement that branches on it then takes.
    pub fn condition(&mut self, test: NodeId) -> Value<'a> {
        self.code.span = self.tree[test].span.into();
        self.value(test)
    }

    fn branches(&mut self, first: NodeId) {
        let (mut arms, mut otherwise) = (crate::Few::new(), Some(first));
        while let Some(Kind::If(test, accept, reject)) = otherwise.map(|node| self.tree[node].kind) {
            arms.push((test, accept));
            otherwise = reject;
        }
        if arms.len() <= NESTED_ARMS {
            return self.nested_arms(&arms, otherwise);
        }
        self.breakable(None, |body, end| {
            for (test, accept) in arms {
                let condition = body.condition(test);
                body.branch(condition, |body| body.statement_then_leave(accept, end), |_| {});
            }
            body.nested_arms(&[], otherwise);
        });
    }

    fn statement_then_leave(&mut self, statement: NodeId, target: usize) {
        self.statement(statement);
        if !self.code.has_ended() {
            self.go(target, false, false);
        }
    }

    fn nested_arms(&mut self, arms: &[(NodeId, NodeId)], otherwise: Option<NodeId>) {
        let Some((&(test, accept), rest)) = arms.split_first() else {
            return otherwise.map_or((), |otherwise| self.statement(otherwise));
        };
        let condition = self.condition(test);
        self.branch(condition, |body| body.statement(accept), |body| body.nested_arms(rest, otherwise));
    }

    fn repeat(&mut self, Loop { label, test, tests_last, body: inner, step }: Loop) {
        self.in_loop(Some(label), |this| {
            let body = this.block(|body| {
                if let Some(test) = test.filter(|_| !tests_last) {
                    let condition = body.condition(test);
                    body.break_unless(condition);
                }
                body.statement(inner);
            });
            let mut break_if = None;
            let continuing = this.block(|body| {
                step.into_iter().for_each(|step| body.effect(step));
                break_if = test.filter(|_| tests_last).map(|test| {
                    let condition = body.condition(test);
                    body.not(condition).expr
                });
            });
            Statement::Loop { body, continuing, break_if }
        });
    }

    fn switch(&mut self, label: LabelId, selector: NodeId, clauses: &[NodeId]) {
        let (selector, tree) = (self.condition(selector), self.tree);
        let clause = |node: &NodeId| match tree[*node].kind {
            Kind::Clause { label, body, falls_through } => {
                Some(Clause { label: label.and_then(|label| tree.number(label)), body, falls_through })
            }
            _ => None,
        };
        let Some(clauses) = clauses.iter().map(clause).collect::<Option<Vec<_>>>() else {
            self.impossible("a `switch` holds something other than clauses");
            return;
        };
        if !clauses.iter().rev().skip(1).any(|clause| clause.body.is_some() && clause.falls_through) {
            let fill = |body: &mut Self, _, statement| body.statement(statement);
            return self.in_switch(Some(label), |body| body.dispatch(&clauses, &selector, fill));
        }
        // WGSL has no fall-through. Find the first clause to run, then run each from there on.
        let none = self.number(Scalar::U32, clauses.len() as f64);
        let first = self.variable("first_clause", none);
        let search = self.dispatch(&clauses, &selector, |body, index, _| {
            let index = body.number(Scalar::U32, index as f64);
            body.store(&first, index);
        });
        self.code.push(search);
        let first = self.load(&first);
        self.breakable(Some(label), |body, _| {
            for (index, clause) in clauses.iter().enumerate() {
                let Some(statement) = clause.body else { continue };
                let index = body.number(Scalar::U32, index as f64);
                let has_started = body.combine(BinaryOp::LtEq, first.clone(), index);
                body.branch(has_started, |body| body.statement(statement), |_| {});
            }
        });
    }

    /// A naga switch in which `fill` gives the body of each clause that has one.
    fn dispatch(
        &mut self,
        clauses: &[Clause],
        selector: &Value<'a>,
        mut fill: impl FnMut(&mut Self, usize, NodeId),
    ) -> Statement {
        let mut cases = Vec::new();
        for (index, clause) in clauses.iter().enumerate() {
            let value = match (clause.label, selector.ty) {
                (None, _) => SwitchValue::Default,
                (Some(label), Ty::Scalar(Scalar::I32)) => SwitchValue::I32(label as i32),
                (Some(label), _) => SwitchValue::U32(label as u32),
            };
            let body = clause.body.map_or(Block::new(), |statement| self.block(|body| fill(body, index, statement)));
            cases.push(SwitchCase { value, body, fall_through: clause.body.is_none() && index + 1 < clauses.len() });
        }
        if clauses.iter().all(|clause| clause.label.is_some()) {
            cases.push(SwitchCase { value: SwitchValue::Default, body: Block::new(), fall_through: false });
        }
        Statement::Switch { selector: selector.expr, cases }
    }
}
