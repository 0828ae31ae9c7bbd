//! The names that written types mention.

use super::Binder;
use crate::frontend::resolve::locals::{LocalKind, Position};
use crate::frontend::syntax::At;
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, Expr, TsType};

impl Binder {
    pub fn annotation(&mut self, annotation: &mut Option<Box<ast::TsTypeAnn>>) {
        annotation.iter_mut().for_each(|written| self.ty(&mut written.type_ann));
    }

    pub fn type_arguments(&mut self, arguments: &mut Option<Box<ast::TsTypeParamInstantiation>>) {
        arguments.iter_mut().flat_map(|list| &mut list.params).for_each(|argument| self.ty(argument));
    }

    pub fn type_parameters(&mut self, parameters: &mut Option<Box<ast::TsTypeParamDecl>>) {
        let Some(list) = parameters else { return };
        list.params.iter_mut().for_each(|parameter| self.declare(&mut parameter.name, LocalKind::TypeParameter, None));
        let bounds = list.params.iter_mut().flat_map(|each| each.constraint.iter_mut().chain(&mut each.default));
        self.in_unit(None, |binder| bounds.for_each(|bound| binder.ty(bound)));
    }

    pub fn interface(&mut self, interface: &mut ast::TsInterfaceDecl) {
        self.in_unit(None, |binder| {
            binder.in_scope(interface.at(), |binder| {
                binder.type_parameters(&mut interface.type_params);
                binder.heritage(&mut interface.extends);
                binder.type_members(&mut interface.body.body);
            });
        });
    }

    pub fn heritage(&mut self, bases: &mut [ast::TsExprWithTypeArgs]) {
        for base in bases {
            match &mut *base.expr {
                Expr::Ident(name) => self.mention(name, Position::Type),
                path => self.expr(path),
            }
            self.type_arguments(&mut base.type_args);
        }
    }

    pub fn type_members(&mut self, members: &mut [ast::TsTypeElement]) {
        for member in members {
            match member {
                ast::TsTypeElement::TsPropertySignature(ast::TsPropertySignature { type_ann, .. })
                | ast::TsTypeElement::TsConstructSignatureDecl(ast::TsConstructSignatureDecl { type_ann, .. }) => {
                    self.annotation(type_ann);
                }
                // Of a method in a contract, only the name is read.
                _ => {}
            }
        }
    }

    pub fn entity(&mut self, mut name: &mut ast::TsEntityName, mut position: Position) {
        loop {
            match name {
                ast::TsEntityName::Ident(first) => return self.mention(first, position),
                ast::TsEntityName::TsQualifiedName(path) => (name, position) = (&mut path.left, Position::Value),
            }
        }
    }

    pub fn ty(&mut self, ty: &mut TsType) {
        use ast::TsFnOrConstructorType::{TsConstructorType, TsFnType};
        use ast::TsUnionOrIntersectionType::{TsIntersectionType, TsUnionType};
        with_stack(|| match ty {
            TsType::TsTypeRef(reference) => {
                self.entity(&mut reference.type_name, Position::Type);
                self.type_arguments(&mut reference.type_params);
            }
            TsType::TsTypeQuery(ast::TsTypeQuery { expr_name: ast::TsTypeQueryExpr::TsEntityName(name), .. }) => {
                self.entity(name, Position::Value);
            }
            TsType::TsTypeLit(literal) => self.type_members(&mut literal.members),
            TsType::TsTupleType(tuple) => tuple.elem_types.iter_mut().for_each(|element| self.ty(&mut element.ty)),
            TsType::TsArrayType(ast::TsArrayType { elem_type: inner, .. })
            | TsType::TsOptionalType(ast::TsOptionalType { type_ann: inner, .. })
            | TsType::TsRestType(ast::TsRestType { type_ann: inner, .. })
            | TsType::TsParenthesizedType(ast::TsParenthesizedType { type_ann: inner, .. })
            | TsType::TsTypeOperator(ast::TsTypeOperator { type_ann: inner, .. }) => self.ty(inner),
            TsType::TsUnionOrIntersectionType(
                TsUnionType(ast::TsUnionType { types, .. }) | TsIntersectionType(ast::TsIntersectionType { types, .. }),
            ) => types.iter_mut().for_each(|member| self.ty(member)),
            TsType::TsFnOrConstructorType(
                TsFnType(ast::TsFnType { span, type_params, params, type_ann })
                | TsConstructorType(ast::TsConstructorType { span, type_params, params, type_ann, .. }),
            ) => self.in_scope(span.at(), |binder| {
                binder.type_parameters(type_params);
                let named = params.iter_mut().filter_map(ast::TsFnParam::as_mut_ident);
                named.for_each(|parameter| binder.annotation(&mut parameter.type_ann));
                binder.ty(&mut type_ann.type_ann);
            }),
            // The rest hold no name, or are refused whole.
            _ => {}
        });
    }
}
