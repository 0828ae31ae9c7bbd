//! Globals, loads, stores and atomics.

use super::Compiler;
use super::layout::{ScalarOffset, consecutive};
use crate::cpu::fault::{Outcome, refuse, unsupported};
use crate::cpu::machine::{HELPER, Reg};
use crate::cpu::resources::{buffer_word, update};
use crate::cpu::value::{Pointer, Space, Value};
use naga::{AddressSpace, AtomicFunction, Expression, GlobalVariable, Handle, ScalarKind, TypeInner};

/// The workgroup memory of one program.
const WORKGROUP_WORDS: usize = 1 << 20;

impl Compiler<'_> {
    pub fn global(&mut self, handle: Handle<GlobalVariable>) -> Outcome<Value> {
        if let Some(known) = self.globals.get(&handle) {
            return Ok(known.clone());
        }
        let (global, span) = (&self.module.global_variables[handle], self.module.global_variables.get_span(handle));
        let value = match global.space {
            AddressSpace::Private => {
                let regs = self.allocate(self.words(global.ty));
                let start = global.init.map_or(Vec::new(), |init| self.evaluate(&self.module.global_expressions[init]));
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
            AddressSpace::Handle => {
                self.check_handle(handle, span)?;
                Value::Handle(handle)
            }
            _ if self.resources.buffers[handle.index()].is_empty() => {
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
                let words = &self.resources.buffers[buffer];
                return offsets
                    .into_iter()
                    .map(|ScalarOffset { offset, is_half }| {
                        self.constant(buffer_word(words, pointer.offset + offset, is_half, None))
                    })
                    .collect();
            }
            _ => {}
        }
        self.liveness.need(stored.as_deref().unwrap_or_default());
        let regs = stored.unwrap_or_else(|| self.allocate(offsets.len()));
        let parts: Vec<_> = regs.iter().copied().zip(offsets).collect();
        self.push(move |machine| {
            if let (Space::Registers, false, Some(start)) = (pointer.space, is_store, pointer.shared_address(machine)) {
                parts.iter().for_each(|&(reg, ScalarOffset { offset, .. })| machine.copy(reg, Reg(start + offset)));
                return Ok(());
            }
            machine.each_active(|machine, lane| {
                let start = pointer.address(machine, lane);
                for &(reg, ScalarOffset { offset, is_half }) in &parts {
                    let (address, new) = (start + offset, is_store.then(|| machine.get::<u32>(reg, lane)));
                    let value = match pointer.space {
                        Space::Registers => new
                            .inspect(|new| machine.set(Reg(address), lane, *new))
                            .unwrap_or_else(|| machine.get(Reg(address), lane)),
                        Space::Workgroup if is_atomic => {
                            let word = machine.workgroup.atomic(address);
                            *word = new.unwrap_or(*word);
                            *word
                        }
                        Space::Workgroup => machine.workgroup.access(address, lane, new, span)?,
                        Space::Buffer(buffer) => buffer_word(
                            &machine.resources.buffers[buffer],
                            address,
                            is_half,
                            new.filter(|_| !machine.get::<bool>(HELPER, lane)),
                        ),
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

    pub fn atomic(
        &mut self,
        place: Handle<Expression>,
        function: AtomicFunction,
        value: Handle<Expression>,
        result: Option<Handle<Expression>>,
    ) -> Outcome {
        let (pointer, is_signed, value) =
            (self.pointer(place)?, self.scalar(value).kind == ScalarKind::Sint, self.operand(value)?[0]);
        let expected = if let AtomicFunction::Exchange { compare: Some(expected) } = function {
            Some(self.operand(expected)?[0])
        } else {
            None
        };
        let old = self.register();
        self.push(move |machine| {
            machine.each_active(|machine, lane| {
                let (value, address) = (machine.get::<u32>(value, lane), pointer.address(machine, lane));
                let is_helper: bool = machine.get(HELPER, lane);
                let expected = expected.map(|expected| machine.get::<u32>(expected, lane));
                let is_kept = |old| is_helper || expected.is_some_and(|expected| expected != old);
                let order = |word: &u32| word ^ u32::from(is_signed) << 31;
                let change = |old: u32| match function {
                    _ if is_kept(old) => old,
                    AtomicFunction::Add => old.wrapping_add(value),
                    AtomicFunction::Subtract => old.wrapping_sub(value),
                    AtomicFunction::And => old & value,
                    AtomicFunction::ExclusiveOr => old ^ value,
                    AtomicFunction::InclusiveOr => old | value,
                    AtomicFunction::Min => std::cmp::min_by_key(old, value, order),
                    AtomicFunction::Max => std::cmp::max_by_key(old, value, order),
                    AtomicFunction::Exchange { .. } => value,
                };
                let before = match pointer.space {
                    Space::Buffer(buffer) => update(&machine.resources.buffers[buffer][address as usize / 4], change),
                    _ => {
                        let word = machine.workgroup.atomic(address);
                        std::mem::replace(word, change(*word))
                    }
                };
                machine.set(old, lane, before);
                Ok(())
            })
        });
        let exchanged = expected.map(|expected| self.map([old, expected], |[old, expected]: [u32; 2]| old == expected));
        self.frame
            .values
            .extend(result.map(|result| (result, Value::Words([old].into_iter().chain(exchanged).collect()))));
        Ok(())
    }
}
