//! What names mean in the current instance.
//!
//! The binder has said which declaration a local name is. A scope says what that declaration is
//! here: in this instance's scope a parameter is a variable, or a function, of some type.

use super::Checker;
use super::items::classes::is_mixin;
use super::query::Owner;
use crate::budget::Cost;
use crate::frontend::builtins::Library;
use crate::frontend::errors;
use crate::frontend::ids::{BindingId, ClassId, EnumId, GlobalId, Id, ScopeId, VarId};
use crate::frontend::resolve::{Declared, Failure, Item, ItemKind, LocalKind, Space, binding_of};
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{Callable, Signature, Ty};
use crate::source::Span;
use crate::stack::with_stack;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Expr};

#[derive(Clone, Copy)]
pub enum Symbol<'a> {
    Var(VarId),
    /// A local whose declaration has not run yet.
    Pending(Span),
    Global(GlobalId),
    /// A function, and the type through which a parameter or an annotated `const` sees it.
    Function(Callable, Option<&'a Signature<'a>>),
    Entry(&'a Item<'a>),
    Mixin(&'a Item<'a>),
    Class(ClassId),
    Enum(EnumId),
    EnumMember(i32),
    /// A member of an enum of strings: all their values, and the rank of its own.
    EnumKey(&'a [Atom], u32),
    Namespace(ScopeId),
    /// `Math`, `Number` or `Array`.
    Library(Library),
    /// A type argument.
    Type(Ty<'a>),
    /// A declaration that has not been worked out yet, or that is a type.
    Item(&'a Item<'a>),
    /// A `unique symbol`, which only marks a type.
    Brand,

    /// What does not exist while this constant fails.
    Missing(GlobalId),
    /// A declaration whose mistake has been reported.
    Failed,
}

/// What an instance, a class or a list of type arguments gives the code inside it.
#[derive(Clone, Copy)]
pub struct LocalScope<'a> {
    parent: ScopeId,
    /// The file or namespace that it lies in.
    top: ScopeId,
    /// A variable, or in a static member a class.
    pub this: Option<Symbol<'a>>,
    /// What `this` means as a type.
    pub this_type: Option<Ty<'a>>,
    /// The class in whose body it is, for `super` and for visibility.
    pub home: Option<ClassId>,
}

impl Symbol<'_> {
    /// Whether a local that means this is a name in `space`.
    fn is_in(self, space: Space) -> bool {
        match self {
            Self::Failed | Self::Item(Item { kind: ItemKind::Enum(_), .. }) => true,
            Self::Type(_) | Self::Item(_) => space == Space::Type,
            _ => space == Space::Value,
        }
    }
}

