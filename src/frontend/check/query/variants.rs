//! What an editor is told of defines, and of what this variant lacks.

use crate::frontend::check::Checker;
use crate::frontend::check::scope::Symbol;
use crate::frontend::constant::Define;
use crate::frontend::ids::GlobalId;
use crate::frontend::resolve::{Declared, Item, ItemKind, Space};
use crate::frontend::syntax::At;
use crate::frontend::tree::{Global, GlobalKind};
use crate::frontend::types::{BOOL, Ty};
use crate::source::Span;
use rustc_hash::FxHashMap;

impl<'a> Checker<'a, '_> {
    fn meaning_of(&self, item: &Item<'a>) -> Option<Symbol<'a>> {
        self.item_values.get(&(item as *const _)).copied().flatten()
    }

    /// Each top-level variable whose type is written, with that text.
    fn annotated_items(&self) -> impl Iterator<Item = (&'a Item<'a>, &str)> {
        self.program.items.iter().filter_map(|(_, item)| {
            let ItemKind::Variable(_, declarator) = item.kind else { return None };
            Some((item, self.request.sources.text(declarator.name.as_ident()?.type_ann.as_ref()?.type_ann.at())))
        })
    }

    /// The value of a define whose type is `written`.
    fn value_of_define(&self, item: &Item<'a>, written: &str) -> Option<String> {
        let Symbol::Global(id) = self.meaning_of(item)? else { return None };
        let Global { kind: GlobalKind::Constant(value), ty, .. } = &self.out.globals[id] else { return None };
        let number = value.number()?;
        let member = || {
            let Declared::Item(named) = self.program.lookup(item.scope, &written.into(), Space::Value)? else {
                return None;
            };
            let Symbol::Enum(id) = self.meaning_of(&self.program.items[named])? else { return None };
            let is_meant = |member: &Symbol| matches!(*member, Symbol::EnumMember(value) if f64::from(value) == number);
            self.enums[id].iter().find(|(_, (member, _))| is_meant(member)).map(|(name, _)| format!("{written}.{name}"))
        };
        Some(match ty {
            &BOOL => (number != 0.).to_string(),
            Ty::Key(keys) => format!("{:?}", keys[number as usize].as_str()),
            _ => member().unwrap_or(number.to_string()),
        })
    }

    /// The condition of a local's type, if that is `when<C, T>` and `C` fails.
    fn failed_condition(&self, written: &str) -> Option<GlobalId> {
        let (condition, arms) = written.strip_prefix("when<")?.split_once(',')?;
        let mut depth = 0;
        let has_second = arms.chars().any(|letter| {
            depth += i32::from("<([{".contains(letter)) - i32::from(">)]}".contains(letter));
            letter == ',' && depth == 0
        });
        let name = condition.trim().trim_start_matches("typeof ");
        let fails = |global: &Global| matches!(&global.kind, GlobalKind::Constant(value) if value.number() == Some(0.));
        let mut globals = self.out.globals.iter().filter(|_| !has_second);
        globals.find(|(_, global)| global.name == name && fails(global)).map(|(id, _)| id)
    }

    /// A line for each define, and for each declaration that this variant lacks, by the span of its name.
    pub(super) fn variant_details(&self) -> FxHashMap<Span, String> {
        let mut details = FxHashMap::default();
        if !self.program.has_variants {
            return details;
        }
        let lacking = |line: String, condition| format!("{line} // does not exist while {}", self.state_of(condition));
        for (item, written) in self.annotated_items() {
            let line = format!("{}: {written}", item.name);
            if let Some(Symbol::Missing(condition)) = self.meaning_of(item) {
                details.insert(item.span, lacking(line, condition));
            } else if let Some(inner) = written.strip_prefix("define<").and_then(|rest| rest.strip_suffix('>')) {
                let value = self.value_of_define(item, inner.trim()).map(|value| format!(" = {value}"));
                details.insert(item.span, format!("const {line}{}", value.unwrap_or_default()));
            }
        }
        for (_, field) in self.out.types.structs.iter().flat_map(|(_, declared)| &declared.missing) {
            if let Ty::Missing(condition) = field.ty {
                details.insert(field.span, lacking(field.name.to_string(), condition));
            }
        }
        for (_, local) in self.program.locals(self.program.root.span).bindings.iter() {
            let written = local.annotation.map_or("", |written| self.request.sources.text(written));
            if let Some(condition) = self.failed_condition(written) {
                details.insert(local.span, lacking(format!("{}: {written}", local.name), condition));
            }
        }
        details
    }

    /// A few variants in which, between them, each switch and each union of strings has its other values.
    #[cfg(feature = "workspace")]
    pub(super) fn other_variants(&self) -> Vec<Vec<(String, Define)>> {
        const MOST: usize = 4;
        let other_values = |(item, written): (&Item<'a>, &str)| {
            let Symbol::Global(id) = self.meaning_of(item).filter(|_| written.starts_with("define<"))? else {
                return None;
            };
            let Global { kind: GlobalKind::Constant(value), ty, name, .. } = &self.out.globals[id] else { return None };
            let mut values: Vec<Define> = match ty {
                &BOOL => vec![false.into(), true.into()],
                Ty::Key(keys) => keys.iter().map(|key| key.as_str().into()).collect(),
                _ => return None,
            };
            values.remove(Some(value.number()? as usize).filter(|rank| *rank < values.len())?);
            Some((name, values))
        };
        let defines: Vec<_> = self.annotated_items().filter_map(other_values).collect();
        let variant = |rank: usize| -> Vec<_> {
            defines.iter().filter_map(|(name, values)| Some(((*name).clone(), values.get(rank)?.clone()))).collect()
        };
        let mut variants: Vec<_> =
            std::iter::once(self.switched_on().collect()).chain((0..MOST).map(variant)).collect();
        variants.retain(|variant| !variant.is_empty());
        variants.dedup();
        variants
    }

    /// Each `define<bool>` that is false, as true. Dropped code is most likely written for that variant.
    pub(super) fn switched_on(&self) -> impl Iterator<Item = (String, Define)> {
        self.annotated_items().filter_map(|(item, written)| {
            let is_off = written.starts_with("define<") && self.value_of_define(item, "")? == "false";
            let Symbol::Global(id) = self.meaning_of(item).filter(|_| is_off)? else { return None };
            Some((self.out.globals[id].name.clone(), true.into()))
        })
    }
}
