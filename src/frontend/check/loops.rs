//! The four loops.

use super::expr::Usage;
use super::literal::Hint;
use super::{Checker, Inference, Traits, VarKind};
use crate::diagnostic::Code;
use crate::frontend::effects::{Event, Step};
use crate::frontend::syntax::At;
use crate::frontend::types::Ty;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr, Stmt};

/// What every loop but `for...of` comes down to.
#[derive(Clone, Copy)]
pub struct Loop<'a> {
    pub position: u32,
    pub test: Option<&'a Expr>,
    pub tests_last: bool,
    pub update: Option<&'a Expr>,
    pub body: &'a Stmt,
}

impl<'a> Loop<'a> {
    pub fn of(statement: &'a Stmt) -> Option<Self> {
        let (test, update, body) = match statement {
            Stmt::While(ast::WhileStmt { test, body, .. }) | Stmt::DoWhile(ast::DoWhileStmt { test, body, .. }) => {
                (Some(&**test), None, body)
            }
            Stmt::For(header) => (header.test.as_deref(), header.update.as_deref(), &header.body),
            _ => return None,
        };
        Some(Self { position: statement.at().start, test, tests_last: statement.is_do_while(), update, body })
    }

    /// Where a `for` gives the names of its header storage of their own.
    pub fn after_header(self) -> u32 {
        self.position + 1
    }
}

impl<'a> Checker<'a, '_> {
    pub(super) fn loop_statement(&mut self, statement: &'a Stmt, labels: Vec<Atom>) {
        self.involves(Traits::WORK);
        let scope = self.new_scope(self.frame.scope);
        self.in_scope(scope, |checker| {
            let Some(parts) = Loop::of(statement) else {
                return statement.as_for_of().map_or((), |each| checker.for_of(each, labels));
            };
            let first_var = checker.out.vars.len();
            match statement.as_for_stmt().and_then(|header| header.init.as_ref()) {
                Some(ast::VarDeclOrExpr::VarDecl(variables)) => {
                    variables.decls.iter().for_each(|declarator| checker.hoist_pattern(&declarator.name));
                    checker.variables(variables, true);
                }
                Some(ast::VarDeclOrExpr::Expr(expr)) => checker.effect(expr),
                None => {}
            }
            let declared = (first_var..checker.out.vars.len()).map(crate::frontend::ids::Id::new);
            let counters: Vec<_> = declared
                .filter(|var| {
                    checker.out.vars[*var].kind == VarKind::Counter && checker.out.vars[*var].owner == checker.frame.id
                })
                .collect();
            checker.detaching(parts.after_header(), |checker| checker.trips(statement, parts, &counters, labels));
        });
    }

    /// Only the header may still decide the type of a counter.
    fn set_counters(&mut self, counters: &[crate::frontend::ids::VarId], in_header: bool) {
        for &id in counters {
            let var = &mut self.out.vars[id];
            let learnt = self.frame.lessons.literals.get(&var.span.start).copied().unwrap_or(Inference::Integer);
            var.kind = if in_header { VarKind::Counter } else { VarKind::Let };
            var.inference = var
                .ty
                .scalar()
                .map(|scalar| if in_header && learnt.scalar() == scalar { learnt } else { Inference::Decided(scalar) });
        }
    }

    fn trips(
        &mut self,
        statement: &'a Stmt,
        parts: Loop<'a>,
        counters: &[crate::frontend::ids::VarId],
        labels: Vec<Atom>,
    ) {
        self.open_target(labels, true, true);
        let (top, assumed) = (self.new_label(), self.enter_loop(parts.position));
        self.emit(Event::Label(top));
        if !parts.tests_last {
            self.loop_test(parts.test);
        }
        self.set_counters(counters, false);
        let watch = self.watch_header(statement);
        let (returns, runs) = (self.frame.returns, self.frame.flow.reachable);
        self.body(parts.body);
        let is_undisturbed = self.is_undisturbed(&watch);
        self.continue_here();
        self.set_counters(counters, true);
        if let Some(update) = parts.update {
            let outer = std::mem::replace(&mut self.frame.in_update, true);
            self.effect(update);
            self.frame.in_update = outer;
        }
        if parts.tests_last {
            self.loop_test(parts.test);
        }
        self.repeat_loop(parts.position, &assumed);
        self.jump(top);
        let has_exit = self.close_target() || self.frame.returns != returns;
        if runs && !has_exit {
            self.check_termination(statement, parts, is_undisturbed);
        }
    }

    fn loop_test(&mut self, test: Option<&'a Expr>) {
        let Some(test) = test else { return };
        let (typed, holds, fails) = self.condition(test);
        self.frame.flow = holds;
        let Some(target) = self.frame.targets.last_mut() else { return };
        target.exit.1.join(fails);
        let exit = target.exit.0;
        self.branch_to(exit, &typed, false);
    }

    fn continue_here(&mut self) {
        if let Some((label, flow)) = self.frame.targets.last_mut().and_then(|target| target.next.clone()) {
            self.arrive(label, flow);
        }
    }

    fn for_of(&mut self, each: &'a ast::ForOfStmt, labels: Vec<Atom>) {
        let (position, mut array) = (each.at().start, self.value(&each.right, Hint::None));
        if !matches!(array.ty, Ty::Array(..) | Ty::Error) {
            let message = format!("`for...of` walks an array, not `{}`", self.show(array.ty));
            array = self.fail(Code::Mismatch, array.span, message, "count with an index instead");
        }
        // The array gets a name of its own, so that it is found only once.
        let whole = self.new_var(&"array".into(), array.span, array.ty, VarKind::Const { built: false });
        self.name_object(whole, &array);
        self.frame.instance.declared.insert((position, self.frame.context), whole);
        self.open_target(labels, true, true);
        let (top, assumed) = (self.new_label(), self.enter_loop(position));
        self.emit(Event::Label(top));
        if let Some(target) = self.frame.targets.last_mut() {
            target.exit.1.join(self.frame.flow.clone());
            self.frame.instance.trace.events.push(Event::Fork(target.exit.0));
        }
        let array = self.variable(whole, array.span, Usage::Read, Hint::None);
        let element = self.part_of(&array, Step::Any, self.out.types.part(array.ty, 0), array.span);
        match &each.left {
            ast::ForHead::VarDecl(variables) if !each.is_await && variables.decls.len() == 1 => {
                let (kind, pattern) = (self.kind_of(variables), &variables.decls[0].name);
                if let Some(written) = pattern.as_ident().and_then(|name| name.type_ann.as_ref()) {
                    self.error(Code::BadPattern, written.at(), "the variable of a `for...of` takes no annotation")
                        .help("remove it");
                }
                self.hoist_pattern(pattern);
                self.detaching(pattern.at().start, |checker| checker.destructure(pattern, element, kind));
            }
            other => {
                _ = self.fail(
                    Code::JavaScriptOnly,
                    other.at(),
                    "a `for...of` declares its own variable, and never awaits",
                    "write `for (const x of xs)`",
                )
            }
        }
        self.body(&each.body);
        self.continue_here();
        self.repeat_loop(position, &assumed);
        self.jump(top);
        self.close_target();
    }
}
