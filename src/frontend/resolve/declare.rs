//! Enters each top-level declaration, import and export into its scope.

use super::built_in::{BuiltIn, Hidden};
use super::files::{Files, Imported, WgslFile};
use super::{Binding, Declared, Failure, File, Item, ItemKind, Program, Scope, Space};
use super::{FreeName, Position};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Report, suggest};
use crate::frontend::builtins::{Intrinsic, names};
use crate::frontend::errors;
use crate::frontend::ids::{ScopeId, Table};
use crate::frontend::syntax::{self, At, FunctionSyntax, ParsedFile};
use crate::frontend::types::Allowances;
use crate::frontend::wgsl::{Declaration, Keyword};
use crate::limits;
use crate::source::Span;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Decl, ModuleDecl, ModuleItem, Stmt};

const VALUE: &[Space] = &[Space::Value];
const TYPE: &[Space] = &[Space::Type];
const BOTH: &[Space] = &[Space::Value, Space::Type];
const EXTENSIONS: [&str; 5] = ["f16", "subgroups", "clip_distances", "primitive_index", "dual_source_blending"];

struct Declarer<'a, 'r> {
    program: Program<'a>,
    files: &'a Files,
    /// The scopes of `files`, then of the built-in packages that they import.
    scopes: Vec<File>,
    /// Each `export default name`.
    default_names: Vec<(Site, &'a ast::Ident)>,
    report: &'r mut Report,
}

/// Where a statement stands.
#[derive(Clone, Copy)]
struct Site {
    scope: ScopeId,
    exports: ScopeId,
    extent: Span,
    exported: bool,
    depth: usize,
}

impl<'a> Program<'a> {
    /// `None` if the compiled file did not parse.
    pub fn declare(files: &'a Files, budget: &'a Budget, report: &mut Report) -> Option<Self> {
        files.parsed[0].as_ref()?;
        let spans = files.sources.files().iter().map(|file| file.span());
        let mut parsed: Vec<_> = spans.zip(files.parsed.iter().map(Option::as_ref)).collect();
        parsed.extend(files.packages.iter().map(|package| (package.span(), Some(package.parsed()))));
        let mut table = Table::default();
        let scopes: Vec<_> = parsed
            .iter()
            .map(|&(span, _)| {
                let scope = table.push(Scope { extent: span, ..Scope::default() });
                File { span, scope, exports: table.push(Scope { private: Some(scope), ..Scope::default() }) }
            })
            .collect();
        let hidden = BuiltIn::HIDDEN.map(|file| Hidden::new(file, table.push(Scope::default())));
        let program = Program {
            budget,
            followed: Default::default(),
            items: Table::default(),
            scopes: table,
            root: scopes[forwarded(files)],
            hidden,
            rays: None,
            has_variants: false,
            allowances: Allowances::empty(),
            assertions: Vec::new(),
            extensions: Vec::new(),
            diagnostics: Vec::new(),
            parsed: parsed.iter().filter_map(|&(span, file)| Some((span, file?))).collect(),
        };
        let mut declarer = Declarer { program, files, scopes, default_names: Vec::new(), report };
        for (index, (_, file)) in parsed.into_iter().enumerate() {
            if let Some(file) = file {
                declarer.file(declarer.scopes[index], &file.syntax);
                file.wgsl.iter().for_each(|wgsl| declarer.wgsl_file(declarer.scopes[index], wgsl));
            }
        }
        declarer.snapshot_default_variables();
        declarer.give_reserved_names();
        declarer.supply_names();
        Some(declarer.program)
    }
}

/// The file to compile: one that holds only an `export *` stands for the file it names.
fn forwarded(files: &Files) -> usize {
    let target = |index: &usize| {
        let mut items = files.parsed[*index].as_ref()?.syntax.items.iter().filter(|item| directive(item).is_none());
        let export = items.next()?.as_module_decl()?.as_export_all().filter(|_| items.next().is_none())?;
        match files.imports.get(&export.src.at().start)? {
            Imported::File(target) => Some(*target),
            _ => None,
        }
    };
    std::iter::successors(Some(0), target).take(files.parsed.len()).last().unwrap_or(0)
}

fn directive(item: &ModuleItem) -> Option<Atom> {
    syntax::string_literal(&item.as_stmt()?.as_expr()?.expr)
}

fn export_name(name: &ast::ModuleExportName) -> Atom {
    name.atom().into_owned()
}

fn is_assertion(expr: &ast::Expr) -> bool {
    let callee = expr.as_call().and_then(|call| call.callee.as_expr()?.as_ident());
    callee.is_some_and(|name| Intrinsic::named(&name.sym) == Some(Intrinsic::ConstAssert))
}

impl<'a> Declarer<'a, '_> {
    fn file(&mut self, file: File, parsed: &'a ParsedFile) {
        let prologue = parsed.items.iter().take_while(|item| directive(item).is_some()).count();
        for (index, item) in parsed.items.iter().enumerate() {
            if let Some(text) = directive(item) {
                self.directive(&text, item.at(), index, prologue);
            }
        }
        let site = Site { scope: file.scope, exports: file.exports, extent: file.span, exported: false, depth: 0 };
        self.block(&parsed.items, site);
    }

