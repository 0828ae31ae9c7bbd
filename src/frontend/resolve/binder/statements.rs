//! The scopes that statements open.

use super::Binder;
use crate::frontend::resolve::locals::LocalKind;
use crate::frontend::syntax::{self, At};
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Decl, Stmt};

impl Binder {
    pub fn statements(&mut self, statements: &mut [Stmt]) {
        self.hoist(statements);
        statements.iter_mut().for_each(|statement| self.statement(statement));
    }

    pub fn block(&mut self, block: &mut ast::BlockStmt) {
        self.in_scope(block.at(), |binder| binder.statements(&mut block.stmts));
    }

    /// The body of a branch or a loop.
    pub fn body(&mut self, statement: &mut Stmt) {
        self.in_scope(statement.at(), |binder| binder.statements(std::slice::from_mut(statement)));
    }

    pub fn statement(&mut self, statement: &mut Stmt) {
        let span = statement.at();
        with_stack(|| match statement {
            Stmt::Block(block) => self.block(block),
            Stmt::Decl(declaration) => self.declaration(declaration),
            Stmt::Expr(ast::ExprStmt { expr, .. }) | Stmt::Throw(ast::ThrowStmt { arg: expr, .. }) => self.expr(expr),
            Stmt::Return(exit) => self.optional(&mut exit.arg),
            Stmt::Labeled(labeled) => self.body(&mut labeled.body),
            Stmt::If(branch) => {
                self.expr(&mut branch.test);
                self.body(&mut branch.cons);
                branch.alt.iter_mut().for_each(|otherwise| self.body(otherwise));
            }
            Stmt::While(ast::WhileStmt { test, body, .. })
            | Stmt::DoWhile(ast::DoWhileStmt { test, body, .. })
            | Stmt::With(ast::WithStmt { obj: test, body, .. }) => {
                self.expr(test);
                self.body(body);
            }
            Stmt::For(header) => self.in_scope(span, |binder| {
                match &mut header.init {
                    Some(ast::VarDeclOrExpr::VarDecl(variables)) => {
                        binder.declare_variables(variables);
                        binder.variables(variables);
                    }
                    Some(ast::VarDeclOrExpr::Expr(expr)) => binder.expr(expr),
                    None => {}
                }
                binder.optional(&mut header.test);
                binder.optional(&mut header.update);
                binder.body(&mut header.body);
            }),
            Stmt::ForOf(ast::ForOfStmt { left, right, body, .. })
            | Stmt::ForIn(ast::ForInStmt { left, right, body, .. }) => {
                self.expr(right);
                self.in_scope(span, |binder| {
                    match left {
                        ast::ForHead::VarDecl(variables) => {
                            binder.declare_variables(variables);
                            binder.variables(variables);
                        }
                        ast::ForHead::Pat(pattern) => binder.assigned(pattern),
                        ast::ForHead::UsingDecl(_) => {}
                    }
                    binder.body(body);
                });
            }
            Stmt::Switch(switch) => {
                self.expr(&mut switch.discriminant);
                self.in_scope(span, |binder| binder.clauses(&mut switch.cases));
            }
            Stmt::Try(attempt) => {
                self.block(&mut attempt.block);
                if let Some(handler) = &mut attempt.handler {
                    self.in_scope(handler.at(), |binder| {
                        handler.param.iter_mut().for_each(|caught| binder.declare_pattern(caught, LocalKind::Let));
                        binder.block(&mut handler.body);
                    });
                }
                attempt.finalizer.iter_mut().for_each(|block| self.block(block));
            }
            Stmt::Empty(_) | Stmt::Debugger(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
        });
    }

    /// The clauses share a scope, but one cannot know that another's declarations have run. So
    /// outside its own clause a name has a second binding, which is never initialised.
    pub fn clauses(&mut self, clauses: &mut [ast::SwitchCase]) {
        for declaration in clauses.iter().flat_map(|clause| &clause.cons).filter_map(Stmt::as_decl) {
            let names = match declaration {
                Decl::Var(variables) => {
                    variables.decls.iter().flat_map(|each| syntax::declared_names(&each.name)).collect()
                }
                Decl::Fn(function) if function.function.body.is_some() => vec![&function.ident],
                _ => Vec::new(),
            };
            for name in names {
                self.enter(&name.sym, syntax::name_span(name), LocalKind::Let, None);
            }
        }
        for clause in clauses {
            self.optional(&mut clause.test);
            self.in_scope(clause.at(), |binder| binder.statements(&mut clause.cons));
        }
    }
}
