//! How kernels stand beside the entries and the resources of their file.

use super::Kernel;
use crate::reflect::{Entry, Reflection, Resource};

impl Kernel {
    pub(crate) fn has_step(&self, entry: &str) -> bool {
        self.steps.iter().any(|step| step.entry == entry)
    }
}

impl Reflection {
    /// Whether `entry` is a step of a kernel.
    pub fn is_step(&self, entry: &Entry) -> bool {
        self.kernels.iter().any(|kernel| kernel.has_step(&entry.name))
    }

    /// Whether `resource` holds the arguments, an array or the scratch of a kernel.
    pub fn is_kernel_buffer(&self, resource: &Resource) -> bool {
        self.kernels.first().is_some_and(|kernel| kernel.group == resource.group)
    }

    /// The resources that the file declares.
    pub(crate) fn declared_resources(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(|resource| !self.is_kernel_buffer(resource))
    }
}

#[cfg(any(feature = "wgpu", feature = "bindings"))]
impl Reflection {
    /// The indices of the steps of `kernel` that use the resource or the immediate `name`.
    pub(crate) fn steps_that_use(&self, kernel: &Kernel, name: &str) -> impl Iterator<Item = usize> {
        let uses = move |entry: &Entry| entry.uses.iter().any(|used| used == name);
        (0..kernel.steps.len()).filter(move |index| self.entry(&kernel.steps[*index].entry).is_some_and(uses))
    }

    pub(crate) fn is_used_by(&self, kernel: &Kernel, name: &str) -> bool {
        self.steps_that_use(kernel, name).next().is_some()
    }

    /// What the layout of `kernel` holds beside its own buffers: every group of which it uses something. Of resources
    /// that share a slot, it has those that it uses.
    pub(crate) fn resources_beside(&self, kernel: &Kernel) -> Vec<&Resource> {
        let declared: Vec<_> = self.declared_resources().collect();
        let is_used = |resource: &&Resource| self.is_used_by(kernel, &resource.name);
        let groups = declared.chunk_by(|one, next| one.group == next.group).filter(|group| group.iter().any(is_used));
        let slots = groups.flat_map(|group| group.chunk_by(|one, next| one.binding == next.binding));
        slots.flat_map(|sharing| sharing.iter().filter(|each| sharing.len() == 1 || is_used(each))).copied().collect()
    }
}
