//! What the targets other than WGSL share: fixed overrides, bounds checks, and located failures.

use super::Options;
use crate::repairs::{Level, Targets};
use crate::stack::on_large_stack;
use crate::{Error, Shader};
use naga::Module;
use naga::valid::{Capabilities, ModuleInfo};

/// As wgpu sets them on a device that has no checks of its own.
#[cfg(any(feature = "spv-out", feature = "msl-out"))]
pub const BOUNDS_CHECKS: naga::proc::BoundsCheckPolicies = naga::proc::BoundsCheckPolicies {
    index: naga::proc::BoundsCheckPolicy::Restrict,
    buffer: naga::proc::BoundsCheckPolicy::Restrict,
    image_load: naga::proc::BoundsCheckPolicy::Restrict,
    binding_array: naga::proc::BoundsCheckPolicy::Restrict,
};

impl Shader {
    /// Runs a back end. Its errors have no span, so one is shown at the entry that causes it.
    pub(super) fn write_native<T>(
        &self,
        options: &Options,
        to: Targets,
        supported: Capabilities,
        write: impl Fn(&mut Module, &ModuleInfo) -> Result<T, String>,
    ) -> Result<T, Error> {
        let target = match to {
            Targets::SPIRV => "SPIR-V",
            Targets::MSL => "MSL",
            Targets::HLSL => "HLSL",
            _ => "GLSL ES",
        };
        let attempt = |options: &Options| {
            let mut module = self.selected(options)?;
            self.fix_overrides(&mut module, options)?;
            let known = self.known_info(options, supported).filter(|_| self.module.overrides.is_empty());
            let info = known.map_or_else(|| self.validate_for(&module, target, supported), Ok)?;
            if let Some((span, reason)) = self.gap(&module, &info, to) {
                return Err(self.cannot_write(target, span, reason));
            }
            let (mut module, info) = self.repair(module, info, Level::Emit, to)?;
            Ok(write(&mut module, &info))
        };
        on_large_stack(|| {
            attempt(options)?.map_err(|reason| {
                let is_guilty = |name: &String| match &options.entry {
                    Some(only) => only == name,
                    None => matches!(attempt(&Options { entry: Some(name.clone()), ..options.clone() }), Ok(Err(_))),
                };
                let guilty = self.module.entry_points.iter().position(|entry| is_guilty(&entry.name));
                self.cannot_write(
                    target,
                    guilty.map(|index| self.origins.entries[index].0).unwrap_or_default(),
                    &reason,
                )
            })
        })
    }
}
