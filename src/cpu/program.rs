//! A compiled program, which any number of machines can run at once.

use super::fault::Outcome;
use super::machine::{Machine, Op, Reg, SPARE_WORK};
use super::resources::Resources;
use super::value::Value;

/// The operations that a run may do for each step of its limit.
const WORK_PER_STEP: u64 = 100;
/// So that a small limit counts only iterations.
const LEAST_WORK: u64 = 1_000_000;

/// A function, compiled for the variables and textures that it is given.
pub struct Routine {
    pub arguments: Vec<Value>,
    pub result: Vec<Reg>,
    pub body: Vec<Op>,
}

/// A routine, and the state that it starts from.
pub struct Program {
    pub routine: Routine,
    /// For each register, where it keeps its rows.
    pub homes: Vec<u32>,
    pub constants: Vec<(Reg, u32)>,
    /// Private variables, which each run starts anew.
    pub privates: Vec<(Reg, u32)>,
    pub workgroup_words: usize,
}

impl Program {
    pub fn machine<'r>(&self, lanes: usize, resources: &'r Resources) -> Machine<'r> {
        let mut machine = Machine::new(&self.homes, lanes, resources);
        self.constants.iter().for_each(|&(reg, word)| machine.fill(reg, word));
        machine
    }

    pub fn run(&self, machine: &mut Machine, step_limit: u64) -> Outcome {
        self.privates.iter().for_each(|&(reg, word)| machine.fill(reg, word));
        machine.workgroup.reset(self.workgroup_words);
        machine.fuel = step_limit;
        machine.work = step_limit.saturating_mul(WORK_PER_STEP).max(LEAST_WORK).saturating_add(SPARE_WORK);
        machine.run(&self.routine.body)
    }
}
