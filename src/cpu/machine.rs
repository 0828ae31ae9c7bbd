//! The registers of many invocations that run in lockstep.
//!
//! A register holds one 32-bit word for each lane. A shader never recurses, so every expression and
//! variable has registers of its own. An operation with no effect ignores the mask, and skips only
//! the chunks in which no lane is active. A value that all lanes share, such as a loop's counter,
//! is computed once.

use super::fault::{Outcome, fault};
use super::races::Actor;
use super::resources::Resources;
use super::word::Word;
use super::workgroup::WorkgroupMemory;
use naga::Span;
use std::array::from_fn;

/// Lanes that are worked on together: four quads.
pub const CHUNK: usize = 16;

pub type Row = [u32; CHUNK];
pub type Op = Box<dyn Fn(&mut Machine) -> Outcome + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub u32);

/// The lanes that run the current statement.
pub const ACTIVE: Reg = Reg(0);
/// The lanes whose writes are dropped: fragments that are uncovered or discarded.
pub const HELPER: Reg = Reg(1);
pub const FIRST_FREE: u32 = 2;

/// A loop stops with this much work left and a call with none, so that an endless loop is named and not a call in it.
pub const SPARE_WORK: u64 = 100_000;

/// Where the rows of a register are.
#[derive(Clone, Copy)]
struct Slot {
    first: u32,
    /// Picks a chunk's row after the first: zero if all lanes share one word, and so one row.
    chunk_mask: u32,
}

pub struct Machine<'r> {
    /// A shared row for each register, then each register's own.
    rows: Vec<Row>,
    slots: Vec<Slot>,
    /// How many lanes are active.
    pub active: u32,
    chunks: u32,
    /// The chunks that have an active lane.
    live: Vec<u32>,
    pub resources: &'r Resources,
    pub workgroup: WorkgroupMemory,
    /// The loop iterations left.
    pub fuel: u64,
    /// The operations left, where a copy is one for each word. Iterations alone bound neither calls nor large bodies.
    pub work: u64,
    /// Whether each four lanes are a quad of fragments.
    pub in_quads: bool,
    /// Who runs in each lane of a dispatch.
    pub actors: Vec<Actor>,
}

impl Slot {
    #[inline(always)]
    fn row(self, chunk: u32) -> usize {
        (self.first + (chunk & self.chunk_mask)) as usize
    }
}

