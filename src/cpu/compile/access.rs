//! Fields and elements, with the bounds check that a GPU leaves out.

use super::Compiler;
use super::layout::{Distance, Elements, consecutive};
use crate::cpu::fault::{Outcome, fault, unsupported};
use crate::cpu::machine::{HELPER, Reg};
use crate::cpu::value::{Pointer, Space, Value};
use crate::cpu::word::Word;
use naga::{Expression, Handle, ScalarKind, TypeInner};

#[derive(Clone, Copy)]
pub enum Index {
    Constant(u32),
    Computed(Handle<Expression>),
}

impl Compiler<'_> {
    /// Buffers are fixed while a program runs, so a runtime length is known when compiling it.
    fn runtime_length(&self, pointer: Pointer, stride: u32) -> u32 {
        let Space::Buffer(buffer) = pointer.space else { return 0 };
        (4 * self.resources.buffer(buffer).len() as u32).saturating_sub(pointer.offset) / stride
    }

    pub fn array_length(&mut self, array: Handle<Expression>) -> Outcome<Reg> {
        let pointer = self.pointer(array)?;
        let stride = self.elements(&self.pointee(array)).map_or(1, |elements| elements.stride.bytes);
        Ok(self.constant(self.runtime_length(pointer, stride)))
    }

    /// A field or an element, of a value or of what a pointer points to.
    pub fn part(&mut self, base: Handle<Expression>, index: Index) -> Outcome<Value> {
        let (whole, inner) = (self.value(base)?, self.pointee(base));
        if let (TypeInner::Struct { members, .. }, Index::Constant(index)) = (&inner, index) {
            let (before, member) = (&members[..index as usize], &members[index as usize]);
            let words = before.iter().map(|member| self.words(member.ty) as u32).sum();
            return self.fixed_part(whole, Distance { words, bytes: member.offset }, self.words(member.ty) as u32);
        }
        let Some(Elements { count, stride, .. }) = self.elements(&inner) else {
            return unsupported(self.frame.span, "binding arrays");
        };
        if let Index::Constant(index) = index
            && count.is_some_and(|count| index < count)
        {
            let start = Distance { words: index * stride.words, bytes: index * stride.bytes };
            return self.fixed_part(whole, start, stride.words);
        }
        let pointer = match &whole {
            Value::Pointer(pointer) => *pointer,
            _ => self.spill(base)?,
        };
        let count = count.unwrap_or_else(|| self.runtime_length(pointer, stride.bytes));
        let element = self.checked_element(pointer, index, count, stride.within(pointer.space))?;
        Ok(match whole {
            Value::Words(_) => Value::Words(self.transfer(element, consecutive(stride.words), None, false)),
            _ => Value::Pointer(element),
        })
    }

    /// A part of this many words whose start is known now. It takes no operation.
    fn fixed_part(&self, whole: Value, start: Distance, words: u32) -> Outcome<Value> {
        match whole {
            Value::Words(regs) => Ok(Value::Words(regs[start.words as usize..][..words as usize].into())),
            Value::Pointer(pointer) => {
                Ok(Value::Pointer(Pointer { offset: pointer.offset + start.within(pointer.space), ..pointer }))
            }
            Value::Handle(_) => unsupported(self.frame.span, "pointers as values"),
        }
    }

    /// Gives a value an address, by copying it unless its registers are consecutive already.
    fn spill(&mut self, value: Handle<Expression>) -> Outcome<Pointer> {
        let mut regs = self.operand(value)?;
        if !regs.is_sorted_by(|a, b| a.0 + 1 == b.0) {
            let copies = self.allocate(regs.len());
            self.copy(&copies, &regs);
            self.liveness.need(&copies);
            regs = copies;
        }
        Ok(Pointer::to(Space::Registers, regs[0].0))
    }

    /// A pointer to one of `count` elements. The program stops if `index` is out of range.
    fn checked_element(&mut self, pointer: Pointer, index: Index, count: u32, stride: u32) -> Outcome<Pointer> {
        let (index, is_signed) = match index {
            Index::Constant(index) => (self.constant(index), false),
            Index::Computed(index) => (self.index_word(index)?, self.scalar(index).kind == ScalarKind::Sint),
        };
        let (to, span) = (self.register(), self.frame.span);
        self.push(move |machine| {
            if let Some((index, start)) =
                machine.shared_word(index).filter(|index| *index < count).zip(pointer.shared_address(machine))
            {
                machine.fill(to, start - pointer.offset + index * stride);
                return Ok(());
            }
            machine.each_active(|machine, lane| {
                let index: u32 = machine.get(index, lane);
                // A helper works on made-up inputs, and its results are dropped.
                if index >= count && !machine.get::<bool>(HELPER, lane) {
                    let index = if is_signed { i32::from_word(index).into() } else { i64::from(index) };
                    return fault(
                        span,
                        lane,
                        format!("the index {index} is out of range for a length of {count}"),
                        "a GPU would go on with some other element; test the index first",
                    );
                }
                machine.set(
                    to,
                    lane,
                    pointer.address(machine, lane) - pointer.offset + if index < count { index * stride } else { 0 },
                );
                Ok(())
            })
        });
        Ok(Pointer { varying: Some(to), ..pointer })
    }
}
