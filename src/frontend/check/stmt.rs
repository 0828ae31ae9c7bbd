//! Statements other than loops and declarations.

use super::flow::{Flow, JumpTarget};
use super::literal::Hint;
use super::scope::Symbol;
use super::{Checker, Fact, Meaning, Traits};
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::builtins::{Builtin, Op};
use crate::frontend::effects::Event;
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At, CallSyntax};
use crate::frontend::types::Ty;
use crate::limits;
use crate::passes::Restricted;
use crate::source::Span;
use rustc_hash::FxHashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, Stmt};

impl<'a> Checker<'a, '_> {
    /// Statements that share the current scope.
    pub(super) fn statements(&mut self, statements: &'a [Stmt]) {
        self.hoist(statements);
        statements.iter().for_each(|statement| self.statement(statement, Vec::new()));
    }

    pub(super) fn block(&mut self, statements: &'a [Stmt]) {
        let declares = statements.iter().any(Stmt::is_decl);
        let scope = if declares { self.new_scope(self.frame.scope) } else { self.frame.scope };
        self.in_scope(scope, |checker| checker.statements(statements));
    }

    /// The body of a branch or a loop.
    pub(super) fn body(&mut self, statement: &'a Stmt) {
        self.block(std::slice::from_ref(statement));
    }

    /// Checks the statement at `position`. A name declared beside it that it assigns stops being a
    /// name before it: from there on it has storage of its own.
    pub(super) fn detaching(&mut self, position: u32, check: impl FnOnce(&mut Self)) {
        let mark = self.mark();
        self.frame.depth += 1;
        check(self);
        let (depth, vars) = (self.frame.depth, &self.out.vars);
        self.program.budget.spend(self.frame.rebound.len(), Cost::Glance);
        let due: Vec<_> = self.frame.rebound.extract_if(.., |var| vars[*var].depth == depth).collect();
        for var in due {
            if !std::mem::replace(&mut self.out.vars[var].is_rebound, true) && !self.program.budget.is_spent() {
                self.out.vars[var].memory = None;
                self.spend(self.mark() - mark, Cost::Glance);
                self.frame.instance.trace.events.insert(mark, Event::Detach(var, self.out.vars[var].span));
                self.frame.instance.detached.entry(position).or_default().push(var);
            }
        }
        self.frame.depth -= 1;
    }

    fn statement(&mut self, statement: &'a Stmt, labels: Vec<Atom>) {
        let position = statement.at().start;
        if !self.spend(labels.len(), Cost::Glance) || !self.visit(statement.at()) {
            return;
        }
        if !self.frame.flow.reachable {
            self.frame.instance.unreachable.insert(position);
        }
        crate::stack::with_stack(|| match statement {
            Stmt::Block(block) if labels.is_empty() => self.block(&block.stmts),
            Stmt::Decl(declaration) => self.declaration(declaration),
            Stmt::Labeled(labeled) => self.statement(&labeled.body, [labels, vec![labeled.label.sym.clone()]].concat()),
            _ => self.detaching(position, |checker| checker.plain_statement(statement, labels)),
        });
    }

    fn plain_statement(&mut self, statement: &'a Stmt, labels: Vec<Atom>) {
        let span = statement.at();
        match statement {
            Stmt::While(_) | Stmt::DoWhile(_) | Stmt::For(_) | Stmt::ForOf(_) => self.loop_statement(statement, labels),
            Stmt::Switch(switch) => self.switch(switch, labels),
            _ if !labels.is_empty() => {
                self.open_target(labels, false, false);
                match statement {
                    Stmt::Block(block) => self.block(&block.stmts),
                    _ => self.plain_statement(statement, Vec::new()),
                }
                self.close_target();
            }
            Stmt::Expr(expression) => self.effect(&expression.expr),
            Stmt::If(branch) => self.branches(branch),
            Stmt::Return(exit) => self.exit(exit.arg.as_deref(), span, false),
            Stmt::Break(jump) => self.jump_statement(jump.label.as_ref(), false, span),
            Stmt::Continue(jump) => self.jump_statement(jump.label.as_ref(), true, span),
            Stmt::Empty(_) => {}
            _ => {
                let (what, help) = match statement {
                    Stmt::ForIn(_) => ("`for...in`", "use `for (const x of xs)`, or count with an index"),
                    Stmt::Throw(_) | Stmt::Try(_) => ("exceptions", "return a flag or an optional, and test it"),
                    _ => ("such statement", "remove it"),
                };
                self.error(Code::JavaScriptOnly, span, format!("a shader has no {what}")).help(help);
                // What it would have done is unknown, so nothing is said to follow from it.
                self.frame.flow = Flow { discarded: true, unassigned: Vec::new(), ..self.frame.flow.clone() };
            }
        }
    }

    /// Whether `expr` is `discard`, `discard()` or `discard!()`.
    pub(super) fn is_discard(&mut self, expr: &'a Expr) -> bool {
        let mut callee = syntax::unparenthesized(expr);
        if let Some((CallSyntax { arguments: [], type_arguments: None, .. }, Some(inner))) =
            CallSyntax::of(callee).filter(|_| callee.is_call())
        {
            callee = inner.as_ts_non_null().map_or(inner, |inner| &inner.expr);
        }
        callee.as_ident().is_some_and(|name| name.sym == "discard" && self.find(&name.sym, Space::Value).is_none())
    }

    /// An expression whose value is dropped.
    pub(super) fn effect(&mut self, expr: &'a Expr) {
        let expr = syntax::unparenthesized(expr);
        let span = expr.at();
        if self.is_discard(expr) {
            self.restrict(Restricted::Discard, "discard", span);
            self.involves(Traits::EFFECT);
            self.frame.flow.discarded = true;
            self.record(
                super::expr::Typed { meaning: Meaning::Discard, ..super::expr::Typed::new(Ty::Void, span) },
                super::expr::Usage::Read,
            );
            return;
        }
        if let Expr::Seq(sequence) = expr {
            return sequence.exprs.iter().for_each(|part| self.effect(part));
        }
        if expr.is_cond() || expr.as_bin().is_some_and(|binary| binary.op.may_short_circuit()) {
            self.error(Code::UnusedValue, span, "this value is not used").help("use its value, or write an `if`");
            return;
        }
        self.frame.whole = (span, true);
        let typed = self.operand(expr, Hint::None);
        let is_fold = CallSyntax::of(expr).and_then(|(_, callee)| callee?.as_ident()).is_some();
        let acts = match self.frame.instance.facts.get(span, self.frame.context) {
            _ if typed.ty.is_error() || matches!(expr, Expr::Assign(_) | Expr::Update(_)) => true,
            Some(Fact { meaning: Meaning::Builtin(Builtin { op, .. }), .. }) => *op != Op::Select,
            Some(Fact { meaning: Meaning::Call(call), .. }) => {
                let callee = &self.out.instances[call.callee];
                !(expr.is_new() || is_fold && callee.name.starts_with("array_") && callee.syntax.span.is_built_in())
            }
            _ => typed.ty == Ty::Void,
        };
        if !acts {
            let help = match expr {
                Expr::Bin(binary) if super::operators::is_equality(binary.op) => "to assign, write `=`",
                _ if matches!(typed.ty, Ty::Function(_)) => "call it with `()`",
                _ => "use its value, or remove it",
            };
            self.error(Code::UnusedValue, span, "this value is not used").help(help);
        }
    }

    fn branches(&mut self, first: &'a ast::IfStmt) {
        let (arms, otherwise) = syntax::if_chain(first);
        let (end, mut after) = (self.new_label(), Flow::default());
        for arm in arms {
            let (test, holds, fails) = self.condition(&arm.test);
            let next = self.new_label();
            self.branch_to(next, &test, false);
            self.frame.flow = holds;
            self.body(&arm.cons);
            after.join(self.jump(end));
            self.emit(Event::Label(next));
            self.frame.flow = fails;
        }
        if let Some(otherwise) = otherwise {
            self.body(otherwise);
        }
        self.arrive(end, after);
    }

    pub(super) fn open_target(&mut self, labels: Vec<Atom>, is_breakable: bool, is_loop: bool) {
        let (exit, next) = ((self.new_label(), Flow::default()), is_loop.then(|| (self.new_label(), Flow::default())));
        self.frame.targets.push(JumpTarget { labels, is_breakable, exit, next, is_left: false });
    }

    /// Ends the innermost loop, `switch` or labelled statement. Says whether a jump left it.
    pub(super) fn close_target(&mut self) -> bool {
        let Some(JumpTarget { exit: (label, flow), is_left, .. }) = self.frame.targets.pop() else { return false };
        self.arrive(label, flow);
        is_left
    }

    fn jump_statement(&mut self, label: Option<&ast::Ident>, continues: bool, span: Span) {
        let is_meant = |target: &JumpTarget| {
            label.map_or(target.is_breakable, |label| target.labels.contains(&label.sym))
                && (!continues || target.next.is_some())
        };
        let Some(index) = self.frame.targets.iter().rposition(is_meant) else {
            let (word, around) = if continues { ("continue", "a loop") } else { ("break", "a loop or a `switch`") };
            let message = label.map_or(format!("`{word}` stands outside {around}"), |label| {
                format!("nothing around this `{word}` has the label `{}`", label.sym)
            });
            self.error(Code::StrayJump, span, message).help("in a callback, use `return`");
            return;
        };
        let targets = &mut self.frame.targets;
        targets[index + usize::from(continues)..].iter_mut().for_each(|left| left.is_left |= self.frame.flow.reachable);
        let flow = self.frame.flow.clone();
        let target = &mut targets[index];
        let (label, arriving) = target.next.as_mut().filter(|_| continues).unwrap_or(&mut target.exit);
        arriving.join(flow);
        let label = *label;
        self.jump(label);
    }

    fn switch(&mut self, switch: &'a ast::SwitchStmt, labels: Vec<Atom>) {
        let mut selector = self.value(&switch.discriminant, Hint::Integer);
        if !selector.ty.is_integer() && !matches!(selector.ty, Ty::Key(_) | Ty::Error) {
            let message = format!("a `switch` takes an integer or a key, not `{}`", self.show(selector.ty));
            let help = if selector.ty == Ty::Scalar(crate::frontend::types::Scalar::F32) {
                "convert it with `i32(...)`, or write `if` and `else`"
            } else {
                "write `if` and `else`"
            };
            selector = self.fail(Code::Mismatch, selector.span, message, help);
        }
        if let Some(surplus) = switch.cases.get(limits::LIST_ELEMENTS) {
            let message = format!("a `switch` has at most {} clauses", limits::LIST_ELEMENTS);
            self.lasting_error(Code::Limit, surplus.at(), message).help("look the value up in a buffer");
        }
        let mut seen = FxHashMap::default();
        for test in switch.cases.iter().filter_map(|case| case.test.as_deref()) {
            let errors = self.frame.instance.report.0.len();
            let label = self.expect(test, selector.ty);
            self.frame.instance.report.0[errors..]
                .iter_mut()
                .filter(|error| error.code == Code::Mismatch)
                .for_each(|error| error.code = Code::BadSwitch);
            match label.number().map(|value| seen.insert(value as i64, label.span)) {
                Some(Some(first)) => {
                    _ = self.error(Code::BadSwitch, label.span, "this label is repeated").label(first, "first here")
                }
                None if !label.ty.is_error() => {
                    _ = self
                        .error(Code::BadSwitch, label.span, "a label must be a constant")
                        .help("compare with `if` instead")
                }
                _ => {}
            }
        }
        let covers_all = switch.cases.iter().any(|case| case.test.is_none())
            || matches!(selector.ty, Ty::Key(keys) if keys.len() == seen.len());
        self.open_target(labels, true, false);
        let starts: Vec<_> = switch.cases.iter().map(|_| self.new_label()).collect();
        starts.iter().for_each(|start| self.emit(Event::Fork(*start)));
        let (entering, unmatched) = (self.frame.flow.clone(), self.new_label());
        self.jump(unmatched);
        // The clauses share a scope, but one cannot know that another's declarations have run.
        let scope = self.new_scope(self.frame.scope);
        let outer = std::mem::replace(&mut self.frame.scope, scope);
        for declaration in switch.cases.iter().flat_map(|case| &case.cons).filter_map(Stmt::as_decl) {
            match declaration {
                ast::Decl::Var(variables) => variables.decls.iter().for_each(|each| self.hoist_pattern(&each.name)),
                ast::Decl::Fn(function) => self.set(
                    scope,
                    Space::Value,
                    &function.ident.sym,
                    function.ident.at(),
                    Symbol::Pending(function.ident.at()),
                ),
                _ => {}
            }
        }
        for (case, start) in switch.cases.iter().zip(starts) {
            self.arrive(start, entering.clone());
            self.block(&case.cons);
            if self.frame.flow.reachable {
                self.frame.instance.open_clauses.insert(case.at().start);
            }
        }
        self.frame.scope = outer;
        self.arrive(unmatched, Flow { reachable: entering.reachable && !covers_all, ..entering });
        self.close_target();
    }
}
