//! Builds the structs of interfaces, object types, tuples and builtin results.

use super::annotation::bare;
use super::named_types::Origin;
use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::query::Tie;
use crate::frontend::errors;
use crate::frontend::ids::StructId;
use crate::frontend::resolve::Item;
use crate::frontend::syntax::At;
use crate::frontend::types::{Absence, BOOL, ENUM, Field, Predeclared, Scalar, Site, Struct, StructKind, Ty};
use crate::limits;
use crate::source::Span;
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// What tells anonymous structs apart: the names, types, modifiers and listed values of their fields.
pub type AnonymousKey<'a> = (Vec<(Atom, Ty<'a>, [bool; 2], Vec<u64>)>, Option<Site>);

impl<'a> Checker<'a, '_> {
    /// Starts a struct with no fields, so that what it is made of can already name it.
    pub fn open_struct(&mut self, name: &str, span: Span, kind: StructKind, arguments: &[Ty<'a>]) -> StructId {
        let prefix = self.prefix(self.frame.scope);
        let suffix: String =
            arguments.iter().map(|argument| format!("_{}", self.out.types.identifier(*argument))).collect();
        self.spend(1, Cost::Declaration);
        let (emitted, arguments) = (format!("{prefix}{name}{suffix}"), arguments.to_vec());
        self.out.types.structs.push(Struct { emitted, arguments, ..Struct::new(name.to_owned(), span, kind) })
    }

    pub fn close_struct(&mut self, id: StructId) -> Ty<'a> {
        self.out.types.complete(id);
        let Struct { span, ref fields, .. } = self.out.types.structs[id];
        if fields.len() > limits::LIST_ELEMENTS || self.out.types.structs.len() > limits::INSTANCES {
            self.report_lasting(errors::too_many_structs_or_fields(span));
            self.exhausted = true;
        }
        self.require_size(Ty::Struct(id), limits::TYPE_BYTES, span)
    }

    /// Adds a field. One that `id` has inherited keeps its slot, and must keep its type.
    pub fn add_field(&mut self, id: StructId, field: Field<'a>) {
        if !self.visit(field.span) || !self.spend(self.out.types.structs[id].fields.len() / 3, Cost::Step) {
            return;
        }
        let Struct { fields, missing, .. } = &mut self.out.types.structs[id];
        if let Ty::Missing(_) = field.ty {
            return missing.push((fields.len(), field));
        }
        let same = |earlier: &&mut Field| {
            earlier.name == field.name && (!field.name.starts_with('#') || earlier.owner == field.owner)
        };
        let Some(earlier) = fields.iter_mut().take(limits::LIST_ELEMENTS).find(same) else { return fields.push(field) };
        let (ty, span) = (earlier.ty, earlier.span);
        if ty == field.ty || ty.is_error() || field.ty.is_error() {
            let io = if field.io == Default::default() { earlier.io } else { field.io };
            *earlier = Field {
                span,
                ty,
                io,
                align: field.align.or(earlier.align),
                size: field.size.or(earlier.size),
                ..field
            };
            return;
        }
        let (before, now) = (self.show(ty), self.show(field.ty));
        self.report_lasting(errors::inherited_field_changes_type(field.span, &field.name, &before, &now, span));
    }

    pub fn inherit_fields(&mut self, id: StructId, base: Ty<'a>, span: Span) {
        match self.require_part(base, span) {
            _ if !self.visit(span) => {}
            Ty::Struct(base)
                if matches!(self.out.types.structs[base].kind, StructKind::Plain | StructKind::Class(..))
                    && self.out.types.structs[base].members.is_empty() =>
            {
                self.out.types.structs[id].bases.push(base);
                for field in self.out.types.structs[base].declared_fields() {
                    self.add_field(id, field);
                }
            }
            // A field of no type marks the struct, so that missing members cause no more errors.
            other => {
                if !other.is_error() {
                    self.report_lasting(errors::base_is_no_struct(span));
                }
                self.add_field(id, Field::new("".into(), span, Ty::Error));
            }
        }
    }

    pub fn named_struct(
        &mut self,
        item: &Item<'a>,
        key: &(Origin<'a>, Vec<Ty<'a>>),
        bases: &'a [ast::TsExprWithTypeArgs],
        members: &'a [ast::TsTypeElement],
    ) -> Ty<'a> {
        let id = self.open_struct(&item.name, item.span, StructKind::Plain, &key.1);
        self.named_types.insert(key.clone(), Some(Ty::Struct(id)));
        for base in bases {
            let symbol = self.type_expression(&base.expr);
            let ty =
                symbol.map_or(Ty::Void, |symbol| self.type_of_symbol(symbol, base.type_args.as_deref(), base.at()));
            self.inherit_fields(id, ty, base.at());
        }
        let fields = self.fields_of(members, item.span, !bases.is_empty());
        for field in fields.iter().flatten() {
            self.add_field(id, field.clone());
        }
        let ty = self.close_struct(id);
        fields.map_or(Ty::Error, |_| ty)
    }

    fn fields_of(
        &mut self,
        members: &'a [ast::TsTypeElement],
        span: Span,
        may_be_empty: bool,
    ) -> Option<Vec<Field<'a>>> {
        if members.is_empty() && !may_be_empty {
            self.report_lasting(errors::struct_without_fields(span));
            return None;
        }
        let mut fields = indexmap::IndexMap::new();
        for member in members {
            let property = member.as_ts_property_signature();
            let named = property.and_then(|property| {
                Some((property, property.key.as_ident().filter(|_| !property.computed)?, property.type_ann.as_ref()?))
            });
            let Some((property, name, written)) = named else {
                self.report_lasting(match member.is_ts_method_signature() || member.is_ts_getter_signature() {
                    true => errors::contract_used_as_type(member.at()),
                    false => errors::malformed_field(member.at()),
                });
                return None;
            };
            let ty = self.field_type(&written.type_ann);
            let ty = if property.optional { self.out.types.optional(ty, Absence::UNDEFINED) } else { ty };
            let io = self.written_io(&written.type_ann, ty);
            let field = Field {
                readonly: property.readonly,
                omissible: property.optional,
                values: self.listed_values(&written.type_ann, ty),
                io,
                ..Field::new(name.sym.clone(), name.at(), ty)
            };
            self.note_variant_field(&field, Some(&written.type_ann));
            if let Some(first) = fields.insert(name.sym.clone(), field) {
                self.report_lasting(errors::field_declared_twice(name.at(), &name.sym, first.span));
            }
        }
        Some(fields.into_values().collect())
    }

    /// The numbers or truths that the type `written` allows, if it lists them. They can tell a union's members apart.
    fn listed_values(&mut self, written: &'a ast::TsType, ty: Ty<'a>) -> Vec<f64> {
        match (bare(written).as_ts_lit_type().map(|literal| &literal.lit), ty) {
            (Some(ast::TsLit::Bool(truth)), BOOL) => vec![u8::from(truth.value).into()],
            (_, ENUM) => self.integer_members(written).into_iter().flatten().map(f64::from).collect(),
            _ => Vec::new(),
        }
    }

    /// An object type written in place. Those with the same fields are one type.
    pub fn object_type(&mut self, literal: &'a ast::TsTypeLit) -> Ty<'a> {
        let Some(fields) = self.fields_of(&literal.members, literal.at(), false) else { return Ty::Error };
        self.anonymous_struct(literal.at(), StructKind::Plain, fields, None)
    }

    pub fn tuple(&mut self, elements: &[Ty<'a>], span: Span) -> Ty<'a> {
        let field = |(index, ty): (usize, &Ty<'a>)| Field::new(index.to_string().into(), span, *ty);
        self.anonymous_struct(span, StructKind::Tuple, elements.iter().enumerate().map(field).collect(), None)
    }

    /// `literal` is the object literal that it is the type of, if no one has written it.
    pub fn anonymous_struct(
        &mut self,
        span: Span,
        kind: StructKind,
        fields: Vec<Field<'a>>,
        literal: Option<Site>,
    ) -> Ty<'a> {
        self.spend(fields.len(), Cost::Node);
        let names: Vec<_> = fields.iter().take(4).map(|field| field.name.as_str()).collect();
        let more = if fields.len() > 4 { ", ..." } else { "" };
        let name = &if kind == StructKind::Tuple { String::new() } else { format!("{{ {}{more} }}", names.join(", ")) };
        let describe = |field: &Field<'a>| {
            let values = field.values.iter().map(|value| value.to_bits()).collect();
            (field.name.clone(), field.ty, [field.readonly, field.omissible], values)
        };
        let key = (fields.iter().map(describe).collect(), literal);
        let is_plain = fields.iter().all(|field| field.io == Default::default());
        if let Some(&id) = self.anonymous_structs.get(&key).filter(|_| is_plain) {
            let first = &self.out.types.structs[id];
            let namesake = |field: &Field| first.declared_fields().into_iter().find(|own| own.name == field.name);
            self.note_ties(fields.iter().filter_map(|field| Some(Tie::Names(field.span, namesake(field)?.span))));
            return Ty::Struct(id);
        }
        let id = self.open_struct(name, span, kind, &[]);
        let made = &mut self.out.types.structs[id];
        (made.is_anonymous, made.literal) = (true, literal);
        for field in fields {
            match field.ty {
                Ty::Missing(_) => made.missing.push((made.fields.len(), field)),
                _ => made.fields.push(field),
            }
        }
        let words = self.out.types.identifier(Ty::Struct(id));
        self.out.types.structs[id].emitted =
            format!("{}_{words}", if kind == StructKind::Tuple { "Tuple" } else { "Object" });
        if is_plain {
            self.anonymous_structs.insert(key, id);
        }
        self.close_struct(id)
    }

    /// The result of `modf`, `frexp` or `atomicCompareExchangeWeak` on `ty`.
    pub fn predeclared(&mut self, which: Predeclared, ty: Ty<'a>) -> Ty<'a> {
        let key = (Origin::Predeclared(which), vec![ty]);
        if let Some(Some(known)) = self.named_types.get(&key) {
            return *known;
        }
        let (name, fields) = match which {
            Predeclared::Modf => ("ModfResult", [("fract", ty), ("whole", ty)]),
            Predeclared::Frexp => ("FrexpResult", [("fract", ty), ("exp", ty.with_scalar(Scalar::I32))]),
            Predeclared::Exchange => ("ExchangeResult", [("old_value", ty), ("exchanged", BOOL)]),
        };
        let id = self.open_struct(name, Span::default(), StructKind::Predeclared(which), &key.1);
        for (index, (name, ty)) in (0..).zip(fields) {
            self.add_field(id, Field::new(name.into(), Span::new(index, index), ty));
        }
        self.named_types.insert(key, Some(Ty::Struct(id)));
        self.close_struct(id)
    }
}
