//! Variables in registers. Most loads and many stores cost nothing: in straight-line code a load is
//! the value last stored, and a store that no load from the registers follows is skipped.

use super::compile::Compiler;
use super::machine::{ACTIVE, Reg, Row};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone)]
struct Variable {
    words: u32,
    /// Holds how many lanes entered its function. No other lane can read it.
    entered: Reg,
    /// Settled once the whole program is compiled.
    is_read: Arc<AtomicBool>,
}

#[derive(Default)]
pub struct Tracking {
    /// The locals and results, by their first register.
    variables: BTreeMap<u32, Variable>,
    /// For a variable's register, another that holds the same in every active lane.
    pub known: FxHashMap<Reg, Reg>,
}

impl Tracking {
    fn around(&self, reg: Reg) -> Option<&Variable> {
        let (first, variable) = self.variables.range(..=reg.0).next_back()?;
        (reg.0 < first + variable.words).then_some(variable)
    }

    /// Notes that the variable around `reg` is read from its own registers.
    pub fn expose(&self, reg: Reg) {
        self.around(reg).inspect(|variable| variable.is_read.store(true, Relaxed));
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
        self.tracking.variables.insert(first.0, Variable { words: words as u32, entered, is_read: Arc::default() });
        first
    }

    pub fn read_variable(&mut self, first: Reg, words: usize) -> Vec<Reg> {
        let regs = || (first.0..).take(words).map(Reg);
        let missing: Vec<_> = regs().filter(|reg| !self.tracking.known.contains_key(reg)).collect();
        if !missing.is_empty() {
            let copies = self.allocate(missing.len());
            self.copy(&copies, &missing);
            self.tracking.expose(first);
            self.tracking.known.extend(missing.into_iter().zip(copies));
        }
        regs().map(|reg| self.tracking.known[&reg]).collect()
    }

    pub fn write_variable(&mut self, first: Reg, value: &[Reg]) {
        let pairs: Vec<_> = (first.0..).map(Reg).zip(value.iter().copied()).collect();
        self.tracking.known.extend(pairs.iter().copied());
        let variable = self.tracking.around(first).cloned();
        let blend =
            |[mask, new, old]: [&Row; 3]| std::array::from_fn(|lane| new[lane] & mask[lane] | old[lane] & !mask[lane]);
        self.act(move |machine| match &variable {
            Some(variable) if !variable.is_read.load(Relaxed) => {}
            Some(variable) if machine.shared_word(variable.entered) == Some(machine.active) => {
                pairs.iter().for_each(|&(to, from)| machine.copy(to, from))
            }
            _ => pairs.iter().for_each(|&(to, from)| machine.map_rows(to, [ACTIVE, from, to], blend)),
        });
    }
}
