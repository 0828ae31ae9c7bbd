//! Reads a class's members, and builds its struct for each list of type arguments.

use super::decorators::{IO, LAYOUT};
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::types::named_types::Origin;
use crate::frontend::errors;
use crate::frontend::ids::{ClassId, ScopeId, StructId};
use crate::frontend::syntax::{self, At, Body, FunctionSyntax, Parameter};
use crate::frontend::tree::VarKind;
use crate::frontend::types::{Absence, Field, StructKind, Ty};
use crate::limits;
use crate::source::Span;
use indexmap::IndexMap;
use std::rc::Rc;
use swc_atoms::Atom;
use swc_ecma_ast::{self as ast, Accessibility, ClassMember, MethodKind};

pub struct Class<'a> {
    pub name: Atom,
    pub span: Span,
    pub syntax: &'a ast::Class,
    pub type_parameters: &'a [ast::TsTypeParam],
    /// Knows the class as [`HOME`], but not its type arguments.
    pub scope: ScopeId,
    /// What follows `extends`: a class, an interface, or a mistake.
    pub base: Option<Symbol<'a>>,
    pub is_mixin: bool,
    /// Whether it is a mixin applied right where it is extended, so that only its one heir sees it.
    pub is_nameless: bool,
    /// By name, and whether static.
    pub members: IndexMap<(Atom, bool), Member<'a>>,
    pub constructor: Option<(Rc<FunctionSyntax<'a>>, Accessibility)>,
}

#[derive(Clone)]
pub struct Member<'a> {
    pub span: Span,
    /// For an accessor, that of its more open half.
    pub visibility: Accessibility,
    /// The same for reading it, and for assigning it.
    pub uses: [Accessibility; 2],
    pub is_abstract: bool,
    pub overrides: bool,
    pub kind: MemberKind<'a>,
}

#[derive(Clone)]
pub enum MemberKind<'a> {
    Field(FieldSyntax<'a>),
    Method(Rc<FunctionSyntax<'a>>),
    /// A field that holds a function, with its annotation.
    FunctionField(Rc<FunctionSyntax<'a>>, Option<&'a ast::TsType>),
    /// The getter and the setter.
    Accessor([Option<Rc<FunctionSyntax<'a>>>; 2]),
}

#[derive(Clone, Copy)]
pub struct FieldSyntax<'a> {
    pub ty: Option<&'a ast::TsType>,
    /// The initializer, or a parameter property's default.
    pub value: Option<&'a ast::Expr>,
    pub readonly: bool,
    pub optional: bool,
    pub decorators: &'a [ast::Decorator],
    pub is_parameter: bool,
}

/// The class that `function` returns, if that is all it does.
pub fn is_mixin<'a>(function: &FunctionSyntax<'a>) -> Option<&'a ast::Class> {
    let returned = match function.body {
        Body::Expression(expr) => expr,
        Body::Block(ast::FunctionBody { stmts, .. }) if stmts.len() == 1 => {
            stmts[0].as_return_stmt()?.arg.as_deref()?
        }
        _ => return None,
    };
    syntax::unparenthesized(returned).as_class().map(|expr| &*expr.class)
}

fn private_name(name: &ast::PrivateName) -> (Atom, Span) {
    (format!("#{}", name.name).into(), name.at())
}

/// The name after a dot.
pub fn member_name(property: &ast::MemberProp) -> Option<(Atom, Span)> {
    match property {
        ast::MemberProp::Ident(name) => Some((name.sym.clone(), name.at())),
        ast::MemberProp::PrivateName(name) => Some(private_name(name)),
        ast::MemberProp::Computed(_) => None,
    }
}

/// swc has one node for a public member and another, with the same fields, for a `#` one.
macro_rules! method {
    ($method:ident) => {{
        let syntax = Rc::new(FunctionSyntax::function(&$method.function));
        let kind = match $method.kind {
            MethodKind::Method => MemberKind::Method(syntax),
            MethodKind::Getter => MemberKind::Accessor([Some(syntax), None]),
            MethodKind::Setter => MemberKind::Accessor([None, Some(syntax)]),
        };
        ($method.is_static, $method.accessibility, $method.is_abstract, $method.is_override, kind)
    }};
}

