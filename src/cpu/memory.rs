//! Variables, buffers and workgroup memory, with the checks that a GPU leaves out.

use super::compile::{Compiled, Compiler, Value, unsupported};
use super::machine::{HELPER, Machine, Outcome, Reg, Word, fault};
use half::f16;
use naga::{
    AddressSpace, ArraySize, AtomicFunction, Expression, GlobalVariable, Handle, ScalarKind, Span, Type, TypeInner,
};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Registers,
    /// Workgroup memory, with a word for each scalar.
    Shared,
    /// The buffer of this global, in bytes.
    Buffer(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pointer {
    space: Space,
    pub offset: u32,
    /// A further offset, for each lane.
    varying: Option<Reg>,
}

impl Pointer {
    pub fn to(space: Space, offset: u32) -> Self {
        Self { space, offset, varying: None }
    }

    /// The address, if it is known to be the same in every lane.
    fn shared_address(self, machine: &Machine) -> Option<u32> {
        Some(self.offset + self.varying.map_or(Some(0), |reg| machine.shared_word(reg))?)
    }

    fn address(self, machine: &Machine, lane: usize) -> u32 {
        self.offset + self.varying.map_or(0, |reg| machine.get(reg, lane))
    }
}

/// A word of workgroup memory, and who touched it since the last barrier.
#[derive(Clone, Default)]
pub struct SharedWord {
    value: u32,
    phase: u32,
    writer: Option<usize>,
    readers: [Option<usize>; 2],
}

/// Reads a word of workgroup memory, and first writes it if there is a `new` value.
fn touch(machine: &mut Machine, address: u32, lane: usize, new: Option<u32>, span: Span) -> Compiled<u32> {
    let word = &mut machine.shared[address as usize];
    if word.phase != machine.phase {
        *word = SharedWord { value: word.value, phase: machine.phase, ..Default::default() };
    }
    let other = |lanes: &[Option<usize>]| lanes.iter().flatten().copied().find(|other| *other != lane);
    let rival =
        other(&[word.writer]).map(|lane| (lane, "wrote")).or(new.and(other(&word.readers)).map(|lane| (lane, "read")));
    if let Some((rival, did)) = rival {
        let does = if new.is_some() { "writes" } else { "reads" };
        let message =
            format!("a race: this {does} workgroup memory that local invocation {rival} {did} since the last barrier");
        return fault(span, lane, message, "put a `workgroupBarrier()` between the two, or use an atomic");
    }
    match new {
        Some(new) => (word.value, word.writer) = (new, Some(lane)),
        None => word.readers[usize::from(word.readers[0].is_some_and(|first| first != lane))] = Some(lane),
    }
    Ok(word.value)
}

fn update(word: &AtomicU32, change: impl Fn(u32) -> u32) -> u32 {
    let (Ok(old) | Err(old)) = word.fetch_update(Relaxed, Relaxed, |old| Some(change(old)));
    old
}

impl<'c> Compiler<'c> {
    fn count(&self, size: ArraySize) -> Option<u32> {
        match size {
            ArraySize::Constant(count) => Some(count.get()),
            ArraySize::Pending(handle) => Some(self.cpu.overrides[handle.index()]),
            ArraySize::Dynamic => None,
        }
    }

    /// The scalars in a value of this type.
    pub fn words(&self, ty: Handle<Type>) -> usize {
        match self.module.types[ty].inner {
            TypeInner::Vector { size, .. } => size as usize,
            TypeInner::Matrix { columns, rows, .. } => columns as usize * rows as usize,
            TypeInner::Array { base, size, .. } => self.words(base) * self.count(size).unwrap_or(0) as usize,
            TypeInner::Struct { ref members, .. } => members.iter().map(|member| self.words(member.ty)).sum(),
            _ => 1,
        }
    }

    /// The byte offset of each scalar in a value, and whether it is an `f16`.
    fn layout(&self, inner: &TypeInner, start: u32, found: &mut Vec<(u32, bool)>) {
        match *inner {
            TypeInner::Struct { ref members, .. } => members
                .iter()
                .for_each(|member| self.layout(&self.module.types[member.ty].inner, start + member.offset, found)),
            _ => match self.elements(inner) {
                Some((element, count, _, stride)) => {
                    (0..count.unwrap_or(0)).for_each(|index| self.layout(&element, start + index * stride, found))
                }
                None => found.push((start, inner.scalar_width() == Some(2))),
            },
        }
    }

    /// For what can be indexed: the element, how many there are, and its words and its bytes.
    fn elements(&self, inner: &TypeInner) -> Option<(TypeInner, Option<u32>, u32, u32)> {
        Some(match *inner {
            TypeInner::Vector { size, scalar } => {
                (TypeInner::Scalar(scalar), Some(size as u32), 1, scalar.width.into())
            }
            TypeInner::Matrix { columns, rows, scalar } => (
                TypeInner::Vector { size: rows, scalar },
                Some(columns as u32),
                rows as u32,
                (rows as u32).next_power_of_two() * u32::from(scalar.width),
            ),
            TypeInner::Array { base, size, stride } => {
                (self.module.types[base].inner.clone(), self.count(size), self.words(base) as u32, stride)
            }
            _ => return None,
        })
    }

    /// The type of `handle`, or of what it points to.
    fn pointee(&self, handle: Handle<Expression>) -> TypeInner {
        let inner = self.inner(handle);
        inner.pointer_base_type().map_or(inner.clone(), |base| base.inner_with(&self.module.types).clone())
    }

    pub fn global(&mut self, handle: Handle<GlobalVariable>) -> Compiled<Value> {
        if let Some(known) = self.globals.get(&handle) {
            return Ok(known.clone());
        }
        let (global, span) = (&self.module.global_variables[handle], self.module.global_variables.get_span(handle));
        let value = match global.space {
            AddressSpace::Private => {
                let regs = self.allocate(self.words(global.ty));
                let start = global.init.map_or(Vec::new(), |init| self.evaluate(&self.module.global_expressions[init]));
                self.variables.extend(regs.iter().copied().zip(start.into_iter().chain(std::iter::repeat(0))));
                Value::Pointer(Pointer::to(Space::Registers, regs[0].0))
            }
            AddressSpace::WorkGroup => {
                let start = self.shared_words;
                self.shared_words += self.words(global.ty);
                if self.shared_words > 1 << 20 {
                    return unsupported(span, "room for this much workgroup memory");
                }
                Value::Pointer(Pointer::to(Space::Shared, start as u32))
            }
            AddressSpace::Handle => {
                self.check_handle(handle, span)?;
                Value::Handle(handle)
            }
            _ if self.cpu.resources.buffers[handle.index()].is_empty() => {
                return fault(
                    span,
                    usize::MAX,
                    format!(
                        "the buffer `{}` is used, and has not been set",
                        global.name.as_deref().unwrap_or_default()
                    ),
                    "give its bytes with `set_buffer`",
                );
            }
            _ => Value::Pointer(Pointer::to(Space::Buffer(handle.index()), 0)),
        };
        Ok(self.globals.entry(handle).or_insert(value).clone())
    }

    fn pointer(&mut self, handle: Handle<Expression>) -> Compiled<Pointer> {
        match self.value(handle)? {
            Value::Pointer(pointer) => Ok(pointer),
            _ => unsupported(self.frame.span, "such pointer"),
        }
    }

    /// Buffers are fixed while a program runs, so a runtime length is known when compiling it.
    fn runtime_length(&self, pointer: Pointer, stride: u32) -> u32 {
        let Space::Buffer(buffer) = pointer.space else { return 0 };
        (4 * self.cpu.resources.buffers[buffer].len() as u32).saturating_sub(pointer.offset) / stride
    }

    pub fn array_length(&mut self, array: Handle<Expression>) -> Compiled<Reg> {
        let (pointer, stride) =
            (self.pointer(array)?, self.elements(&self.pointee(array)).map_or(1, |(.., stride)| stride));
        Ok(self.constant(self.runtime_length(pointer, stride)))
    }

    /// A field or an element of a value or a place, at a constant index or a computed one.
    pub fn part(&mut self, base: Handle<Expression>, index: Result<u32, Handle<Expression>>) -> Compiled<Value> {
        let (whole, inner) = (self.value(base)?, self.pointee(base));
        let (count, words, bytes, fixed) = match (&inner, self.elements(&inner), index) {
            (TypeInner::Struct { members, .. }, _, Ok(index)) => {
                let (before, member) = (&members[..index as usize], &members[index as usize]);
                (
                    None,
                    self.words(member.ty) as u32,
                    0,
                    Some((before.iter().map(|member| self.words(member.ty) as u32).sum(), member.offset)),
                )
            }
            (_, Some((_, count, words, bytes)), _) => (
                count,
                words,
                bytes,
                index.ok().filter(|index| Some(*index) < count).map(|index| (index * words, index * bytes)),
            ),
            _ => return unsupported(self.frame.span, "binding arrays"),
        };
        let pointer = match (&whole, fixed) {
            (Value::Words(regs), Some((start, _))) => {
                return Ok(Value::Words(regs[start as usize..][..words as usize].into()));
            }
            (Value::Pointer(pointer), _) => *pointer,
            (Value::Words(regs), None) if regs.is_sorted_by(|a, b| a.0 + 1 == b.0) => {
                self.tracking.need(regs);
                Pointer::to(Space::Registers, regs[0].0)
            }
            _ => {
                let regs = self.operand(base)?;
                let spilled = self.allocate(regs.len());
                self.copy(&spilled, &regs);
                self.tracking.need(&spilled);
                Pointer::to(Space::Registers, spilled[0].0)
            }
        };
        let in_bytes = matches!(pointer.space, Space::Buffer(_));
        if let Some((words, bytes)) = fixed {
            return Ok(Value::Pointer(Pointer {
                offset: pointer.offset + if in_bytes { bytes } else { words },
                ..pointer
            }));
        }
        let (index, is_signed) = match index {
            Ok(index) => (self.constant(index), false),
            Err(index) => (self.operand(index)?[0], self.scalar(index).kind == ScalarKind::Sint),
        };
        let (count, stride) =
            (count.unwrap_or_else(|| self.runtime_length(pointer, bytes)), if in_bytes { bytes } else { words });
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
        let pointer = Pointer { varying: Some(to), ..pointer };
        Ok(match whole {
            Value::Words(_) => {
                Value::Words(self.transfer(pointer, (0..words).map(|word| (word, false)).collect(), None, false))
            }
            _ => Value::Pointer(pointer),
        })
    }

    pub fn load(&mut self, place: Handle<Expression>) -> Compiled<Vec<Reg>> {
        self.access(place, None)
    }

    pub fn store(&mut self, place: Handle<Expression>, value: Handle<Expression>) -> Compiled<()> {
        let value = self.words_of(value)?;
        self.access(place, Some(value)).map(drop)
    }

    fn access(&mut self, place: Handle<Expression>, stored: Option<Vec<Reg>>) -> Compiled<Vec<Reg>> {
        let (pointer, inner, mut offsets) = (self.pointer(place)?, self.pointee(place), Vec::new());
        self.layout(&inner, 0, &mut offsets);
        if !matches!(pointer.space, Space::Buffer(_)) {
            offsets = (0..offsets.len() as u32).map(|word| (word, false)).collect();
        }
        Ok(self.transfer(pointer, offsets, stored, matches!(inner, TypeInner::Atomic(_))))
    }

    /// Stores registers at `offsets` from `pointer`, or else loads new ones.
    fn transfer(
        &mut self,
        pointer: Pointer,
        offsets: Vec<(u32, bool)>,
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
                self.tracking.expose(Reg(pointer.offset));
                if is_store {
                    self.tracking.forget();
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
                let words = &self.cpu.resources.buffers[buffer];
                return offsets
                    .into_iter()
                    .map(|(offset, is_half)| self.constant(buffer_word(words, pointer.offset + offset, is_half, None)))
                    .collect();
            }
            _ => {}
        }
        self.tracking.need(stored.as_deref().unwrap_or_default());
        let regs = stored.unwrap_or_else(|| self.allocate(offsets.len()));
        let parts: Vec<_> = regs.iter().copied().zip(offsets).collect();
        self.push(move |machine| {
            if let (Space::Registers, false, Some(start)) = (pointer.space, is_store, pointer.shared_address(machine)) {
                parts.iter().for_each(|&(reg, (offset, _))| machine.copy(reg, Reg(start + offset)));
                return Ok(());
            }
            machine.each_active(|machine, lane| {
                let start = pointer.address(machine, lane);
                for &(reg, (offset, is_half)) in &parts {
                    let (address, new) = (start + offset, is_store.then(|| machine.get::<u32>(reg, lane)));
                    let value = match pointer.space {
                        Space::Registers => new
                            .inspect(|new| machine.set(Reg(address), lane, *new))
                            .unwrap_or_else(|| machine.get(Reg(address), lane)),
                        Space::Shared if is_atomic => {
                            let word = &mut machine.shared[address as usize].value;
                            *word = new.unwrap_or(*word);
                            *word
                        }
                        Space::Shared => touch(machine, address, lane, new, span)?,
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
    ) -> Compiled<()> {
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
                let (value, address) = (machine.get::<u32>(value, lane), pointer.address(machine, lane) as usize);
                let is_kept = |old| {
                    machine.get(HELPER, lane)
                        || expected.is_some_and(|expected| machine.get::<u32>(expected, lane) != old)
                };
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
                    Space::Buffer(buffer) => update(&machine.resources.buffers[buffer][address / 4], change),
                    _ => {
                        let new = change(machine.shared[address].value);
                        std::mem::replace(&mut machine.shared[address].value, new)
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

/// Reads the scalar at a byte of a buffer, or writes a `new` one.
fn buffer_word(buffer: &[AtomicU32], address: u32, is_half: bool, new: Option<u32>) -> u32 {
    let (word, shift) = (&buffer[address as usize / 4], address % 4 * 8);
    match (new, is_half) {
        (None, false) => word.load(Relaxed),
        (None, true) => f16::from_bits((word.load(Relaxed) >> shift) as u16).to_f32().word(),
        (Some(new), false) => {
            word.store(new, Relaxed);
            new
        }
        (Some(new), true) => update(word, |old| {
            old & !(0xffff << shift) | u32::from(f16::from_f32(f32::from_word(new)).to_bits()) << shift
        }),
    }
}
