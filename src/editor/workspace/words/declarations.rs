//! The words of declarations and of written types.

use super::{Sought, Walker, private};
use crate::editor::workspace::index::{Object, Role, ShapeId, WordId};
use crate::frontend::resolve::Space;
use crate::frontend::syntax::{self, At};
use crate::stack::with_stack;
use swc_ecma_ast::{self as ast, ClassMember, Decl, Expr, TsType, TsTypeElement};
use swc_ecma_visit::VisitWith;

const VALUE: Sought = Sought::Declaration(Space::Value);
const TYPE: Sought = Sought::Declaration(Space::Type);

impl Walker<'_, '_> {
    pub(super) fn declaration(&mut self, declaration: &Decl) {
        match declaration {
            Decl::Fn(function) => {
                self.name(&function.ident, VALUE);
                function.function.visit_with(self);
            }
            Decl::Class(class) => {
                let name = self.name(&class.ident, VALUE);
                self.class(&class.class, Some(name));
            }
            Decl::TsInterface(interface) => self.interface(interface),
            Decl::TsTypeAlias(alias) => {
                let name = self.name(&alias.id, TYPE);
                let shape = self.open_shape(alias.at(), Some(name), false);
                alias.type_params.visit_with(self);
                self.aliased(shape, &alias.type_ann);
            }
            Decl::TsEnum(declared) => self.enumeration(declared),
            Decl::TsModule(module) => {
                module.id.as_ident().into_iter().for_each(|name| _ = self.name(name, VALUE));
                module.body.visit_with(self);
            }
            Decl::Var(_) | Decl::Using(_) => declaration.visit_children_with(self),
        }
    }

    pub(super) fn default_declaration(&mut self, declaration: &ast::DefaultDecl) {
        match declaration {
            ast::DefaultDecl::Class(class) => {
                let name = class.ident.as_ref().map(|name| self.name(name, VALUE));
                self.class(&class.class, name);
            }
            ast::DefaultDecl::Fn(function) => {
                function.ident.iter().for_each(|name| _ = self.name(name, VALUE));
                function.function.visit_with(self);
            }
            ast::DefaultDecl::TsInterfaceDecl(interface) => self.interface(interface),
        }
    }

    /// Makes `word` the declaration of a member of `shape`.
    fn declare(&mut self, shape: ShapeId, word: Option<WordId>, is_static: bool, is_optional: bool) -> Option<WordId> {
        self.add_key(shape, word, is_static, is_optional);
        let declared = &mut self.index.words[word?];
        (declared.role, declared.declares) = (Role::Declared, true);
        word
    }

    fn annotate(&mut self, word: Option<WordId>, written: &Option<Box<ast::TsTypeAnn>>) {
        let annotation = self.annotation(written);
        word.into_iter().for_each(|word| self.index.words[word].annotation = annotation);
    }

    fn enumeration(&mut self, declared: &ast::TsEnumDecl) {
        let name = self.name(&declared.id, VALUE);
        let shape = self.open_shape(declared.at(), Some(name), false);
        for member in &declared.members {
            let name = match &member.id {
                ast::TsEnumMemberId::Ident(name) => name.sym.clone(),
                ast::TsEnumMemberId::Str(string) => syntax::text(string),
            };
            let word = self.word(name, member.id.at(), Role::Declared);
            self.declare(shape, Some(word), true, false);
            // Its value is data, even if it is a string.
            member.init.iter().filter(|value| !value.is_lit()).for_each(|value| value.visit_with(self));
        }
    }

