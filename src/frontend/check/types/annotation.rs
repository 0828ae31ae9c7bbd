//! Turns written types into [`Ty`].

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::resolve::{ItemKind, Space};
use crate::frontend::syntax::{self, At, NumberLiteral};
use crate::frontend::tree::GlobalKind;
use crate::frontend::types::{Absence, BOOL, ENUM, F32, I32, Length, Scalar, Signature, Ty};
use crate::limits;
use crate::source::Span;
use crate::stack::with_stack;
use swc_ecma_ast::{
    self as ast, TsKeywordTypeKind as Keyword, TsType, TsTypeElement, TsUnionOrIntersectionType as Combined,
};

pub type TypeList<'a> = &'a [Box<TsType>];

pub fn bare(mut ty: &TsType) -> &TsType {
    while let TsType::TsParenthesizedType(inner) = ty {
        ty = &inner.type_ann;
    }
    ty
}

pub fn arguments_of(list: &Option<Box<ast::TsTypeParamInstantiation>>) -> TypeList<'_> {
    list.as_ref().map_or(&[], |list| &list.params)
}

/// The name and arguments of a type written `name` or `name<...>`.
pub fn applied(ty: &TsType) -> Option<(&str, TypeList<'_>)> {
    let reference = bare(ty).as_ts_type_ref()?;
    Some((&reference.type_name.as_ident()?.sym, arguments_of(&reference.type_params)))
}

/// The name and the value of `name: value` in a list of options.
pub fn option_of(member: &TsTypeElement) -> Option<(&str, &TsType)> {
    let option = member.as_ts_property_signature()?;
    Some((option.key.as_ident()?.sym.as_str(), bare(&option.type_ann.as_ref()?.type_ann)))
}

