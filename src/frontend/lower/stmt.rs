//! Statements.

use super::function::Body;
use super::jumps::Kind;
use super::place::{Place, Value};
use crate::frontend::check::Loop;
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{Absence, Scalar, Ty};
use naga::{Block, Statement, SwitchCase, SwitchValue};
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, BinaryOp, Stmt};

/// The writers nest each `else if`, so a chain longer than this is flattened.
const NESTED_ARMS: usize = 5;

impl<'a> Body<'_, '_, 'a> {
    pub fn statements(&mut self, statements: &'a [Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement, Vec::new()));
    }

    fn statement(&mut self, statement: &'a Stmt, labels: Vec<Atom>) {
        let span = statement.at();
        if self.instance.unreachable.contains(&span.start) {
            return;
        }
        self.code.span = span.into();
        self.detach(span.start);
        crate::stack::with_stack(|| match (statement, Loop::of(statement)) {
            (Stmt::Labeled(labeled), _) => {
                self.statement(&labeled.body, [labels, vec![labeled.label.sym.clone()]].concat())
            }
            (Stmt::Switch(switch), _) => self.switch(switch, labels),
            (Stmt::ForOf(each), _) => self.for_of(each, labels),
            (_, Some(parts)) => self.repeat(statement, parts, labels),
            _ if !labels.is_empty() => {
                self.breakable(Kind::Block, labels, |body, _| body.statement(statement, Vec::new()))
            }
            (Stmt::Block(block), _) => self.statements(&block.stmts),
            (Stmt::Decl(ast::Decl::Var(variables)), _) => self.variables(variables),
            (Stmt::Expr(expression), _) => self.effect(&expression.expr),
            (Stmt::If(branch), _) => self.branches(branch),
            (Stmt::Return(exit), _) => self.exit(exit.arg.as_deref()),
            (Stmt::Break(jump), _) => self.jump(jump.label.as_ref().map(|label| &label.sym), false),
            (Stmt::Continue(jump), _) => self.jump(jump.label.as_ref().map(|label| &label.sym), true),
            _ => {}
        });
    }

    fn variables(&mut self, variables: &'a ast::VarDecl) {
        for declarator in &variables.decls {
            self.detach(declarator.at().start);
            // A function has no variable, and a constant is written out where it is used.
            let is_stored = |id| self.checked.vars[id].constant.is_none();
            if declarator
                .name
                .as_ident()
                .is_none_or(|name| self.declared(syntax::name_span(name).start).is_some_and(is_stored))
            {
                let source = declarator
                    .init
                    .as_deref()
                    .map_or(Place::nothing(Ty::Absent(Absence::UNDEFINED)), |value| self.operand(value));
                self.destructure(&declarator.name, source);
            }
        }
    }

