//! Local declarations.

use super::doubles::Digits;
use super::flow::Path;
use super::literal::Hint;
use super::names::Usage;
use super::places::Storage;
use crate::frontend::builtins::Builtin;
use crate::frontend::check::Checker;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::inference::UNASSIGNED;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::computed::Frozen;
use crate::frontend::errors;
use crate::frontend::ids::{BindingId, GlobalId, ScopeId, VarId};
use crate::frontend::resolve::{Item, ItemKind, Space, binding_of};
use crate::frontend::syntax::{self, At, FunctionSyntax, Target};
use crate::frontend::tree::{Effects, GlobalKind, Kind, Var, VarKind};
use crate::frontend::types::{Absence, Callable, PLAIN, Plain, Scalar, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Decl, Expr, Pat};

/// What the checker knows of a variable, beyond what the tree keeps.
#[derive(Default)]
pub struct LocalState {
    /// `None` for `this`, and for a variable that the checker has added.
    pub binding: Option<BindingId>,
    /// Whether it has no annotation, so that what it is given may change its type.
    pub is_inferred: bool,
    pub digits: Digits,
    /// Whether it has no initializer either.
    pub is_declared_bare: bool,
    /// Whether an operation made its vector or matrix right there, so that the lanes of a `const` are writable.
    pub is_built_here: bool,
    pub frozen: Frozen,
    /// For an optional parameter that this instance is always given an object for: how it may be absent.
    pub seen_as_optional: Option<Absence>,
    /// Whether it has stopped being an alias, because it is assigned.
    pub is_detached: bool,
    /// The global that its object lies in, if it is an alias of one.
    pub memory: Option<GlobalId>,
    /// How many statements are open around its declaration.
    pub depth: u32,
}