impl<'a> Checker<'a, '_> {
    pub fn annotation(&mut self, written: &'a TsType) -> Ty<'a> {
        if !self.visit(written.at()) {
            return Ty::Error;
        }
        let ty = with_stack(|| self.resolve_type(bare(written)));
        self.spend(self.out.types.width(ty), Cost::Step);
        ty
    }

    fn resolve_type(&mut self, written: &'a TsType) -> Ty<'a> {
        let span = written.at();
        match written {
            TsType::TsKeywordType(keyword) => match keyword.kind {
                Keyword::TsNumberKeyword => F32,
                Keyword::TsBooleanKeyword => BOOL,
                Keyword::TsVoidKeyword => Ty::Void,
                Keyword::TsNullKeyword => Ty::Absent(Absence::NULL),
                Keyword::TsUndefinedKeyword => Ty::Absent(Absence::UNDEFINED),
                Keyword::TsStringKeyword => self.refuse_type(errors::string_type(span)),
                _ => self.refuse_type(errors::keyword_type_without_value(span)),
            },
            TsType::TsTypeRef(reference) => self.type_reference(reference),
            TsType::TsArrayType(array) => self.array_type(&array.elem_type, Length::Runtime, span),
            TsType::TsTupleType(tuple) => {
                let elements: Vec<_> = tuple.elem_types.iter().map(|element| self.part_type(&element.ty)).collect();
                self.list_type(&elements, span)
            }
            TsType::TsTypeLit(literal) => self.object_type(literal),
            TsType::TsLitType(literal) => match &literal.lit {
                ast::TsLit::Number(number) if NumberLiteral::new(number).is_integer => {
                    match Scalar::I32.holds(number.value) {
                        true => ENUM,
                        false => self.refuse_type(errors::number_out_of_range(span, Scalar::I32)),
                    }
                }
                ast::TsLit::Number(_) => F32,
                ast::TsLit::Bool(_) => BOOL,
                ast::TsLit::Str(string) => self.key_type(syntax::text(string), span),
                _ => self.refuse_type(errors::literal_type_without_value(span)),
            },
            TsType::TsUnionOrIntersectionType(Combined::TsUnionType(union)) => self.union(union),
            TsType::TsUnionOrIntersectionType(Combined::TsIntersectionType(both)) => {
                let data: Vec<_> =
                    both.types.iter().map(|member| &**member).filter(|member| !self.is_brand(member)).collect();
                match data[..] {
                    [only] => self.annotation(only),
                    _ => self.intersection(&data, span),
                }
            }
            TsType::TsFnOrConstructorType(ast::TsFnOrConstructorType::TsFnType(function)) => {
                self.function_type(function)
            }
            TsType::TsThisType(_) => match self.local_scope(self.frame.scope).and_then(|scope| scope.this_type) {
                Some(ty) => ty,
                _ => self.refuse_type(errors::misplaced_this_type(span)),
            },
            TsType::TsRestType(_) | TsType::TsOptionalType(_) => {
                self.refuse_type(errors::tuple_of_varying_length(span))
            }
            TsType::TsTypeQuery(query) => self.type_of_value(query),
            TsType::TsIndexedAccessType(access) => self.type_of_part(access),
            TsType::TsTypeOperator(operator) if operator.op == ast::TsTypeOperatorOp::ReadOnly => {
                self.refuse_type(errors::misplaced_readonly_type(span))
            }
            _ => self.refuse_type(errors::computed_type(span)),
        }
    }

    /// Whether `ty` is an object type that only marks another, such as `{ readonly __brand: "x" }`.
    fn is_brand(&self, ty: &TsType) -> bool {
        let marks = |member: &ast::TsTypeElement| {
            member.as_ts_property_signature().is_some_and(|property| {
                let value = property.type_ann.as_ref().map(|ty| bare(&ty.type_ann));
                let is_marker_name =
                    property.computed || property.key.as_ident().is_some_and(|name| name.sym.starts_with('_'));
                is_marker_name || matches!(value, Some(TsType::TsLitType(_) | TsType::TsTypeOperator(_)))
            })
        };
        bare(ty).as_ts_type_lit().is_some_and(|literal| literal.members.iter().all(marks))
    }

    fn union(&mut self, union: &'a ast::TsUnionType) -> Ty<'a> {
        let members: Vec<_> = union.types.iter().map(|member| self.annotation(member)).collect();
        let absence = members.iter().fold(Absence::default(), |absence, member| absence.or(member.absence()));
        let present: Vec<_> =
            members.iter().filter(|member| !matches!(member, Ty::Absent(_))).map(|member| member.present()).collect();
        let keys: Option<Vec<_>> =
            present.iter().map(|member| if let Ty::Key(keys) = member { Some(*keys) } else { None }).collect();
        let ty = match (present.first(), keys) {
            _ if members.contains(&Ty::Error) => Ty::Error,
            (None, _) => Ty::Absent(absence),
            (_, Some(keys)) => self.out.types.keys(&keys),
            (Some(&first), _) if present.iter().all(|member| *member == first) => first,
            _ if present.iter().all(|member| member.held() == I32) => I32,
            _ => self.discriminated_union(&present, union.at()),
        };
        match absence.is_possible() && !matches!(ty, Ty::Absent(_)) {
            true => {
                let inner = if let Ty::Missing(_) = ty { ty } else { self.require_value_or_handle(ty, union.at()) };
                self.out.types.optional(inner, absence)
            }
            false => ty,
        }
    }

    fn function_type(&mut self, function: &'a ast::TsFnType) -> Ty<'a> {
        let (mut parameters, mut required) = (Vec::new(), 0);
        for parameter in &function.params {
            let name = parameter.as_ident().filter(|_| function.type_params.is_none());
            let Some((name, ty)) = name.and_then(|name| Some((name, name.type_ann.as_ref()?))) else {
                return self.refuse_type(errors::malformed_function_type(function.at()));
            };
            let ty = self.annotation(&ty.type_ann);
            parameters.push(if name.optional { self.out.types.optional(ty, Absence::UNDEFINED) } else { ty });
            required += usize::from(!name.optional);
        }
        let result = self.annotation(&function.type_ann.type_ann);
        self.out.types.signature(Signature { parameters, required, result })
    }

    /// The type of a field, which may be a texture, and may not exist.
    pub fn field_type(&mut self, written: &'a TsType) -> Ty<'a> {
        match self.annotation(written) {
            ty if ty.is_handle() || matches!(ty, Ty::Missing(_)) => ty,
            ty => self.require_part(ty, written.at()),
        }
    }

    /// The type of an element.
    pub fn part_type(&mut self, written: &'a TsType) -> Ty<'a> {
        let ty = self.annotation(written);
        self.require_part(ty, written.at())
    }

    pub fn require_part(&mut self, ty: Ty<'a>, span: Span) -> Ty<'a> {
        match ty {
            Ty::Struct(id) if self.out.types.structs[id].measure.is_none() => {
                self.report_lasting(errors::struct_contains_itself(span, &self.show(ty)));
                Ty::Error
            }
            Ty::Signature(_) | Ty::Function(_) => {
                self.report_lasting(errors::function_type_stored(span));
                Ty::Error
            }
            Ty::Void | Ty::Absent(_) | Ty::Count(_) | Ty::Array(_, Length::Override(_)) => {
                self.refuse_type(errors::type_cannot_be_stored(span, &self.show(ty)))
            }
            Ty::Missing(condition) => self.refuse_type(errors::missing_type_misplaced(span, &self.state_of(condition))),
            Ty::RayQuery { .. } => self.refuse_type(errors::ray_query_is_no_value(span)),
            _ if ty.is_handle() => self.refuse_type(errors::handle_type_stored(span)),
            Ty::BindingArray(..) => self.refuse_type(errors::array_of_buffers_misplaced(span)),
            _ => self.require_size(ty, limits::TYPE_BYTES, span),
        }
    }

    pub fn require_size(&mut self, ty: Ty<'a>, bytes: u64, span: Span) -> Ty<'a> {
        let measure = self.out.types.measure(ty);
        let error = match () {
            _ if measure.size > bytes => errors::type_too_large(span, &self.show(ty), bytes),
            _ if measure.depth > limits::TYPE_DEPTH => errors::type_too_deep(span, &self.show(ty)),
            _ => return ty,
        };
        self.refuse_type(error)
    }

    /// Checks that a local, a result or a module variable can hold `ty`.
    pub fn require_value(&mut self, ty: Ty<'a>, span: Span) -> Ty<'a> {
        if ty.scalar().is_some() || ty.is_plain() {
            return ty;
        }
        let ty = self.require_part(ty, span);
        let holds = self.out.types.measure(ty).holds;
        let error = match () {
            _ if holds.error => return ty,
            _ if holds.atomic => errors::value_holds_atomic(span, &self.show(ty)),
            _ if holds.unsized_array => errors::value_holds_unsized_array(span, &self.show(ty)),
            _ => return self.require_size(ty, limits::VALUE_BYTES, span),
        };
        self.report(error);
        Ty::Error
    }

    pub fn require_value_or_handle(&mut self, ty: Ty<'a>, span: Span) -> Ty<'a> {
        if ty.is_handle() { ty } else { self.require_value(ty, span) }
    }

    pub fn array_type(&mut self, element: &'a TsType, length: Length, span: Span) -> Ty<'a> {
        let element = self.part_type(element);
        // naga sizes the array by the override's default.
        if let Length::Override(id) = length
            && let Some(default) = self.out.globals[id].default_number()
            && let by_default = self.out.types.array(element, Length::Fixed(default as u32))
            && self.require_size(by_default, limits::VALUE_BYTES, span).is_error()
        {
            return Ty::Error;
        }
        self.require_size(self.out.types.array(element, length), limits::TYPE_BYTES, span)
    }

    /// The type of a tuple: an array if its elements agree.
    pub fn list_type(&mut self, elements: &[Ty<'a>], span: Span) -> Ty<'a> {
        let ty = match elements.first() {
            _ if elements.contains(&Ty::Error) => Ty::Error,
            None => self.refuse_type(errors::empty_tuple_type(span)),
            Some(first) if elements.iter().all(|element| element == first) => {
                self.out.types.array(*first, Length::Fixed(elements.len() as u32))
            }
            Some(_) => self.tuple(elements, span),
        };
        self.require_size(ty, limits::TYPE_BYTES, span)
    }

    /// The value of a number, or of a constant's name, that stands where a type does.
    pub fn number_argument(&mut self, written: &'a TsType) -> Option<Result<f64, Length>> {
        let reference = match bare(written) {
            TsType::TsLitType(literal) => return literal.lit.as_number().map(|number| Ok(number.value)),
            TsType::TsTypeRef(reference) if reference.type_params.is_none() => &reference.type_name,
            TsType::TsTypeQuery(query) => query.expr_name.as_ts_entity_name()?,
            _ => return None,
        };
        if let ast::TsEntityName::Ident(name) = reference {
            match self.find(name, Space::Type) {
                Some(Symbol::Type(Ty::Count(length))) => return Some(Err(length)),
                Some(Symbol::Type(Ty::Parameter(index))) => return Some(Err(Length::Parameter(index))),
                Some(Symbol::Item(item)) => {
                    let ItemKind::Alias(alias) = item.kind else { return None };
                    return self
                        .in_declaration(item.scope, item.span, |checker| checker.number_argument(&alias.type_ann))?;
                }
                _ => {}
            }
        }
        match self.value_named(reference)? {
            Symbol::EnumMember(value) => Some(Ok(value.into())),
            Symbol::Var(var) => self.out.vars[var].constant.as_ref()?.number().map(Ok),
            Symbol::Global(global) => match &self.out.globals[global].kind {
                GlobalKind::Constant(value) => value.number().map(Ok),
                GlobalKind::Override(_) if self.out.globals[global].ty.held().is_integer() => {
                    Some(Err(Length::Override(global)))
                }
                _ => None,
            },
            Symbol::Failed => Some(Ok(1.)),
            _ => None,
        }
    }

    pub fn length(&mut self, written: &'a TsType) -> Option<Length> {
        match self.number_argument(written) {
            Some(Ok(count)) if count >= 1. && Scalar::I32.holds(count) => Some(Length::Fixed(count as u32)),
            Some(Err(length)) => Some(length),
            _ => {
                self.refuse_type(errors::bad_length_in_type(written.at()));
                None
            }
        }
    }
}
