//! Runs a compute entry, one workgroup at a time on each core.

use super::Cpu;
use super::formulas::Formulas;
use super::machine::Machine;
use super::word::Word;
use crate::{Code, Error};
use naga::{Binding, BuiltIn, ShaderStage};
use rayon::prelude::*;

impl Cpu<'_> {
    /// Runs a compute entry over a grid of workgroups, on all cores.
    pub fn dispatch(&self, entry: &str, workgroups: [u32; 3]) -> Result<(), Error> {
        let stage = self.stage(ShaderStage::Compute, entry)?;
        let mut formulas = Formulas::new(&self.shader.module, &self.resources.overrides);
        let mut size = stage.entry.workgroup_size;
        for (side, formula) in size.iter_mut().zip(stage.entry.workgroup_size_overrides.unwrap_or_default()) {
            if let Some(formula) = formula {
                *side = formulas.words_of(formula).map_err(|fault| self.error(*fault, ""))?[0];
            }
        }
        let volume = |sides: [u32; 3]| sides.iter().fold(1, |volume: u64, side| volume.saturating_mul((*side).into()));
        if !(1..=1024).contains(&volume(size)) {
            return Err(self.shader.refuse(
                Code::Execution,
                stage.span,
                format!("a workgroup of {size:?} does not have from 1 to 1024 invocations"),
                "change its size",
            ));
        }
        let lanes = volume(size) as usize;
        let unflatten = |index: u64, [x, y, _]: [u32; 3]| {
            [index % u64::from(x), index / u64::from(x) % u64::from(y), index / u64::from(x) / u64::from(y)]
                .map(|part| part as u32)
        };
        let run = |machine: &mut Machine, group| {
            let group = unflatten(group, workgroups);
            let global = |lane: usize| {
                std::array::from_fn(|axis| {
                    group[axis].wrapping_mul(size[axis]).wrapping_add(unflatten(lane as u64, size)[axis])
                })
            };
            for (port, lane) in stage.inputs.iter().flat_map(|port| (0..lanes).map(move |lane| (port, lane))) {
                let words: [u32; 3] = match port.binding {
                    Binding::BuiltIn(BuiltIn::GlobalInvocationId) => global(lane),
                    Binding::BuiltIn(BuiltIn::LocalInvocationId) => unflatten(lane as u64, size),
                    Binding::BuiltIn(BuiltIn::LocalInvocationIndex | BuiltIn::SubgroupId) => [lane as u32; 3],
                    Binding::BuiltIn(BuiltIn::WorkGroupId) => group,
                    Binding::BuiltIn(BuiltIn::NumWorkGroups) => workgroups,
                    Binding::BuiltIn(BuiltIn::NumSubgroups) => [lanes as u32; 3],
                    ref other => [(*other == Binding::BuiltIn(BuiltIn::SubgroupSize)).into(); 3],
                };
                port.regs.iter().zip(words).for_each(|(reg, word)| machine.set(*reg, lane, word.word()));
            }
            machine.start(lanes);
            stage.program.run(machine, self.step_limit).err().map(|fault| (global(fault.lane), fault))
        };
        match (0..volume(workgroups))
            .into_par_iter()
            .map_init(|| stage.program.machine(lanes, &self.resources), run)
            .find_map_first(|failure| failure)
        {
            Some((id, fault)) => Err(self.error(*fault, &format!(", in invocation {id:?}"))),
            None => Ok(()),
        }
    }
}
