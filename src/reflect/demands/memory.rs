//! What variables need: workgroup memory, private variables, and the locals of each function.

use super::{Bound, Demand, Limit, Meter, Part, Subject, VARIABLE_BYTES};
use crate::Span;
use crate::passes::ir;
use crate::reflect::needs::is_written;
use naga::{AddressSpace, ArraySize, Function, Handle, ScalarKind, Statement, TypeInner};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
struct Layout {
    size: u64,
    alignment: u64,
}

impl Meter<'_> {
    pub(super) fn memory(&mut self) {
        let (module, layouts) = (self.module, self.layouts());
        for (index, entry) in module.entry_points.iter().enumerate() {
            let (uses, subject) = (self.shader.info.get_entry_point(index), Subject::Named(&entry.name));
            let variables = |space, unit| {
                let used = module.global_variables.iter();
                let used = used.filter(|(handle, global)| global.space == space && !uses[*handle].is_empty());
                let mut parts: Vec<Part> = used
                    .map(|(handle, global)| {
                        let size = layouts[global.ty.index()].size.next_multiple_of(unit);
                        (module.global_variables.get_span(handle).into(), size)
                    })
                    .collect();
                parts.sort_by_key(|(span, _)| (!is_written(*span), *span));
                blame_written(&mut parts, self.shader.origins.entries[index].0);
                parts
            };
            let (shared, private) = (variables(AddressSpace::WorkGroup, 16), variables(AddressSpace::Private, 1));
            self.need(Limit::WorkgroupMemory, subject, &shared);
            (self.found)(Demand { bound: Bound::Variables("module variables"), subject, parts: &private });
        }
        self.locals(&layouts);
    }

    /// The layout of each type in WGSL, which differs from naga's in that a `bool` takes four bytes.
    fn layouts(&self) -> Vec<Layout> {
        let mut layouts = Vec::<Layout>::with_capacity(self.module.types.len());
        let lanes = |count: u64, scalar: naga::Scalar| {
            let width = if scalar.kind == ScalarKind::Bool { 4 } else { scalar.width.into() };
            Layout { size: count * width, alignment: count.next_power_of_two() * width }
        };
        let repeated = |count: u64, Layout { size, alignment }| Layout {
            size: count * size.next_multiple_of(alignment),
            alignment,
        };
        for (_, ty) in self.module.types.iter() {
            layouts.push(match ty.inner {
                TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => lanes(1, scalar),
                TypeInner::Vector { size, scalar } => lanes(size as u64, scalar),
                TypeInner::Matrix { columns, rows, scalar } => repeated(columns as u64, lanes(rows as u64, scalar)),
                TypeInner::Array { base, size, .. } => {
                    let count = match size {
                        ArraySize::Constant(count) => count.get().into(),
                        ArraySize::Pending(count) => self.default_size(count),
                        ArraySize::Dynamic => 1,
                    };
                    repeated(count, layouts[base.index()])
                }
                TypeInner::Struct { ref members, .. } => {
                    let append = |before: Layout, member: Layout| Layout {
                        size: before.size.next_multiple_of(member.alignment) + member.size,
                        alignment: before.alignment.max(member.alignment),
                    };
                    let members = members.iter().map(|member| layouts[member.ty.index()]);
                    repeated(1, members.fold(Layout { size: 0, alignment: 1 }, append))
                }
                _ => Layout { size: 0, alignment: 1 },
            });
        }
        layouts
    }

    /// Tells only of functions past the limit, since no host needs the others and there are many.
    fn locals(&mut self, layouts: &[Layout]) {
        let (module, mut calls) = (self.module, None);
        let size = |local: &naga::LocalVariable| layouts[local.ty.index()].size;
        let helpers = module.functions.iter().map(|(handle, function)| (Some(handle), function, Span::default()));
        let entries = module.entry_points.iter().zip(&self.shader.origins.entries);
        for (handle, function, name) in helpers.chain(entries.map(|(entry, (name, _))| (None, &entry.function, *name)))
        {
            let locals = &function.local_variables;
            if locals.iter().map(|(_, local)| size(local)).sum::<u64>() <= VARIABLE_BYTES {
                continue;
            }
            let mut parts: Vec<Part> =
                locals.iter().map(|(handle, local)| (locals.get_span(handle).into(), size(local))).collect();
            let (subject, fallback) = match handle {
                Some(handle) if !parts.iter().any(|(span, _)| is_written(*span)) => {
                    (Subject::Call, calls.get_or_insert_with(|| written_calls(module)).get(&handle).copied())
                }
                _ => (Subject::Named(function.name.as_deref().unwrap_or_default()), None),
            };
            blame_written(&mut parts, fallback.unwrap_or(name));
            (self.found)(Demand { bound: Bound::Variables("local variables"), subject, parts: &parts });
        }
    }
}

/// Moves each part that the compiler made to the largest that the author wrote, or else to `fallback`.
fn blame_written(parts: &mut [Part], fallback: Span) {
    let largest = parts.iter().filter(|(span, _)| is_written(*span)).max_by_key(|(_, size)| *size);
    let blamed = largest.map_or(fallback, |(span, _)| *span);
    parts.iter_mut().filter(|(span, _)| !is_written(*span)).for_each(|(span, _)| *span = blamed);
}

/// For each function, a call in the author's files that leads to it.
fn written_calls(module: &naga::Module) -> FxHashMap<Handle<Function>, Span> {
    let mut calls = FxHashMap::default();
    let entries = module.entry_points.iter().map(|entry| (None, &entry.function));
    // Callers come after their callees.
    let helpers = module.functions.iter().rev().map(|(handle, function)| (Some(handle), function));
    for (handle, caller) in entries.chain(helpers) {
        let outer = handle.and_then(|handle| calls.get(&handle).copied());
        for (statement, span) in ir::statements(&caller.body) {
            if let Statement::Call { function, .. } = *statement
                && let Some(span) = Some(span.into()).filter(|span| is_written(*span)).or(outer)
            {
                calls.entry(function).or_insert(span);
            }
        }
    }
    calls
}
