//! Walks a file with a stack of scopes, and binds each name in its functions to its declaration.
//!
//! A block declares all its names before its statements are walked, as JavaScript does. Whether a name
//! is used too early is for the checker to say.
//!
//! ```text
//! (x) => { { let x = 1; f(x); } return x; }    (#0) => { { let #1 = 1; f(#1); } return #0; }    `f` is free
//! ```

mod declarations;
mod expressions;
mod statements;
mod types;

use super::Space;
use super::locals::{FreeName, Local, LocalKind, Locals, Position, set_binding};
use crate::frontend::errors;
use crate::frontend::ids::{BindingId, Id};
use crate::frontend::syntax::{self, At};
use crate::frontend::types::NameHasher;
use crate::source::Span;
use crate::stack::with_stack;
use std::collections::HashMap;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Decl, Pat, Stmt};

pub fn bind(items: &mut [ast::ModuleItem]) -> Locals {
    let mut binder = Binder::default();
    binder.items(items);
    let mut locals = binder.locals;
    locals.references.sort_by_key(|(span, _)| span.start);
    locals.free.sort_by_key(|name| name.span);
    locals
}

#[derive(Default)]
struct Binder {
    locals: Locals,
    /// What each name means here.
    visible: HashMap<(Atom, Space), BindingId, NameHasher>,
    /// The declarations of the open scopes, each with the one that it hides.
    hidden: Vec<(BindingId, Space, Option<BindingId>)>,
    /// The innermost scope, and how many bindings came before it.
    scope: (Span, usize),
    unit: Option<Span>,
}

impl Binder {
    fn in_scope(&mut self, span: Span, walk: impl FnOnce(&mut Self)) {
        let (outer, open) = (std::mem::replace(&mut self.scope, (span, self.locals.bindings.len())), self.hidden.len());
        walk(self);
        for (binding, space, hidden) in self.hidden.drain(open..).rev() {
            let key = (self.locals.bindings[binding].name.clone(), space);
            match hidden {
                Some(hidden) => self.visible.insert(key, hidden),
                None => self.visible.remove(&key),
            };
        }
        self.scope = outer;
    }

    fn in_unit(&mut self, unit: Option<Span>, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.unit, unit);
        walk(self);
        self.unit = outer;
    }

    /// Enters a name into the current scope. A second declaration there is the first again.
    fn enter(&mut self, name: &Atom, span: Span, kind: LocalKind, annotation: Option<Span>) -> BindingId {
        if matches!(&**name, "eval" | "arguments") {
            self.locals.mistakes.push(errors::reserved_name(span, name));
        }
        let mut binding = BindingId::new(self.locals.bindings.len());
        self.locals.bindings.push(Local { name: name.clone(), span, kind, scope: self.scope.0, annotation });
        for &space in kind.spaces() {
            let earlier = self.visible.insert((name.clone(), space), binding);
            self.hidden.push((binding, space, earlier));
            if let Some(first) = earlier.filter(|earlier| earlier.index() >= self.scope.1) {
                self.locals.mistakes.push(errors::local_declared_twice(span, name, self.locals.bindings[first].span));
                self.visible.insert((name.clone(), space), first);
                binding = first;
            }
        }
        binding
    }

    fn declare(&mut self, name: &mut ast::Ident, kind: LocalKind, annotation: Option<Span>) {
        let span = syntax::name_span(name);
        let binding = self.enter(&name.sym, span, kind, annotation);
        set_binding(name, binding);
        self.locals.references.push((span, binding));
    }

    fn mention(&mut self, name: &mut ast::Ident, position: Position) {
        let find = |space| self.visible.get(&(name.sym.clone(), space)).copied();
        let found = (position == Position::Type).then(|| find(Space::Type)).flatten().or_else(|| find(Space::Value));
        match found {
            Some(binding) => {
                set_binding(name, binding);
                self.locals.references.push((name.at(), binding));
            }
            None => {
                self.locals.free.push(FreeName { name: name.sym.clone(), span: name.at(), position, unit: self.unit })
            }
        }
    }

    fn declare_pattern(&mut self, pattern: &mut Pat, kind: LocalKind) {
        with_stack(|| match pattern {
            Pat::Ident(name) => self.declare_typed(name, kind),
            Pat::Array(list) => list.elems.iter_mut().flatten().for_each(|element| self.declare_pattern(element, kind)),
            Pat::Object(object) => object.props.iter_mut().for_each(|entry| match entry {
                ast::ObjectPatProp::Assign(entry) => self.declare_typed(&mut entry.key, kind),
                ast::ObjectPatProp::KeyValue(entry) => self.declare_pattern(&mut entry.value, kind),
                ast::ObjectPatProp::Rest(rest) => self.declare_pattern(&mut rest.arg, kind),
            }),
            Pat::Assign(ast::AssignPat { left: inner, .. }) | Pat::Rest(ast::RestPat { arg: inner, .. }) => {
                self.declare_pattern(inner, kind);
            }
            Pat::Expr(_) | Pat::Invalid(_) => {}
        });
    }

    fn declare_typed(&mut self, name: &mut ast::BindingIdent, kind: LocalKind) {
        self.declare(&mut name.id, kind, name.type_ann.as_ref().map(|written| written.type_ann.at()));
    }

    fn declare_variables(&mut self, variables: &mut ast::VarDecl) {
        let kind = if variables.kind == ast::VarDeclKind::Const { LocalKind::Const } else { LocalKind::Let };
        variables.decls.iter_mut().for_each(|declarator| self.declare_pattern(&mut declarator.name, kind));
    }

    /// Declares what a block does, before any of it runs, as JavaScript does.
    fn hoist(&mut self, statements: &mut [Stmt]) {
        for declaration in statements.iter_mut().filter_map(Stmt::as_mut_decl) {
            match declaration {
                Decl::Var(variables) => self.declare_variables(variables),
                Decl::Fn(function) if function.function.body.is_some() => {
                    self.declare(&mut function.ident, LocalKind::Function, None);
                }
                Decl::Class(class) => self.declare(&mut class.ident, LocalKind::Nominal, None),
                Decl::TsEnum(declared) => self.declare(&mut declared.id, LocalKind::Nominal, None),
                Decl::TsInterface(interface) => self.declare(&mut interface.id, LocalKind::Type, None),
                Decl::TsTypeAlias(alias) => self.declare(&mut alias.id, LocalKind::Type, None),
                Decl::Fn(_) | Decl::Using(_) | Decl::TsModule(_) => {}
            }
        }
    }
}