    /// A WGSL file exports all that it declares.
    fn wgsl_file(&mut self, File { scope, exports, .. }: File, file: &'a WgslFile) {
        for (index, Declaration { keyword, name, span, extent, .. }) in file.wgsl.outline.iter().enumerate() {
            let kind = ItemKind::Wgsl(file, index);
            let item = Item { name: name.clone(), span: *span, extent: *extent, scope, exported: true, kind };
            let binding = Binding::Item(self.program.items.push(item));
            let spaces = if matches!(keyword, Keyword::Alias | Keyword::Struct) { TYPE } else { VALUE };
            [scope, exports].into_iter().for_each(|home| self.bind(home, spaces, name, *span, binding.clone()));
        }
    }

    /// Looks through the names that the files leave to us, for those that take more than a row in a table.
    fn supply_names(&mut self) {
        let mut types = self.program.wgsl_files().flat_map(|file| file.wgsl.module.types.iter());
        let mut needs_rays = types.any(|(_, ty)| {
            ty.name.as_deref().is_some_and(names::needs_rays) || matches!(ty.inner, naga::TypeInner::RayQuery { .. })
        });
        drop(types);
        let written = self.files.parsed.iter().zip(&self.scopes);
        for (parsed, file) in written.clone() {
            for FreeName { name, position, .. } in parsed.iter().flat_map(|parsed| &parsed.locals.free) {
                let is_ours = |space| !self.program.scopes[file.scope].names.contains_key(&(space, name.clone()));
                match (&**name, position) {
                    ("when" | "define", Position::Type) => self.program.has_variants |= is_ours(Space::Type),
                    (_, Position::Type) => needs_rays |= names::needs_rays(name) && is_ours(Space::Type),
                    _ => needs_rays |= names::needs_rays(name) && is_ours(Space::Value),
                }
            }
        }
        if needs_rays {
            let [scope, exports] = [(); 2].map(|()| self.program.scopes.push(Scope::default()));
            written.for_each(|(_, file)| self.program.scopes[file.scope].parent = Some(exports));
            self.program.rays = Some(exports);
            self.file(File { span: BuiltIn::Rays.span(), scope, exports }, &BuiltIn::Rays.parsed().syntax);
        }
    }