    pub(super) fn class(&mut self, class: &ast::Class, name: Option<WordId>) {
        let shape = self.open_shape(class.at(), name, false);
        class.type_params.visit_with(self);
        if let Some(Object::Word(base)) = class.super_class.as_ref().map(|base| self.object(base)) {
            self.index.shapes[shape].bases.push(base);
        }
        class.super_type_params.visit_with(self);
        self.heritage(shape, &class.implements);
        for member in &class.body {
            let is_static = match member {
                ClassMember::Method(ast::ClassMethod { is_static, .. })
                | ClassMember::PrivateMethod(ast::PrivateMethod { is_static, .. })
                | ClassMember::ClassProp(ast::ClassProp { is_static, .. })
                | ClassMember::PrivateProp(ast::PrivateProp { is_static, .. }) => *is_static,
                other => other.is_static_block(),
            };
            self.classes.push((shape, is_static));
            self.class_member(shape, member, is_static);
            self.classes.pop();
        }
    }

    fn class_member(&mut self, shape: ShapeId, member: &ClassMember, is_static: bool) {
        let key = match member {
            ClassMember::Method(ast::ClassMethod { key, .. }) | ClassMember::ClassProp(ast::ClassProp { key, .. }) => {
                self.key(key, Object::Unknown)
            }
            ClassMember::PrivateMethod(ast::PrivateMethod { key, .. })
            | ClassMember::PrivateProp(ast::PrivateProp { key, .. }) => {
                Some(self.value_member(Object::Unknown, private(key), key.at()))
            }
            _ => None,
        };
        self.declare(shape, key, is_static, false);
        match member {
            ClassMember::Method(ast::ClassMethod { function, .. })
            | ClassMember::PrivateMethod(ast::PrivateMethod { function, .. }) => function.visit_with(self),
            ClassMember::ClassProp(ast::ClassProp { type_ann, value, .. })
            | ClassMember::PrivateProp(ast::PrivateProp { type_ann, value, .. }) => {
                self.annotate(key, type_ann);
                value.visit_with(self);
            }
            ClassMember::Constructor(constructor) => self.constructor(shape, constructor),
            other => other.visit_children_with(self),
        }
    }

    fn constructor(&mut self, shape: ShapeId, constructor: &ast::Constructor) {
        for parameter in &constructor.params {
            match parameter {
                ast::ParamOrTsParamProp::Param(plain) => plain.visit_with(self),
                ast::ParamOrTsParamProp::TsParamProp(property) => {
                    // Its first word is its name, which is that of a field too.
                    let name = self.index.words.len();
                    self.pattern(&property.param, true, Object::Unknown);
                    self.declare(shape, Some(name).filter(|name| *name < self.index.words.len()), false, false);
                }
            }
        }
        self.note_body(constructor.body.as_ref().map(At::at));
        constructor.body.visit_with(self);
    }

    fn heritage(&mut self, shape: ShapeId, bases: &[ast::TsExprWithTypeArgs]) {
        for base in bases {
            let named = match &*base.expr {
                Expr::Ident(name) => Some(self.name(name, Sought::Type)),
                Expr::Member(ast::MemberExpr { obj, prop: ast::MemberProp::Ident(name), .. }) => {
                    let object = self.object(obj);
                    Some(self.member(object, name.sym.clone(), name.at(), [Space::Type, Space::Value]))
                }
                _ => None,
            };
            self.index.shapes[shape].bases.extend(named);
            base.type_args.visit_with(self);
        }
    }

    fn interface(&mut self, interface: &ast::TsInterfaceDecl) {
        let name = self.name(&interface.id, TYPE);
        let shape = self.open_shape(interface.at(), Some(name), true);
        interface.type_params.visit_with(self);
        self.heritage(shape, &interface.extends);
        self.type_members(shape, &interface.body.body);
    }

