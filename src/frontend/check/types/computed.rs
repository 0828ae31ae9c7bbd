//! Types that are made from other types or from values: `A & B`, `Readonly<T>`, `T[K]`, `typeof x` and `ReturnType`.

use super::annotation::{applied, bare};
use super::named_types::Origin;
use crate::frontend::check::Checker;
use crate::frontend::check::call::instance::This;
use crate::frontend::check::scope::Symbol;
use crate::frontend::errors;
use crate::frontend::resolve::{Item, ItemKind};
use crate::frontend::syntax::At;
use crate::frontend::types::{Callable, ENUM, F32, StructKind, Ty};
use crate::source::Span;
use swc_ecma_ast::{self as ast, TsType};

/// Which writes through a variable its type forbids.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Frozen {
    #[default]
    No,
    /// `Readonly<T>`: those to its own fields.
    Fields,
    /// `readonly T[]`
    Wholly,
}

impl Frozen {
    pub fn forbids(self, is_own_part: bool) -> bool {
        self == Self::Wholly || self == Self::Fields && is_own_part
    }
}

impl<'a> Checker<'a, '_> {
    /// A variable's type without a leading `readonly`, and what it forbids.
    pub fn thawed(&mut self, written: &'a TsType) -> (&'a TsType, Frozen) {
        match bare(written) {
            TsType::TsTypeOperator(operator) if operator.op == ast::TsTypeOperatorOp::ReadOnly => {
                (&operator.type_ann, Frozen::Wholly)
            }
            _ => (written, if self.is_readonly(written) { Frozen::Fields } else { Frozen::No }),
        }
    }

    fn is_readonly(&mut self, written: &'a TsType) -> bool {
        match (applied(written), self.type_named(written)) {
            (Some(("Readonly" | "ReadonlyArray", _)), None) => true,
            (_, Some(Symbol::Item(Item { kind: ItemKind::Alias(alias), .. }))) => {
                matches!(applied(&alias.type_ann), Some(("Readonly" | "ReadonlyArray", _)))
            }
            _ => false,
        }
    }

    /// The struct with the fields of all of `parts`, each of which it extends.
    pub fn intersection(&mut self, parts: &[&'a TsType], span: Span) -> Ty<'a> {
        let parts: Vec<_> = parts.iter().map(|part| self.part_type(part)).collect();
        let is_data = |ty: &Ty| matches!(*ty, Ty::Struct(id) if self.out.types.structs[id].kind == StructKind::Plain);
        if parts.contains(&Ty::Error) {
            return Ty::Error;
        }
        if parts.is_empty() || !parts.iter().all(is_data) {
            return self.refuse_type(errors::intersection_type(span));
        }
        let key = (Origin::Intersection, parts);
        if let Some(Some(known)) = self.named_types.get(&key) {
            return *known;
        }
        let names: Vec<_> = key.1.iter().take(4).map(|part| self.show(*part)).collect();
        let id = self.open_struct(&names.join(" & "), span, StructKind::Plain, &[]);
        self.out.types.structs[id].emitted = self.out.types.identifier(Ty::Struct(id));
        key.1.iter().for_each(|part| self.inherit_fields(id, *part, span));
        let ty = self.close_struct(id);
        self.named_types.insert(key, Some(ty));
        ty
    }

    /// `typeof name`
    pub fn type_of_value(&mut self, query: &'a ast::TsTypeQuery) -> Ty<'a> {
        let ty = match self.queried(query) {
            Some(Symbol::Var(id)) => self.out.vars[id].ty,
            Some(Symbol::Global(id)) => self.out.globals[id].ty,
            Some(Symbol::EnumMember(_)) => ENUM,
            Some(Symbol::Failed) => Ty::Error,
            _ => return self.refuse_type(errors::type_of_no_value(query.at())),
        };
        self.as_written(ty)
    }

    /// `T[number]` or `T["field"]`
    pub fn type_of_part(&mut self, access: &'a ast::TsIndexedAccessType) -> Ty<'a> {
        match (self.annotation(&access.obj_type), self.annotation(&access.index_type)) {
            (Ty::Error, _) | (_, Ty::Error) => Ty::Error,
            (Ty::Array(element, _), F32 | ENUM) => *element,
            (whole, Ty::Key([name]))
                if let Some(field) = self.slots(whole).iter().find(|field| field.name == *name) =>
            {
                field.ty
            }
            _ => self.refuse_type(errors::computed_type(access.at())),
        }
    }

    /// `ReturnType<written>`
    pub fn return_type(&mut self, written: &'a TsType) -> Ty<'a> {
        let result = match bare(written).as_ts_type_query().map(|query| self.queried(query)) {
            Some(Some(Symbol::Function(_, Some(signature)))) => Some(signature.result),
            Some(Some(Symbol::Function(Callable::Declared(function), _))) => {
                self.check_alone(function, This::None, None).and_then(|instance| self.out.instances[instance].result)
            }
            Some(Some(Symbol::Failed)) => Some(Ty::Error),
            Some(_) => None,
            None => match self.annotation(written) {
                Ty::Signature(signature) => Some(signature.result),
                other => Some(other).filter(|ty| ty.is_error()),
            },
        };
        match result {
            Some(ty) => self.as_written(ty),
            None => self.refuse_type(errors::unknown_return_type(written.at())),
        }
    }

    fn queried(&mut self, query: &'a ast::TsTypeQuery) -> Option<Symbol<'a>> {
        self.value_named(query.expr_name.as_ts_entity_name().filter(|_| query.type_args.is_none())?)
    }
}
