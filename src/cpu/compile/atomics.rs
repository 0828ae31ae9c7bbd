//! Atomic updates of buffers, workgroup memory and texels.

use super::Compiler;
use crate::cpu::fault::Outcome;
use crate::cpu::machine::{HELPER, Machine, Reg};
use crate::cpu::races::Access;
use crate::cpu::value::{Space, Value};
use crate::cpu::word::{Word, words_in};
use naga::{AtomicFunction, Expression, Handle, Scalar, ScalarKind};

/// An atomic function, with its operands.
#[derive(Clone)]
pub struct Update {
    function: AtomicFunction,
    scalar: Scalar,
    value: Vec<Reg>,
    expected: Option<Vec<Reg>>,
}

impl Update {
    /// One or two.
    pub fn words(&self) -> usize {
        words_in(self.scalar)
    }

    /// What one lane makes of the old bits. Those above the atomic's width mean nothing.
    pub fn change(&self, machine: &Machine, lane: usize) -> impl Fn(u64) -> u64 + use<> {
        let read = |regs: &[Reg]| {
            regs.iter().rev().fold(0, |high, reg| high << 32 | u64::from(machine.get::<u32>(*reg, lane)))
        };
        let (value, expected) = (read(&self.value), self.expected.as_deref().map(read));
        let (function, scalar, is_helper) = (self.function, self.scalar, machine.get::<bool>(HELPER, lane));
        let sign = u64::from(scalar.kind == ScalarKind::Sint) << (8 * scalar.width - 1);
        let float = |bits: u64| f32::from_word(bits as u32);
        move |old| match (function, scalar.kind) {
            _ if is_helper || expected.is_some_and(|expected| expected != old) => old,
            (AtomicFunction::Add, ScalarKind::Float) => (float(old) + float(value)).word().into(),
            (AtomicFunction::Subtract, ScalarKind::Float) => (float(old) - float(value)).word().into(),
            (AtomicFunction::Add, _) => old.wrapping_add(value),
            (AtomicFunction::Subtract, _) => old.wrapping_sub(value),
            (AtomicFunction::And, _) => old & value,
            (AtomicFunction::ExclusiveOr, _) => old ^ value,
            (AtomicFunction::InclusiveOr, _) => old | value,
            (AtomicFunction::Min, _) => std::cmp::min_by_key(old, value, |bits| bits ^ sign),
            (AtomicFunction::Max, _) => std::cmp::max_by_key(old, value, |bits| bits ^ sign),
            (AtomicFunction::Exchange { .. }, _) => value,
        }
    }
}

impl Compiler<'_> {
    pub fn update(&mut self, function: AtomicFunction, value: Handle<Expression>) -> Outcome<Update> {
        let expected = match function {
            AtomicFunction::Exchange { compare: Some(expected) } => Some(self.operand(expected)?),
            _ => None,
        };
        Ok(Update { function, scalar: self.scalar(value), value: self.operand(value)?, expected })
    }

    pub fn atomic(
        &mut self,
        place: Handle<Expression>,
        function: AtomicFunction,
        value: Handle<Expression>,
        result: Option<Handle<Expression>>,
    ) -> Outcome {
        let (pointer, update) = (self.pointer(place)?, self.update(function, value)?);
        let (mut regs, expected) = (self.allocate(update.words()), update.expected.clone());
        let old = regs.clone();
        self.watch(pointer, vec![0], Access::AtomicWrite);
        self.push(move |machine| {
            machine.each_active(|machine, lane| {
                let (address, change) = (pointer.address(machine, lane), update.change(machine, lane));
                let before = match pointer.space {
                    Space::Buffer(buffer) => {
                        let words = &machine.resources.buffer(buffer)[address as usize / 4..][..old.len()];
                        machine.resources.update(words, change)
                    }
                    _ => machine.workgroup.update(address, old.len(), change),
                };
                old.iter().zip([before, before >> 32]).for_each(|(reg, word)| machine.set(*reg, lane, word as u32));
                Ok(())
            })
        });
        if let Some(expected) = expected {
            let last = regs.len() - 1;
            let (a, b, c, d) = (regs[0], expected[0], regs[last], expected[last]);
            regs.push(lanes!(self, [a, b, c, d]: u32 => a == b && c == d));
        }
        self.frame.values.extend(result.map(|result| (result, Value::Words(regs))));
        Ok(())
    }
}