    fn type_members(&mut self, shape: ShapeId, members: &[TsTypeElement]) {
        for member in members {
            let (key, is_computed, is_optional) = match member {
                TsTypeElement::TsPropertySignature(field) => (&field.key, field.computed, field.optional),
                TsTypeElement::TsMethodSignature(method) => (&method.key, method.computed, method.optional),
                TsTypeElement::TsGetterSignature(getter) => (&getter.key, getter.computed, false),
                TsTypeElement::TsSetterSignature(setter) => (&setter.key, setter.computed, false),
                other => {
                    other.visit_children_with(self);
                    continue;
                }
            };
            let word = match key.as_ident().filter(|_| !is_computed) {
                Some(name) => Some(self.word(name.sym.clone(), name.at(), Role::Declared)),
                None => self.quoted_member(Object::Unknown, key),
            };
            self.declare(shape, word, false, is_optional);
            let mut is_data = false;
            match member {
                TsTypeElement::TsPropertySignature(field) => {
                    is_data = !field.type_ann.as_ref().is_some_and(|ty| ty.type_ann.is_ts_fn_or_constructor_type());
                    self.annotate(word, &field.type_ann);
                }
                TsTypeElement::TsMethodSignature(method) => {
                    method.type_params.visit_with(self);
                    method.params.visit_with(self);
                    method.type_ann.visit_with(self);
                }
                TsTypeElement::TsGetterSignature(getter) => self.annotate(word, &getter.type_ann),
                TsTypeElement::TsSetterSignature(setter) => setter.param.visit_with(self),
                _ => {}
            }
            self.index.shapes[shape].is_contract |= !is_data;
        }
    }

    fn object_type(&mut self, literal: &ast::TsTypeLit) -> ShapeId {
        let shape = self.open_shape(literal.at(), None, true);
        self.type_members(shape, &literal.members);
        shape
    }

    /// Walks the type that the alias `shape` stands for, and notes whose members it has.
    fn aliased(&mut self, shape: ShapeId, ty: &TsType) {
        use ast::TsUnionOrIntersectionType::{TsIntersectionType, TsUnionType};
        with_stack(|| match ty {
            TsType::TsTypeLit(literal) => {
                let part = self.object_type(literal);
                self.index.shapes[shape].parts.push(part);
            }
            TsType::TsTypeRef(named) if named.type_params.is_none() => {
                let base = self.entity(&named.type_name, Sought::Type);
                self.index.shapes[shape].bases.push(base);
            }
            TsType::TsUnionOrIntersectionType(
                TsUnionType(ast::TsUnionType { types, .. }) | TsIntersectionType(ast::TsIntersectionType { types, .. }),
            ) => types.iter().for_each(|part| self.aliased(shape, part)),
            _ => self.ty(ty),
        });
    }

    pub(super) fn ty(&mut self, ty: &TsType) {
        match ty {
            TsType::TsTypeRef(named) => {
                let word = self.entity(&named.type_name, Sought::Type);
                let arguments = named.type_params.as_ref().map_or(0, |arguments| arguments.params.len());
                match (self.index.words[word].name.as_str(), arguments) {
                    // The string in `builtin<"position">` names no member.
                    ("builtin", 1) if named.type_params.iter().all(|list| list.params[0].is_ts_lit_type()) => return,
                    ("when", 3) => self.index.alternatives.push(self.moved(ty.at())),
                    _ => {}
                }
                named.type_params.visit_with(self);
            }
            TsType::TsTypeQuery(query) => {
                query
                    .expr_name
                    .as_ts_entity_name()
                    .into_iter()
                    .for_each(|name| _ = self.entity(name, Sought::ValueInType));
                query.type_args.visit_with(self);
            }
            TsType::TsTypeLit(literal) => _ = self.object_type(literal),
            TsType::TsIndexedAccessType(access) => {
                let object = match access.obj_type.as_ts_type_ref().filter(|named| named.type_params.is_none()) {
                    Some(named) => Object::Word(self.entity(&named.type_name, Sought::Type)),
                    None => {
                        access.obj_type.visit_with(self);
                        Object::Unknown
                    }
                };
                match access.index_type.as_ts_lit_type().and_then(|index| index.lit.as_str()) {
                    Some(key) => _ = self.value_member(object, syntax::text(key), key.at()),
                    None => access.index_type.visit_with(self),
                }
            }
            _ => ty.visit_children_with(self),
        }
    }
}
