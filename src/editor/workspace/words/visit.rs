//! Which words each piece of syntax has. What is not here has only those of its parts.

use super::{Sought, Walker};
use crate::editor::workspace::index::{Object, Reason, Role};
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At};
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Expr};
use swc_ecma_visit::{Visit, VisitWith};

impl Visit for Walker<'_, '_> {
    fn visit_module_item(&mut self, item: &ast::ModuleItem) {
        let declaration = item.as_stmt().and_then(ast::Stmt::as_decl);
        let declaration = declaration.or(item.as_module_decl().and_then(|item| Some(&item.as_export_decl()?.decl)));
        if !declaration.is_some_and(ast::Decl::is_ts_module) {
            self.index.statements.push(self.moved(item.at()));
        }
        with_stack(|| item.visit_children_with(self));
    }

    fn visit_import_decl(&mut self, import: &ast::ImportDecl) {
        for specifier in &import.specifiers {
            let local = specifier.local();
            let Some(named) = specifier.as_named() else {
                self.lone_name(local);
                continue;
            };
            let taken = self.forwarded(named.imported.as_ref().unwrap_or(&local.clone().into()), Role::Imported);
            let given = self.word(local.sym.clone(), local.at(), Role::Name);
            // Until it is found, which a failed import never is.
            self.index.words[taken].is_fixed = true;
            self.index.words[given].source = Some(taken);
            self.index.words[given].separator = named.imported.is_none().then_some(" as ");
            self.index.links.push((given, taken, Reason::Import));
        }
    }

    fn visit_export_specifier(&mut self, specifier: &ast::ExportSpecifier) {
        match specifier {
            ast::ExportSpecifier::Named(named) => {
                let taken = self.forwarded(&named.orig, Role::Name);
                self.index.words[taken].is_fixed = true;
                named.exported.iter().for_each(|name| _ = self.forwarded(name, Role::Name));
            }
            ast::ExportSpecifier::Namespace(whole) => _ = self.forwarded(&whole.name, Role::Name),
            ast::ExportSpecifier::Default(_) => {}
        }
    }

    fn visit_decorator(&mut self, _: &ast::Decorator) {}

    fn visit_stmt(&mut self, statement: &ast::Stmt) {
        with_stack(|| match statement {
            ast::Stmt::Labeled(labeled) => {
                let label = self.lone_name(&labeled.label);
                self.labels.push(label);
                labeled.body.visit_with(self);
                self.labels.pop();
            }
            ast::Stmt::Break(ast::BreakStmt { label, .. }) | ast::Stmt::Continue(ast::ContinueStmt { label, .. }) => {
                self.jump(label)
            }
            _ => statement.visit_children_with(self),
        });
    }

    fn visit_decl(&mut self, declaration: &ast::Decl) {
        self.declaration(declaration);
    }

    fn visit_default_decl(&mut self, declaration: &ast::DefaultDecl) {
        self.default_declaration(declaration);
    }

    fn visit_ts_namespace_decl(&mut self, nested: &ast::TsNamespaceDecl) {
        self.name(&nested.id, Sought::Declaration(Space::Value));
        with_stack(|| nested.body.visit_with(self));
    }

    fn visit_var_declarator(&mut self, declarator: &ast::VarDeclarator) {
        let source = declarator.init.as_ref().map_or(Object::Unknown, |value| self.object(value));
        self.pattern(&declarator.name, true, if declarator.name.is_object() { source } else { Object::Unknown });
    }

    fn visit_param(&mut self, parameter: &ast::Param) {
        self.pattern(&parameter.pat, true, Object::Unknown);
    }

    fn visit_assign_target(&mut self, target: &ast::AssignTarget) {
        self.pattern(target, false, Object::Unknown);
    }

    fn visit_for_head(&mut self, head: &ast::ForHead) {
        self.pattern(head, false, Object::Unknown);
    }

    fn visit_pat(&mut self, pattern: &ast::Pat) {
        with_stack(|| pattern.visit_children_with(self));
    }

    fn visit_binding_ident(&mut self, name: &ast::BindingIdent) {
        let word = self.name(&name.id, self.pattern_name());
        self.index.words[word].annotation = self.annotation(&name.type_ann);
    }

