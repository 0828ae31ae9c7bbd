//! Layouts that serve several shaders, so that they can share bind groups.

use super::layouts::{allowed_immediates, by_group, by_slot, create_layouts, raised};
use crate::reflect::{Limit, Origin, Reflection, Resource, count_in_stages};
use std::collections::BTreeMap;

/// The layouts of several shaders or variants, merged slot by slot.
///
/// ```
/// let source = "const TINTED: define<bool> = false;
///     declare const tint: when<TINTED, uniform<vec4>>;
///     declare const base: uniform<vec4>;
///     export const fs = fragment(() => (TINTED ? base * tint : base));";
/// let variant = |tinted: bool| naga_ts::Frontend::new().define("TINTED", tinted).compile(source);
/// let layouts = naga_ts::gpu::SharedLayouts::merge(&[variant(false)?.reflect(), variant(true)?.reflect()])?;
/// assert_eq!(layouts.resources().len(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SharedLayouts {
    /// One for each slot.
    resources: Vec<Resource>,
    /// The slot of each name.
    slots: Vec<(String, u32, u32)>,
    immediate_size: u32,
    features: wgpu::Features,
    limits: BTreeMap<Limit, u64>,
}

/// Why layouts cannot be merged, or a bind group cannot be made.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// No layout entry serves both of two resources that have one slot.
    #[error("{}:{}: no layout entry serves both `{}` and `{}` ({}:{}), which have one slot; {}",
        origins[1].file.display(), origins[1].line, names[1], names[0], origins[0].file.display(), origins[0].line,
        "give them slots of their own, or merge only the pipelines that agree")]
    Conflict {
        /// Their names.
        names: [String; 2],
        /// Where they are declared.
        origins: Box<[Origin; 2]>,
    },
    /// The layout has this resource, and it was not given.
    #[error("the bind group needs `{0}`")]
    Missing(String),
    /// No shader has this resource in the group.
    #[error("the bind group has no `{0}`")]
    Unknown(String),
}

impl SharedLayouts {
    /// Each slot gets an entry that serves every shader which has a resource there.
    pub fn merge<'r>(reflections: impl IntoIterator<Item = &'r Reflection>) -> Result<Self, LayoutError> {
        let (mut all, mut limits, mut immediate_size) = (Vec::new(), BTreeMap::<_, u64>::new(), 0);
        let mut features = wgpu::Features::empty();
        let mut at_least = |limit, value: u64| _ = limits.insert(limit, value.max(*limits.get(&limit).unwrap_or(&0)));
        for reflection in reflections {
            all.extend(reflection.declared_resources());
            features |= reflection.required_features();
            immediate_size = reflection.immediate_size().max(immediate_size);
            reflection.limits.iter().for_each(|(limit, value)| at_least(*limit, *value));
        }
        let (resources, conflict) = by_slot(all.iter().copied());
        if let Some([first, second]) = conflict {
            let (names, origins) = ([first.name, second.name], Box::new([first.origin, second.origin]));
            return Err(LayoutError::Conflict { names, origins });
        }
        for ((limit, _), parts) in count_in_stages(&resources) {
            at_least(limit, parts.iter().map(|(_, count)| count).sum());
        }
        let slots = all.iter().map(|each| (each.name.clone(), each.group, each.binding)).collect();
        Ok(Self { resources, slots, immediate_size, features, limits })
    }

    /// What the layouts hold, by group and binding.
    pub fn resources(&self) -> &[Resource] {
        &self.resources
    }

    /// The features with which a device runs every one of the shaders.
    pub fn required_features(&self) -> wgpu::Features {
        self.features
    }

    /// The limits with which a device runs every one of the shaders.
    pub fn required_limits(&self) -> wgpu::Limits {
        raised(&self.limits)
    }

    /// The entries of each group's layout. A resource that `device` cannot have is left out, so that the shaders
    /// which do not use it can run.
    pub fn entries(&self, device: &wgpu::Device) -> Vec<Vec<wgpu::BindGroupLayoutEntry>> {
        by_group(&self.resources, |resource| resource.fits(device))
    }

    /// Creates the layout of each bind group, and the pipeline layout that holds them all.
    pub fn create_layouts(&self, device: &wgpu::Device) -> (Vec<wgpu::BindGroupLayout>, wgpu::PipelineLayout) {
        create_layouts(device, &self.entries(device), allowed_immediates(device, self.immediate_size))
    }

    /// Creates the layout for the pipelines of `reflection`, which is one of those that were merged. It has only the
    /// groups that its entries use, so the host need not set the others.
    pub fn pipeline_layout(&self, device: &wgpu::Device, reflection: &Reflection) -> wgpu::PipelineLayout {
        let entries = || reflection.entries.iter().filter(|entry| !reflection.is_step(entry));
        let uses = |name: &String| entries().any(|entry| entry.uses.contains(name));
        let is_used = |group| reflection.declared_resources().any(|each| each.group == group && uses(&each.name));
        let groups: Vec<_> = (0..)
            .zip(&self.entries(device))
            .map(|(group, entries)| is_used(group).then(|| create_group_layout(device, entries)))
            .collect();
        device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.iter().map(Option::as_ref).collect::<Vec<_>>(),
            immediate_size: allowed_immediates(device, self.immediate_size),
        })
    }

    /// Creates the bind group `group` from resources by name. One that [`Self::entries`] leaves out is passed over.
    pub fn create_bind_group(
        &self,
        device: &wgpu::Device,
        group: u32,
        resources: &[(&str, wgpu::BindingResource)],
    ) -> Result<wgpu::BindGroup, LayoutError> {
        let mut given = BTreeMap::new();
        for (name, resource) in resources {
            let slot = self.slots.iter().find(|slot| slot.0 == *name && slot.1 == group);
            given.insert(slot.ok_or_else(|| LayoutError::Unknown(name.to_string()))?.2, resource);
        }
        let held = || self.resources.iter().filter(|resource| resource.group == group && resource.fits(device));
        let entry = |resource: &Resource| match given.get(&resource.binding) {
            Some(&given) => Ok(wgpu::BindGroupEntry { binding: resource.binding, resource: given.clone() }),
            None => Err(LayoutError::Missing(resource.name.clone())),
        };
        let entries = &held().map(entry).collect::<Result<Vec<_>, _>>()?;
        let layout = &create_group_layout(device, &held().map(Resource::layout_entry).collect::<Vec<_>>());
        Ok(device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }))
    }
}

/// wgpu keeps one of equal layouts.
pub(super) fn create_group_layout(
    device: &wgpu::Device,
    entries: &[wgpu::BindGroupLayoutEntry],
) -> wgpu::BindGroupLayout {
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}
