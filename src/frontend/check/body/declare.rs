//! Local declarations.

use super::flow::Path;
use super::literal::Hint;
use super::places::Storage;
use crate::frontend::check::Checker;
use crate::frontend::check::frame::Outermost;
use crate::frontend::check::inference::{Inference, InferredName};
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::check::types::annotation::thawed;
use crate::frontend::errors;
use crate::frontend::ids::{BindingId, GlobalId, ScopeId, VarId};
use crate::frontend::resolve::{Item, ItemKind, Space, binding_of};
use crate::frontend::syntax::{self, At, FunctionSyntax};
use crate::frontend::tree::{Kind, Var, VarKind};
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Decl, Expr, Pat};

/// What the checker knows of a variable, beyond what the tree keeps.
#[derive(Default)]
pub struct LocalState {
    /// `None` for `this`, and for a variable that the checker has added.
    pub binding: Option<BindingId>,
    /// `Some` if nothing but literals gave it its type.
    pub inference: Option<Inference>,
    /// The names in its initializer that have its type.
    pub sources: Vec<InferredName>,
    /// Whether it is a `for` counter whose header is being checked, so that any typed peer decides its type.
    pub is_counter: bool,
    /// Whether a constructor made its vector or matrix right there, so that the lanes of a `const` are writable.
    pub is_built_here: bool,
    /// Whether its type is written `readonly`.
    pub is_frozen: bool,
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
        self.out.vars.push(Var { name, span, ty, kind, owner, constant: None, is_alias: false, is_assigned: false })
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
                    let source = value.map_or(Typed::error(pattern.at()), |value| checker.value(value, Hint::None));
                    let on_list = pattern.as_array().and_then(|list| list.type_ann.as_ref());
                    if let Some(written) = on_list.or(pattern.as_object().and_then(|object| object.type_ann.as_ref())) {
                        checker.report(errors::annotated_pattern(written.at()));
                    }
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
        let written = name.type_ann.as_ref().map(|written| thawed(&written.type_ann));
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
        let Some(value) = value else { return self.declare_unassigned(name, declared) };
        self.frame.outermost = Outermost { span: syntax::unparenthesized(value).at(), is_dropped: false };
        let id = match declared {
            Some(ty) => self.declare_annotated(name, value, ty, kind),
            None => self.declare_inferred(name, value, kind, counts),
        };
        self.locals[id].is_frozen = written.is_some_and(|(_, is_frozen)| is_frozen);
        self.locals[id].is_built_here &= syntax::unparenthesized(value).is_call();
    }

    fn declare_annotated(&mut self, name: &ast::Ident, value: &'a Expr, ty: Ty<'a>, kind: VarKind) -> VarId {
        let given = self.leniently(value, Hint::Type(ty));
        let present = Absence::BOTH.without(given.ty.absence());
        let mut typed = self.coerce(given, ty);
        if typed.ty.is_error() && !matches!(ty, Ty::Array(..) | Ty::Signature(_)) {
            typed.ty = ty;
        }
        typed.constant = typed.constant.map(|value| value.stored_as(ty));
        let id = self.declare(name, typed, kind);
        if matches!(ty, Ty::Optional(..)) {
            self.frame.flow.exclude(&Path::of(id), present);
        }
        id
    }

    fn declare_inferred(&mut self, name: &ast::Ident, value: &'a Expr, kind: VarKind, counts: bool) -> VarId {
        let operand = self.open(value, Hint::None);
        let start = Inference::of(&operand).map(|start| if counts { Inference::Integer } else { start });
        let decided = || self.frame.decisions.types.get(&binding_of(name)?).copied();
        let inference = start.map(|start| decided().unwrap_or(start));
        let sources = if start.is_some() { operand.inferred_names() } else { Vec::new() };
        let typed = self.settle_value(operand, inference.map_or(Hint::None, Inference::hint));
        let (ty, scalar) = (typed.ty, typed.ty.scalar().filter(|scalar| typed.inferred && scalar.is_integer()));
        let id = self.declare(name, typed, kind);
        let local = &mut self.locals[id];
        local.inference =
            inference.filter(|inference| Ty::Scalar(inference.scalar()) == ty).or(scalar.map(Inference::Decided));
        (local.sources, local.is_counter) = (sources, counts && inference.is_some());
        id
    }

    fn declare_unassigned(&mut self, name: &ast::Ident, declared: Option<Ty<'a>>) {
        let span = syntax::name_span(name);
        let ty = declared.unwrap_or_else(|| self.refuse(errors::local_has_no_type(span, &name.sym)).ty);
        let ty = self.require_value(ty, span);
        let id = self.define_var(self.frame.scope, name, ty, VarKind::Let);
        self.emit(Kind::Let(id, None), span);
        if !ty.absence().undefined && !ty.is_error() {
            self.frame.flow.unassigned.push(id);
        }
    }

    /// Declares `name`, with the value `source`.
    pub fn declare(&mut self, name: &ast::Ident, source: Typed<'a>, kind: VarKind) -> VarId {
        let id = self.define_var(self.frame.scope, name, source.ty, kind);
        let is_built = matches!(self.kind(source.node), Kind::Compose(_) | Kind::Cast(_));
        self.locals[id].is_built_here = is_built && !matches!(source.ty, Ty::Scalar(_));
        self.initialize(id, source);
        id
    }

    /// Gives a new variable its first value. An object that lives somewhere gets another name.
    pub fn initialize(&mut self, id: VarId, mut source: Typed<'a>) {
        let (span, is_const) = (self.out.vars[id].span, self.out.vars[id].kind == VarKind::Const);
        let mut is_alias = source.ty.is_object() && self.storage(source.node).0 != Storage::Temporary;
        // Rule 4: a `let` bound to read-only memory is a writable copy.
        if is_alias && !is_const && self.read_only_memory(&source).is_some_and(|id| !self.out.globals[id].is_static) {
            (source, is_alias) = (self.node(Kind::DeepCopy(source.node), source.ty, source.span), false);
        }
        let is_named = is_alias || source.ty.is_handle();
        let ty = if is_const && is_named { source.ty } else { self.require_value(source.ty, span) };
        let is_fixed = is_const && !ty.is_object() && !self.frame.decisions.changing.contains(&self.locals[id].binding);
        self.locals[id].memory = is_alias.then(|| self.memory_of(&source)).flatten();
        let var = &mut self.out.vars[id];
        (var.ty, var.is_alias, var.constant) = (ty, is_alias, source.constant.filter(|_| is_fixed));
        self.emit(if is_named { Kind::Alias(id, source.node) } else { Kind::Let(id, Some(source.node)) }, span);
    }
}