impl<'a> Checker<'a, '_> {
    /// A scope that starts with the `this` and the class of `parent`.
    pub fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        let top_level = LocalScope { parent, top: parent, this: None, this_type: None, home: None };
        self.scopes.push(self.local_scope(parent).map_or(top_level, |outer| LocalScope { parent, ..*outer }));
        ScopeId::new(self.program.scopes.len() + self.scopes.len() - 1)
    }

    /// `None` for a file or a namespace.
    pub fn local_scope(&self, scope: ScopeId) -> Option<&LocalScope<'a>> {
        self.scopes.get(scope.index().checked_sub(self.program.scopes.len())?)
    }

    /// A scope that [`Self::new_scope`] has just made.
    pub fn scope_mut(&mut self, scope: ScopeId) -> &mut LocalScope<'a> {
        &mut self.scopes[scope.index() - self.program.scopes.len()]
    }

    pub fn this_symbol(&self) -> Option<Symbol<'a>> {
        self.local_scope(self.frame.scope)?.this
    }

    /// The class in whose body the current code is written.
    pub fn home(&self) -> Option<ClassId> {
        self.local_scope(self.frame.scope)?.home
    }

    /// The file or namespace that `scope` is, or lies in.
    pub fn outermost(&self, scope: ScopeId) -> ScopeId {
        self.local_scope(scope).map_or(scope, |local| local.top)
    }

    /// The `A_B_` before the names declared in `scope`.
    pub fn prefix(&self, scope: ScopeId) -> &'a str {
        &self.program.scopes[self.outermost(scope)].prefix
    }

    /// Says what the local that `name` declares means in `scope`.
    pub fn define(&mut self, scope: ScopeId, name: &ast::Ident, symbol: Symbol<'a>) {
        self.symbols.extend(binding_of(name).map(|binding| ((scope, binding), symbol)));
    }

    /// What a local means here, once that has been defined.
    pub fn local_symbol(&self, binding: BindingId) -> Option<Symbol<'a>> {
        let mut scope = self.frame.scope;
        loop {
            match self.symbols.get(&(scope, binding)) {
                Some(symbol) => return Some(*symbol),
                None => scope = self.local_scope(scope)?.parent,
            }
        }
    }

    /// What `name` is declared as, without working that out.
    pub fn find(&mut self, name: &ast::Ident, space: Space) -> Option<Symbol<'a>> {
        match binding_of(name).map(|binding| (binding, self.local_symbol(binding))) {
            Some((_, Some(symbol))) if symbol.is_in(space) => return Some(symbol),
            Some((binding, None)) if space == Space::Value => {
                let local = &self.program.locals(name.at()).bindings[binding];
                if local.kind == LocalKind::OwnName {
                    self.report_lasting(errors::function_names_itself(name.at(), &name.sym));
                    return Some(Symbol::Failed);
                }
                if local.kind.spaces().contains(&space) {
                    return Some(Symbol::Pending(local.span));
                }
            }
            _ => {}
        }
        self.find_top_level(&name.sym, space)
    }

    pub fn find_top_level(&mut self, name: &Atom, space: Space) -> Option<Symbol<'a>> {
        let scope = self.outermost(self.frame.scope);
        match self.program.hidden.iter().find(|hidden| hidden.scope == scope) {
            Some(hidden) => hidden.item(name).map(Symbol::Item),
            None => self.program.lookup(scope, name, space).map(|declared| self.declared(declared)),
        }
    }

    pub fn declared(&mut self, declared: Declared) -> Symbol<'a> {
        match declared {
            Declared::Item(item) => Symbol::Item(&self.program.items[item]),
            Declared::Namespace(scope) => Symbol::Namespace(scope),
            Declared::Failed(failure) => {
                self.report_failure(failure);
                Symbol::Failed
            }
        }
    }

    pub fn report_failure(&mut self, failure: Failure) {
        self.lasting.0.extend(failure.as_deref().cloned());
    }

    /// What `name` means as a value.
    pub fn lookup(&mut self, name: &ast::Ident) -> Option<Symbol<'a>> {
        match self.find(name, Space::Value) {
            Some(Symbol::Item(item)) => Some(self.item_value(item, name.at())),
            None => Library::named(&name.sym).map(Symbol::Library),
            other => other,
        }
    }

    pub fn item_value(&mut self, item: &'a Item<'a>, used: Span) -> Symbol<'a> {
        match self.item_values.get(&(item as *const _)) {
            Some(Some(symbol)) => return *symbol,
            Some(None) => {
                self.report_lasting(match item.kind {
                    ItemKind::Class(_) => errors::class_defined_by_itself(used, &item.name, item.span),
                    _ => errors::value_defined_by_itself(used, &item.name, item.span),
                });
                return Symbol::Failed;
            }
            None => self.item_values.insert(item, None),
        };
        self.decorators.reach(item.extent);
        let symbol = self.in_declaration(item.scope, item.span, |checker| match &item.kind {
            ItemKind::Function(syntax, _) if is_mixin(syntax).is_some() => Symbol::Mixin(item),
            ItemKind::Function(syntax, annotation) => checker.function_item(item, syntax, *annotation),
            ItemKind::Variable(statement, declarator) => checker.variable_item(item, statement, declarator),
            ItemKind::Member(source, key) => checker.member_item(item, source, key),
            ItemKind::Snapshot(name) => checker.default_snapshot(name),
            ItemKind::Class(class) => Symbol::Class(checker.declare_class(&item.name, item.span, class, false)),
            ItemKind::Enum(declared) => checker.declare_enum(item, declared),
            ItemKind::Wgsl(file, index) => checker.wgsl_value(item, file, *index),
            ItemKind::Interface(_) | ItemKind::Alias(_) => Symbol::Failed,
        });
        let symbol = symbol.unwrap_or(Symbol::Failed);
        self.item_values.insert(item, Some(symbol));
        symbol
    }

    /// What `expr` means, if it is a name, `this`, or a path through namespaces. Reports a
    /// member that a namespace lacks.
    pub fn path(&mut self, expr: &'a Expr) -> Option<Symbol<'a>> {
        match syntax::unparenthesized(expr) {
            Expr::Ident(name) => self.lookup(name),
            Expr::This(_) => self.this_symbol(),
            other if let Some(name) = self.global_member(other) => Library::named(&name.sym).map(Symbol::Library),
            other => {
                let (member, _) = syntax::member_access(other)?;
                let name = member.prop.as_ident().filter(|_| self.spend(2, Cost::Step))?;
                match with_stack(|| self.path(&member.obj))? {
                    Symbol::Namespace(scope) => Some(self.namespace_value(scope, &name.sym, name.at())),
                    Symbol::Failed => Some(Symbol::Failed),
                    _ => None,
                }
            }
        }
    }

    /// The name in `globalThis.name`, which reaches a builtin that a declaration hides.
    pub fn global_member(&mut self, expr: &'a Expr) -> Option<&'a ast::IdentName> {
        let member = expr.as_member()?;
        let object = member.obj.as_ident().filter(|object| object.sym == "globalThis")?;
        member.prop.as_ident().filter(|_| self.find(object, Space::Value).is_none())
    }

    pub fn namespace_value(&mut self, scope: ScopeId, name: &Atom, span: Span) -> Symbol<'a> {
        match self.namespace_member(scope, name, span, Space::Value) {
            Symbol::Item(item) => self.item_value(item, span),
            other => other,
        }
    }

    pub fn namespace_member(&mut self, scope: ScopeId, name: &Atom, span: Span, space: Space) -> Symbol<'a> {
        self.note_member_use(span, Owner::Namespace(scope));
        if let Some(declared) = self.program.member(scope, name, space) {
            return self.declared(declared);
        }
        let names = self.program.names(scope).filter(|(of, _)| *of == space).map(|(_, name)| name);
        let near = self.nearest(name, names);
        self.lasting.push(match space {
            Space::Type => errors::namespace_lacks_type(span, name, near),
            Space::Value => errors::namespace_lacks_value(span, name, near),
        });
        Symbol::Failed
    }
}
