//! Statements. Control flow is predication: a lane that does not take a branch is masked off.

use super::Compiler;
use crate::cpu::fault::{Outcome, unsupported};
use crate::cpu::machine::{ACTIVE, HELPER, Op, SPARE_WORK};
use crate::cpu::value::Value;
use crate::cpu::word::Word;
use naga::{Block, Expression, Handle, Span, Statement, SwitchValue};
use std::array::from_fn;

/// Registers of one program. With 256 lanes they fill 1 GiB.
const REGISTERS: u32 = 1 << 20;

impl Compiler<'_> {
    pub fn statements(&mut self, block: &Block) -> Outcome {
        for (statement, &span) in block.span_iter() {
            self.frame.span = span;
            self.statement(statement, span)?;
            if self.registers > REGISTERS {
                return unsupported(span, "room for a program this large");
            }
        }
        Ok(())
    }

    fn block(&mut self, block: &Block) -> Outcome<Vec<Op>> {
        let outer = std::mem::take(&mut self.frame.ops);
        crate::stack::with_stack(|| self.statements(block))?;
        self.variables.forget();
        Ok(std::mem::replace(&mut self.frame.ops, outer))
    }

    fn statement(&mut self, statement: &Statement, span: Span) -> Outcome {
        match *statement {
            Statement::Emit(ref range) => {
                range.clone().try_for_each(|handle| self.value(handle).and_then(|_| self.check(handle)))?
            }
            Statement::Block(ref block) => self.statements(block)?,
            Statement::If { condition, ref accept, ref reject } => {
                let (condition, other, done) = (self.operand(condition)?[0], self.register(), self.register());
                let known = self.variables.known.clone();
                let accept = self.block(accept)?;
                self.variables.known = known;
                let reject = self.block(reject)?;
                self.push(move |machine| {
                    if let Some(holds) = machine.shared_word(condition) {
                        return machine.run(if holds == 0 { &reject } else { &accept });
                    }
                    match machine.count_active(condition) {
                        0 => return machine.run(&reject),
                        all if all == machine.active => return machine.run(&accept),
                        _ => {}
                    }
                    // An arm with nothing in it goes last, where it needs no mask.
                    let (first, second, flip) =
                        if accept.is_empty() { (&reject, &accept, !0) } else { (&accept, &reject, 0) };
                    machine.mask(other, [ACTIVE, condition], |active, holds| active & !(holds ^ flip));
                    machine.mask(ACTIVE, [ACTIVE, condition], |active, holds| active & (holds ^ flip));
                    machine.run(first)?;
                    if !second.is_empty() {
                        machine.copy_mask(done, ACTIVE);
                        machine.copy_mask(ACTIVE, other);
                        machine.run(second)?;
                    }
                    machine.resume(if second.is_empty() { other } else { done });
                    Ok(())
                });
            }
            Statement::Switch { selector, ref cases } => self.switch(selector, cases)?,
            Statement::Loop { ref body, ref continuing, break_if } => self.repeat(body, continuing, break_if, span)?,
            Statement::Break | Statement::Continue => {
                let waiting = self.frame.jumps[usize::from(matches!(statement, Statement::Continue))];
                self.act(move |machine| machine.park(waiting));
            }
            Statement::Return { value } => {
                let value = value.map_or(Ok(Vec::new()), |value| self.words_of(value))?;
                if self.frame.has_one_exit {
                    self.frame.result = value;
                } else {
                    self.frame.result.first().copied().into_iter().for_each(|first| self.write_variable(first, &value));
                    self.act(|machine| machine.stop());
                }
            }
            Statement::Kill => {
                self.act(|machine| machine.mask(HELPER, [HELPER, ACTIVE], |helper, active| helper | active))
            }
            Statement::ControlBarrier(barrier) if barrier.contains(naga::Barrier::WORK_GROUP) => {
                self.act(|machine| machine.workgroup.barrier())
            }
            Statement::ControlBarrier(_) | Statement::MemoryBarrier(_) => {}
            Statement::WorkGroupUniformLoad { pointer, result } => {
                self.act(|machine| machine.workgroup.barrier());
                let value = self.load(pointer)?;
                self.act(|machine| machine.workgroup.barrier());
                self.frame.values.insert(result, Value::Words(value));
            }
            Statement::Store { pointer, value } => self.store(pointer, value)?,
            Statement::Atomic { pointer, fun, value, result } => self.atomic(pointer, fun, value, result)?,
            Statement::ImageStore { image, coordinate, array_index, value } => {
                self.store_texel(image, coordinate, array_index, value)?
            }
            Statement::ImageAtomic { image, coordinate, array_index, fun, value } => {
                let update = self.update(fun, value)?;
                self.update_texel(image, coordinate, array_index, update)?
            }
            Statement::RayQuery { .. } => return unsupported(span, "ray queries"),
            Statement::Call { function, ref arguments, result } => {
                // A built-in routine has no place of its own.
                self.call(function, arguments, result).map_err(|mut fault| {
                    fault.span = if fault.span.is_defined() { fault.span } else { span };
                    fault
                })?
            }
            _ => self.subgroup(statement, span)?,
        }
        Ok(())
    }

    fn switch(&mut self, selector: Handle<Expression>, cases: &[naga::SwitchCase]) -> Outcome {
        let label = |case: &naga::SwitchCase| match case.value {
            SwitchValue::I32(label) => Some(label.word()),
            SwitchValue::U32(label) => Some(label),
            SwitchValue::Default => None,
        };
        let labels: rustc_hash::FxHashSet<_> = cases.iter().flat_map(label).collect();
        let (selector, entering, done) = (self.operand(selector)?[0], self.register(), self.register());
        let (outer, chosen) = (std::mem::replace(&mut self.frame.jumps[0], done), self.register());
        self.variables.forget();
        let cases = cases
            .iter()
            .map(|case| Ok((label(case), self.block(&case.body)?, case.fall_through)))
            .collect::<Outcome<Vec<_>>>()?;
        self.frame.jumps[0] = outer;
        self.push(move |machine| {
            machine.fill(entering, 0);
            machine.fill(done, 0);
            machine.park(entering);
            for (label, body, falls_through) in &cases {
                machine.mask(chosen, [entering, selector], |entering, value| {
                    entering & label.map_or_else(|| !labels.contains(&value), |label| label == value).word()
                });
                machine.mask(ACTIVE, [ACTIVE, chosen], |falling, chosen| falling | chosen);
                machine.run(body)?;
                if !falls_through {
                    machine.park(done);
                }
            }
            machine.copy_mask(ACTIVE, done);
            Ok(())
        });
        Ok(())
    }

    fn repeat(
        &mut self,
        body: &Block,
        continuing: &Block,
        break_if: Option<Handle<Expression>>,
        span: Span,
    ) -> Outcome {
        let [done, next] = from_fn(|_| self.register());
        let outer = std::mem::replace(&mut self.frame.jumps, [done, next]);
        self.variables.forget();
        self.liveness.lives.open_loop();
        let (body, continuing) = (self.block(body)?, self.block(continuing)?);
        self.liveness.lives.close_loop();
        let exit = break_if.map(|condition| self.operand(condition)).transpose()?;
        self.frame.jumps = outer;
        // A loop with no place is the compiler's own, as in a division of doubles, and always ends.
        let cost = u64::from(span.is_defined());
        self.push(move |machine| {
            machine.fill(done, 0);
            while !machine.is_idle() {
                if cost > 0 && (machine.fuel == 0 || machine.work <= SPARE_WORK) {
                    return machine.give_up(span, "loop");
                }
                machine.fuel -= cost;
                machine.fill(next, 0);
                machine.run(&body)?;
                machine.resume(next);
                machine.run(&continuing)?;
                if let Some(&[exit]) = exit.as_deref() {
                    machine.mask(next, [ACTIVE, exit], |active, exit| active & exit);
                    machine.mask(done, [done, next], |a, b| a | b);
                    machine.mask(ACTIVE, [ACTIVE, next], |active, left| active & !left);
                }
                if machine.in_quads && cost > 0 && machine.fuel.is_multiple_of(1024) {
                    machine.drop_dead_quads();
                }
            }
            machine.copy_mask(ACTIVE, done);
            Ok(())
        });
        Ok(())
    }
}