    fn directive(&mut self, text: &str, span: Span, index: usize, prologue: usize) {
        match text.strip_prefix("enable ") {
            Some(name)
                if index < prologue
                    && let Some((_, allowance)) = Allowances::words().find(|(word, _)| word == name) =>
            {
                self.program.allowances |= allowance
            }
            Some(name) if !EXTENSIONS.contains(&name) && Allowances::words().all(|(word, _)| word != name) => {
                let near = suggest::nearest(name, EXTENSIONS);
                self.report.push(errors::unknown_extension(span, name, &EXTENSIONS, near));
            }
            Some(name) if index < prologue => self.program.extensions.push(name.into()),
            None if text == "use typeshade" && index > 0 => {
                self.report.push(errors::late_directive(span));
            }
            None if index < prologue
                && let Some(arguments) = text.strip_prefix("diagnostic(").and_then(|rest| rest.strip_suffix(')')) =>
            {
                self.program.diagnostics.push((arguments.into(), span));
            }
            None if index < prologue && matches!(text, "use typeshade" | "use strict") => {}
            _ => {
                self.report.push(errors::string_is_no_directive(span));
            }
        }
    }

    fn block(&mut self, items: &'a [ModuleItem], mut site: Site) {
        let mut end = site.extent.start;
        let mut signatures = Vec::new();
        for item in items {
            site.extent = Span::new(end, item.at().end);
            end = site.extent.end;
            let declaration = match item {
                ModuleItem::Stmt(Stmt::Decl(declaration)) => Some((declaration, false)),
                ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(export)) => Some((&export.decl, true)),
                _ => None,
            };
            match (declaration, item) {
                (Some((Decl::Fn(function), _)), _) if function.function.body.is_none() => {
                    signatures.push(&function.ident)
                }
                (Some((declaration, exported)), _) => self.declaration(declaration, Site { exported, ..site }),
                (_, ModuleItem::ModuleDecl(other)) => self.import_or_export(other, site),
                (_, ModuleItem::Stmt(Stmt::Empty(_))) => {}
                (_, ModuleItem::Stmt(Stmt::Expr(call))) if is_assertion(&call.expr) => {
                    self.program.assertions.push((site.scope, &call.expr))
                }
                _ if site.depth == 0 && directive(item).is_some() => {}
                _ => {
                    self.report.push(errors::statement_at_top_level(item.at()));
                }
            }
        }
        for name in signatures {
            let scopes = [site.scope, site.exports];
            if scopes
                .iter()
                .all(|&scope| self.program.follow(scope, &name.sym, Space::Value, &mut Default::default()).is_none())
            {
                self.report.push(errors::function_without_body(name.at(), &name.sym));
                self.bind(site.scope, VALUE, &name.sym, name.at(), Binding::Failed(None));
            }
        }
    }

    fn bind(&mut self, scope: ScopeId, spaces: &[Space], name: &Atom, span: Span, binding: Binding) {
        for &space in spaces {
            let names = &mut self.program.scopes[scope].names;
            match names.get(&(space, name.clone())) {
                // An import may turn out to be only a type, or only a value.
                Some((Binding::Import(..), _))
                    if space == Space::Type && spaces == TYPE && !matches!(binding, Binding::Import(..)) => {}
                Some((_, first)) => {
                    self.report.push(errors::top_level_name_declared_twice(span, name, *first));
                    continue;
                }
                None => {}
            }
            names.insert((space, name.clone()), (binding.clone(), span));
        }
    }

    fn define(&mut self, site: Site, spaces: &[Space], name: &Atom, span: Span, binding: Binding) {
        if matches!(&**name, "eval" | "arguments") {
            self.report.push(errors::reserved_name(span, name));
        }
        if site.exported {
            self.bind(site.exports, spaces, name, span, binding.clone());
        }
        if !site.exported || site.depth == 0 {
            self.bind(site.scope, spaces, name, span, binding);
        }
    }

    fn item(&mut self, site: Site, spaces: &[Space], name: Atom, span: Span, kind: ItemKind<'a>) -> Binding {
        let Site { extent, scope, exported, .. } = site;
        let item =
            Binding::Item(self.program.items.push(Item { name: name.clone(), span, extent, scope, exported, kind }));
        self.define(site, spaces, &name, span, item.clone());
        item
    }

    fn declaration(&mut self, declaration: &'a Decl, site: Site) {
        let (spaces, name, kind) = match declaration {
            Decl::Fn(function) => (
                VALUE,
                &function.ident,
                ItemKind::Function(Rc::new(FunctionSyntax::function(&function.function)), None),
            ),
            Decl::Class(class) if class.declare => return self.ambient(&class.ident, site),
            Decl::Class(class) => (BOTH, &class.ident, ItemKind::Class(&class.class)),
            Decl::TsEnum(declared) => (BOTH, &declared.id, ItemKind::Enum(declared)),
            Decl::TsInterface(interface) => (TYPE, &interface.id, ItemKind::Interface(interface)),
            Decl::TsTypeAlias(alias) => (TYPE, &alias.id, ItemKind::Alias(alias)),
            Decl::Var(variables) => return self.variables(variables, site),
            Decl::TsModule(module) => {
                return match (&module.id, &module.body) {
                    (ast::TsModuleName::Ident(name), Some(body)) if !module.declare => self.namespace(name, body, site),
                    (ast::TsModuleName::Ident(name), _) => self.ambient(name, site),
                    _ => self.report.push(errors::ambient_module(module.at())),
                };
            }
            Decl::Using(using) => {
                self.report.push(errors::using_at_top_level(using.at()));
                return;
            }
        };
        self.item(site, spaces, name.sym.clone(), name.at(), kind);
    }

    fn ambient(&mut self, name: &ast::Ident, site: Site) {
        self.report.push(errors::ambient_declaration(name.at(), &name.sym));
        self.define(site, BOTH, &name.sym, name.at(), Binding::Failed(None));
    }

    fn variables(&mut self, variables: &'a ast::VarDecl, site: Site) {
        if variables.kind == ast::VarDeclKind::Var {
            let keyword = variables.decls.first().map_or(variables.at(), At::at);
            self.report.push(errors::var_at_top_level(keyword));
        }
        for declarator in &variables.decls {
            let source = declarator.init.as_deref().filter(|_| variables.kind == ast::VarDeclKind::Const);
            let fields = syntax::simple_entries(&declarator.name)
                .map(|entries| entries.into_iter().map(|(key, name)| (key.clone(), name)).collect());
            if let Some((source, entries)) = source.zip(fields.or_else(|| syntax::simple_elements(&declarator.name))) {
                for (key, name) in entries {
                    self.item(site, VALUE, name.sym.clone(), name.at(), ItemKind::Member(source, key));
                }
                continue;
            }
            let ast::Pat::Ident(name) = &declarator.name else {
                self.report.push(errors::pattern_at_top_level(declarator.name.at()));
                for name in syntax::declared_names(&declarator.name) {
                    self.define(site, VALUE, &name.sym, name.at(), Binding::Failed(None));
                }
                continue;
            };
            let function = declarator.init.as_deref().and_then(FunctionSyntax::expression);
            let kind = match function.filter(|_| variables.kind == ast::VarDeclKind::Const) {
                Some(function) => ItemKind::Function(function.into(), name.type_ann.as_ref().map(|ty| &*ty.type_ann)),
                None => ItemKind::Variable(variables, declarator),
            };
            self.item(site, VALUE, name.sym.clone(), syntax::name_span(name), kind);
        }
    }

    fn namespace(&mut self, name: &ast::Ident, body: &'a ast::TsNamespaceBody, site: Site) {
        if site.depth >= limits::DECLARATION_DEPTH
            || self.program.scopes[site.scope].prefix.len() + name.sym.len() > limits::NAME_BYTES
        {
            self.report.push(errors::namespace_too_deep(name.at()));
            return;
        }
        let home = if site.exported && site.depth > 0 { site.exports } else { site.scope };
        let shared = match self.program.scopes[home].names.get(&(Space::Value, name.sym.clone())) {
            Some((Binding::Namespace(earlier), _)) if self.program.scopes[*earlier].private.is_none() => *earlier,
            _ => {
                let shared = self.program.scopes.push(Scope::default());
                self.define(site, VALUE, &name.sym, name.at(), Binding::Namespace(shared));
                shared
            }
        };
        let prefix = format!("{}{}_", self.program.scopes[site.scope].prefix, name.sym);
        let block =
            Scope { parent: Some(site.scope), shared: Some(shared), extent: body.at(), prefix, ..Scope::default() };
        let scope = self.program.scopes.push(block);
        let inner = Site { scope, exports: shared, extent: body.at(), exported: false, depth: site.depth + 1 };
        match body {
            ast::TsNamespaceBody::TsModuleBlock(block) => self.block(&block.body, inner),
            ast::TsNamespaceBody::TsNamespaceDecl(nested) => {
                self.namespace(&nested.id, &nested.body, Site { exported: true, ..inner });
            }
        }
    }

    /// The exports of the file that `specifier` names.
    fn imported(&mut self, specifier: &ast::Str, attributes: bool) -> Result<ScopeId, Failure> {
        let refuse = |error: Diagnostic| Err(Some(error.into()));
        match self.files.imports.get(&specifier.at().start) {
            _ if attributes => refuse(errors::import_has_attributes(specifier.at())),
            Some(Imported::File(index)) if self.files.parsed[*index].is_none() => Err(None),
            Some(Imported::File(index)) => Ok(self.scopes[*index].exports),
            Some(Imported::Package(index)) => Ok(self.scopes[self.files.parsed.len() + index].exports),
            Some(Imported::Failed(error)) => Err(Some(error.clone().into())),
            None => refuse(errors::nested_import(specifier.at())),
        }
    }

    fn import_or_export(&mut self, statement: &'a ModuleDecl, site: Site) {
        let from = |file: &Result<ScopeId, Failure>, name: Option<Atom>, span| match (file, name) {
            (Ok(file), Some(name)) => Binding::Import(*file, name, span),
            (Ok(file), None) => Binding::Namespace(*file),
            (Err(failure), _) => Binding::Failed(failure.clone()),
        };
        match statement {
            ModuleDecl::Import(import) => {
                let file =
                    self.imported(&import.src, import.with.is_some() || import.phase != ast::ImportPhase::Evaluation);
                // No name will lead to this failure, and what the file does as it loads is unknown.
                if let (Err(Some(error)), []) = (&file, &import.specifiers[..]) {
                    self.report.push(Diagnostic::clone(error));
                }
                for specifier in &import.specifiers {
                    let local = specifier.local();
                    let binding = match specifier {
                        ast::ImportSpecifier::Named(ast::ImportNamedSpecifier { imported: Some(name), .. }) => {
                            from(&file, Some(export_name(name)), name.at())
                        }
                        ast::ImportSpecifier::Named(_) => from(&file, Some(local.sym.clone()), local.at()),
                        ast::ImportSpecifier::Default(_) => from(&file, Some("default".into()), local.at()),
                        ast::ImportSpecifier::Namespace(_) => from(&file, None, local.at()),
                    };
                    let is_type =
                        (import.type_only || specifier.is_type_only()) && matches!(binding, Binding::Import(..));
                    self.define(site, if is_type { TYPE } else { BOTH }, &local.sym, local.at(), binding);
                }
            }
            ModuleDecl::ExportAll(export) => {
                let file = self.imported(&export.src, export.with.is_some());
                self.program.scopes[site.exports].stars.push(file);
            }
            ModuleDecl::ExportNamed(export) => {
                let file = export.src.as_ref().map(|specifier| self.imported(specifier, export.with.is_some()));
                for specifier in &export.specifiers {
                    let (original, name) = match specifier {
                        ast::ExportSpecifier::Named(named) => {
                            (Some(&named.orig), named.exported.as_ref().unwrap_or(&named.orig))
                        }
                        ast::ExportSpecifier::Namespace(whole) => (None, &whole.name),
                        ast::ExportSpecifier::Default(_) => continue,
                    };
                    let span = original.unwrap_or(name).at();
                    let binding = match &file {
                        Some(file) => from(file, original.map(export_name), span),
                        None => Binding::Local(site.scope, export_name(original.unwrap_or(name)), span),
                    };
                    self.bind(site.exports, BOTH, &export_name(name), name.at(), binding);
                }
            }
            ModuleDecl::ExportDefaultDecl(export) => self.default_export(export, site),
            ModuleDecl::ExportDefaultExpr(export) => {
                let binding = match (&*export.expr, FunctionSyntax::expression(&export.expr)) {
                    (ast::Expr::Ident(name), _) => {
                        self.default_names.push((site, name));
                        Binding::Local(site.scope, name.sym.clone(), name.at())
                    }
                    (_, Some(function)) => {
                        self.item(site, VALUE, "default".into(), export.at(), ItemKind::Function(function.into(), None))
                    }
                    _ => {
                        self.report.push(errors::bad_default_export(export.at()));
                        Binding::Failed(None)
                    }
                };
                self.bind(site.exports, BOTH, &"default".into(), export.at(), binding);
            }
            other => {
                self.report.push(errors::unsupported_import_or_export(other.at()));
                if let ModuleDecl::TsImportEquals(import) = other {
                    self.bind(site.scope, BOTH, &import.id.sym, import.id.at(), Binding::Failed(None));
                }
            }
        }
    }

    /// `export default n` gives a value, where `export { n as default }` gives the variable.
    fn snapshot_default_variables(&mut self) {
        for (Site { scope, exports, extent, .. }, name) in std::mem::take(&mut self.default_names) {
            let program = &mut self.program;
            if let Some(Declared::Item(item)) = program.follow(scope, &name.sym, Space::Value, &mut Default::default())
                && let ItemKind::Variable(statement, _) = program.items[item].kind
                && statement.kind != ast::VarDeclKind::Const
            {
                let (span, kind) = (name.at(), ItemKind::Snapshot(name));
                let item = Item { name: name.sym.clone(), span, extent, scope, exported: false, kind };
                let binding = Binding::Item(program.items.push(item));
                program.scopes[exports].names.insert((Space::Value, "default".into()), (binding, span));
            }
        }
    }

    /// WGSL has names that no declaration may. `export { input as in }` gives one to the host.
    fn give_reserved_names(&mut self) {
        let program = &mut self.program;
        for name in ["arguments", "eval", "function", "in", "private", "void"].map(Atom::from) {
            if let Some(Declared::Item(item)) =
                program.follow(program.root.exports, &name, Space::Value, &mut Default::default())
            {
                program.items[item].name = name;
            }
        }
    }

    fn default_export(&mut self, export: &'a ast::ExportDefaultDecl, site: Site) {
        let (spaces, name, kind) = match &export.decl {
            ast::DefaultDecl::Fn(function) if function.function.body.is_none() => return,
            ast::DefaultDecl::Fn(function) => {
                let syntax = FunctionSyntax::function(&function.function);
                (VALUE, function.ident.as_ref(), ItemKind::Function(syntax.into(), None))
            }
            ast::DefaultDecl::Class(class) => (BOTH, class.ident.as_ref(), ItemKind::Class(&class.class)),
            ast::DefaultDecl::TsInterfaceDecl(interface) => (TYPE, Some(&interface.id), ItemKind::Interface(interface)),
        };
        let (name, span) = name.map_or(("default".into(), export.at()), |name| (name.sym.clone(), name.at()));
        let item = self.item(site, spaces, name, span, kind);
        self.bind(site.exports, spaces, &"default".into(), span, item);
    }
}
