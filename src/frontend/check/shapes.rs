//! Finds the struct that an object literal builds, where nothing but its fields says.

use super::Checker;
use super::expr::Typed;
use super::literal::Hint;
use super::objects::Entry;
use super::scope::Symbol;
use crate::budget::Cost;
use crate::diagnostic::Code;
use crate::frontend::ids::{ScopeId, StructId};
use crate::frontend::resolve::{Declared, Item, ItemKind, Space};
use crate::frontend::syntax::FunctionSyntax;
use crate::frontend::types::{StructKind, Ty};
use crate::source::Span;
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
    /// The one struct in scope whose fields are those of `entries`.
    pub(super) fn struct_with_fields(
        &mut self,
        entries: &[Entry<'a>],
        spreads: &mut Vec<Typed<'a>>,
        span: Span,
    ) -> Ty<'a> {
        let mut names = BTreeSet::new();
        for entry in entries {
            match entry {
                Entry::Value(name, ..) | Entry::Shorthand(ast::Ident { sym: name, .. }) => {
                    _ = names.insert(name.clone())
                }
                Entry::Spread(expr) => {
                    let source = self.value(expr, Hint::None);
                    let Some(fields) = self.spread_fields(&source) else { return Ty::Error };
                    names.extend(fields.into_iter().map(|(_, name)| name));
                    spreads.push(source);
                }
            }
        }
        let has_those = |checker: &Self, ty| {
            checker.slots(ty).into_iter().map(|field| field.name).collect::<BTreeSet<_>>() == names
        };
        if let Some(source) = spreads.iter().find(|source| has_those(self, source.ty)) {
            return source.ty;
        }
        let candidates = self.structs_declaring(&names);
        let found: indexmap::IndexSet<_> =
            candidates.into_iter().filter(|id| has_those(self, Ty::Struct(*id))).collect();
        let shown: Vec<_> = found.iter().take(4).map(|id| format!("`{}`", self.show(Ty::Struct(*id)))).collect();
        match found.first() {
            Some(only) if found.len() == 1 => Ty::Struct(*only),
            Some(_) => {
                self.fail(
                    Code::BadLiteral,
                    span,
                    format!("this could be any of {}", shown.join(", ")),
                    "annotate the variable, or add `satisfies T`",
                )
                .ty
            }
            None => {
                self.fail(
                    Code::BadLiteral,
                    span,
                    "no struct has exactly these fields",
                    "declare an `interface` with them, or annotate the variable",
                )
                .ty
            }
        }
    }

    /// The structs in scope that may have exactly `names`. Others are not resolved, since a type
    /// that nothing uses need not be a GPU type.
    fn structs_declaring(&mut self, names: &BTreeSet<Atom>) -> Vec<StructId> {
        let outer = self.outermost(self.frame.scope);
        if !self.shapes.contains_key(&outer) {
            self.shapes.insert(outer, self.index_shapes(outer));
        }
        let firsts = names.iter().cloned().map(Some).chain([None]);
        let mut declared: Vec<_> =
            firsts.flat_map(|first| self.shapes[&outer].get(&first)).flatten().cloned().collect();
        declared.sort();
        let mut found = Vec::new();
        for name in self.local_names(Space::Type).into_iter().chain(declared.into_iter().map(|(_, name)| name)) {
            let Some(symbol @ Symbol::Item(item)) = self.find_quietly(&name, Space::Type) else { continue };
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
