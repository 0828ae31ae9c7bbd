//! Gives each resource its group and its binding, the same in every variant.

use super::resources::is_unique_symbol;
use crate::frontend::check::Checker;
use crate::frontend::check::types::annotation::applied;
use crate::frontend::errors;
use crate::frontend::ids::GlobalId;
use crate::frontend::resolve::{Item, ItemKind, WgslFile};
use crate::frontend::syntax::At;
use crate::frontend::tree::GlobalKind;
use crate::frontend::types::Ty;
use crate::frontend::wgsl::Definition;
use crate::limits;
use crate::source::Span;
use crate::stack::with_stack;
use naga::{AddressSpace, ResourceBinding};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};
use swc_ecma_ast::TsType;

/// What one declaration needs, in whichever variant needs the most.
#[derive(Default)]
struct Footprint {
    written: Vec<ResourceBinding>,
    is_automatic: bool,
    may_be_uniform: bool,
    may_be_array: bool,
    /// The resource, if this variant has it.
    resource: Option<GlobalId>,
    /// The slot that it gets where it names none.
    automatic: Option<ResourceBinding>,
}

impl Footprint {
    fn groups(&self) -> impl Iterator<Item = u32> {
        self.written.iter().chain(&self.automatic).map(|slot| slot.group)
    }

    fn add(&mut self, slot: Option<ResourceBinding>, is_uniform: bool, is_array: bool) {
        self.written.extend(slot);
        self.is_automatic |= slot.is_none();
        self.may_be_uniform |= is_uniform;
        self.may_be_array |= is_array;
    }
}

/// By whether each lies outside the compiled file, and then by the span of its name.
type Footprints = BTreeMap<(bool, Span), Footprint>;

