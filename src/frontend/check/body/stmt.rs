//! Blocks, branches, jumps, and expressions as statements.

use super::flow::Flow;
use super::literal::Hint;
use crate::Few;
use crate::budget::Cost;
use crate::frontend::builtins::{Intrinsic, Op, Restricted};
use crate::frontend::check::Checker;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::{LabelId, NodeId};
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::tree::{Effects, Kind};
use crate::frontend::types::Ty;
use crate::source::Span;
use crate::stack::with_stack;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, Stmt};

/// A statement that `break` or `continue` can name.
pub struct JumpTarget {
    pub label: LabelId,
    names: Vec<Atom>,
    kind: TargetKind,
    /// The flow that arrives after it.
    pub exit: Flow,
    /// For a loop: the flow that a `continue` brings to its step.
    pub next: Flow,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Loop,
    Switch,
    /// Any other statement with a label.
    Labeled,
}

impl<'a> Checker<'a, '_> {
    pub fn statements(&mut self, statements: &'a [Stmt]) {
        self.hoist(statements);
        statements.iter().for_each(|statement| self.statement(statement, Vec::new()));
    }

    /// The body of a branch or a loop.
    pub fn body(&mut self, statement: &'a Stmt) -> NodeId {
        self.block_of(statement.at(), |checker| checker.statements(std::slice::from_ref(statement)))
    }

    /// Checks one statement. An alias declared beside it that it assigns is detached before it.
    pub fn detaching(&mut self, check: impl FnOnce(&mut Self)) {
        let position = self.frame.statements.len();
        self.frame.depth += 1;
        check(self);
        if !self.frame.rebound.is_empty() && self.spend(self.frame.rebound.len(), Cost::Step) {
            let (depth, locals) = (self.frame.depth, &self.locals);
            let due: Vec<_> = self.frame.rebound.extract_if(.., |var| locals[*var].depth == depth).collect();
            for var in due {
                if !std::mem::replace(&mut self.locals[var].is_detached, true) {
                    self.locals[var].memory = None;
                    let detach = self.void_node(Kind::Detach(var), self.out.vars[var].span);
                    self.frame.statements.insert(position, detach);
                }
            }
        }
        self.frame.depth -= 1;
    }

    /// Runs `check`, and keeps the statements that it emits only if they can run.
    pub fn if_reachable(&mut self, check: impl FnOnce(&mut Self)) {
        let (first, is_reachable) = (self.frame.statements.len(), self.frame.flow.reachable);
        check(self);
        if !is_reachable {
            self.frame.statements.truncate(first);
        }
    }

    fn statement(&mut self, statement: &'a Stmt, labels: Vec<Atom>) {
        if !self.spend(labels.len(), Cost::Step) || !self.visit(statement.at()) {
            return;
        }
        self.frame.switch = None;
        self.if_reachable(|checker| {
            with_stack(|| match statement {
                Stmt::Block(block) if labels.is_empty() => checker.statements(&block.stmts),
                Stmt::Decl(declaration) => checker.declaration(declaration),
                Stmt::Labeled(labeled) => {
                    checker.statement(&labeled.body, [labels, vec![labeled.label.sym.clone()]].concat())
                }
                _ => checker.detaching(|checker| checker.plain_statement(statement, labels)),
            });
        });
    }

    fn plain_statement(&mut self, statement: &'a Stmt, labels: Vec<Atom>) {
        let span = statement.at();
        match statement {
            Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForOf(_) => self.loop_statement(statement, labels),
            Stmt::Switch(switch) => self.switch(switch, labels),
            _ if !labels.is_empty() => {
                let label = self.open_target(labels, TargetKind::Labeled);
                let inner = self.block_of(span, |checker| checker.plain_statement(statement, Vec::new()));
                self.close_target();
                self.emit(Kind::Labeled(label, inner), span);
            }
            Stmt::Block(block) => self.statements(&block.stmts),
            Stmt::Expr(expression) => self.effect(&expression.expr),
            Stmt::If(branch) => self.branches(branch),
            Stmt::Return(exit) => self.exit(exit.arg.as_deref(), span, false),
            Stmt::Break(jump) => self.jump_statement(jump.label.as_ref(), false, span),
            Stmt::Continue(jump) => self.jump_statement(jump.label.as_ref(), true, span),
            Stmt::Empty(_) => {}
            _ => {
                self.report(match statement {
                    Stmt::ForIn(_) => errors::for_in_loop(span),
                    Stmt::Throw(_) | Stmt::Try(_) => errors::exception_statement(span),
                    _ => errors::javascript_statement(span),
                });
                // What it would have done is unknown, so nothing is said to follow from it.
                self.frame.flow.discarded = true;
                self.frame.flow.unassigned.clear();
            }
        }
    }

    /// Whether `expr` is `discard`, `discard()` or `discard!()`.
    pub fn is_discard(&mut self, expr: &'a Expr) -> bool {
        let mut callee = syntax::unparenthesized(expr);
        if let Some((CallSyntax { arguments: [], type_arguments: None, .. }, Some(inner))) =
            CallSyntax::of(callee).filter(|_| callee.is_call())
        {
            callee = inner.as_ts_non_null().map_or(inner, |inner| &inner.expr);
        }
        callee.as_ident().is_some_and(|name| {
            Intrinsic::named(&name.sym) == Some(Intrinsic::Discard) && self.find(name, Space::Value).is_none()
        })
    }

    /// Emits an expression whose value is dropped.
    pub fn effect(&mut self, expr: &'a Expr) {
        let expr = syntax::unparenthesized(expr);
        let span = expr.at();
        if self.is_discard(expr) {
            self.restrict(Restricted::Discard, "discard", span);
            self.involves(Effects::OUTER_WRITE);
            self.frame.flow.discarded = true;
            return self.emit(Kind::Discard, span);
        }
        self.frame.outermost = Outermost { span, is_dropped: true };
        let typed = match expr {
            Expr::Seq(sequence) => return sequence.exprs.iter().for_each(|part| self.effect(part)),
            Expr::Cond(choice) => return self.effect_if(&choice.test, [Some(&choice.cons), Some(&choice.alt)], span),
            Expr::Bin(ast::BinExpr { op: ast::BinaryOp::LogicalAnd, left, right, .. }) => {
                return self.effect_if(left, [Some(right), None], span);
            }
            Expr::Bin(ast::BinExpr { op: ast::BinaryOp::LogicalOr, left, right, .. }) => {
                return self.effect_if(left, [None, Some(right)], span);
            }
            Expr::Bin(binary) if binary.op.may_short_circuit() => return self.report(errors::unused_conditional(span)),
            Expr::Update(update) => self.update(update, false),
            _ => self.operand(expr, Hint::None),
        };
        self.frame.statements.push(typed.node);
        if !self.acts(expr, &typed) {
            use ast::BinaryOp::{EqEq, EqEqEq, NotEq, NotEqEq};
            self.report(match expr {
                Expr::Bin(ast::BinExpr { op: EqEq | EqEqEq | NotEq | NotEqEq, .. }) => errors::unused_comparison(span),
                _ if matches!(typed.ty, Ty::Function(_)) => errors::unused_function_value(span),
                _ => errors::unused_value(span),
            });
        }
    }

    /// `test ? a() : b()`, `test && a()` or `test || b()` as a statement.
    fn effect_if(&mut self, test: &'a Expr, arms: [Option<&'a Expr>; 2], span: Span) {
        let ((test, holds, fails), mut after) = (self.condition(test), Flow::default());
        let [accept, reject] = [(arms[0], holds), (arms[1], fails)].map(|(arm, flow)| {
            self.frame.flow = flow;
            let run = |checker: &mut Self| arm.into_iter().for_each(|arm| with_stack(|| checker.effect(arm)));
            let block = self.block_of(span, |checker| checker.if_reachable(run));
            after.join(self.fork());
            block
        });
        self.frame.flow = after;
        self.emit(Kind::If(test.node, accept, Some(reject)), span);
    }

    /// Whether `expr` is of a kind that may be written for what it does.
    fn acts(&self, expr: &Expr, typed: &Typed<'a>) -> bool {
        if matches!(typed.ty, Ty::Error | Ty::Void) || matches!(expr, Expr::Assign(_) | Expr::Update(_)) {
            return true;
        }
        match (CallSyntax::of(expr), self.outcome(typed.node)) {
            (Some(_), Kind::Builtin(builtin, _)) => builtin.op != Op::Select,
            // `push` gives the new length.
            (Some(_), Kind::Length(_)) => true,
            // A call that names a place.
            (Some((_, callee)), place) if place.is_place() && matches!(self.kind(typed.node), Kind::Block(_)) => {
                callee.is_some() && !expr.is_new()
            }
            (Some((_, callee)), Kind::Call(called, ..)) => {
                let is_fold = callee.is_some_and(Expr::is_ident) && self.out.instances[called].span.is_built_in();
                !expr.is_new() && !is_fold
            }
            _ => false,
        }
    }

    fn branches(&mut self, first: &'a ast::IfStmt) {
        let (written, otherwise) = syntax::if_chain(first);
        let (mut arms, mut after) = (Few::new(), Flow::default());
        for arm in written {
            let (test, holds, fails) = self.condition(&arm.test);
            self.frame.flow = holds;
            arms.push((test, self.body(&arm.cons), arm.at()));
            after.join(std::mem::replace(&mut self.frame.flow, fails));
        }
        let otherwise = otherwise.map(|otherwise| self.body(otherwise));
        self.frame.flow.join(after);
        let whole = arms.into_iter().rfold(otherwise, |rest, (test, body, span)| match test.truth() {
            Some(true) => Some(body),
            Some(false) => rest,
            None => Some(self.void_node(Kind::If(test.node, body, rest), span)),
        });
        self.frame.statements.extend(whole);
    }

    pub fn open_target(&mut self, names: Vec<Atom>, kind: TargetKind) -> LabelId {
        let label = self.frame.instance.body.new_label();
        self.frame.targets.push(JumpTarget { label, names, kind, exit: Flow::default(), next: Flow::default() });
        label
    }

    /// Ends the innermost loop, `switch` or labelled statement.
    pub fn close_target(&mut self) {
        if let Some(target) = self.frame.targets.pop() {
            self.frame.flow.join(target.exit);
        }
    }

    fn jump_statement(&mut self, label: Option<&ast::Ident>, continues: bool, span: Span) {
        let is_meant = |target: &JumpTarget| {
            label.map_or(target.kind != TargetKind::Labeled, |label| target.names.contains(&label.sym))
                && (!continues || target.kind == TargetKind::Loop)
        };
        let Some(index) = self.frame.targets.iter().rposition(is_meant) else {
            return self.report(errors::stray_jump(span, continues, label.map(|label| label.sym.as_str())));
        };
        let flow = self.jump();
        let JumpTarget { label, exit, next, .. } = &mut self.frame.targets[index];
        if continues { next } else { exit }.join(flow);
        let jump = if continues { Kind::Continue(*label) } else { Kind::Break(*label) };
        self.emit(jump, span);
    }
}
