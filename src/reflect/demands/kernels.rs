//! What one kernel needs of a device. A host may have made the file's groups larger than the shader has them.

use super::{Limit, Subject, count_in_stages};
use crate::reflect::{Kernel, ParameterKind, Reflection, Resource, Stage};
use crate::shader::{DemandsByName, Shader};
use std::collections::BTreeMap;

impl Shader {
    /// The least that each limit may be for the pipelines of `kernel`, whose layout also holds `beside`.
    pub(crate) fn kernel_limits(
        &self,
        reflection: &Reflection,
        kernel: &Kernel,
        beside: &[&Resource],
    ) -> BTreeMap<Limit, u64> {
        let mut limits = BTreeMap::<_, u64>::new();
        let arrays = kernel.parameters.iter().filter(|each| matches!(each.kind, ParameterKind::Array(_))).count();
        let storage = arrays as u64 + u64::from(kernel.scratch.is_some());
        limits.extend([(Limit::UniformBuffers, 1), (Limit::StorageBuffers, storage), (Limit::Buffers, storage + 1)]);
        limits.insert(Limit::UniformBufferSize, kernel.arguments_size.next_multiple_of(16).into());
        limits.insert(Limit::BindGroups, beside.iter().map(|each| each.group).fold(kernel.group, u32::max) as u64 + 1);
        for ((limit, _), parts) in
            count_in_stages(beside.iter().copied()).iter().filter(|((_, stage), _)| *stage == Stage::Compute)
        {
            *limits.entry(*limit).or_default() += parts.iter().map(|(_, count)| count).sum::<u64>();
        }
        let steps = reflection.entries.iter().filter(|entry| kernel.has_step(&entry.name));
        let names = steps.flat_map(|step| step.uses.iter().chain([&step.name]));
        let demands = self.demands_by_name.get_or_init(|| self.demands_by_name());
        for &(limit, total) in names.filter_map(|name| demands.get(name)).flatten() {
            let least = limits.entry(limit).or_default();
            *least = total.max(*least);
        }
        limits
    }

    fn demands_by_name(&self) -> DemandsByName {
        let mut demands = DemandsByName::new();
        self.for_each_demand(|demand| {
            if let (Subject::Named(name), Some(limit)) = (demand.subject, demand.limit()) {
                demands.entry(name.to_owned()).or_default().push((limit, demand.total()));
            }
        });
        demands
    }
}
