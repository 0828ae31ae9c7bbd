//! What names mean, and what to say when one means nothing.

use super::Checker;
use super::classes::is_mixin;
use super::lookout::Among;
use crate::budget::Cost;
use crate::diagnostic::{Code, suggest};
use crate::frontend::builtins::{Builtin, CONSTANTS};
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, GlobalId, Id, ScopeId, VarId};
use crate::frontend::resolve::{Declared, Failure, Item, ItemKind, Space};
use crate::frontend::syntax::{self, At};
use crate::frontend::types::{Callable, Signature, Texture, Ty};
use crate::limits;
use crate::source::Span;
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
    /// The scope of its members.
    Enum(ScopeId),
    EnumMember(i32),
    Namespace(ScopeId),
    Math,
    /// A type argument.
    Type(Ty<'a>),
    /// A declaration that has not been worked out yet, or that is a type.
    Item(&'a Item<'a>),
    /// A `unique symbol`, which only marks a type.
    Brand,
    /// `this`, where there is none.
    Nothing,
    /// A declaration whose mistake has been reported.
    Failed,
}

/// Under this name a class's scope holds the class, for `super` and for visibility.
pub const HOME: &str = "%class";

/// What a search for a suggestion counts for, besides the names that it reads.
const LEAST_SEARCH: usize = limits::SUGGESTIONS / limits::DIAGNOSTICS;

pub const TYPE_NAMES: &str = "f32 f16 i32 u32 bool number boolean vec2 vec3 vec4 vec2i vec3i vec4i vec2u vec3u vec4u \
    mat2 mat3 mat4 array atomic sampler sampler_comparison builtin location Record";