impl<'a> Checker<'a, '_> {
    /// Gives each resource that names no slot a free one, and refuses two of one name.
    pub fn assign_slots(&mut self) {
        self.refuse_shared_names();
        let mut footprints = self.footprints();
        for ((_, span), footprint) in &footprints {
            if let Some(slot) = footprint.written.iter().find(|slot| slot.group >= limits::GROUPS) {
                self.report_lasting(errors::group_too_high(*span, slot.group));
            }
        }
        let taken: BTreeSet<_> = footprints.values().flat_map(|footprint| footprint.written.clone()).collect();
        let mut free = (0..).map(|binding| ResourceBinding { group: 0, binding }).filter(|slot| !taken.contains(slot));
        footprints
            .values_mut()
            .filter(|footprint| footprint.is_automatic)
            .for_each(|footprint| footprint.automatic = free.next());
        part_arrays_from_uniforms(&mut footprints);
        if let Some(kernel) = self.out.kernels.first() {
            match free_group(&footprints) {
                Some(group) => self.out.kernels.iter_mut().for_each(|kernel| kernel.group = group),
                None => self.report_lasting(errors::no_group_for_kernel(kernel.span)),
            }
        }
        for Footprint { resource, automatic, .. } in footprints.into_values() {
            if let Some(GlobalKind::Resource(_, slot @ None)) = resource.map(|id| &mut self.out.globals[id].kind) {
                *slot = automatic;
            }
        }
        self.warn_of_arrays_beside_uniforms();
    }

    fn place_of(&self, span: Span) -> (bool, Span) {
        (!self.program.root.span.contains(span.start), span)
    }

    fn refuse_shared_names(&mut self) {
        let globals = self.out.globals.iter().map(|(_, global)| global);
        let mut supplied: Vec<_> = globals
            .filter(|global| {
                matches!(global.kind, GlobalKind::Resource(..) | GlobalKind::Override(_)) && !global.is_argument
            })
            .collect();
        supplied.sort_by_key(|global| self.place_of(global.span));
        let entries = self.out.entries.iter().map(|entry| (entry.name.as_str(), entry.span));
        let kernels = self.out.kernels.iter().map(|kernel| (kernel.name.as_str(), kernel.span));
        let mut names = FxHashMap::default();
        for (name, span) in
            entries.chain(kernels).chain(supplied.iter().map(|global| (global.name.as_str(), global.span)))
        {
            if let Some(first) = names.insert(name, span) {
                self.lasting.push(errors::host_name_used_twice(span, name, first));
            }
        }
    }

    fn footprints(&mut self) -> Footprints {
        let mut footprints = Footprints::new();
        // What is reached may differ between variants, so there every declaration counts.
        for (_, item) in self.program.items.iter().take_while(|_| self.program.has_variants) {
            if let Some(footprint) =
                self.in_scope(item.scope, |checker| checker.as_dropped(|checker| checker.footprint(item)))
            {
                footprints.insert(self.place_of(item.span), footprint);
            }
        }
        // The host may bind all of a WGSL file, whatever the program uses of it.
        for WgslFile { wgsl, .. } in self.program.wgsl_files() {
            for declaration in &wgsl.outline {
                if let Some(Definition::Variable(handle)) = wgsl.definitions.get(&*declaration.name) {
                    let footprint = footprints.entry(self.place_of(declaration.span)).or_default();
                    footprint.written.extend(wgsl.module.global_variables[*handle].binding);
                }
            }
        }
        for (id, global) in self.out.globals.iter() {
            if let GlobalKind::Resource(space, slot) = global.kind
                && space != AddressSpace::Immediate
                && !global.is_argument
            {
                let footprint = footprints.entry(self.place_of(global.span)).or_default();
                footprint.add(slot, space == AddressSpace::Uniform, matches!(global.ty, Ty::BindingArray(..)));
                footprint.resource = Some(id);
            }
        }
        footprints
    }

    /// What `item` needs going by its syntax, if it may be a resource.
    fn footprint(&mut self, item: &'a Item<'a>) -> Option<Footprint> {
        let ItemKind::Variable(statement, declarator) = item.kind else { return None };
        let call = self.resource_call(declarator.init.as_deref());
        let slot = match call {
            Some((call, _)) if !call.arguments.is_empty() => self.slot_arguments(call),
            None if !statement.declare => return None,
            _ => self.slot_decorators(Span::new(item.extent.start, item.span.start)),
        };
        let mut footprint = Footprint::default();
        match call {
            Some((call, callee)) => {
                let inner = call.type_arguments.and_then(|list| applied(list.params.first()?));
                footprint.add(slot, callee.sym == "uniform", matches!(inner, Some(("binding_array", _))));
            }
            None => self.add_arms(&declarator.name.as_ident()?.type_ann.as_ref()?.type_ann, slot, &mut footprint),
        }
        Some(footprint)
    }

    fn add_arms(&mut self, written: &'a TsType, slot: Option<ResourceBinding>, footprint: &mut Footprint) {
        let (typed, written) = self.typed_slot(written);
        let slot = typed.and_then(|(slot, _)| slot).or(slot);
        if let Some((name, arguments)) = self.marker(written, &["when", "coherent", "volatile"]) {
            let arms = arguments.iter().skip(usize::from(name == "when"));
            return arms.for_each(|arm| with_stack(|| self.add_arms(arm, slot, footprint)));
        }
        let mentions =
            |name| self.program.locals(written.at()).free_in(written.at()).iter().any(|free| free.name == name);
        let is_array = mentions("binding_array");
        match applied(written) {
            Some(("immediate" | "override", _)) => {}
            _ if is_unique_symbol(written) => {}
            Some(("uniform", _)) => footprint.add(slot, true, is_array),
            _ if self.through_alias(written, |checker, target| checker.add_arms(target, slot, footprint)).is_some() => {
            }
            _ => footprint.add(slot, false, is_array),
        }
    }

    /// Other hosts than wgpu can bind such an array where it was written.
    fn warn_of_arrays_beside_uniforms(&mut self) {
        let slotted = || {
            self.out.globals.iter().filter_map(|(_, global)| match global.kind {
                GlobalKind::Resource(space, Some(slot)) => {
                    Some((slot.group, space, matches!(global.ty, Ty::BindingArray(..)), global.span))
                }
                _ => None,
            })
        };
        let mut uniforms = BTreeMap::new();
        for (group, .., span) in
            slotted().filter(|(_, space, is_array, _)| *space == AddressSpace::Uniform && !is_array)
        {
            uniforms.entry(group).or_insert(span);
        }
        let arrays = slotted().filter(|(_, _, is_array, _)| *is_array);
        let warnings = arrays.filter_map(|(group, .., span)| {
            Some(errors::binding_array_beside_uniform(span, group, *uniforms.get(&group)?))
        });
        self.lasting.0.extend(warnings);
    }
}

fn free_group(footprints: &Footprints) -> Option<u32> {
    let used: BTreeSet<_> = footprints.values().flat_map(Footprint::groups).collect();
    (0..limits::GROUPS).find(|group| !used.contains(group))
}

/// wgpu refuses a group with both a binding array and a uniform. So such an array moves to the first free group
/// if it names no slot, which moves nothing else.
fn part_arrays_from_uniforms(footprints: &mut Footprints) {
    let is_uniform = |footprint: &&Footprint| footprint.may_be_uniform && !footprint.may_be_array;
    if !footprints.values().filter(is_uniform).flat_map(Footprint::groups).any(|group| group == 0) {
        return;
    }
    let Some(group) = free_group(footprints) else { return };
    let arrays = footprints.values_mut().filter(|footprint| footprint.may_be_array && footprint.is_automatic);
    arrays.zip(0..).for_each(|(array, binding)| array.automatic = Some(ResourceBinding { group, binding }));
}
