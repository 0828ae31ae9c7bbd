//! Calls a kernel by following its plan, as a host does on a GPU.

mod layout;
mod packed;
#[cfg(test)]
mod tests;

pub use packed::{Packed, PackedArgument};

use super::races::{Shadow, Watch};
use super::resources::{Buffer, bytes_of, words_of};
use super::{Call, Cpu};
use crate::reflect::{Kernel, ParameterKind, Step, Work, Workgroups};
use crate::{Code, Error};
use naga::valid::GlobalUse;
use naga::{ResourceBinding, ShaderStage};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// A step may take the step limit once more for each so many elements in the kernel's arrays.
const ELEMENTS_PER_LIMIT: u64 = 4096;

/// Fills the part of the scratch that may hold anything, so that a step which counts on zeros there goes wrong.
const LITTER: u32 = 0xdead_beef;

/// Addresses are 32 bits, and signed in places.
const MOST_BYTES: u64 = 1 << 31;

impl Cpu<'_> {
    pub(super) fn call_kernel(&self, kernel: &Kernel, arguments: &[serde_json::Value]) -> Result<Call, Error> {
        let mut packed = Packed::new(self.shader, &self.reflection, &kernel.name, arguments)?;
        let mut uniform = packed.uniform();
        let schedule = kernel
            .schedule(&mut uniform)
            .map_err(|unmet| self.shader.refuse(Code::BadSetting, unmet.origin.span, unmet.message, unmet.help))?;
        if schedule.scratch >= MOST_BYTES {
            let message = format!("this call needs {} bytes of scratch, and the CPU has 2 GiB", schedule.scratch);
            let help = "split the work over several calls";
            return Err(self.shader.refuse(Code::BadSetting, kernel.origin.span, message, help));
        }

        // The buffers of this call are bound in a copy, so that calls can overlap.
        let mut call = self.fork();
        call.bind(kernel.group, 0, &words_of(&uniform));
        let zeroed = kernel.scratch.as_ref().map_or(0, |scratch| u64::from(scratch.zeroed));
        let fresh = |at| AtomicU32::new(if at < zeroed { 0 } else { LITTER });
        let scratch: Buffer = (0..schedule.scratch).step_by(4).map(fresh).collect();
        kernel.scratch.iter().for_each(|plan| call.bind(kernel.group, plan.binding, &scratch));
        let (mut arrays, mut elements) = (Vec::new(), 0);
        for (parameter, argument) in kernel.parameters.iter().zip(&mut packed.arguments) {
            let ParameterKind::Array(array) = &parameter.kind else { continue };
            let buffer = words_of(&argument.bytes);
            call.bind(kernel.group, array.binding, &buffer);
            elements += argument.bytes.len() as u64 / u64::from(array.stride);
            let length = array.list_offset.map(|offset| &scratch[offset as usize / 4]);
            length.zip(argument.length).inspect(|(word, length)| word.store(*length, Relaxed));
            arrays.extend(array.written.then_some((argument, buffer, length)));
        }
        call.step_limit = self.step_limit.saturating_mul(1 + elements / ELEMENTS_PER_LIMIT);

        for (step, workgroups) in kernel.steps.iter().zip(schedule.steps) {
            let workgroups = match workgroups {
                Workgroups::Direct(sides) => sides,
                Workgroups::Indirect(at) => std::array::from_fn(|side| scratch[at as usize / 4 + side].load(Relaxed)),
            };
            call.run_step(kernel, step, workgroups)?;
        }

        for (argument, buffer, length) in arrays {
            let size = argument.bytes.len();
            argument.bytes = bytes_of(&buffer);
            argument.bytes.truncate(size);
            argument.length = length.map(|word| word.load(Relaxed));
        }
        let result = kernel.result.as_ref().map_or(Vec::new(), |result| {
            let (start, end) = (result.offset as usize, (result.offset + result.size) as usize);
            bytes_of(&scratch[..end.div_ceil(4)])[start..end].to_vec()
        });
        Ok(packed.unpack(&result))
    }

    /// Gives one memory to all the globals on a slot.
    fn bind(&mut self, group: u32, binding: u32, buffer: &Buffer) {
        for (handle, global) in self.shader.module.global_variables.iter() {
            if global.binding == Some(ResourceBinding { group, binding }) {
                self.resources.buffers[handle.index()] = Some(buffer.clone());
            }
        }
    }

    fn run_step(&mut self, kernel: &Kernel, step: &Step, workgroups: [u32; 3]) -> Result<(), Error> {
        if workgroups.contains(&0) {
            return Ok(());
        }
        let trips = self.trip_functions(kernel, step);
        let is_watched = self.detects_races && step.work != Work::Serial;
        let shadows = if is_watched { self.shadows(kernel, step) } else { Vec::new() };
        self.resources.watch = Some(Watch { shadows, trips });
        let stage = self.stage(ShaderStage::Compute, &step.entry)?;
        self.run_grid(&stage, workgroups, |_, actor| match step.work {
            Work::Serial => format!(", in `{}`", kernel.name),
            _ => format!(", in {actor} of `{}`", kernel.name),
        })
    }

    /// The functions that run one trip of the loop of `step`, given its number. Unlike the author's own, which may have
    /// such a name too, they are declared at that loop.
    fn trip_functions(&self, kernel: &Kernel, step: &Step) -> Vec<naga::Handle<naga::Function>> {
        let (functions, prefix) = (&self.shader.module.functions, format!("{}_trip", kernel.name));
        let is_trip = |(handle, function): &(_, &naga::Function)| {
            functions.get_span(*handle) == step.origin.span.into()
                && function.name.as_ref().is_some_and(|name| name.starts_with(&prefix))
        };
        functions.iter().filter(is_trip).map(|(handle, _)| handle).collect()
    }

    /// A shadow for each buffer that `step` may write, except the log, whose records no trip reads.
    fn shadows(&self, kernel: &Kernel, step: &Step) -> Vec<Option<Arc<Shadow>>> {
        let (globals, buffers) = (&self.shader.module.global_variables, &self.resources.buffers);
        let mut shadows = vec![None; globals.len()];
        let entry = self.shader.module.entry_points.iter().position(|entry| entry.name == step.entry);
        let Some(uses) = entry.map(|index| self.shader.info.get_entry_point(index)) else {
            return shadows;
        };
        for (handle, global) in globals.iter() {
            let is_log = Some(handle.index()) == self.console_buffer();
            let is_written = uses[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC) && !is_log;
            let Some(buffer) = buffers[handle.index()].as_ref().filter(|_| is_written) else { continue };
            let parameter = kernel.parameters.iter().find_map(|parameter| match &parameter.kind {
                ParameterKind::Array(array)
                    if global.binding == Some(ResourceBinding { group: kernel.group, binding: array.binding }) =>
                {
                    Some((parameter.name.clone(), Some(array.stride)))
                }
                _ => None,
            });
            let (name, stride) = parameter.unwrap_or_else(|| (global.name.clone().unwrap_or_default(), None));
            let shadow = Arc::new(Shadow::new(name, stride, buffer.len()));
            for (other, its_shadow) in buffers.iter().zip(&mut shadows) {
                if other.as_ref().is_some_and(|other| Arc::ptr_eq(other, buffer)) {
                    *its_shadow = Some(shadow.clone());
                }
            }
        }
        shadows
    }
}
