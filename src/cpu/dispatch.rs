//! Runs a compute entry, one workgroup at a time on each core.

use super::Cpu;
use super::formulas::Formulas;
use super::machine::{CHUNK, Machine};
use super::races::Actor;
use super::stage::Stage;
use crate::{Code, Error};
use naga::{Binding, BuiltIn, ShaderStage};
use rayon::prelude::*;

impl Cpu<'_> {
    /// Runs a compute entry over a grid of workgroups, on all cores.
    pub fn dispatch(&self, entry: &str, workgroups: [u32; 3]) -> Result<(), Error> {
        self.recording(|cpu| {
            cpu.run_grid(&cpu.stage(ShaderStage::Compute, entry)?, workgroups, |id, _| {
                format!(", in invocation {id:?}")
            })
        })
    }

    /// `whose` ends the message of a fault, given the global id of its invocation.
    pub(super) fn run_grid(
        &self,
        stage: &Stage,
        workgroups: [u32; 3],
        whose: impl Fn([u32; 3], Actor) -> String + Sync,
    ) -> Result<(), Error> {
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
        let padded = lanes.next_multiple_of(CHUNK) as u64;
        let locals: Vec<_> = (0..padded).map(|lane| unflatten(lane, size)).collect();
        let run = |machine: &mut Machine, index| {
            let group = unflatten(index, workgroups);
            let global =
                |lane: usize, axis: usize| group[axis].wrapping_mul(size[axis]).wrapping_add(locals[lane][axis]);
            for port in &stage.inputs {
                let Binding::BuiltIn(builtin) = port.binding else { continue };
                for (axis, &reg) in port.regs.iter().enumerate() {
                    match builtin {
                        BuiltIn::GlobalInvocationId if size[axis] == 1 => machine.fill(reg, group[axis]),
                        BuiltIn::GlobalInvocationId => machine.set_lanes(reg, |lane| global(lane, axis)),
                        BuiltIn::LocalInvocationId => machine.set_lanes(reg, |lane| locals[lane][axis]),
                        BuiltIn::LocalInvocationIndex | BuiltIn::SubgroupId => {
                            machine.set_lanes(reg, |lane| lane as u32)
                        }
                        BuiltIn::WorkGroupId => machine.fill(reg, group[axis]),
                        BuiltIn::NumWorkGroups => machine.fill(reg, workgroups[axis]),
                        BuiltIn::NumSubgroups => machine.fill(reg, lanes as u32),
                        other => machine.fill(reg, (other == BuiltIn::SubgroupSize).into()),
                    }
                }
            }
            machine.start(lanes);
            machine.number_lanes(index.wrapping_mul(lanes as u64) as u32, lanes);
            let fault = stage.program.run(machine, self.step_limit).err()?;
            Some((whose(std::array::from_fn(|axis| global(fault.lane, axis)), machine.actors[fault.lane]), fault))
        };
        match (0..volume(workgroups))
            .into_par_iter()
            .map_init(|| stage.program.machine(lanes, &self.resources), run)
            .find_map_first(|failure| failure)
        {
            Some((whose, fault)) => Err(self.error(*fault, &whose)),
            None => Ok(()),
        }
    }
}