macro_rules! field {
    ($field:ident, $is_abstract:expr) => {{
        let (ty, value) = ($field.type_ann.as_ref().map(|ty| &*ty.type_ann), $field.value.as_deref());
        let (readonly, optional, decorators) = ($field.readonly, $field.is_optional, &$field.decorators[..]);
        let kind = match value.and_then(FunctionSyntax::expression) {
            Some(function) => MemberKind::FunctionField(function.into(), ty),
            None => MemberKind::Field(FieldSyntax { ty, value, readonly, optional, decorators, is_parameter: false }),
        };
        ($field.is_static, $field.accessibility, $is_abstract, $field.is_override, kind)
    }};
}

impl<'a> Checker<'a, '_> {
    pub fn declare_class(&mut self, name: &Atom, span: Span, syntax: &'a ast::Class, is_mixin: bool) -> ClassId {
        let base = syntax.super_class.as_deref().map(|base| self.base_class(base));
        let scope = self.new_scope(self.frame.scope);
        let type_parameters = syntax::type_parameters(&syntax.type_params);
        let (name, members) = (name.clone(), IndexMap::new());
        let id = self.classes.push(Class {
            name,
            span,
            syntax,
            type_parameters,
            scope,
            base,
            is_mixin,
            is_nameless: false,
            members,
            constructor: None,
        });
        self.scope_mut(scope).home = Some(id);
        if self.ancestry(id).nth(limits::DECLARATION_DEPTH).is_some() {
            self.report_lasting(errors::too_many_bases(span));
            self.classes[id].base = Some(Symbol::Failed);
        }
        for member in &syntax.body {
            if self.spend(1, Cost::Declaration) {
                self.read_member(id, member);
            }
        }
        self.check_members(id);
        id
    }

    /// A copy of the members that `class` declares itself, to go through while checking.
    pub fn own_members(&self, class: ClassId) -> IndexMap<(Atom, bool), Member<'a>> {
        let members = &self.classes[class].members;
        if self.spend(members.len(), Cost::Item) { members.clone() } else { IndexMap::new() }
    }

    fn read_member(&mut self, class: ClassId, member: &'a ClassMember) {
        let public_name = |key: &ast::PropName| key.as_ident().map(|name| (name.sym.clone(), name.at()));
        let (name, (is_static, visibility, is_abstract, overrides, kind)) = match member {
            ClassMember::Empty(_) => return,
            ClassMember::Constructor(constructor) => return self.read_constructor(class, constructor),
            ClassMember::Method(method) => (public_name(&method.key), method!(method)),
            ClassMember::PrivateMethod(method) => (Some(private_name(&method.key)), method!(method)),
            ClassMember::ClassProp(field) => (public_name(&field.key), field!(field, field.is_abstract)),
            ClassMember::PrivateProp(field) => (Some(private_name(&field.key)), field!(field, false)),
            other => {
                self.report_lasting(errors::unsupported_class_member(other.at()));
                return;
            }
        };
        let Some((name, span)) = name else {
            self.report_lasting(errors::member_name_not_plain(member.at()));
            return;
        };
        match &kind {
            MemberKind::Field(field) if !is_static => {
                _ = (self.claim(field.decorators, IO), self.claim(field.decorators, LAYOUT))
            }
            MemberKind::Field(_) => {}
            MemberKind::FunctionField(..) if is_static => {
                self.report_lasting(errors::static_function_field(span));
            }
            MemberKind::Method(function) | MemberKind::FunctionField(function, _) => self.read_method(function, span),
            MemberKind::Accessor(halves) => halves.iter().flatten().for_each(|half| self.read_method(half, span)),
        }
        let visibility =
            if name.starts_with('#') { Accessibility::Private } else { visibility.unwrap_or(Accessibility::Public) };
        self.add_member(
            class,
            (name, is_static),
            Member { span, visibility, uses: [visibility; 2], is_abstract, overrides, kind },
        );
    }

    fn read_method(&mut self, function: &FunctionSyntax<'a>, span: Span) {
        self.note_function(function);
        for decorator in function.decorators {
            self.decorators.excuse(decorator.at());
            self.report_lasting(errors::decorated_method(decorator.at()));
        }
        if function.suspends {
            self.report_lasting(errors::method_suspends(span));
        }
    }

    fn read_constructor(&mut self, class: ClassId, constructor: &'a ast::Constructor) {
        let syntax = Rc::new(FunctionSyntax::constructor(constructor));
        self.note_function(&syntax);
        if !syntax.has_body() {
            return;
        }
        if self.classes[class].constructor.is_some() {
            self.report_lasting(errors::second_constructor(constructor.key.at()));
            return;
        }
        for parameter in &syntax.parameters {
            if let (Some(property), Some(name)) = (parameter.property, parameter.name()) {
                let ty = parameter.ty.map(|written| self.unqualified(written));
                let (value, optional) = (parameter.default, parameter.optional);
                let field = FieldSyntax {
                    ty,
                    value,
                    readonly: property.readonly,
                    optional,
                    decorators: &[],
                    is_parameter: true,
                };
                let visibility = property.accessibility.unwrap_or(Accessibility::Public);
                let member = Member {
                    span: parameter.span,
                    visibility,
                    uses: [visibility; 2],
                    is_abstract: false,
                    overrides: property.is_override,
                    kind: MemberKind::Field(field),
                };
                self.add_member(class, (name.sym.clone(), false), member);
            }
        }
        self.classes[class].constructor = Some((syntax, constructor.accessibility.unwrap_or(Accessibility::Public)));
    }

    fn add_member(&mut self, class: ClassId, key: (Atom, bool), member: Member<'a>) {
        let Some(earlier) = self.classes[class].members.get_mut(&key) else {
            self.classes[class].members.insert(key, member);
            return;
        };
        match (&mut earlier.kind, &member.kind) {
            (MemberKind::Method(signature), MemberKind::Method(_))
                if !signature.has_body() && earlier.is_abstract == member.is_abstract =>
            {
                *earlier = member
            }
            (MemberKind::Accessor(halves), MemberKind::Accessor(new))
                if halves[usize::from(new[1].is_some())].is_none() =>
            {
                let half = usize::from(new[1].is_some());
                (halves[half], earlier.uses[half]) = (new[half].clone(), member.visibility);
                if member.visibility == Accessibility::Public || earlier.visibility == Accessibility::Private {
                    earlier.visibility = member.visibility;
                }
            }
            _ => {
                let first = earlier.span;
                self.report_lasting(errors::member_declared_twice(member.span, &key.0, first));
            }
        }
    }

    pub fn class_type(&mut self, class: ClassId, arguments: Vec<Ty<'a>>) -> Ty<'a> {
        let key = (Origin::Class(class), arguments);
        if let Some(Some(ty)) = self.named_types.get(&key) {
            return *ty;
        }
        let Class { scope, type_parameters, span, syntax, base, .. } = self.classes[class];
        let scope = self.bind_type_arguments(scope, type_parameters, &key.1);
        self.checked_units.insert(syntax.at());
        let ty = self.in_declaration(scope, span, |checker| {
            let name = checker.classes[class].name.clone();
            let id = checker.open_struct(&name, span, StructKind::Class(class, scope), &key.1);
            checker.named_types.insert(key.clone(), Some(Ty::Struct(id)));
            if let (Some(base), Some(written)) = (base, &syntax.super_class) {
                let base = checker.type_of_symbol(base, syntax.super_type_params.as_deref(), written.at());
                checker.inherit_fields(id, base, written.at());
            }
            for ((name, is_static), member) in checker.own_members(class) {
                if let (false, MemberKind::Field(field)) = (is_static, &member.kind) {
                    let field = checker.class_field(id, Field::new(name, member.span, Ty::Error), field);
                    checker.add_field(id, Field { visibility: member.visibility, owner: Some(class), ..field });
                }
            }
            checker.close_struct(id)
        });
        let ty = ty.unwrap_or(Ty::Error);
        self.named_types.insert(key, Some(ty));
        ty
    }

    fn class_field(&mut self, id: StructId, mut field: Field<'a>, syntax: &FieldSyntax<'a>) -> Field<'a> {
        let written = syntax.ty.map(|ty| self.field_type(ty));
        let is_open = written.is_none_or(|ty| self.out.types.measure(ty).holds.unsized_array);
        let ty = match (written, syntax.value) {
            (_, Some(value)) if is_open => self.type_of_initializer(id, value, written),
            (Some(ty), _) => ty,
            (None, _) => {
                self.report_lasting(errors::field_without_type(field.span, &field.name));
                Ty::Error
            }
        };
        field.ty = if syntax.optional { self.out.types.optional(ty, Absence::UNDEFINED) } else { ty };
        let io = syntax.ty.map(|written| self.written_io(written, ty)).unwrap_or_default();
        field.io = self.decorated_io(syntax.decorators, io, field.ty, field.span);
        self.note_variant_field(&field, syntax.ty);
        let natural = self.out.types.measure(field.ty);
        for applied in self.claim(syntax.decorators, LAYOUT).into_iter().filter(|_| !ty.is_erased()) {
            let Some(bytes) = self.whole_argument(applied) else { continue };
            if applied.name == "align" {
                let fits = bytes.is_power_of_two() && bytes >= natural.align && bytes <= limits::FIELD_PADDING;
                field.align = fits.then_some(bytes);
                if !fits {
                    self.report_lasting(errors::bad_field_alignment(applied.span, bytes, natural.align));
                }
            } else {
                let padding = u64::from(bytes).checked_sub(natural.size).filter(|_| !natural.holds.unsized_array);
                let fits = padding.is_some_and(|padding| {
                    padding <= u64::from(limits::FIELD_PADDING) && padding.is_multiple_of(natural.align.min(4).into())
                });
                field.size = fits.then_some(bytes);
                if !fits {
                    self.report_lasting(errors::bad_field_size(applied.span, bytes, natural.size));
                }
            }
        }
        Field { readonly: syntax.readonly, omissible: syntax.optional, ..field }
    }

    /// The type of a field's initializer, which sees the fields above it.
    fn type_of_initializer(&mut self, id: StructId, value: &'a ast::Expr, written: Option<Ty<'a>>) -> Ty<'a> {
        let scope = self.new_scope(self.frame.scope);
        let ty = self.in_scope(scope, |checker| {
            // The default of a parameter property may read the ones before it by their names.
            let constructor = checker.class_of(id).and_then(|class| checker.classes[class].constructor.as_ref());
            if let Some((syntax, _)) = constructor.filter(|(syntax, _)| syntax.span.contains(value.at().start)).cloned()
            {
                for field in checker.out.types.structs[id].fields.clone() {
                    let parameter =
                        syntax.parameters.iter().filter_map(Parameter::name).find(|name| name.sym == field.name);
                    parameter
                        .into_iter()
                        .for_each(|name| _ = checker.define_var(scope, name, field.ty, VarKind::Parameter));
                }
            }
            let this = checker.new_var(&"this".into(), value.at(), Ty::Struct(id), VarKind::This);
            checker.scope_mut(scope).this = Some(Symbol::Var(this));
            match written {
                Some(ty) => checker.expect(value, ty).ty,
                None => checker.fixed_value(value).ty,
            }
        });
        if ty.is_handle() { ty } else { self.require_part(ty, value.at()) }
    }
}