impl<'a> Checker<'a, '_> {
    pub(super) fn new_scope(&mut self, parent: ScopeId) -> ScopeId {
        self.scopes.push(parent);
        ScopeId::new(self.program.scopes.len() + self.scopes.len() - 1)
    }

    /// `scope` and the local scopes around it, then the first scope of the program's own.
    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let parent = |scope: &ScopeId| Some(self.scopes[scope.index().checked_sub(self.program.scopes.len())?]);
        std::iter::successors(Some(scope), parent)
    }

    /// The file or namespace that `scope` is, or lies in.
    pub(super) fn outermost(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope).last().unwrap_or(scope)
    }

    /// The `A_B_` before the names declared in `scope`.
    pub(super) fn prefix(&self, scope: ScopeId) -> &'a str {
        &self.program.scopes[self.outermost(scope)].prefix
    }

    pub(super) fn set(&mut self, scope: ScopeId, space: Space, name: &Atom, span: Span, symbol: Symbol<'a>) {
        self.symbols.insert((scope, space, name.clone()), (symbol, span));
    }

    /// Declares a name in the current scope, where it must be new.
    pub(super) fn introduce(&mut self, space: Space, name: &ast::Ident, symbol: Symbol<'a>) {
        let span = syntax::name_span(name);
        if matches!(&*name.sym, "eval" | "arguments") {
            self.report(errors::reserved_name(span, &name.sym));
        }
        if let Some((_, first)) = self.symbols.insert((self.frame.scope, space, name.sym.clone()), (symbol, span)) {
            self.report(errors::local_declared_twice(span, &name.sym, first));
        }
    }

    /// What `name` is declared as, without working that out.
    pub(super) fn find(&mut self, name: &Atom, space: Space) -> Option<Symbol<'a>> {
        Some(self.search(name, space)?.unwrap_or_else(|declared| self.declared(declared)))
    }

    /// The same, but a failed import is no news.
    pub(super) fn find_quietly(&mut self, name: &Atom, space: Space) -> Option<Symbol<'a>> {
        match self.search(name, space)? {
            Err(Declared::Failed(_)) => None,
            _ => self.find(name, space),
        }
    }

    /// A local symbol, or else a top-level declaration.
    fn search(&self, name: &Atom, space: Space) -> Option<Result<Symbol<'a>, Declared>> {
        let mut key = (self.frame.scope, space, name.clone());
        while let Some(local) = key.0.index().checked_sub(self.program.scopes.len()) {
            if let Some((symbol, _)) = self.symbols.get(&key) {
                return Some(Ok(*symbol));
            }
            key.0 = self.scopes[local];
        }
        self.program.lookup(key.0, name, space).map(Err)
    }

    pub(super) fn declared(&mut self, declared: Declared) -> Symbol<'a> {
        match declared {
            Declared::Item(item) => Symbol::Item(&self.program.items[item]),
            Declared::Namespace(scope) => Symbol::Namespace(scope),
            Declared::Failed(failure) => {
                self.report_failure(failure);
                Symbol::Failed
            }
        }
    }

    pub(super) fn report_failure(&mut self, failure: Failure) {
        self.out.report.0.extend(failure.as_deref().cloned());
    }

    /// What `name` means as a value.
    pub(super) fn lookup(&mut self, name: &Atom, used: Span) -> Option<Symbol<'a>> {
        self.look(used, Among::Scope(Space::Value));
        match self.find(name, Space::Value) {
            Some(Symbol::Item(item)) => Some(self.item_value(item, used)),
            None if name == "Math" => Some(Symbol::Math),
            other => other,
        }
    }

    pub(super) fn item_value(&mut self, item: &'a Item<'a>, used: Span) -> Symbol<'a> {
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
        let symbol = self.apart(item.scope, item.span, |checker| match &item.kind {
            ItemKind::Function(syntax, _) if is_mixin(syntax).is_some() => Symbol::Mixin(item),
            ItemKind::Function(syntax, annotation) => checker.function_item(item, syntax, *annotation),
            ItemKind::Variable(statement, declarator) => checker.variable_item(item, statement, declarator),
            ItemKind::Class(class) => Symbol::Class(checker.declare_class(&item.name, item.span, class, false)),
            ItemKind::Enum(declared) => checker.declare_enum(item, declared),
            ItemKind::Interface(_) | ItemKind::Alias(_) => Symbol::Failed,
        });
        let symbol = symbol.unwrap_or(Symbol::Failed);
        self.item_values.insert(item, Some(symbol));
        symbol
    }

    /// What `expr` means, if it is a name, `this`, or a path through namespaces. Reports a
    /// member that a namespace lacks.
    pub(super) fn path(&mut self, expr: &'a Expr) -> Option<Symbol<'a>> {
        match syntax::unparenthesized(expr) {
            Expr::Ident(name) => self.lookup(&name.sym, name.at()),
            Expr::This(_) => self.find(&"this".into(), Space::Value),
            other => {
                let (member, _) = syntax::member_access(other)?;
                let name = member.prop.as_ident().filter(|_| self.spend(2, Cost::Glance))?;
                match crate::stack::with_stack(|| self.path(&member.obj))? {
                    Symbol::Namespace(scope) => Some(self.namespace_value(scope, &name.sym, name.at())),
                    Symbol::Failed => Some(Symbol::Failed),
                    _ => None,
                }
            }
        }
    }

    pub(super) fn namespace_value(&mut self, scope: ScopeId, name: &Atom, span: Span) -> Symbol<'a> {
        match self.namespace_member(scope, name, span, Space::Value) {
            Symbol::Item(item) => self.item_value(item, span),
            other => other,
        }
    }

    pub(super) fn namespace_member(&mut self, scope: ScopeId, name: &Atom, span: Span, space: Space) -> Symbol<'a> {
        self.look(span, Among::Namespace(scope));
        if let Some(declared) = self.program.member(scope, name, space) {
            return self.declared(declared);
        }
        let names = self.program.names(scope).filter(|(of, _)| *of == space).map(|(_, name)| name);
        let near = self.nearest(name, names);
        self.report_lasting(match space {
            Space::Type => errors::namespace_lacks_type(span, name, near),
            Space::Value => errors::namespace_lacks_value(span, name, near),
        });
        Symbol::Failed
    }

    pub(super) fn can_suggest(&self) -> bool {
        self.suggestions_left >= LEAST_SEARCH
    }

    pub(super) fn nearest<S: AsRef<str>>(&mut self, name: &str, names: impl IntoIterator<Item = S>) -> Option<String> {
        // Each search reads every name, and only so many errors are shown.
        self.suggestions_left = self.suggestions_left.checked_sub(LEAST_SEARCH)?;
        let left = &mut self.suggestions_left;
        suggest::nearest(name, names.into_iter().inspect(|_| *left = left.saturating_sub(1)))
    }

    /// The names declared directly in the local `scopes`, sorted.
    pub(super) fn names_in(&self, scopes: &[ScopeId], space: Space) -> Vec<Atom> {
        self.spend(self.symbols.len() / 4, Cost::Glance);
        let keys = self.symbols.keys().filter(|(scope, of, _)| *of == space && scopes.contains(scope));
        let mut names: Vec<_> = keys.map(|(.., name)| name.clone()).collect();
        names.sort();
        names
    }

    /// The names that functions declare around the current code.
    pub(super) fn local_names(&self, space: Space) -> Vec<Atom> {
        let has_locals = space == Space::Value || self.input.local_items.len() > 0;
        if has_locals {
            self.names_in(&self.enclosing(self.frame.scope).collect::<Vec<_>>(), space)
        } else {
            Vec::new()
        }
    }

    /// The names in `scope`, which is a file or a namespace, and around it.
    pub(super) fn declared_names(&self, scope: ScopeId, space: Space) -> impl Iterator<Item = &'a Atom> + use<'a> {
        let program = self.program;
        let outer = std::iter::successors(Some(scope), |&scope| program.scopes[scope].parent);
        let names = outer.flat_map(|scope| program.names(scope)).take_while(|_| program.budget.spend(1, Cost::Glance));
        names.filter(move |(of, _)| *of == space).map(|(_, name)| name)
    }

    /// Every name that the program declares around the current code.
    pub(super) fn visible_names(&self, space: Space) -> Vec<Atom> {
        let outer = self.outermost(self.frame.scope);
        self.local_names(space).into_iter().chain(self.declared_names(outer, space).cloned()).collect()
    }

    /// Reports an unknown value, function or type, by `code`.
    pub(super) fn unknown(&mut self, code: Code, name: &Atom, span: Span) {
        if self.not_built(span, name) {
            return;
        }
        let (space, other, sought) = match code {
            Code::BadType => (Space::Type, Space::Value, errors::Sought::Type),
            Code::UnknownFunction => (Space::Value, Space::Type, errors::Sought::Function),
            _ => (Space::Value, Space::Type, errors::Sought::Value),
        };
        let declared = if self.can_suggest() { self.visible_names(space) } else { Vec::new() };
        let mut built_in: Vec<_> = TYPE_NAMES.split(' ').collect();
        match space {
            Space::Type => {
                built_in.extend(Texture::NAMES.into_iter().chain(["uniform", "storage", "workgroup", "override"]))
            }
            Space::Value => built_in.extend(
                Builtin::all().iter().map(|builtin| builtin.name).chain(CONSTANTS.map(|constant| constant.name)),
            ),
        }
        let names = declared.iter().map(|name| name.as_str()).chain(built_in);
        let near = self.nearest(name, names);
        let is_other_kind = self.find(name, other).is_some();
        let holder = self.home().filter(|_| space == Space::Value).and_then(|class| {
            let has = |is_static| self.find_member(class, name, is_static).is_some();
            has(false).then(|| "this".into()).or(has(true).then(|| self.classes[class].name.clone()))
        });
        self.spend(1, Cost::Declaration);
        let report = if space == Space::Type { &mut self.out.report } else { &mut self.frame.instance.report };
        report.push(errors::unknown_name(span, name, sought, holder.as_deref(), is_other_kind, near));
    }

    /// The class in whose body the current code is written.
    pub(super) fn home(&mut self) -> Option<ClassId> {
        match self.find(&HOME.into(), Space::Value) {
            Some(Symbol::Class(class)) => Some(class),
            _ => None,
        }
    }
}
