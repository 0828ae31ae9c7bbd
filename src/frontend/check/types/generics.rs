//! Infers type arguments, and fits functions to function types.

use super::annotation::bare;
use crate::budget::Cost;
use crate::frontend::builtins::Builtin;
use crate::frontend::check::Checker;
use crate::frontend::check::body::literal::Hint;
use crate::frontend::check::call::inputs::Inputs;
use crate::frontend::check::call::instance::{InstanceKey, This};
use crate::frontend::check::scope::Symbol;
use crate::frontend::check::typed::Typed;
use crate::frontend::errors;
use crate::frontend::ids::{FunctionId, InstanceId, ScopeId};
use crate::frontend::resolve::{Item, ItemKind};
use crate::frontend::syntax::At;
use crate::frontend::tree::VarKind;
use crate::frontend::types::{Callable, Length, Scalar, Signature, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, TsKeywordTypeKind as Keyword, TsType};

/// Type arguments that all still wait to be inferred.
pub fn placeholders<'a>(declared: &[ast::TsTypeParam]) -> Vec<Ty<'a>> {
    (0..declared.len() as u32).map(Ty::Parameter).collect()
}

impl<'a> Checker<'a, '_> {
    /// The types directly inside `ty` that may mention a type parameter.
    fn inner_types(&self, ty: Ty<'a>) -> Vec<Ty<'a>> {
        match ty {
            Ty::Array(element, length) => vec![
                *element,
                if let Length::Parameter(index) = length { Ty::Parameter(index) } else { Ty::Count(length) },
            ],
            Ty::Optional(inner, _) | Ty::Record(_, inner, _) => vec![*inner],
            Ty::Signature(signature) => signature.parameters.iter().copied().chain([signature.result]).collect(),
            Ty::Struct(id) => match &self.out.types.structs[id] {
                declared if declared.is_anonymous => declared.fields.iter().map(|field| field.ty).collect(),
                declared => declared.arguments.clone(),
            },
            _ => Vec::new(),
        }
    }

    /// Whether `ty` mentions a type parameter that has not been inferred.
    pub fn is_open(&self, ty: Ty<'a>) -> bool {
        if ty.scalar().is_some() || ty.is_plain() {
            return false;
        }
        let mut seen = indexmap::IndexSet::from([ty]);
        let mut next = 0;
        while let Some(&inner) = seen.get_index(next) {
            seen.extend(self.inner_types(inner));
            next += 1;
        }
        self.spend(seen.len(), Cost::Item) && seen.iter().any(|ty| matches!(ty, Ty::Parameter(_)))
    }

    /// Binds the type parameters in `pattern` to the matching parts of `actual`.
    pub fn unify(&self, pattern: Ty<'a>, actual: Ty<'a>, bound: &mut [Ty<'a>]) {
        let actual = match (pattern, actual) {
            (_, Ty::Absent(_) | Ty::Function(_) | Ty::Parameter(_)) => return,
            (Ty::Parameter(index), _) => {
                if let Some(slot @ Ty::Parameter(_)) = bound.get_mut(index as usize) {
                    *slot = actual;
                }
                return;
            }
            _ if !self.is_open(pattern) || !bound.iter().any(|ty| matches!(ty, Ty::Parameter(_))) => return,
            (Ty::Optional(inner, _), _) => return self.unify(*inner, actual.present(), bound),
            (_, Ty::Error) => {
                return self.inner_types(pattern).into_iter().for_each(|inner| self.unify(inner, actual, bound));
            }
            (Ty::Struct(wanted), Ty::Struct(given)) => {
                let same_origin = |id: &_| self.out.types.structs[*id].span == self.out.types.structs[wanted].span;
                Ty::Struct(self.out.types.lineage(given).find(same_origin).unwrap_or(given))
            }
            _ => actual,
        };
        if std::mem::discriminant(&pattern) == std::mem::discriminant(&actual) {
            for (pattern, actual) in self.inner_types(pattern).into_iter().zip(self.inner_types(actual)) {
                self.unify(pattern, actual, bound);
            }
        }
    }

    /// Gives the type parameters that nothing decided their defaults, and checks all constraints.
    pub fn complete_type_arguments(
        &mut self,
        declared: &'a [ast::TsTypeParam],
        bound: &mut [Ty<'a>],
        scope: ScopeId,
        span: Span,
    ) -> bool {
        for (index, parameter) in declared.iter().enumerate() {
            match (bound[index], &parameter.default) {
                (Ty::Parameter(_), Some(default)) => {
                    let scope = self.bind_type_arguments(scope, declared, &bound[..index]);
                    bound[index] =
                        self.in_declaration(scope, span, |checker| checker.annotation(default)).unwrap_or(Ty::Error);
                }
                (Ty::Parameter(_), None) => {
                    self.report(errors::type_parameter_not_inferred(span, &parameter.name.sym, parameter.at()));
                    return false;
                }
                _ => {}
            }
        }
        !bound.contains(&Ty::Error) && self.check_constraints(declared, bound, scope, span)
    }

    pub fn check_constraints(
        &mut self,
        declared: &'a [ast::TsTypeParam],
        arguments: &[Ty<'a>],
        scope: ScopeId,
        span: Span,
    ) -> bool {
        for (parameter, &argument) in declared.iter().zip(arguments) {
            let Some(constraint) = parameter.constraint.as_deref().filter(|_| !self.is_open(argument)) else {
                continue;
            };
            let scope = self.bind_type_arguments(scope, declared, arguments);
            if self.in_declaration(scope, span, |checker| checker.satisfies(argument, constraint)) == Some(false) {
                self.report(errors::constraint_not_met(
                    span,
                    &parameter.name.sym,
                    &self.show(argument),
                    constraint.at(),
                ));
                return false;
            }
        }
        true
    }

    fn satisfies(&mut self, ty: Ty<'a>, constraint: &'a TsType) -> bool {
        match bare(constraint) {
            _ if !self.visit(constraint.at()) => true,
            TsType::TsKeywordType(keyword) if keyword.kind == Keyword::TsNumberKeyword => {
                matches!(ty, Ty::Count(_) | Ty::Plain(_)) || ty.scalar().is_some_and(|scalar| scalar != Scalar::Bool)
            }
            TsType::TsKeywordType(keyword) if keyword.kind != Keyword::TsBooleanKeyword => match keyword.kind {
                Keyword::TsObjectKeyword => ty.is_object(),
                Keyword::TsStringKeyword => matches!(ty, Ty::Key(_)),
                _ => true,
            },
            TsType::TsUnionOrIntersectionType(ast::TsUnionOrIntersectionType::TsUnionType(union))
                if !matches!(ty, Ty::Key(_) | Ty::Optional(..)) =>
            {
                union.types.iter().any(|member| self.satisfies(ty, member))
            }
            TsType::TsUnionOrIntersectionType(ast::TsUnionOrIntersectionType::TsIntersectionType(both)) => {
                both.types.iter().all(|member| self.satisfies(ty, member))
            }
            TsType::TsTypeLit(literal) => self.lacks(ty, &literal.members).is_none(),
            written => {
                let named = self.type_named(written);
                if let Some(Symbol::Item(contract @ Item { kind: ItemKind::Interface(_), .. })) = named {
                    return self.missing_member(ty, contract).is_none();
                }
                self.through_alias(written, |checker, target| checker.satisfies(ty, target)).unwrap_or_else(|| {
                    let wanted = self.annotation(written);
                    self.converts(ty, wanted)
                })
            }
        }
    }

    /// Whether `callable` can be called as a `signature`, going by its parameters.
    pub fn check_fit(&mut self, callable: Callable, signature: &'a Signature<'a>, span: Span) -> bool {
        let offered = signature.parameters.len();
        let wanted = |checker: &Self| checker.show(Ty::Signature(signature));
        let too_few = |checker: &Self, needed| {
            (needed > offered).then(|| errors::callback_needs_more_arguments(span, &wanted(checker), needed))
        };
        let misfit = match callable {
            Callable::Builtin(name) => too_few(self, Builtin::named(name).map_or(0, |forms| forms[0].parameters.len())),
            Callable::Assumed(_) => None,
            Callable::Declared(function) => {
                let syntax = self.functions[function].syntax.clone();
                let header = self.header(function, &placeholders(syntax.type_parameters));
                let mut pairs = header.parameters.iter().zip(&signature.parameters).enumerate();
                let misfit = pairs.find_map(|(index, (declared, &given))| match declared.ty? {
                    _ if declared.kind != VarKind::Parameter => {
                        Some(errors::callback_takes_reference(span, &wanted(self)))
                    }
                    ty if self.is_open(ty) || self.is_open(given) || self.converts(given, ty) => None,
                    ty => {
                        let (ty, given) = (self.show(ty), self.show(given));
                        Some(errors::callback_parameter_mismatch(span, &wanted(self), index, &ty, &given))
                    }
                });
                misfit.or_else(|| too_few(self, syntax.required()))
            }
        };
        let Some(error) = misfit else { return true };
        self.report(error);
        false
    }

    /// The instance that a call through `signature` will reach, so that it is checked and its
    /// result is known before any call.
    pub fn instantiate_through(
        &mut self,
        callable: Callable,
        this: This,
        signature: &'a Signature<'a>,
        span: Span,
    ) -> Option<InstanceId> {
        let Callable::Declared(function) = callable else { return None };
        let syntax = self.functions[function].syntax.clone();
        let given = &signature.parameters[..signature.parameters.len().min(syntax.parameters.len())];
        if given.iter().any(|ty| matches!(ty, Ty::Signature(_)) || self.is_open(*ty)) {
            return None;
        }
        let type_arguments = self.infer_from_types(function, given, span)?;
        let header = self.header(function, &type_arguments);
        let parameters = self.annotated(function, &header, given);
        let result = Some(signature.result).filter(|result| !self.is_open(*result));
        let instance = self.instantiate(
            InstanceKey { type_arguments, result, ..InstanceKey::new(function, this, parameters) },
            span,
        )?;
        self.note_call(instance, span, true);
        Some(instance)
    }

    /// Refuses a function whose written result is not what its function type promises.
    pub fn check_result_through(&mut self, id: InstanceId, signature: &Signature<'a>) {
        let (instance, promised) = (&self.out.instances[id], signature.result);
        let (Some(found), Some(written), false) =
            (instance.result, self.notes[id].syntax.result, instance.returns_this)
        else {
            return;
        };
        if promised != Ty::Void
            && !self.is_open(promised)
            && !self.converts(found, promised)
            && !written.at().is_built_in()
        {
            self.report_lasting(errors::result_differs_from_function_type(
                written.at(),
                &self.show(found),
                &self.show(promised),
            ));
        }
    }

    pub fn infer_from_types(&mut self, function: FunctionId, given: &[Ty<'a>], span: Span) -> Option<Vec<Ty<'a>>> {
        let declared = self.functions[function].syntax.type_parameters;
        let mut bound = placeholders(declared);
        for (parameter, actual) in self.header(function, &bound).parameters.iter().zip(given) {
            let (pattern, given) = (parameter.ty.unwrap_or(Ty::Error), Typed::stand_in(*actual, span));
            self.bind_from(pattern, &given, &mut bound, self.functions[function].span);
        }
        self.complete_type_arguments(declared, &mut bound, self.functions[function].scope, span).then_some(bound)
    }

    /// What `callable` returns when it is called as a `signature`, if that can be told yet.
    pub fn result_through(&mut self, callable: Callable, signature: &'a Signature<'a>, span: Span) -> Option<Ty<'a>> {
        match callable {
            Callable::Assumed(ty) => self.assumed_signature(ty).map(|signature| signature.result),
            Callable::Builtin(name) if self.is_open(signature.result) => {
                let forms = Builtin::named(name)?;
                let given = signature.parameters.iter().take(if forms[0].is_variadic() {
                    usize::MAX
                } else {
                    forms[0].parameters.len()
                });
                let inputs = Inputs::ready(given.map(|ty| Typed::stand_in(*ty, span)));
                self.in_declaration(self.frame.scope, span, |checker| {
                    checker.builtin(forms, inputs, None, span, Hint::None).ty
                })
            }
            _ => {
                let instance = self.instantiate_through(callable, This::None, signature, span)?;
                Some(self.result_of(instance, span))
            }
        }
    }
}
