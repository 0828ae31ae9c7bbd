//! Name resolution: loads a program's files, and finds what each name in them refers to.
//!
//! Nothing here depends on types. `declare` enters the top-level names of each file and namespace,
//! and `binder` binds the names inside functions. An import that cannot be followed is kept as a
//! diagnostic, and reported once something reaches it.
//!
//! ```text
//! import { k } from "./k";             k    an import, followed when it is first looked up
//! function f(x: f32) { return x * k }  x    local 0, with one mention;  k  free, so top-level
//! ```

mod binder;
mod built_in;
mod copies;
mod declare;
mod files;
mod locals;
#[cfg(feature = "workspace")]
mod sites;

pub use built_in::BuiltIn;
#[cfg(feature = "workspace")]
pub use files::specifier_of;
pub use files::{Files, Links, WgslFile, load};
pub use locals::{FreeName, Local, LocalKind, Locals, Position, binding_of};

use super::ids::{ItemId, ScopeId, Table};
use super::syntax::FunctionSyntax;
use crate::budget::{Budget, Cost};
use crate::diagnostic::{Diagnostic, suggest};
use crate::frontend::errors;
use crate::frontend::types::{Allowances, NameHasher};
use crate::source::Span;
use files::BoundFile;
use indexmap::IndexMap;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// TypeScript keeps the names of values and of types apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Value,
    Type,
}

/// A declaration at the top level of a file or a namespace.
pub struct Item<'a> {
    pub name: Atom,
    /// The name.
    pub span: Span,
    /// The statement, with any decorators before it.
    pub extent: Span,
    pub scope: ScopeId,
    pub exported: bool,
    pub kind: ItemKind<'a>,
}

