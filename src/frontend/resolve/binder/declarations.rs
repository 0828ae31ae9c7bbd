//! The names inside declarations: functions, classes, enums and variables.

use super::Binder;
use crate::frontend::resolve::locals::{LocalKind, Position};
use crate::frontend::syntax::{self, At};
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Decl, Pat, Stmt};

impl Binder {
    /// The top level, whose own names `declare` enters, since other files see them.
    pub fn items(&mut self, items: &mut [ast::ModuleItem]) {
        use ast::{DefaultDecl, ModuleDecl, ModuleItem};
        for item in items {
            match item {
                ModuleItem::Stmt(Stmt::Decl(declaration))
                | ModuleItem::ModuleDecl(ModuleDecl::ExportDecl(ast::ExportDecl { decl: declaration, .. })) => {
                    self.declaration(declaration);
                }
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultExpr(export)) => self.expr(&mut export.expr),
                ModuleItem::ModuleDecl(ModuleDecl::ExportDefaultDecl(export)) => match &mut export.decl {
                    DefaultDecl::Class(class) => self.class(&mut class.class),
                    DefaultDecl::Fn(function) => self.function(&mut function.function),
                    DefaultDecl::TsInterfaceDecl(interface) => self.interface(interface),
                },
                ModuleItem::Stmt(_) | ModuleItem::ModuleDecl(_) => {}
            }
        }
    }

    pub fn namespace(&mut self, body: &mut ast::TsNamespaceBody) {
        with_stack(|| match body {
            ast::TsNamespaceBody::TsModuleBlock(block) => self.items(&mut block.body),
            ast::TsNamespaceBody::TsNamespaceDecl(nested) => self.namespace(&mut nested.body),
        });
    }

    /// What is inside a declaration whose names have been entered.
    pub fn declaration(&mut self, declaration: &mut Decl) {
        match declaration {
            Decl::Var(variables) => self.variables(variables),
            Decl::Fn(function) => {
                if function.function.body.is_none() {
                    self.in_unit(None, |binder| binder.mention(&mut function.ident, Position::Value));
                }
                self.function(&mut function.function);
            }
            Decl::Class(class) => self.class(&mut class.class),
            Decl::TsInterface(interface) => self.interface(interface),
            Decl::TsTypeAlias(alias) => self.in_unit(None, |binder| {
                binder.in_scope(alias.at(), |binder| {
                    binder.type_parameters(&mut alias.type_params);
                    binder.ty(&mut alias.type_ann);
                });
            }),
            Decl::TsEnum(declared) => self.enum_members(declared),
            Decl::TsModule(module) => module.body.iter_mut().for_each(|body| self.namespace(body)),
            Decl::Using(_) => {}
        }
    }

    pub fn variables(&mut self, variables: &mut ast::VarDecl) {
        for declarator in &mut variables.decls {
            self.inside_pattern(&mut declarator.name);
            self.optional(&mut declarator.init);
        }
    }

    /// The annotations, defaults and computed names in a pattern that declares.
    pub fn inside_pattern(&mut self, pattern: &mut Pat) {
        with_stack(|| match pattern {
            Pat::Ident(name) => self.annotation(&mut name.type_ann),
            Pat::Array(list) => {
                list.elems.iter_mut().flatten().for_each(|element| self.inside_pattern(element));
                self.annotation(&mut list.type_ann);
            }
            Pat::Object(object) => {
                for entry in &mut object.props {
                    match entry {
                        ast::ObjectPatProp::Assign(entry) => self.optional(&mut entry.value),
                        ast::ObjectPatProp::KeyValue(entry) => {
                            self.key(&mut entry.key);
                            self.inside_pattern(&mut entry.value);
                        }
                        ast::ObjectPatProp::Rest(rest) => self.inside_pattern(&mut rest.arg),
                    }
                }
                self.annotation(&mut object.type_ann);
            }
            Pat::Assign(assign) => self.defaulted(assign),
            Pat::Rest(rest) => {
                self.inside_pattern(&mut rest.arg);
                self.annotation(&mut rest.type_ann);
            }
            Pat::Expr(_) | Pat::Invalid(_) => {}
        });
    }

    pub fn defaulted(&mut self, assign: &mut ast::AssignPat) {
        self.inside_pattern(&mut assign.left);
        self.in_unit(Some(assign.right.at()), |binder| binder.expr(&mut assign.right));
    }

    /// An initializer may name the other members bare.
    pub fn enum_members(&mut self, declared: &mut ast::TsEnumDecl) {
        self.in_scope(Span::new(declared.id.at().end, declared.at().end), |binder| {
            for member in &mut declared.members {
                match &mut member.id {
                    ast::TsEnumMemberId::Ident(name) => binder.declare(name, LocalKind::EnumMember, None),
                    ast::TsEnumMemberId::Str(name) => {
                        let binding = binder.enter(&syntax::text(name), name.at(), LocalKind::EnumMember, None);
                        binder.locals.references.push((name.at(), binding));
                    }
                }
            }
            declared.members.iter_mut().for_each(|member| binder.optional(&mut member.init));
        });
    }

    pub fn function(&mut self, function: &mut ast::Function) {
        self.in_unit(function.body.as_ref().map(At::at), |binder| {
            binder.in_scope(function.at(), |binder| {
                binder.type_parameters(&mut function.type_params);
                if let Some(this) = &mut function.this_param {
                    binder.in_unit(None, |binder| binder.annotation(&mut this.type_ann));
                }
                binder.parameters(&mut function.params, |parameter| &mut parameter.pat);
                binder.annotation(&mut function.return_type);
                function.body.iter_mut().for_each(|body| binder.statements(&mut body.stmts));
            });
        });
    }

    pub fn arrow(&mut self, arrow: &mut ast::ArrowExpr) {
        self.in_unit(Some(arrow.body.at()), |binder| {
            binder.in_scope(arrow.at(), |binder| {
                binder.type_parameters(&mut arrow.type_params);
                binder.parameters(&mut arrow.params, |pattern| pattern);
                binder.annotation(&mut arrow.return_type);
                match &mut *arrow.body {
                    ast::ArrowFunctionBody::FunctionBody(body) => binder.statements(&mut body.stmts),
                    ast::ArrowFunctionBody::Expr(body) => binder.expr(body),
                }
            });
        });
    }

    /// They share a scope with the body, whose declarations their defaults do not see.
    pub fn parameters<P>(&mut self, parameters: &mut [P], pattern: impl Fn(&mut P) -> &mut Pat) {
        parameters.iter_mut().for_each(|parameter| self.declare_pattern(pattern(parameter), LocalKind::Parameter));
        parameters.iter_mut().for_each(|parameter| self.inside_pattern(pattern(parameter)));
    }

    pub fn constructor(&mut self, constructor: &mut ast::Constructor) {
        use ast::ParamOrTsParamProp::{Param, TsParamProp};
        use ast::TsParamPropParam::{Assign, Ident};
        for parameter in &mut constructor.params {
            match parameter {
                Param(plain) => self.declare_pattern(&mut plain.pat, LocalKind::Parameter),
                TsParamProp(property) => match &mut property.param {
                    Ident(name) => self.declare_typed(name, LocalKind::Parameter),
                    Assign(assign) => self.declare_pattern(&mut assign.left, LocalKind::Parameter),
                },
            }
        }
        for parameter in &mut constructor.params {
            match parameter {
                Param(plain) => self.inside_pattern(&mut plain.pat),
                TsParamProp(property) => match &mut property.param {
                    Ident(name) => self.annotation(&mut name.type_ann),
                    Assign(assign) => self.defaulted(assign),
                },
            }
        }
        constructor.body.iter_mut().for_each(|body| self.statements(&mut body.stmts));
    }

    pub fn class(&mut self, class: &mut ast::Class) {
        use ast::ClassMember as Member;
        self.in_unit(Some(class.at()), |binder| {
            binder.optional(&mut class.super_class);
            binder.in_scope(class.at(), |binder| {
                binder.type_parameters(&mut class.type_params);
                binder.type_arguments(&mut class.super_type_params);
                binder.in_unit(None, |binder| binder.heritage(&mut class.implements));
                for member in &mut class.body {
                    match member {
                        Member::Constructor(constructor) => {
                            binder.in_unit(constructor.body.as_ref().map(At::at), |binder| {
                                binder.in_scope(constructor.at(), |binder| binder.constructor(constructor));
                            });
                        }
                        Member::Method(ast::ClassMethod { function, .. })
                        | Member::PrivateMethod(ast::PrivateMethod { function, .. }) => binder.function(function),
                        Member::ClassProp(ast::ClassProp { type_ann, value, .. })
                        | Member::PrivateProp(ast::PrivateProp { type_ann, value, .. }) => {
                            binder.annotation(type_ann);
                            binder.optional(value);
                        }
                        Member::StaticBlock(block) => binder.block(&mut block.body),
                        Member::AutoAccessor(accessor) => binder.optional(&mut accessor.value),
                        Member::TsIndexSignature(_) | Member::Empty(_) => {}
                    }
                }
            });
        });
    }
}
