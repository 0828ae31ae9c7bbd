//! Finds the declared struct that has the fields of an object literal, for a type that the host sees.

use crate::budget::Cost;
use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::ids::{ScopeId, StructId};
use crate::frontend::resolve::{Declared, Item, ItemKind, Space};
use crate::frontend::syntax::FunctionSyntax;
use crate::frontend::types::{StructKind, Ty};
use crate::source::Span;
use indexmap::IndexMap;
use std::collections::{BTreeMap, BTreeSet};
use swc_atoms::Atom;
use swc_ecma_ast as ast;

/// The types that a file or a namespace sees, numbered in order, under the first field that each writes.
pub type ShapeIndex = BTreeMap<Option<Atom>, Vec<(usize, Atom)>>;

/// The fields that a declaration writes itself, and whether it may have more. `None` if no literal builds it.
fn written_fields(item: &Item) -> Option<(Vec<Atom>, bool)> {
    let keys = |members: &[ast::TsTypeElement]| -> Option<Vec<Atom>> {
        members.iter().map(|member| Some(member.as_ts_property_signature()?.key.as_ident()?.sym.clone())).collect()
    };
    match item.kind {
        ItemKind::Interface(interface) if interface.type_params.is_none() => {
            Some((keys(&interface.body.body)?, !interface.extends.is_empty()))
        }
        ItemKind::Alias(alias) if alias.type_params.is_none() => {
            Some((keys(&alias.type_ann.as_ts_type_lit()?.members)?, false))
        }
        ItemKind::Class(class) if !class.is_abstract && class.type_params.is_none() => {
            let fields = class.body.iter().filter_map(|member| member.as_class_prop());
            let data = fields.filter(|field| {
                !field.is_static && field.value.as_deref().and_then(FunctionSyntax::expression).is_none()
            });
            let has_more = class.super_class.is_some() || class.body.iter().any(|member| member.is_constructor());
            Some((data.map(|field| Some(field.key.as_ident()?.sym.clone())).collect::<Option<_>>()?, has_more))
        }
        _ => None,
    }
}

impl<'a> Checker<'a, '_> {
    /// `ty`, with the only struct that has its fields in the place of each literal's own type.
    pub fn with_declared_structs(&mut self, ty: Ty<'a>, span: Span) -> Ty<'a> {
        match ty {
            Ty::Array(element, length) => {
                let element = self.with_declared_structs(*element, span);
                self.out.types.array(element, length)
            }
            Ty::Optional(inner, absence) => {
                let inner = self.with_declared_structs(*inner, span);
                self.out.types.optional(inner, absence)
            }
            Ty::Struct(id) if self.out.types.structs[id].kind == StructKind::Tuple => {
                let elements: Vec<_> =
                    self.slots(ty).iter().map(|field| self.with_declared_structs(field.ty, span)).collect();
                self.tuple(&elements, span)
            }
            Ty::Struct(id) if self.out.types.structs[id].literal.is_some() => {
                let names = self.slots(ty).into_iter().map(|field| field.name).collect();
                let mut found = self.structs_declaring(&names, span);
                found.retain(|id| {
                    self.out.types.structs[*id].fields.len() == names.len() && self.converts(ty, Ty::Struct(*id))
                });
                found.dedup();
                if let [only] = found[..] { Ty::Struct(only) } else { ty }
            }
            _ => ty,
        }
    }

    /// The structs in scope that may have exactly `names`. Others are not resolved, since a type
    /// that nothing uses need not be a GPU type.
    fn structs_declaring(&mut self, names: &BTreeSet<Atom>, span: Span) -> Vec<StructId> {
        let outer = self.outermost(self.frame.scope);
        if !self.shapes.contains_key(&outer) {
            self.shapes.insert(outer, self.index_shapes(outer));
        }
        let firsts = names.iter().cloned().map(Some).chain([None]);
        let mut declared: Vec<_> =
            firsts.flat_map(|first| self.shapes[&outer].get(&first)).flatten().cloned().collect();
        declared.sort();
        let has_local_types = self.request.local_items.len() > 0;
        let locals = if has_local_types { self.visible_locals(span, Space::Type) } else { Vec::new() };
        let mut visible = IndexMap::<_, _>::new();
        for (binding, local) in locals {
            visible.entry(&local.name).or_insert(self.local_symbol(binding));
        }
        visible.sort_keys();
        for (_, name) in &declared {
            let item = self.program.lookup(outer, name, Space::Type).filter(|found| matches!(found, Declared::Item(_)));
            visible.entry(name).or_insert(item.map(|item| self.declared(item)));
        }
        let mut found = Vec::new();
        for symbol in visible.into_values().flatten() {
            let Symbol::Item(item) = symbol else { continue };
            let Some((own, has_more)) = written_fields(item) else { continue };
            if self.spend(3 + own.len(), Cost::Item)
                && own.iter().all(|name| names.contains(name))
                && (has_more || own.len() == names.len())
                && let Ty::Struct(id) = self.type_of_symbol(symbol, None, item.span)
                && self.out.types.structs[id].kind != StructKind::Tuple
            {
                found.push(id);
            }
        }
        found
    }

    fn index_shapes(&self, scope: ScopeId) -> ShapeIndex {
        let mut index = ShapeIndex::new();
        for (number, name) in self.declared_names(scope, Space::Type).enumerate() {
            if let Some(Declared::Item(item)) = self.program.lookup(scope, name, Space::Type)
                && let Some((own, _)) = written_fields(&self.program.items[item])
                && self.spend(5 + own.len(), Cost::Item)
            {
                index.entry(own.into_iter().next()).or_default().push((number, name.clone()));
            }
        }
        index
    }
}
