//! Local declarations and their patterns.

use super::annotation::thawed;
use super::expr::{Typed, Usage};
use super::literal::{Hint, Rank};
use super::scope::Symbol;
use super::{Checker, Inference, Meaning, Var, VarKind};
use crate::diagnostic::Code;
use crate::frontend::constant::Const;
use crate::frontend::effects::{Event, Place, Root, Step};
use crate::frontend::ids::VarId;
use crate::frontend::resolve::{Item, ItemKind, Space};
use crate::frontend::syntax::{self, At, FunctionSyntax};
use crate::frontend::types::{Absence, Ty};
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Decl, ObjectPatProp, Pat};

impl<'a> Checker<'a, '_> {
    pub(super) fn new_var(&mut self, name: &Atom, span: Span, ty: Ty<'a>, kind: VarKind) -> VarId {
        let (name, owner, depth) = (name.clone(), self.frame.id, self.frame.depth);
        let (constant, inference, memory) = (None, None, None);
        self.out.vars.push(Var {
            name,
            span,
            ty,
            kind,
            owner,
            constant,
            inference,
            is_name: false,
            is_rebound: false,
            memory,
            frozen: false,
            assignments: 0,
            depth,
        })
    }

    /// Enters what a block declares, before any of it is checked, as JavaScript does.
    pub(super) fn hoist(&mut self, statements: &'a [ast::Stmt]) {
        for declaration in statements.iter().filter_map(ast::Stmt::as_decl) {
            let (spaces, name, kind): (&[_], _, _) = match declaration {
                Decl::Var(variables) => {
                    variables.decls.iter().for_each(|declarator| self.hoist_pattern(&declarator.name));
                    continue;
                }
                Decl::Fn(function) if function.function.body.is_some() => {
                    let (name, syntax) = (&function.ident, FunctionSyntax::function(&function.function));
                    let callable = self.closure(&name.sym, name.at(), syntax, None);
                    self.introduce(Space::Value, name, Symbol::Function(callable, None));
                    continue;
                }
                Decl::Class(class) => {
                    self.error(Code::BadMember, class.ident.at(), "a class cannot be declared inside a function")
                        .help("move it to the top level");
                    [Space::Value, Space::Type]
                        .into_iter()
                        .for_each(|space| self.introduce(space, &class.ident, Symbol::Failed));
                    continue;
                }
                Decl::TsInterface(interface) => (&[Space::Type], &interface.id, ItemKind::Interface(interface)),
                Decl::TsTypeAlias(alias) => (&[Space::Type], &alias.id, ItemKind::Alias(alias)),
                Decl::TsEnum(declared) => (&[Space::Value, Space::Type], &declared.id, ItemKind::Enum(declared)),
                _ => continue,
            };
            let item = Item {
                name: name.sym.clone(),
                span: name.at(),
                extent: name.at(),
                scope: self.frame.scope,
                exported: false,
                kind,
            };
            let item = &*self.input.local_items.alloc(item);
            spaces.iter().for_each(|space| self.introduce(*space, name, Symbol::Item(item)));
        }
    }

    pub(super) fn hoist_pattern(&mut self, pattern: &'a Pat) {
        for name in syntax::declared_names(pattern) {
            self.introduce(Space::Value, name, Symbol::Pending(syntax::name_span(name)));
        }
    }

    pub(super) fn declaration(&mut self, declaration: &'a Decl) {
        match declaration {
            Decl::Var(variables) => self.variables(variables, false),
            Decl::Fn(function)
                if function.function.body.is_none()
                    && !matches!(self.find(&function.ident.sym, Space::Value), Some(Symbol::Function(..))) =>
            {
                self.error(Code::BadFunction, function.ident.at(), "this function has no body")
                    .help("write its implementation");
            }
            Decl::TsEnum(declared) => _ = self.lookup(&declared.id.sym, declared.id.at()),
            Decl::Using(_) | Decl::TsModule(_) => {
                self.error(Code::JavaScriptOnly, declaration.at(), "this cannot be declared inside a shader function")
                    .help("use `const`, or move it to the top level");
            }
            _ => {}
        }
    }

    /// The kind of the variables that `variables` declares.
    pub(super) fn kind_of(&mut self, variables: &ast::VarDecl) -> VarKind {
        if variables.kind == ast::VarDeclKind::Var || variables.declare {
            let keyword = Span::new(variables.at().start, variables.at().start + if variables.declare { 7 } else { 3 });
            self.error(Code::JavaScriptOnly, keyword, "a local is declared with plain `let` or `const`")
                .help("write `let`")
                .fix(keyword, if variables.declare { "" } else { "let" });
        }
        if variables.kind == ast::VarDeclKind::Const { VarKind::Const { built: false } } else { VarKind::Let }
    }

    pub(super) fn variables(&mut self, variables: &'a ast::VarDecl, counts: bool) {
        let kind = self.kind_of(variables);
        for declarator in &variables.decls {
            self.detaching(declarator.at().start, |checker| match (&declarator.name, declarator.init.as_deref()) {
                (Pat::Ident(name), value) => checker.variable_declaration(
                    name,
                    value,
                    if counts && kind == VarKind::Let { VarKind::Counter } else { kind },
                ),
                (pattern, value) => {
                    let source = value.map_or(Typed::error(pattern.at()), |value| checker.value(value, Hint::None));
                    let annotated = pattern
                        .as_array()
                        .and_then(|list| list.type_ann.as_ref())
                        .or(pattern.as_object().and_then(|object| object.type_ann.as_ref()));
                    if let Some(written) = annotated {
                        checker
                            .error(Code::BadPattern, written.at(), "a pattern takes no annotation")
                            .help("remove it; the names take the types of the parts");
                    }
                    checker.destructure(pattern, source, kind);
                }
            });
        }
    }

    fn variable_declaration(&mut self, name: &'a ast::BindingIdent, value: Option<&'a ast::Expr>, mut kind: VarKind) {
        let (span, written) =
            (syntax::name_span(name), name.type_ann.as_ref().map(|written| thawed(&written.type_ann)));
        if let Some(function) = value.and_then(FunctionSyntax::expression) {
            if !matches!(kind, VarKind::Const { .. }) {
                self.error(Code::BadFunction, span, "a function cannot be held in a `let`").help("write `const`");
            }
            let callable = self.closure(&name.sym, span, function, written.map(|(written, _)| written));
            let signature = self.frame.closures.last().and_then(|(_, signature)| *signature);
            return self.set(self.frame.scope, Space::Value, &name.sym, span, Symbol::Function(callable, signature));
        }
        let declared = written.map(|(written, _)| self.annotation(written));
        let Some(value) = value else { return self.declare_unassigned(name, declared) };
        self.frame.whole = (syntax::unparenthesized(value).at(), false);
        let rank = if declared.is_none() { self.rank(value) } else { Rank::Typed };
        let start = Inference::of(rank).map(|start| if kind == VarKind::Counter { Inference::Integer } else { start });
        let inference = start.map(|start| self.frame.lessons.literals.get(&span.start).copied().unwrap_or(start));
        let mut typed = match declared {
            Some(ty) => self.leniently(value, Hint::Type(ty)),
            None => self.value(value, inference.map_or(Hint::None, Inference::hint)),
        };
        let present = Absence::BOTH.without(typed.ty.absence());
        if let Some(ty) = declared {
            typed = self.coerce(typed, ty);
            typed.ty =
                if typed.ty.is_error() && !matches!(ty, Ty::Array(..) | Ty::Signature(_)) { ty } else { typed.ty };
            typed.constant = typed.constant.map(|value| {
                value
                    .number()
                    .map_or(value, |number| Const::Number(ty.scalar().map_or(number, |scalar| scalar.fit(number))))
            });
        }
        match &mut kind {
            VarKind::Const { built } => {
                *built = matches!(self.fact(typed.span).map(|fact| &fact.meaning), Some(Meaning::Construct))
                    && !matches!(typed.ty, Ty::Scalar(_))
            }
            VarKind::Counter if inference.is_none() => kind = VarKind::Let,
            _ => {}
        }
        let id = self.declare(name, &typed, kind);
        let settled = typed
            .ty
            .scalar()
            .filter(|scalar| typed.inferred && declared.is_none() && scalar.is_integer())
            .map(Inference::Decided);
        let var = &mut self.out.vars[id];
        var.inference = inference.filter(|inference| Ty::Scalar(inference.scalar()) == typed.ty).or(settled);
        var.frozen = written.is_some_and(|(_, frozen)| frozen);
        if var.constant.is_none()
            && typed.ty.is_integer()
            && !matches!(kind, VarKind::Const { .. })
            && typed.constant.is_none()
            && let Step::Index(term, offset) = self.index_step(value)
        {
            self.emit(Event::Equate(id, term, offset));
        }
        if matches!(typed.ty, Ty::Optional(..)) {
            self.frame.flow.exclude(&Root::Var(id).into(), present);
        }
    }

    fn declare_unassigned(&mut self, name: &'a ast::BindingIdent, declared: Option<Ty<'a>>) {
        let span = syntax::name_span(name);
        let help = format!("write one, as in `let {}: f32`, or give it a value", name.sym);
        let ty =
            declared.unwrap_or_else(|| self.fail(Code::BadType, span, format!("`{}` has no type", name.sym), help).ty);
        let id = self.declare(name, &Typed::new(ty, span), VarKind::Let);
        if !ty.absence().undefined && !self.out.vars[id].ty.is_error() {
            self.frame.flow.unassigned.push(id);
        }
    }

    /// Declares `name`, which has been hoisted, with the value `source`.
    fn declare(&mut self, name: &ast::Ident, source: &Typed<'a>, kind: VarKind) -> VarId {
        let span = syntax::name_span(name);
        let id = self.new_var(&name.sym, span, source.ty, kind);
        self.initialize(id, source);
        self.frame.instance.declared.insert((span.start, self.frame.context), id);
        self.set(self.frame.scope, Space::Value, &name.sym, span, Symbol::Var(id));
        id
    }

    pub(super) fn make_name(&mut self, id: VarId, place: Place, span: Span) {
        (self.out.vars[id].is_name, self.out.vars[id].memory) = (true, self.memory_of(&place));
        self.emit(Event::Name(id, place, span));
    }

    /// Gives `id` the object `source`, if it is one: as another name, unless it is a temporary.
    pub(super) fn name_object(&mut self, id: VarId, source: &Typed<'a>) {
        match source.place.clone().filter(|_| source.ty.is_object()) {
            Some(place) if !matches!(place.root, Root::Temporary(_)) => self.make_name(id, place, source.span),
            from if source.ty.is_object() => {
                self.emit(Event::Initialize { to: Root::Var(id).into(), from, span: source.span })
            }
            _ => {}
        }
    }

    /// Gives a new variable its first value.
    pub(super) fn initialize(&mut self, id: VarId, source: &Typed<'a>) {
        let (span, is_const) = (self.out.vars[id].span, matches!(self.out.vars[id].kind, VarKind::Const { .. }));
        let memory = source.place.as_ref().and_then(|place| self.read_only_root(place));
        match memory.filter(|id| !is_const && !self.out.globals[*id].is_static && source.ty.is_object()) {
            // Rule 4: a `let` bound to read-only memory is a writable copy.
            Some(_) => {
                self.trace_read(source);
                self.name_object(id, &Typed::new(source.ty, source.span));
            }
            None => self.name_object(id, source),
        }
        let is_only_named = is_const && (self.out.vars[id].is_name || source.ty.is_handle());
        let ty = if is_only_named { source.ty } else { self.require_value(source.ty, span) };
        let is_fixed = is_const && !ty.is_object() && !self.frame.lessons.changing.contains(&span.start);
        (self.out.vars[id].ty, self.out.vars[id].constant) = (ty, source.constant.clone().filter(|_| is_fixed));
        if ty.scalar().is_some_and(|scalar| scalar.is_integer()) {
            self.emit(Event::Change(id, None));
        }
        if !self.frame.flow.narrowed.is_empty() {
            self.frame.flow.narrowed.retain(|(place, _)| place.root != Root::Var(id));
        }
    }

    /// Checks that `source` has an element for each of `list`.
    pub(super) fn list_source(&mut self, list: &ast::ArrayPat, source: Typed<'a>) -> Typed<'a> {
        match self.out.types.list_length(source.ty) {
            _ if source.ty.is_error() => source,
            Some(length) if length >= list.elems.len() => source,
            Some(length) => self.fail(
                Code::WrongCount,
                list.at(),
                format!("this pattern names {} elements of {length}", list.elems.len()),
                "name fewer",
            ),
            None => {
                let message = format!("`[...]` takes apart a sized array or a tuple, not `{}`", self.show(source.ty));
                self.fail(Code::BadPattern, list.at(), message, "take a vector or a struct apart with `{ x, y }`")
            }
        }
    }

    pub(super) fn destructure(&mut self, pattern: &'a Pat, source: Typed<'a>, kind: VarKind) {
        let refuse = |checker: &mut Self, span: Span| {
            checker.fail(
                Code::BadPattern,
                span,
                "a pattern has no defaults, no rest and no computed names",
                "name the parts one by one",
            )
        };
        match pattern {
            Pat::Ident(name) => {
                let source = self.read(source);
                self.declare(name, &source, kind);
            }
            Pat::Array(list) => {
                let source = self.list_source(list, source);
                for (index, element) in
                    list.elems.iter().enumerate().filter_map(|(index, element)| Some((index, element.as_ref()?)))
                {
                    let part = if source.ty.is_error() {
                        source.clone()
                    } else {
                        self.constant_part(&source, index, element.at())
                    };
                    self.destructure(element, part, kind);
                }
            }
            Pat::Object(object) => {
                for entry in &object.props {
                    let mut part = |name: &Atom, at: Span| {
                        let part = self.property(source.clone(), name, at, at, Usage::Read);
                        self.record(Typed { span: at, ..part }, Usage::Read)
                    };
                    match entry {
                        ObjectPatProp::Assign(entry) => {
                            let part = if entry.value.is_none() {
                                part(&entry.key.sym, entry.key.at())
                            } else {
                                refuse(self, entry.at())
                            };
                            let part = self.read(part);
                            self.declare(&entry.key, &part, kind);
                        }
                        ObjectPatProp::KeyValue(entry) => {
                            let part = entry
                                .key
                                .as_ident()
                                .map(|name| part(&name.sym, name.at()))
                                .unwrap_or_else(|| refuse(self, entry.key.at()));
                            self.destructure(&entry.value, part, kind);
                        }
                        ObjectPatProp::Rest(rest) => {
                            let failed = refuse(self, rest.at());
                            self.destructure(&rest.arg, failed, kind);
                        }
                    }
                }
            }
            Pat::Assign(ast::AssignPat { left: inner, .. }) | Pat::Rest(ast::RestPat { arg: inner, .. }) => {
                let failed = if source.ty.is_error() { source } else { refuse(self, pattern.at()) };
                self.destructure(inner, failed, kind);
            }
            _ => _ = refuse(self, pattern.at()),
        }
    }
}
