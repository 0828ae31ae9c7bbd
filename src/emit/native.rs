//! What the targets other than WGSL share: fixed overrides, bounds checks, and located failures.

use super::Options;
use crate::repairs::{Level, Targets, depth};
use crate::stack::on_large_stack;
use crate::{Error, Shader};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{ArraySize, Expression, Handle, Literal, Module, TypeInner};
use std::num::NonZeroU32;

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
        write: impl Fn(&Module, &ModuleInfo) -> Result<T, String>,
    ) -> Result<T, Error> {
        let target = match to {
            Targets::SPIRV => "SPIR-V",
            Targets::MSL => "MSL",
            Targets::HLSL => "HLSL",
            _ => "GLSL ES",
        };
        let attempt = |options: &Options| {
            let mut module = self.selected(options)?;
            self.fix_overrides(&mut module)?;
            let info = self.validate_for(&module, target, supported)?;
            if let Some((span, reason)) =
                to.contains(Targets::GLSL).then(|| depth::unwritable(&module, &info)).flatten()
            {
                return Err(self.cannot_write(target, span.into(), reason));
            }
            let (module, info) = self.repair(module, info, Level::Emit, to)?;
            Ok(write(&module, &info))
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

    /// Puts each override's value in its place. naga's own pass would also drop a library's functions.
    fn fix_overrides(&self, module: &mut Module) -> Result<(), Error> {
        let overrides = std::mem::take(&mut module.overrides);
        let values: Vec<_> = overrides
            .iter()
            .map(|(_, each)| module.global_expressions[each.init.expect("every override has a default")].clone())
            .collect();
        let count = |handle: Handle<naga::Override>| {
            let count = match values[handle.index()] {
                Expression::Literal(Literal::U32(count)) => count,
                Expression::Literal(Literal::I32(count)) => count.try_into().unwrap_or(0),
                _ => 0,
            };
            NonZeroU32::new(count).ok_or_else(|| self.refuse_size(&overrides[handle], overrides.get_span(handle)))
        };
        for entry in &mut module.entry_points {
            for (size, given) in
                entry.workgroup_size.iter_mut().zip(entry.workgroup_size_overrides.take().unwrap_or_default())
            {
                if let Some(&Expression::Override(handle)) = given.map(|given| &module.global_expressions[given]) {
                    *size = count(handle)?.get();
                }
            }
        }
        for handle in module.types.iter().map(|(handle, _)| handle).collect::<Vec<_>>() {
            if let TypeInner::Array { base, size: ArraySize::Pending(length), stride } = module.types[handle].inner {
                // The name keeps it apart from an equal array, since the arena holds each type once.
                let inner = TypeInner::Array { base, size: ArraySize::Constant(count(length)?), stride };
                module
                    .types
                    .replace(handle, naga::Type { name: Some(format!("sized_array{}", handle.index())), inner });
            }
        }
        let functions = module
            .functions
            .iter_mut()
            .map(|(_, function)| function)
            .chain(module.entry_points.iter_mut().map(|entry| &mut entry.function));
        for arena in functions.map(|function| &mut function.expressions).chain([&mut module.global_expressions]) {
            for (_, expression) in arena.iter_mut() {
                if let Expression::Override(handle) = *expression {
                    *expression = values[handle.index()].clone();
                }
            }
        }
        Ok(())
    }
}