#[derive(Clone)]
pub enum ItemKind<'a> {
    /// A function, with the annotation of the `const` that holds it.
    Function(Rc<FunctionSyntax<'a>>, Option<&'a ast::TsType>),
    Variable(&'a ast::VarDecl, &'a ast::VarDeclarator),
    /// A name in `const { key: name } = source`.
    Member(&'a ast::Expr, Atom),
    /// `export default name`, where that is a `let`: the value that it starts with.
    Snapshot(&'a ast::Ident),
    Class(&'a ast::Class),
    Enum(&'a ast::TsEnumDecl),
    Interface(&'a ast::TsInterfaceDecl),
    Alias(&'a ast::TsTypeAliasDecl),
    /// The declaration at this index in the outline of a WGSL file.
    Wgsl(&'a WgslFile, usize),
}

#[derive(Clone)]
enum Binding {
    Item(ItemId),
    Namespace(ScopeId),
    /// `export { name }`: whatever `name` means in that scope.
    Local(ScopeId, Atom, Span),
    /// A name among the exports of another file.
    Import(ScopeId, Atom, Span),
    Failed(Failure),
}

/// Why a name has no meaning. `None` if that has been reported already.
pub type Failure = Option<Rc<Diagnostic>>;

/// What a top-level name means.
#[derive(Clone)]
pub enum Declared {
    Item(ItemId),
    /// A `namespace`, or the exports of a file.
    Namespace(ScopeId),
    Failed(Failure),
}

#[derive(Default)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    /// For a namespace's block: what all the blocks of that namespace export.
    shared: Option<ScopeId>,
    /// For a file's exports: the file's own scope.
    private: Option<ScopeId>,
    /// For a file's own scope or a namespace's block: the text that it covers.
    #[cfg_attr(not(feature = "workspace"), expect(dead_code, reason = "only renaming asks"))]
    extent: Span,
    /// `A_B_` inside `namespace A.B`.
    pub prefix: String,
    names: IndexMap<(Space, Atom), (Binding, Span), NameHasher>,
    /// The targets of `export *`.
    stars: Vec<Result<ScopeId, Failure>>,
}

pub struct Program<'a> {
    pub budget: &'a Budget,
    pub items: Table<ItemId, Item<'a>>,
    pub scopes: Table<ScopeId, Scope>,
    /// The compiled file, or the one that it only forwards.
    pub root: File,
    pub hidden: [built_in::Hidden; BuiltIn::HIDDEN.len()],
    /// What `rays.ts` exports, if the program needs that. It lies around every file.
    pub rays: Option<ScopeId>,
    /// Whether any file has a `when<...>` or a `define<...>`.
    pub has_variants: bool,
    pub allowances: Allowances,
    /// Each `const_assert(...)` outside a function.
    pub assertions: Vec<(ScopeId, &'a ast::Expr)>,
    /// The extensions that `"enable ..."` directives name.
    pub extensions: Vec<Atom>,
    /// What stands in the parentheses of each `"diagnostic(...)"` directive.
    pub diagnostics: Vec<(Atom, Span)>,
    parsed: Vec<(Span, &'a BoundFile)>,
    /// What each import has been found to mean, once everything is declared.
    followed: RefCell<Visited>,
}

#[derive(Clone, Copy)]
pub struct File {
    pub span: Span,
    pub scope: ScopeId,
    pub exports: ScopeId,
}

/// The answers of one search so far. One that is still being sought is `None`, which ends a cycle.
type Visited = HashMap<(ScopeId, Atom, Space), Option<Declared>, NameHasher>;

impl<'a> Program<'a> {
    /// Finds `name` in `scope` or around it.
    pub fn lookup(&self, scope: ScopeId, name: &Atom, space: Space) -> Option<Declared> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent).find_map(|scope| {
            self.member(scope, name, space).or_else(|| self.member(self.scopes[scope].shared?, name, space))
        })
    }

    /// Whether `scope` is the exports of a file, and not of a `namespace`.
    pub fn is_file(&self, scope: ScopeId) -> bool {
        self.scopes[scope].private.is_some()
    }

    /// Finds `name` in `scope` itself.
    pub fn member(&self, scope: ScopeId, name: &Atom, space: Space) -> Option<Declared> {
        let Scope { names, stars, .. } = &self.scopes[scope];
        match names.get(&(space, name.clone())) {
            Some((Binding::Item(item), _)) => Some(Declared::Item(*item)),
            None if stars.is_empty() => None,
            _ => {
                let mut followed = self.followed.borrow_mut();
                let follow = || self.follow(scope, name, space, &mut Visited::default());
                followed.entry((scope, name.clone(), space)).or_insert_with(follow).clone()
            }
        }
    }

    fn follow(&self, scope: ScopeId, name: &Atom, space: Space, visited: &mut Visited) -> Option<Declared> {
        let Some((binding, _)) = self.scopes[scope].names.get(&(space, name.clone())) else {
            return self.follow_stars(scope, name, space, visited);
        };
        match binding {
            Binding::Item(item) => Some(Declared::Item(*item)),
            Binding::Namespace(scope) => Some(Declared::Namespace(*scope)),
            Binding::Failed(failure) => Some(Declared::Failed(failure.clone())),
            Binding::Local(from, original, span) | Binding::Import(from, original, span) => {
                let mut follow = |space| self.follow_once(*from, original, space, visited);
                let other = if space == Space::Value { Space::Type } else { Space::Value };
                follow(space).or_else(|| match follow(other) {
                    Some(Declared::Failed(failure)) => Some(Declared::Failed(failure)),
                    Some(_) => None,
                    None => Some(Declared::Failed(Some(self.missing(*from, original, *span).into()))),
                })
            }
        }
    }

    fn follow_once(&self, scope: ScopeId, name: &Atom, space: Space, visited: &mut Visited) -> Option<Declared> {
        if !self.budget.spend(3, Cost::Item) {
            return Some(Declared::Failed(None));
        }
        let key = (scope, name.clone(), space);
        if let Some(known) = visited.get(&key) {
            return known.clone();
        }
        visited.insert(key.clone(), None);
        let found = crate::stack::with_stack(|| self.follow(scope, name, space, visited));
        visited.insert(key, found.clone());
        found
    }

    fn follow_stars(&self, scope: ScopeId, name: &Atom, space: Space, visited: &mut Visited) -> Option<Declared> {
        let stars = &self.scopes[scope].stars;
        if stars.is_empty() || name == "default" {
            return None;
        }
        let key = (space, name.clone());
        self.budget.spend(2 * stars.len(), Cost::Step);
        let may_give =
            |from: &&ScopeId| !self.scopes[**from].stars.is_empty() || self.scopes[**from].names.contains_key(&key);
        let mut all =
            stars.iter().flatten().filter(may_give).filter_map(|&from| self.follow_once(from, name, space, visited));
        let found = all.next();
        // As in JavaScript, a name that two files give is left out.
        if all
            .any(|other| matches!((&found, other), (Some(Declared::Item(one)), Declared::Item(other)) if *one != other))
        {
            return None;
        }
        found.or_else(|| stars.iter().find_map(|star| star.clone().err()).map(Declared::Failed))
    }

    fn missing(&self, from: ScopeId, name: &Atom, span: Span) -> Diagnostic {
        let Some(private) = self.scopes[from].private else { return errors::export_of_undeclared_name(span, name) };
        let declared = [Space::Value, Space::Type]
            .into_iter()
            .find_map(|space| self.scopes[private].names.get(&(space, name.clone())));
        let is_affordable = self.budget.spend(self.names(from).count(), Cost::Item);
        match declared {
            _ if name == "default" => errors::no_default_export(span),
            None if !is_affordable => errors::name_not_exported(span, name, None),
            None if self.names(from).any(|(_, given)| given == name) => errors::ambiguous_star_export(span, name),
            Some((_, at)) => errors::import_of_private_name(span, name, *at),
            None => {
                let near = suggest::nearest(name, self.names(from).map(|(_, name)| name));
                errors::name_not_exported(span, name, near)
            }
        }
    }

    /// The names in `scope` itself, and those that `export *` brings into it.
    pub fn names(&self, scope: ScopeId) -> impl Iterator<Item = (Space, &Atom)> {
        self.with_stars(scope).into_iter().flat_map(|scope| {
            let shared = self.scopes[scope].shared.into_iter().chain([scope]);
            shared.flat_map(|scope| self.scopes[scope].names.keys()).map(|(space, name)| (*space, name))
        })
    }

    fn with_stars(&self, scope: ScopeId) -> indexmap::IndexSet<ScopeId> {
        let mut scopes = indexmap::IndexSet::from([scope]);
        let mut next = 0;
        while let Some(&scope) = scopes.get_index(next) {
            scopes.extend(self.scopes[scope].stars.iter().flatten());
            next += 1;
        }
        scopes
    }

    /// Where the compiled file exports `name`, unless `export *` does that.
    pub fn export_site(&self, name: &Atom) -> Option<Span> {
        Some(self.scopes[self.root.exports].names.get(&(Space::Value, name.clone()))?.1)
    }

    /// The `export *` statements of the compiled file that lead nowhere.
    pub fn failed_stars(&self) -> impl Iterator<Item = Failure> {
        self.scopes[self.root.exports].stars.iter().filter_map(|star| star.clone().err())
    }

    /// The file that `span` starts in. The compiled file has parsed, and starts at 0.
    fn file_at(&self, span: Span) -> &'a BoundFile {
        if let Some(file) = BuiltIn::containing(span) {
            return file.parsed();
        }
        let after = self.parsed.partition_point(|(file, _)| file.start <= span.start);
        self.parsed[after.saturating_sub(1)].1
    }

    /// The decorators that start inside `span`.
    pub fn decorators_in(&self, span: Span) -> &'a [ast::Decorator] {
        self.file_at(span).syntax.decorators_in(span)
    }

    pub fn wgsl_files(&self) -> impl Iterator<Item = &'a WgslFile> {
        self.parsed.iter().filter_map(|(_, file)| file.wgsl.as_ref())
    }

    /// The local names of the file that `span` lies in.
    pub fn locals(&self, span: Span) -> &'a Locals {
        &self.file_at(span).locals
    }
}