    fn visit_object_pat(&mut self, pattern: &ast::ObjectPat) {
        let source = std::mem::replace(&mut self.pattern_source, Object::Unknown);
        let annotated = self.annotation(&pattern.type_ann).map(Object::Word);
        let object = if pattern.type_ann.is_some() { annotated.unwrap_or(Object::Unknown) } else { source };
        for entry in &pattern.props {
            match entry {
                ast::ObjectPatProp::Assign(entry) => {
                    self.shorthand(&entry.key.id, object, self.pattern_name());
                    entry.value.visit_with(self);
                }
                ast::ObjectPatProp::KeyValue(entry) => {
                    let key = self.key(&entry.key, object);
                    // At the top level, the checker notes the member at the name that takes it.
                    if let (Some(key), Some(name), true) = (key, entry.value.as_ident(), self.is_declaring) {
                        self.index.members.insert(self.moved(name.at()).start, key);
                    }
                    entry.value.visit_with(self);
                }
                ast::ObjectPatProp::Rest(rest) => rest.visit_with(self),
            }
        }
    }

    fn visit_expr(&mut self, expr: &Expr) {
        self.object(expr);
    }

    fn visit_ident(&mut self, name: &ast::Ident) {
        self.name(name, Sought::Value);
    }

    fn visit_member_expr(&mut self, member: &ast::MemberExpr) {
        self.access(member);
    }

    fn visit_super_prop(&mut self, member: &ast::SuperProp) {
        match member {
            ast::SuperProp::Ident(name) => _ = self.value_member(self.this(), name.sym.clone(), name.at()),
            ast::SuperProp::Computed(index) => _ = self.quoted_member(self.this(), &index.expr),
        }
    }

    fn visit_object_lit(&mut self, literal: &ast::ObjectLit) {
        let shape = self.open_shape(literal.at(), None, false);
        for entry in &literal.props {
            let key = match entry.as_prop().map(|entry| &**entry) {
                Some(ast::Prop::Shorthand(name)) => Some(self.shorthand(name, Object::Unknown, Sought::Value)),
                Some(ast::Prop::KeyValue(entry)) => {
                    let key = self.key(&entry.key, Object::Unknown);
                    entry.value.visit_with(self);
                    key
                }
                _ => {
                    entry.visit_with(self);
                    None
                }
            };
            self.add_key(shape, key, false, false);
        }
    }

    fn visit_prop_name(&mut self, key: &ast::PropName) {
        self.key(key, Object::Unknown);
    }

    fn visit_str(&mut self, string: &ast::Str) {
        self.index.strings.push((syntax::text(string), self.moved(string.at())));
    }

    fn visit_function(&mut self, function: &ast::Function) {
        self.note_body(function.body.as_ref().map(At::at));
        function.visit_children_with(self);
    }

    fn visit_arrow_expr(&mut self, arrow: &ast::ArrowExpr) {
        self.note_body(Some(arrow.body.at()));
        arrow.type_params.visit_with(self);
        arrow.params.iter().for_each(|parameter| self.pattern(parameter, true, Object::Unknown));
        arrow.return_type.visit_with(self);
        arrow.body.visit_with(self);
    }

    fn visit_class_expr(&mut self, class: &ast::ClassExpr) {
        // The binder does not know this name, so its mentions could not be found.
        let name = class.ident.as_ref().map(|name| self.lone_name(name));
        name.into_iter().for_each(|name| self.index.resolve(name, None));
        self.class(&class.class, name);
    }

    fn visit_ts_type(&mut self, ty: &ast::TsType) {
        with_stack(|| self.ty(ty));
    }

    fn visit_ts_type_param(&mut self, parameter: &ast::TsTypeParam) {
        self.name(&parameter.name, Sought::Declaration(Space::Type));
        self.index.constraints.extend(parameter.constraint.as_ref().map(|bound| self.moved(bound.at())));
        parameter.constraint.iter().chain(&parameter.default).for_each(|ty| ty.visit_with(self));
    }

    fn visit_ts_fn_param(&mut self, parameter: &ast::TsFnParam) {
        match parameter {
            ast::TsFnParam::Ident(name) => {
                self.lone_name(&name.id);
                name.type_ann.visit_with(self);
            }
            ast::TsFnParam::Array(ast::ArrayPat { type_ann, .. })
            | ast::TsFnParam::Rest(ast::RestPat { type_ann, .. })
            | ast::TsFnParam::Object(ast::ObjectPat { type_ann, .. }) => type_ann.visit_with(self),
        }
    }

    fn visit_ts_tuple_element(&mut self, element: &ast::TsTupleElement) {
        element.ty.visit_with(self);
    }
}