    /// Evaluates `test`, whose span the statement that branches on it then takes.
    pub fn condition(&mut self, test: &'a ast::Expr) -> Value<'a> {
        self.code.span = test.at().into();
        self.value(test)
    }

    fn branches(&mut self, first: &'a ast::IfStmt) {
        let (mut arms, mut otherwise) = syntax::if_chain(first);
        if let Some(taken) = arms.iter().position(|arm| self.truth(&arm.test) == Some(true)) {
            otherwise = Some(&arms[taken].cons);
            arms.truncate(taken);
        }
        arms.retain(|arm| self.truth(&arm.test).is_none());
        if arms.len() <= NESTED_ARMS {
            return self.nested_arms(&arms, otherwise);
        }
        self.breakable(Kind::Block, Vec::new(), |body, end| {
            for arm in arms {
                let condition = body.condition(&arm.test);
                body.branch(condition, |body| body.statement_then_leave(&arm.cons, end), |_| {});
            }
            body.nested_arms(&[], otherwise);
        });
    }

    fn statement_then_leave(&mut self, statement: &'a Stmt, target: usize) {
        self.statement(statement, Vec::new());
        if !self.code.has_ended() {
            self.go(target, false, false);
        }
    }

    fn nested_arms(&mut self, arms: &[&'a ast::IfStmt], otherwise: Option<&'a Stmt>) {
        let Some((arm, rest)) = arms.split_first() else {
            return otherwise.map_or((), |otherwise| self.statement(otherwise, Vec::new()));
        };
        let condition = self.condition(&arm.test);
        self.branch(condition, |body| body.statement(&arm.cons, Vec::new()), |body| body.nested_arms(rest, otherwise));
    }

    fn repeat(&mut self, statement: &'a Stmt, parts: Loop<'a>, labels: Vec<Atom>) {
        match statement.as_for_stmt().and_then(|header| header.init.as_ref()) {
            Some(ast::VarDeclOrExpr::VarDecl(variables)) => self.variables(variables),
            Some(ast::VarDeclOrExpr::Expr(expr)) => self.effect(expr),
            None => {}
        }
        self.detach(parts.after_header());
        let test = parts.test.filter(|test| self.truth(test) != Some(true));
        if !parts.tests_last && test.is_some_and(|test| self.truth(test).is_some()) {
            return;
        }
        self.construct_with(Kind::Loop, labels, |this| {
            let body = this.block(|body| {
                if let Some(test) = test.filter(|_| !parts.tests_last) {
                    let condition = body.condition(test);
                    body.break_unless(condition);
                }
                body.statement(parts.body, Vec::new());
            });
            let mut break_if = None;
            let continuing = this.block(|body| {
                parts.update.into_iter().for_each(|update| body.effect(update));
                break_if = test.filter(|_| parts.tests_last).map(|test| {
                    let condition = body.condition(test);
                    body.not(condition).expr
                });
            });
            Statement::Loop { body, continuing, break_if }
        });
    }

    fn for_of(&mut self, each: &'a ast::ForOfStmt, labels: Vec<Atom>) {
        let (Some(whole), Some(variables)) = (self.declared(each.at().start), each.left.as_var_decl()) else { return };
        let source = self.operand(&each.right);
        self.initialize(whole, source);
        let array = self.bindings[&whole].0.clone();
        let count = self.length(&array);
        self.count_up(count, labels, |body, index| {
            let element = body.indexed(array, index);
            body.destructure(&variables.decls[0].name, element);
            body.statement(&each.body, Vec::new());
        });
    }

    fn switch(&mut self, switch: &'a ast::SwitchStmt, labels: Vec<Atom>) {
        let selector = self.condition(&switch.discriminant);
        let runs_on =
            |case: &ast::SwitchCase| !case.cons.is_empty() && self.instance.open_clauses.contains(&case.at().start);
        let falls_through = switch.cases.iter().rev().skip(1).any(runs_on);
        if !falls_through {
            return self.construct_with(Kind::Switch, labels, |body| {
                body.dispatch(switch, &selector, |body, index| body.statements(&switch.cases[index].cons))
            });
        }
        // WGSL has no fall-through. Find the first clause to run, then run each from there on.
        let none = self.number(Scalar::U32, switch.cases.len() as f64);
        let first = self.variable("first_clause", none);
        let search = self.dispatch(switch, &selector, |body, index| {
            let index = body.number(Scalar::U32, index as f64);
            body.store(&first, index);
        });
        self.code.push(search);
        let first = self.load(&first);
        self.breakable(Kind::Switch, labels, |body, _| {
            for (index, case) in switch.cases.iter().enumerate().filter(|(_, case)| !case.cons.is_empty()) {
                let index = body.number(Scalar::U32, index as f64);
                let has_started = body.combine(BinaryOp::LtEq, first.clone(), index);
                body.branch(has_started, |body| body.statements(&case.cons), |_| {});
            }
        });
    }

    /// A naga switch in which `fill` gives the body of each clause that has statements.
    fn dispatch(
        &mut self,
        switch: &'a ast::SwitchStmt,
        selector: &Value<'a>,
        mut fill: impl FnMut(&mut Self, usize),
    ) -> Statement {
        let mut cases = Vec::new();
        for (index, case) in switch.cases.iter().enumerate() {
            let label = case.test.as_deref().and_then(|test| self.expect(test, selector.ty).constant?.number());
            let value = match (label, selector.ty) {
                (None, _) => SwitchValue::Default,
                (Some(label), Ty::Scalar(Scalar::I32)) => SwitchValue::I32(label as i32),
                (Some(label), _) => SwitchValue::U32(label as u32),
            };
            let body = if case.cons.is_empty() { Block::new() } else { self.block(|body| fill(body, index)) };
            cases.push(SwitchCase {
                value,
                body,
                fall_through: case.cons.is_empty() && index + 1 < switch.cases.len(),
            });
        }
        if switch.cases.iter().all(|case| case.test.is_some()) {
            cases.push(SwitchCase { value: SwitchValue::Default, body: Block::new(), fall_through: false });
        }
        Statement::Switch { selector: selector.expr, cases }
    }
}
