//! Variables in registers, with store-to-load forwarding.
//!
//! In straight-line code a load is the value last stored, and costs nothing. Nor does one whose variable stays as it
//! is while the value is used.

use super::Compiler;
use crate::cpu::machine::{ACTIVE, Machine, Reg, widest};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
struct Variable {
    words: u32,
    /// Holds how many lanes entered its function. No other lane can read it.
    entered: Reg,
}

#[derive(Default)]
pub struct Variables {
    /// The locals and results, by their first register.
    declared: BTreeMap<u32, Variable>,
    /// For a variable's register, another that holds the same in every active lane.
    pub known: FxHashMap<Reg, Reg>,
}

impl Variables {
    fn around(&self, reg: Reg) -> Option<(u32, Variable)> {
        let (&first, &variable) = self.declared.range(..=reg.0).next_back()?;
        (reg.0 < first + variable.words).then_some((first, variable))
    }

    /// For a point where paths join, or after a write to an unknown place.
    pub fn forget(&mut self) {
        self.known.clear();
    }
}

impl Compiler<'_> {
    /// The first register of a new variable.
    pub fn variable(&mut self, words: usize, entered: Reg) -> Reg {
        let first = self.allocate(words)[0];
        self.variables.declared.insert(first.0, Variable { words: words as u32, entered });
        first
    }

    /// Notes that any part of the variable around `reg` may be read.
    pub fn expose(&mut self, reg: Reg) {
        if let Some((first, variable)) = self.variables.around(reg) {
            self.liveness.need(&(first..first + variable.words).map(Reg).collect::<Vec<_>>());
        }
    }

    /// Has `each` assign those of `to` that are needed, from the register beside it in `from`.
    fn assign(&mut self, to: &[Reg], from: &[Reg], each: impl Fn(&mut Machine, Reg, Reg) + Send + Sync + 'static) {
        let pairs = to.iter().copied().zip(from.iter().copied());
        let pairs: Vec<_> = pairs.filter(|&(to, from)| self.liveness.derive(to, &[from])).collect();
        if !pairs.is_empty() {
            self.frame.ops.push(widest(
                #[inline(always)]
                move |machine| {
                    machine.spend(pairs.len());
                    for &(to, from) in &pairs {
                        each(machine, to, from);
                    }
                },
            ));
        }
    }

    /// Copies whole rows, for registers that no inactive lane still needs.
    pub fn copy(&mut self, to: &[Reg], from: &[Reg]) {
        self.assign(
            to,
            from,
            #[inline(always)]
            |machine, to, from| machine.copy(to, from),
        );
    }

    pub fn read_variable(&mut self, first: Reg, words: usize) -> Vec<Reg> {
        let regs = || (first.0..).take(words).map(Reg);
        let missing: Vec<_> = regs().filter(|reg| !self.variables.known.contains_key(reg)).collect();
        let copies = self.allocate(missing.len());
        let (mut changing, mut kept) = (Vec::new(), Vec::new());
        for (variable, copy) in missing.into_iter().zip(copies) {
            let is_steady = self.liveness.foreseen.outlasts(variable, copy);
            self.variables.known.insert(variable, if is_steady { variable } else { copy });
            if !is_steady {
                changing.push(variable);
                kept.push(copy);
            }
        }
        self.copy(&kept, &changing);
        regs().map(|reg| self.variables.known[&reg]).collect()
    }

    pub fn write_variable(&mut self, first: Reg, value: &[Reg]) {
        let regs: Vec<_> = (first.0..).take(value.len()).map(Reg).collect();
        self.variables.known.extend(regs.iter().copied().zip(value.iter().copied()));
        let entered = self.variables.around(first).map(|(_, variable)| variable.entered);
        if entered.is_none() {
            self.liveness.need(&regs);
        }
        let blend = |[mask, new, old]: [u32; 3]| new & mask | old & !mask;
        self.assign(
            &regs,
            value,
            #[inline(always)]
            move |machine, to, from| match entered
                .is_some_and(|entered| machine.shared_word(entered) == Some(machine.active))
            {
                true => machine.copy(to, from),
                false if machine.shared_words([to, from]).is_some_and(|[old, new]| old == new) => {}
                false => machine.map_lanes(to, [ACTIVE, from, to], blend),
            },
        );
    }
}