impl<'r> Machine<'r> {
    pub fn new(registers: u32, lanes: usize, resources: &'r Resources) -> Self {
        let chunks = lanes.div_ceil(CHUNK);
        Self {
            rows: vec![[0; CHUNK]; registers as usize * (chunks + 1)],
            slots: (0..registers).map(|first| Slot { first, chunk_mask: 0 }).collect(),
            active: 0,
            chunks: chunks as u32,
            live: Vec::new(),
            resources,
            workgroup: WorkgroupMemory::default(),
            fuel: 0,
            work: 0,
            in_quads: false,
            actors: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn get<T: Word>(&self, reg: Reg, lane: usize) -> T {
        T::from_word(self.rows[self.slots[reg.0 as usize].row((lane / CHUNK) as u32)][lane % CHUNK])
    }

    /// The word that all lanes have, if that is known.
    #[inline(always)]
    pub fn shared_word(&self, reg: Reg) -> Option<u32> {
        (self.slots[reg.0 as usize].chunk_mask == 0).then(|| self.rows[reg.0 as usize][0])
    }

    /// Moves `reg` to its own rows, which the caller fills.
    #[inline(always)]
    fn unshare(&mut self, reg: Reg) -> Slot {
        let slot = Slot { first: self.slots.len() as u32 + reg.0 * self.chunks, chunk_mask: !0 };
        self.slots[reg.0 as usize] = slot;
        slot
    }

    /// The same, keeping its value.
    #[inline(always)]
    fn spread(&mut self, reg: Reg) -> Slot {
        let (shared, slot) = (self.shared_word(reg), self.unshare(reg));
        if let Some(word) = shared {
            self.rows[slot.row(0)..slot.row(self.chunks)].fill([word; CHUNK]);
        }
        slot
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, lane: usize, value: impl Word) {
        let row = self.spread(reg).row((lane / CHUNK) as u32);
        self.rows[row][lane % CHUNK] = value.word();
    }

    /// Sets `reg` in every lane, and in those that pad the last chunk.
    pub fn set_lanes(&mut self, reg: Reg, word: impl Fn(usize) -> u32) {
        let slot = self.unshare(reg);
        let words = self.rows[slot.row(0)..slot.row(self.chunks)].as_flattened_mut();
        words.iter_mut().enumerate().for_each(|(lane, each)| *each = word(lane));
    }

    #[inline(always)]
    pub fn fill(&mut self, reg: Reg, word: u32) {
        self.slots[reg.0 as usize] = Slot { first: reg.0, chunk_mask: 0 };
        self.rows[reg.0 as usize] = [word; CHUNK];
    }

    #[inline(always)]
    pub fn copy(&mut self, to: Reg, from: Reg) {
        match self.shared_word(from) {
            Some(word) => self.fill(to, word),
            None => self.map_rows(to, [from], |[row]| *row),
        }
    }

    /// Sets `to` from `from` in each live chunk. The others keep their value if `to` is in `from`.
    #[inline(always)]
    pub fn map_rows<const N: usize>(&mut self, to: Reg, from: [Reg; N], each: impl Fn([&Row; N]) -> Row) {
        let to = if from.contains(&to) { self.spread(to) } else { self.unshare(to) };
        let from: [Slot; N] = from_fn(|index| self.slots[from[index].0 as usize]);
        let rows = &mut self.rows[..];
        for &chunk in &self.live {
            rows[to.row(chunk)] = each(from_fn(|index| &rows[from[index].row(chunk)]));
        }
    }

    /// Combines two masks in every chunk.
    pub fn mask(&mut self, to: Reg, from: [Reg; 2], each: impl Fn(u32, u32) -> u32) {
        let ([a, b], slot) = (from.map(|reg| self.slots[reg.0 as usize]), self.unshare(to));
        let rows = &mut self.rows[..];
        for chunk in 0..self.chunks {
            let (a, b) = (&rows[a.row(chunk)], &rows[b.row(chunk)]);
            rows[slot.row(chunk)] = from_fn(|lane| each(a[lane], b[lane]));
        }
        if to == ACTIVE {
            self.find_live();
        }
    }

    pub fn copy_mask(&mut self, to: Reg, from: Reg) {
        self.mask(to, [from; 2], |mask, _| mask);
    }

    /// Moves the active lanes to `waiting`.
    pub fn park(&mut self, waiting: Reg) {
        self.mask(waiting, [waiting, ACTIVE], |waiting, active| waiting | active);
        self.stop();
    }

    /// Makes the lanes in `waiting` active too.
    pub fn resume(&mut self, waiting: Reg) {
        if self.shared_word(waiting) != Some(0) {
            self.mask(ACTIVE, [ACTIVE, waiting], |active, waiting| active | waiting);
        }
    }

    pub fn stop(&mut self) {
        self.fill(ACTIVE, 0);
        self.active = 0;
        self.live.clear();
    }

    /// Makes the first `count` lanes active, and none a helper.
    pub fn start(&mut self, count: usize) {
        self.stop();
        self.fill(HELPER, 0);
        self.set_lanes(ACTIVE, |lane| (lane < count).word());
        self.find_live();
    }

    /// Numbers the lanes of a workgroup, from the invocation `first`.
    pub fn number_lanes(&mut self, first: u32, count: usize) {
        self.actors.clear();
        self.actors.extend((0..count as u32).map(|lane| Actor { invocation: first.wrapping_add(lane), trip: 0 }));
    }

    /// Notes that each active lane begins the trip whose number is in a register, or ends its trip.
    pub fn mark_trips(&mut self, number: Option<Reg>) -> Outcome {
        self.each_active(|machine, lane| {
            machine.actors[lane].trip = number.map_or(0, |number| machine.get::<u32>(number, lane).wrapping_add(1));
            Ok(())
        })
    }

    fn find_live(&mut self) {
        self.live.clear();
        self.active = 0;
        let slot = self.slots[ACTIVE.0 as usize];
        for chunk in 0..self.chunks {
            let count: u32 = self.rows[slot.row(chunk)].iter().fold(0, |count, lane| count.wrapping_sub(*lane));
            self.active += count;
            if count > 0 {
                self.live.push(chunk);
            }
        }
    }

    /// Stops the quads of which no fragment is left, since no one needs their help.
    pub fn drop_dead_quads(&mut self) {
        let any = |quad: &[u32]| quad.iter().fold(0, |any, helper| any | !helper);
        self.map_rows(ACTIVE, [ACTIVE, HELPER], |[active, helper]| {
            from_fn(|lane| active[lane] & any(&helper[lane & !3..][..4]))
        });
        self.find_live();
    }

    pub fn is_idle(&self) -> bool {
        self.live.is_empty()
    }

    #[inline(always)]
    pub fn each_active(&mut self, mut each: impl FnMut(&mut Self, usize) -> Outcome) -> Outcome {
        for index in 0..self.live.len() {
            let first = self.live[index] as usize * CHUNK;
            for lane in first..first + CHUNK {
                if self.get(ACTIVE, lane) {
                    each(self, lane)?;
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn spend(&mut self, operations: usize) {
        self.work = self.work.saturating_sub(operations as u64);
    }

    /// Stops the program at a loop or a call, which is `what`.
    #[cold]
    pub fn give_up(&mut self, span: Span, what: &str) -> Outcome {
        let message = format!("this {what} is still running at the step limit");
        self.each_active(|_, lane| fault(span, lane, message.clone(), "if it does end, raise the step limit"))
    }

    pub fn run(&mut self, block: &[Op]) -> Outcome {
        self.spend(block.len());
        for op in block {
            if self.is_idle() {
                break;
            }
            op(self)?;
        }
        Ok(())
    }
}
