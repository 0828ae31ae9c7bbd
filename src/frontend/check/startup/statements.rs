//! Statements and patterns. Every branch counts as taken.

use super::Startup;
use super::heap::{Key, Slot, Thing, Things};
use crate::frontend::syntax::{At, FunctionSyntax};
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Decl, Pat, Stmt};

/// Holds all that is thrown.
const THROWN: Slot = Slot::This(Thing::Foreign);

impl<'a> Startup<'_, 'a> {
    pub fn statements(&mut self, statements: &'a [Stmt]) {
        statements.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &'a Stmt) {
        if !self.pay(1) {
            return;
        }
        with_stack(|| match statement {
            Stmt::Block(block) => self.statements(&block.stmts),
            Stmt::Decl(declaration) => self.declaration(declaration),
            Stmt::Expr(statement) => _ = self.expr(&statement.expr),
            Stmt::Throw(throw) => {
                let value = self.expr(&throw.arg);
                self.add(THROWN, &value);
            }
            Stmt::Return(exit) => {
                let value = self.optional(&exit.arg);
                self.add(Slot::Result(self.context.function), &value);
            }
            Stmt::Labeled(labeled) => self.statement(&labeled.body),
            Stmt::If(branch) => {
                self.expr(&branch.test);
                [&branch.cons].into_iter().chain(&branch.alt).for_each(|arm| self.statement(arm));
            }
            Stmt::While(ast::WhileStmt { test, body, .. })
            | Stmt::DoWhile(ast::DoWhileStmt { test, body, .. })
            | Stmt::With(ast::WithStmt { obj: test, body, .. }) => {
                self.expr(test);
                self.statement(body);
            }
            Stmt::For(header) => {
                match &header.init {
                    Some(ast::VarDeclOrExpr::VarDecl(variables)) => self.variables(&variables.decls),
                    Some(ast::VarDeclOrExpr::Expr(expr)) => _ = self.expr(expr),
                    None => {}
                }
                self.optional(&header.test);
                self.optional(&header.update);
                self.statement(&header.body);
            }
            Stmt::ForOf(ast::ForOfStmt { left, right, body, .. })
            | Stmt::ForIn(ast::ForInStmt { left, right, body, .. }) => {
                let source = self.expr(right);
                let each = if statement.is_for_of() { self.elements(&source) } else { Things::default() };
                match left {
                    ast::ForHead::VarDecl(head) => head.decls.iter().for_each(|one| self.pattern(&one.name, &each)),
                    ast::ForHead::Pat(pattern) => self.pattern(pattern, &each),
                    ast::ForHead::UsingDecl(_) => {}
                }
                self.statement(body);
            }
            Stmt::Switch(switch) => {
                self.expr(&switch.discriminant);
                for clause in &switch.cases {
                    self.optional(&clause.test);
                    self.statements(&clause.cons);
                }
            }
            Stmt::Try(attempt) => {
                self.statements(&attempt.block.stmts);
                if let Some(handler) = &attempt.handler {
                    handler.param.iter().for_each(|caught| self.pattern(caught, &self.get(THROWN)));
                    self.statements(&handler.body.stmts);
                }
                attempt.finalizer.iter().for_each(|block| self.statements(&block.stmts));
            }
            Stmt::Empty(_) | Stmt::Debugger(_) | Stmt::Break(_) | Stmt::Continue(_) => {}
        });
    }

    fn declaration(&mut self, declaration: &'a Decl) {
        match declaration {
            Decl::Var(variables) => self.variables(&variables.decls),
            Decl::Using(using) => using.decls.iter().for_each(|declarator| _ = self.optional(&declarator.init)),
            Decl::Fn(declared) => {
                let function = self.function(FunctionSyntax::function(&declared.function).into(), None);
                self.assign_name(&declared.ident, &function, declared.ident.at());
            }
            Decl::Class(declared) => _ = self.class(&declared.class, self.local(&declared.ident)),
            Decl::TsEnum(declared) => self.enum_members(declared),
            Decl::TsInterface(_) | Decl::TsTypeAlias(_) | Decl::TsModule(_) => {}
        }
    }

    pub fn enum_members(&mut self, declared: &'a ast::TsEnumDecl) {
        declared.members.iter().for_each(|member| _ = self.optional(&member.init));
    }

    fn variables(&mut self, declarators: &'a [ast::VarDeclarator]) {
        for declarator in declarators {
            let value = self.optional(&declarator.init);
            self.pattern(&declarator.name, &value);
        }
    }

    /// Declares or assigns the names in `pattern`. A rest element is given what it gathers.
    pub fn pattern(&mut self, pattern: &'a Pat, value: &Things<'a>) {
        with_stack(|| match pattern {
            Pat::Ident(name) => self.assign_name(name, value, pattern.at()),
            Pat::Expr(target) => self.assign(target, value, pattern.at()),
            Pat::Array(list) => self.list_pattern(list, value),
            Pat::Object(object) => self.object_pattern(object, value),
            Pat::Assign(defaulted) => {
                let default = self.expr(&defaulted.right);
                self.pattern(&defaulted.left, &(value | &default));
            }
            Pat::Rest(rest) => {
                let gathered = self.list(rest.at(), value);
                self.pattern(&rest.arg, &gathered);
            }
            Pat::Invalid(_) => {}
        });
    }

    pub fn list_pattern(&mut self, list: &'a ast::ArrayPat, value: &Things<'a>) {
        let each = self.elements(value);
        list.elems.iter().flatten().for_each(|element| self.pattern(element, &each));
    }

    pub fn object_pattern(&mut self, object: &'a ast::ObjectPat, value: &Things<'a>) {
        for entry in &object.props {
            match entry {
                ast::ObjectPatProp::Assign(entry) => {
                    let field = &self.read(value, &Key::Named(entry.key.sym.clone())) | &self.optional(&entry.value);
                    self.assign_name(&entry.key, &field, entry.at());
                }
                ast::ObjectPatProp::KeyValue(entry) => {
                    let key = self.key(&entry.key);
                    let field = self.read(value, &key);
                    self.pattern(&entry.value, &field);
                }
                ast::ObjectPatProp::Rest(rest) => {
                    let (copy, fields) = (Thing::Object(rest.at()), self.elements(value));
                    self.define(copy, Key::Unknown, &fields);
                    self.pattern(&rest.arg, &copy.into());
                }
            }
        }
    }
}
