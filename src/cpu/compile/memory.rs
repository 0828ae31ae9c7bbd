//! Globals, loads and stores.

use super::Compiler;
use super::layout::{ScalarOffset, consecutive};
use crate::cpu::fault::{Outcome, refuse, unsupported};
use crate::cpu::machine::{HELPER, Reg};
use crate::cpu::races::Access;
use crate::cpu::resources::buffer_word;
use crate::cpu::value::{Pointer, Space, Value};
use naga::{AddressSpace, ArraySize, Expression, GlobalVariable, Handle, TypeInner};

/// The workgroup memory of one program.
const WORKGROUP_WORDS: usize = 1 << 20;

impl Compiler<'_> {
    pub fn global(&mut self, handle: Handle<GlobalVariable>) -> Outcome<Value> {
        if let Some(known) = self.globals.get(&handle) {
            return Ok(known.clone());
        }
        let (global, span) = (&self.module.global_variables[handle], self.module.global_variables.get_span(handle));
        self.check_resource(handle, span)?;
        if let TypeInner::Array { size: ArraySize::Pending(length), .. } = self.module.types[global.ty].inner {
            let count = self.formulas.words(&Expression::Override(length), span)?[0];
            if count.cast_signed() < 1 {
                let message = format!("the overrides give this array a length of {}", count.cast_signed());
                return refuse(span, message, "set them so that it has an element");
            }
            self.lengths.insert(length, count);
        }
        let value = match global.space {
            AddressSpace::TaskPayload => return unsupported(span, "mesh or task entries"),
            AddressSpace::Private => {
                let regs = self.allocate(self.words(global.ty));
                let start = global.init.map_or(Ok(Vec::new()), |init| self.formulas.words_of(init))?;
                self.privates.extend(regs.iter().copied().zip(start.into_iter().chain(std::iter::repeat(0))));
                Value::Pointer(Pointer::to(Space::Registers, regs[0].0))
            }
            AddressSpace::WorkGroup => {
                let start = self.workgroup_words;
                self.workgroup_words += self.words(global.ty);
                if self.workgroup_words > WORKGROUP_WORDS {
                    return unsupported(span, "room for this much workgroup memory");
                }
                Value::Pointer(Pointer::to(Space::Workgroup, start as u32))
            }
            AddressSpace::Handle => Value::Handle(handle),
            _ if self.resources.buffers[handle.index()].is_none() => {
                let name = global.name.as_deref().unwrap_or_default();
                let message = format!("the buffer `{name}` is used, and has not been set");
                return refuse(span, message, "give its bytes with `set_buffer`");
            }
            _ => Value::Pointer(Pointer::to(Space::Buffer(handle.index()), 0)),
        };
        Ok(self.globals.entry(handle).or_insert(value).clone())
    }

    pub fn pointer(&mut self, handle: Handle<Expression>) -> Outcome<Pointer> {
        match self.value(handle)? {
            Value::Pointer(pointer) => Ok(pointer),
            _ => unsupported(self.frame.span, "such pointer"),
        }
    }

    pub fn load(&mut self, place: Handle<Expression>) -> Outcome<Vec<Reg>> {
        self.access(place, None)
    }

    pub fn store(&mut self, place: Handle<Expression>, value: Handle<Expression>) -> Outcome {
        let value = self.words_of(value)?;
        self.access(place, Some(value)).map(drop)
    }

    fn access(&mut self, place: Handle<Expression>, stored: Option<Vec<Reg>>) -> Outcome<Vec<Reg>> {
        let (pointer, inner, mut offsets) = (self.pointer(place)?, self.pointee(place), Vec::new());
        self.byte_offsets(&inner, 0, &mut offsets);
        if !matches!(pointer.space, Space::Buffer(_)) {
            offsets = consecutive(offsets.len() as u32);
        }
        Ok(self.transfer(pointer, offsets, stored, matches!(inner, TypeInner::Atomic(_))))
    }

    /// Stores registers at `offsets` from `pointer`, or else loads new ones.
    pub fn transfer(
        &mut self,
        pointer: Pointer,
        offsets: Vec<ScalarOffset>,
        stored: Option<Vec<Reg>>,
        is_atomic: bool,
    ) -> Vec<Reg> {
        let (is_store, span) = (stored.is_some(), self.frame.span);
        match (pointer.space, pointer.varying, &stored) {
            (Space::Registers, None, None) => return self.read_variable(Reg(pointer.offset), offsets.len()),
            (Space::Registers, None, Some(value)) => {
                self.write_variable(Reg(pointer.offset), value);
                return Vec::new();
            }
            (Space::Registers, Some(_), _) => {
                self.expose(Reg(pointer.offset));
                if is_store {
                    self.variables.forget();
                }
            }
            // Nothing changes a read-only buffer while the program runs.
            (Space::Buffer(buffer), None, None)
                if self
                    .module
                    .global_variables
                    .iter()
                    .nth(buffer)
                    .is_some_and(|(_, global)| !global.space.access().contains(naga::StorageAccess::STORE)) =>
            {
                let words = self.resources.buffer(buffer);
                return offsets
                    .into_iter()
                    .map(|ScalarOffset { offset, packing }| {
                        self.constant(buffer_word(words, pointer.offset + offset, packing, None))
                    })
                    .collect();
            }
            _ => {}
        }
        self.liveness.need(stored.as_deref().unwrap_or_default());
        let regs = stored.unwrap_or_else(|| self.allocate(offsets.len()));
        let parts: Vec<_> = regs.iter().copied().zip(offsets).collect();
        let is_long_atomic = is_atomic && regs.len() == 2;
        if let Space::Buffer(buffer) = pointer.space {
            self.watch(pointer, parts.iter().map(|(_, part)| part.offset).collect(), Access::new(is_store, is_atomic));
            self.transfer_in_buffer(buffer, pointer, parts, is_store, is_long_atomic);
            return regs;
        }
        self.push(move |machine| {
            machine.spend(parts.len());
            if let (Space::Registers, false, Some(start)) = (pointer.space, is_store, pointer.shared_address(machine)) {
                parts.iter().for_each(|&(reg, ScalarOffset { offset, .. })| machine.copy(reg, Reg(start + offset)));
                return Ok(());
            }
            machine.each_active(|machine, lane| {
                let start = pointer.address(machine, lane);
                for &(reg, ScalarOffset { offset, .. }) in &parts {
                    let (address, new) = (start + offset, is_store.then(|| machine.get::<u32>(reg, lane)));
                    let value = match pointer.space {
                        Space::Registers => new
                            .inspect(|new| machine.set(Reg(address), lane, *new))
                            .unwrap_or_else(|| machine.get(Reg(address), lane)),
                        _ if is_atomic => {
                            let word = machine.workgroup.atomic(address);
                            *word = new.unwrap_or(*word);
                            *word
                        }
                        _ => machine.workgroup.access(address, lane, new, span)?,
                    };
                    if !is_store {
                        machine.set(reg, lane, value);
                    }
                }
                Outcome::Ok(())
            })
        });
        regs
    }

    fn transfer_in_buffer(
        &mut self,
        buffer: usize,
        pointer: Pointer,
        parts: Vec<(Reg, ScalarOffset)>,
        is_store: bool,
        is_long_atomic: bool,
    ) {
        self.push(move |machine| {
            machine.spend(parts.len());
            let _alone = is_long_atomic.then(|| machine.resources.lock_long_atomics());
            let words = machine.resources.buffer(buffer);
            machine.each_active(|machine, lane| {
                let start = pointer.address(machine, lane);
                for &(reg, ScalarOffset { offset, packing }) in &parts {
                    if !is_store {
                        machine.set(reg, lane, buffer_word(words, start + offset, packing, None));
                    } else if !machine.get::<bool>(HELPER, lane) {
                        buffer_word(words, start + offset, packing, Some(machine.get(reg, lane)));
                    }
                }
                Ok(())
            })
        });
    }

    /// Shows an access at `offsets` from `pointer` to the race detector, if that watches its buffer.
    pub fn watch(&mut self, pointer: Pointer, offsets: Vec<u32>, access: Access) {
        let Space::Buffer(buffer) = pointer.space else { return };
        let Some(shadow) = self.resources.shadow(buffer) else { return };
        let span = self.frame.span;
        self.push(move |machine| {
            machine.each_active(|machine, lane| {
                let (start, actor) = (pointer.address(machine, lane), machine.actors[lane]);
                offsets.iter().try_for_each(|offset| shadow.note(start + offset, actor, access, span, lane))
            })
        });
    }
}