impl<'a> Checker<'a, '_> {
    pub fn new_var(&mut self, name: &Atom, span: Span, ty: Ty<'a>, kind: VarKind) -> VarId {
        self.locals.push(LocalState { depth: self.frame.depth, ..LocalState::default() });
        let (name, owner) = (name.clone(), self.frame.id);
        self.out.vars.push(Var {
            name,
            span,
            ty,
            kind,
            owner,
            constant: None,
            is_alias: false,
            is_assigned: false,
            is_in_buffer: false,
        })
    }

    /// The variable that `name` declares, which means it in `scope` from now on.
    pub fn define_var(&mut self, scope: ScopeId, name: &ast::Ident, ty: Ty<'a>, kind: VarKind) -> VarId {
        let id = self.new_var(&name.sym, syntax::name_span(name), ty, kind);
        self.locals[id].binding = binding_of(name);
        self.define(scope, name, Symbol::Var(id));
        id
    }

    /// Defines the functions and types of a block, which all of it can use.
    pub fn hoist(&mut self, statements: &'a [ast::Stmt]) {
        let scope = self.frame.scope;
        for declaration in statements.iter().filter_map(ast::Stmt::as_decl) {
            let (name, kind) = match declaration {
                Decl::Fn(function) if function.function.body.is_some() => {
                    let (name, syntax) = (&function.ident, FunctionSyntax::function(&function.function));
                    let callable = self.closure(&name.sym, name.at(), syntax, None);
                    self.define(scope, name, Symbol::Function(callable, None));
                    continue;
                }
                Decl::Class(class) => {
                    self.report(errors::class_in_function(class.ident.at()));
                    self.define(scope, &class.ident, Symbol::Failed);
                    continue;
                }
                Decl::TsInterface(interface) => (&interface.id, ItemKind::Interface(interface)),
                Decl::TsTypeAlias(alias) => (&alias.id, ItemKind::Alias(alias)),
                Decl::TsEnum(declared) => (&declared.id, ItemKind::Enum(declared)),
                Decl::Var(_) | Decl::Fn(_) | Decl::Using(_) | Decl::TsModule(_) => continue,
            };
            let item =
                Item { name: name.sym.clone(), span: name.at(), extent: name.at(), scope, exported: false, kind };
            self.define(scope, name, Symbol::Item(self.request.local_items.alloc(item)));
        }
    }

    pub fn declaration(&mut self, declaration: &'a Decl) {
        match declaration {
            Decl::Var(variables) => self.variables(variables, false),
            Decl::Fn(function)
                if function.function.body.is_none()
                    && !matches!(self.find(&function.ident, Space::Value), Some(Symbol::Function(..))) =>
            {
                self.report(errors::local_function_has_no_body(function.ident.at()));
            }
            Decl::TsEnum(declared) => _ = self.lookup(&declared.id),
            Decl::Using(_) | Decl::TsModule(_) => self.report(errors::declaration_in_function(declaration.at())),
            _ => {}
        }
    }

    /// The kind of the variables that `variables` declares.
    pub fn kind_of(&mut self, variables: &ast::VarDecl) -> VarKind {
        if variables.kind == ast::VarDeclKind::Var || variables.declare {
            let (start, keyword) = (variables.at().start, if variables.declare { "declare" } else { "var" });
            let keyword = Span::new(start, start + keyword.len() as u32);
            self.report(errors::local_is_not_let_or_const(keyword, variables.declare));
        }
        if variables.kind == ast::VarDeclKind::Const { VarKind::Const } else { VarKind::Let }
    }

    /// `in_for` says whether they stand in the header of a `for`.
    pub fn variables(&mut self, variables: &'a ast::VarDecl, in_for: bool) {
        let kind = self.kind_of(variables);
        for declarator in &variables.decls {
            self.detaching(|checker| match (&declarator.name, declarator.init.as_deref()) {
                (Pat::Ident(name), value) => {
                    checker.variable_declaration(name, value, kind, in_for && kind == VarKind::Let)
                }
                (pattern, value) => {
                    let on_list = pattern.as_array().and_then(|list| list.type_ann.as_ref());
                    let written = on_list.or(pattern.as_object().and_then(|object| object.type_ann.as_ref()));
                    let source = match (value, written.map(|written| checker.annotation(&written.type_ann))) {
                        (Some(value), _) if checker.destructure_names(pattern, value, kind) => return,
                        (Some(value), Some(ty)) => {
                            let given = checker.value(value, Hint::Type(ty));
                            checker.coerce_keeping_object(given, ty)
                        }
                        (Some(value), None) => checker.value(value, Hint::None),
                        (None, _) => Typed::error(pattern.at()),
                    };
                    checker.destructure(pattern, source, kind);
                }
            });
        }
    }

    fn variable_declaration(
        &mut self,
        name: &'a ast::BindingIdent,
        value: Option<&'a Expr>,
        kind: VarKind,
        counts: bool,
    ) {
        let written = name.type_ann.as_ref().map(|written| self.thawed(&written.type_ann));
        if let Some(function) = value.and_then(FunctionSyntax::expression) {
            let span = syntax::name_span(name);
            if kind != VarKind::Const {
                self.report(errors::function_in_let(span));
            }
            let callable = self.closure(&name.sym, span, function, written.map(|(written, _)| written));
            let signature = self.frame.closures.last().and_then(|(_, signature)| *signature);
            return self.define(self.frame.scope, name, Symbol::Function(callable, signature));
        }
        let declared = written.map(|(written, _)| self.annotation(written));
        self.note_switch(syntax::name_span(name), written.map(|(written, _)| written));
        if let Some(Ty::Missing(condition)) = declared {
            value.and_then(|value| self.surplus(value)).iter().for_each(|acting| self.emit_effect(acting));
            return self.define(self.frame.scope, name, Symbol::Missing(condition));
        }
        let Some(value) = value else { return self.declare_unassigned(name, declared) };
        if kind == VarKind::Let && declared.is_none() && self.is_absent_literal(value) {
            // As in TypeScript, what it is given later decides its type.
            self.declare_unassigned(name, None);
            let (destination, absent) =
                (self.destination(Target::Name(name), Usage::Write), self.value(value, Hint::None));
            let stored = self.store(destination, absent, Effects::empty());
            return self.emit_effect(&stored);
        }
        if let Some(function) = (kind == VarKind::Const).then(|| self.function_named(value, declared)).flatten() {
            return self.define(self.frame.scope, name, function);
        }
        self.frame.outermost = Outermost { span: syntax::unparenthesized(value).at(), is_dropped: false };
        let id = match declared {
            Some(ty) => self.declare_annotated(name, value, ty, kind),
            None => self.declare_inferred(name, value, kind, counts),
        };
        self.locals[id].frozen = written.map_or(Frozen::No, |(_, frozen)| frozen);
    }

    fn is_absent_literal(&mut self, expr: &'a Expr) -> bool {
        match syntax::unparenthesized(expr) {
            Expr::Ident(name) => name.sym == "undefined" && self.lookup(name).is_none(),
            other => matches!(other, Expr::Lit(ast::Lit::Null(_))),
        }
    }

    /// What a `const` means whose initializer `value` is the name of a function.
    pub fn function_named(&mut self, value: &'a Expr, declared: Option<Ty<'a>>) -> Option<Symbol<'a>> {
        let (callable, through) = match (self.path(value), syntax::unparenthesized(value)) {
            (Some(Symbol::Function(callable, through)), _) => (callable, through),
            (None, Expr::Ident(name)) => (Callable::Builtin(Builtin::named(&name.sym)?[0].name), None),
            (None, Expr::Member(member))
                if matches!(self.path(&member.obj), Some(Symbol::Library(_) | Symbol::Class(_))) =>
            {
                let Ty::Function(callable) = self.peek(|checker| checker.operand(value, Hint::None).ty) else {
                    return None;
                };
                (callable, None)
            }
            _ => return None,
        };
        match declared {
            None => Some(Symbol::Function(callable, through)),
            Some(Ty::Signature(signature)) if self.check_fit(callable, signature, value.at()) => {
                Some(Symbol::Function(callable, Some(signature)))
            }
            Some(Ty::Signature(_)) => Some(Symbol::Failed),
            Some(_) => None,
        }
    }

    fn declare_annotated(&mut self, name: &ast::Ident, value: &'a Expr, ty: Ty<'a>, kind: VarKind) -> VarId {
        let given = self.leniently(value, Hint::Type(ty));
        let present = Absence::BOTH.without(given.ty.absence());
        let members = self.known_members(&given);
        let mut typed = self.coerce_keeping_object(given, ty);
        if typed.ty.is_error() && !matches!(ty, Ty::Array(..) | Ty::Signature(_)) {
            typed.ty = ty;
        }
        typed.constant = typed.constant.map(|value| value.stored_as(ty));
        let id = self.declare_as_it_is(name, typed, kind);
        self.narrow_to_members(&Path::of(id), ty, members);
        if matches!(ty, Ty::Optional(..)) {
            self.frame.flow.exclude(&Path::of(id), present);
        }
        id
    }

    /// `counts` says whether it is a `let` in the header of a `for`.
    fn declare_inferred(&mut self, name: &ast::Ident, value: &'a Expr, kind: VarKind, counts: bool) -> VarId {
        let typed = self.value(value, Hint::None);
        let id = self.declare(name, typed, kind);
        if counts && self.out.vars[id].ty == PLAIN {
            self.out.vars[id].ty = Ty::Plain(Plain::Integer);
        }
        id
    }

    fn declare_unassigned(&mut self, name: &ast::Ident, declared: Option<Ty<'a>>) {
        let span = syntax::name_span(name);
        if let Some(ty @ Ty::RayQuery { .. }) = declared {
            let id = self.define_var(self.frame.scope, name, ty, VarKind::Const);
            return self.emit(Kind::Let(id, None), span);
        }
        let decided = binding_of(name).and_then(|binding| self.frame.decisions.types.get(&binding).copied());
        let ty = declared.map(|ty| self.require_value(ty, span)).or(decided).unwrap_or(UNASSIGNED);
        let id = self.define_var(self.frame.scope, name, ty, VarKind::Let);
        (self.locals[id].is_inferred, self.locals[id].is_declared_bare) = (declared.is_none(), declared.is_none());
        self.frame.untyped.extend(matches!(ty, Ty::Absent(_)).then_some(id));
        self.emit(Kind::Let(id, None), span);
        if !ty.absence().undefined && !ty.is_error() {
            self.frame.flow.unassigned.push(id);
        }
    }

    /// Declares the unannotated `name`, with the value `source`.
    pub fn declare(&mut self, name: &ast::Ident, source: Typed<'a>, kind: VarKind) -> VarId {
        let decided = binding_of(name).and_then(|binding| self.frame.decisions.types.get(&binding).copied());
        let ty = decided.unwrap_or_else(|| self.own_type(&source));
        if kind == VarKind::Let {
            self.note_rounding(&source);
        }
        let source = match (ty, source.number()) {
            (Ty::Plain(Plain::Adopted(scalar)), Some(value))
                if decided.is_some() && value < 0. && scalar == Scalar::U32 =>
            {
                self.refuse(errors::negative_start_of_unsigned(source.span, &name.sym))
            }
            _ => self.coerce(source, ty),
        };
        let (is_untyped, is_fraction) = (self.is_untyped(source.node), self.is_fraction(source.node));
        self.note_unrounded(syntax::name_span(name), &source);
        let id = self.declare_as_it_is(name, source, kind);
        self.locals[id].is_inferred = true;
        self.locals[id].digits = Digits { is_untyped, is_fraction, meets_double: false };
        self.inherit_switch(self.out.vars[id].span);
        id
    }

    fn declare_as_it_is(&mut self, name: &ast::Ident, source: Typed<'a>, kind: VarKind) -> VarId {
        let id = self.define_var(self.frame.scope, name, source.ty, kind);
        let is_built = matches!(
            self.kind(source.node),
            Kind::Compose(_) | Kind::Cast(_) | Kind::Binary(..) | Kind::Unary(..) | Kind::Builtin(..)
        );
        self.locals[id].is_built_here = is_built && !matches!(source.ty, Ty::Scalar(_));
        if let Some(path) = self.out.types.measure(source.ty).holds.union.then(|| self.path_of(&source)).flatten() {
            self.frame.flow.copy(&path, id);
        }
        self.initialize(id, source);
        id
    }

    /// Gives a new variable its first value. An object that lives somewhere gets another name.
    pub fn initialize(&mut self, id: VarId, mut source: Typed<'a>) {
        let (span, is_const) = (self.out.vars[id].span, self.out.vars[id].kind == VarKind::Const);
        let mut is_alias = source.ty.is_object() && self.storage(source.node).0 != Storage::Temporary;
        // Rule 4: a `let` bound to read-only GPU memory is a writable copy.
        let is_resource = |id: GlobalId| matches!(self.out.globals[id].kind, GlobalKind::Resource(..));
        if is_alias && !is_const && self.read_only_memory(&source).is_some_and(is_resource) {
            let is_element = self.memory_of(&source).is_some_and(|array| self.out.globals[array].is_argument);
            self.out.element_copies.extend(is_element.then_some(id));
            (source, is_alias) = (self.node(Kind::ValueCopy(source.node), source.ty, source.span), false);
        }
        let is_named = is_alias || source.ty.is_handle();
        let ty =
            if is_const && is_named || source.ty.is_handle() { source.ty } else { self.require_value(source.ty, span) };
        let is_fixed = is_const && !ty.is_object() && !self.frame.decisions.changing.contains(&self.locals[id].binding);
        self.locals[id].memory = is_alias.then(|| self.memory_of(&source)).flatten();
        let var = &mut self.out.vars[id];
        (var.ty, var.is_alias, var.constant) = (ty, is_alias, source.constant.filter(|_| is_fixed));
        self.emit(if is_named { Kind::Alias(id, source.node) } else { Kind::Let(id, Some(source.node)) }, span);
    }
}
