//! Subgroups, each of which is one invocation, and the quads of fragments.

use super::Compiler;
use crate::cpu::fault::{Outcome, fault, unsupported};
use crate::cpu::machine::{ACTIVE, Reg};
use crate::cpu::value::Value;
use crate::cpu::word::{word, words_in};
use naga::{CollectiveOperation, Direction, GatherMode, Span, Statement, SubgroupOperation};
use std::array::from_fn;

impl Compiler<'_> {
    pub fn subgroup(&mut self, statement: &Statement, span: Span) -> Outcome {
        let (result, words) = match *statement {
            Statement::SubgroupBallot { result, predicate } => {
                let (vote, zero) =
                    (predicate.map_or(Ok(vec![ACTIVE]), |vote| self.operand(vote))?, self.constant(0u32));
                (result, vec![self.map([vote[0]], |[vote]: [u32; 1]| vote & 1), zero, zero, zero])
            }
            Statement::SubgroupCollectiveOperation {
                op,
                collective_op: CollectiveOperation::ExclusiveScan,
                argument,
                result,
            } => {
                let (scalar, words) = (self.scalar(argument), self.operand(argument)?.len());
                let identity = [word(scalar, (op == SubgroupOperation::Mul).into()), 0].map(|word| self.constant(word));
                (result, identity[..words_in(scalar)].repeat(words / words_in(scalar)))
            }
            Statement::SubgroupGather { mode: GatherMode::QuadBroadcast(corner), argument, result } => {
                let (corner, value) = (self.operand(corner)?[0], self.operand(argument)?);
                (result, self.gather_in_quad(&value, corner, 0, span))
            }
            Statement::SubgroupGather { mode: GatherMode::QuadSwap(direction), argument, result } => {
                let flip = self.constant::<u32>(match direction {
                    Direction::X => 1,
                    Direction::Y => 2,
                    Direction::Diagonal => 3,
                });
                let value = self.operand(argument)?;
                (result, self.gather_in_quad(&value, flip, 3, span))
            }
            Statement::SubgroupCollectiveOperation { argument, result, .. }
            | Statement::SubgroupGather { argument, result, .. } => (result, self.operand(argument)?),
            _ => return unsupported(span, "such statement"),
        };
        self.frame.values.insert(result, Value::Words(words));
        Ok(())
    }

    /// Each lane reads the corner that has the `kept` bits of its own, with those of `flip` flipped.
    fn gather_in_quad(&mut self, value: &[Reg], flip: Reg, kept: usize, span: Span) -> Vec<Reg> {
        let regs = self.allocate(value.len());
        let pairs: Vec<_> = regs.iter().copied().zip(value.iter().copied()).collect();
        self.push(move |machine| {
            if !machine.in_quads {
                let message = "the CPU executor has no quad operations outside a draw";
                return machine.each_active(|_, lane| fault(span, lane, message.into(), "run this on a GPU"));
            }
            for &(to, from) in &pairs {
                machine.map_rows(to, [from, flip], |[row, flip]| {
                    from_fn(|lane| row[lane & !3 | (lane & kept ^ flip[lane] as usize & 3)])
                });
            }
            Ok(())
        });
        regs
    }
}
