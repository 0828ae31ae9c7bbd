//! The registers of many invocations that run in lockstep.
//!
//! A register holds one 32-bit word for each lane. A shader never recurses, so every expression and
//! variable has registers of its own. An operation with no effect ignores the mask, and skips only
//! the chunks in which no lane is active. A value that all lanes share, such as a loop's counter,
//! is computed once.
//!
//! A loop over rows is compiled for each width of vector, and runs with the widest that the processor has. A function
//! that is not inlined into it would keep the narrowest, which is why this file forces inlining and has plain loops.

use super::fault::{Outcome, fault};
use super::races::Actor;
use super::resources::Resources;
use super::word::Word;
use super::workgroup::WorkgroupMemory;
use fearless_simd::{Level, Simd, dispatch};
use naga::Span;
use std::array::from_fn;

/// Lanes that are worked on together: four quads.
pub const CHUNK: usize = 16;

pub type Row = [u32; CHUNK];
pub type Op = Box<dyn Fn(&mut Machine) -> Outcome + Send + Sync>;

/// A row that fills one line of the cache.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line(Row);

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
    /// A shared row for each register, then the rows of each home.
    rows: Vec<Line>,
    slots: Vec<Slot>,
    /// The first row of each register's home.
    homes: Vec<u32>,
    vectors: Level,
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

/// The words of one lane.
#[inline(always)]
pub fn lane_of<const N: usize>(rows: [&Row; N], lane: usize) -> [u32; N] {
    let mut words = [0; N];
    for index in 0..N {
        words[index] = rows[index][lane];
    }
    words
}

#[inline(always)]
pub fn lanewise<const N: usize>(rows: [&Row; N], each: impl Fn([u32; N]) -> u32) -> Row {
    let mut row = [0; CHUNK];
    for (lane, word) in row.iter_mut().enumerate() {
        *word = each(lane_of(rows, lane));
    }
    row
}

/// An operation that runs with the widest vectors that the processor has. Only what is inlined into it does.
pub fn widest(op: impl Fn(&mut Machine) + Send + Sync + 'static) -> Op {
    dispatch!(Level::new(), simd => Box::new(move |machine: &mut Machine| {
        simd.vectorize(#[inline(always)] || op(machine));
        Ok(())
    }) as Op)
}

impl<'r> Machine<'r> {
    pub fn new(homes: &[u32], lanes: usize, resources: &'r Resources) -> Self {
        let (registers, chunks) = (homes.len() as u32, lanes.div_ceil(CHUNK) as u32);
        let homes: Vec<_> = homes.iter().map(|home| registers + home * chunks).collect();
        Self {
            rows: vec![Line([0; CHUNK]); homes.iter().max().map_or(0, |last| last + chunks) as usize],
            slots: (0..registers).map(|first| Slot { first, chunk_mask: 0 }).collect(),
            homes,
            vectors: Level::new(),
            active: 0,
            chunks,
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
        T::from_word(self.rows[self.slots[reg.0 as usize].row((lane / CHUNK) as u32)].0[lane % CHUNK])
    }

    /// The word that all lanes have, if that is known.
    #[inline(always)]
    pub fn shared_word(&self, reg: Reg) -> Option<u32> {
        (self.slots[reg.0 as usize].chunk_mask == 0).then(|| self.rows[reg.0 as usize].0[0])
    }

    /// The same for several registers.
    #[inline(always)]
    pub fn shared_words<const N: usize>(&self, regs: [Reg; N]) -> Option<[u32; N]> {
        let is_shared = regs.iter().all(|reg| self.slots[reg.0 as usize].chunk_mask == 0);
        is_shared.then(|| regs.map(|reg| self.rows[reg.0 as usize].0[0]))
    }

    /// Moves `reg` to the rows of its home, which the caller fills.
    #[inline(always)]
    fn unshare(&mut self, reg: Reg) -> Slot {
        let slot = Slot { first: self.homes[reg.0 as usize], chunk_mask: !0 };
        self.slots[reg.0 as usize] = slot;
        slot
    }

    /// The same, keeping its value.
    #[inline(always)]
    fn spread(&mut self, reg: Reg) -> Slot {
        let (shared, slot) = (self.shared_word(reg), self.unshare(reg));
        if let Some(word) = shared {
            self.rows[slot.row(0)..slot.row(self.chunks)].fill(Line([word; CHUNK]));
        }
        slot
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, lane: usize, value: impl Word) {
        let row = self.spread(reg).row((lane / CHUNK) as u32);
        self.rows[row].0[lane % CHUNK] = value.word();
    }

    /// Sets `reg` in every lane, and in those that pad the last chunk.
    pub fn set_lanes(&mut self, reg: Reg, word: impl Fn(usize) -> u32) {
        let slot = self.unshare(reg);
        let words = self.rows[slot.row(0)..slot.row(self.chunks)].iter_mut().flat_map(|line| &mut line.0);
        words.enumerate().for_each(|(lane, each)| *each = word(lane));
    }

    #[inline(always)]
    pub fn fill(&mut self, reg: Reg, word: u32) {
        self.slots[reg.0 as usize] = Slot { first: reg.0, chunk_mask: 0 };
        self.rows[reg.0 as usize] = Line([word; CHUNK]);
    }

    #[inline(always)]
    pub fn copy(&mut self, to: Reg, from: Reg) {
        match self.shared_word(from) {
            Some(word) => self.fill(to, word),
            None => self.map_lanes(to, [from], |[word]| word),
        }
    }

    /// Sets `to` from `from` in each live chunk. The others keep their value if `to` is in `from`.
    #[inline(always)]
    pub fn map_rows<const N: usize>(&mut self, to: Reg, from: [Reg; N], each: impl Fn([&Row; N]) -> Row) {
        let to = if from.contains(&to) { self.spread(to) } else { self.unshare(to) };
        let mut slots = [to; N];
        for index in 0..N {
            slots[index] = self.slots[from[index].0 as usize];
        }
        let rows = &mut self.rows[..];
        for &chunk in &self.live {
            let mut operands = [&[0; CHUNK]; N];
            for index in 0..N {
                operands[index] = &rows[slots[index].row(chunk)].0;
            }
            rows[to.row(chunk)].0 = each(operands);
        }
    }

    /// The same, where a lane depends on no other.
    #[inline(always)]
    pub fn map_lanes<const N: usize>(&mut self, to: Reg, from: [Reg; N], each: impl Fn([u32; N]) -> u32) {
        self.map_rows(
            to,
            from,
            #[inline(always)]
            |rows| lanewise(rows, &each),
        );
    }

    /// Combines two masks in every chunk.
    pub fn mask(&mut self, to: Reg, from: [Reg; 2], each: impl Fn(u32, u32) -> u32) {
        let ([a, b], slot) = (from.map(|reg| self.slots[reg.0 as usize]), self.unshare(to));
        let (rows, chunks) = (&mut self.rows[..], self.chunks);
        if to != ACTIVE {
            return dispatch!(self.vectors, _ => for chunk in 0..chunks {
                rows[slot.row(chunk)].0 = lanewise([&rows[a.row(chunk)].0, &rows[b.row(chunk)].0], |[a, b]| each(a, b));
            });
        }
        self.live.resize(chunks as usize, 0);
        let live = &mut self.live[..];
        let found;
        (self.active, found) = dispatch!(self.vectors, _ => {
            let (mut counts, mut found) = ([0; CHUNK], 0);
            for chunk in 0..chunks {
                let row = lanewise([&rows[a.row(chunk)].0, &rows[b.row(chunk)].0], |[a, b]| each(a, b));
                rows[slot.row(chunk)].0 = row;
                counts = lanewise([&counts, &row], |[count, active]| count.wrapping_sub(active));
                // Which chunks are live is hard to predict, so this does not branch.
                live[found] = chunk;
                found += usize::from(row.iter().fold(false, |any, active| any | (*active != 0)));
            }
            (counts.iter().sum(), found)
        });
        self.live.truncate(found);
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
        self.copy_mask(ACTIVE, ACTIVE);
    }

    /// In how many active lanes the `bool` in `reg` is true.
    pub fn count_active(&self, reg: Reg) -> u32 {
        let [active, truth] = [ACTIVE, reg].map(|reg| self.slots[reg.0 as usize]);
        let rows = &self.rows[..];
        dispatch!(self.vectors, _ => {
            let mut counts = [0; CHUNK];
            for &chunk in &self.live {
                let operands = [&counts, &rows[active.row(chunk)].0, &rows[truth.row(chunk)].0];
                counts = lanewise(operands, |[count, active, truth]| count.wrapping_sub(active & truth));
            }
            counts.iter().sum()
        })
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

    /// Runs a body from which lanes return at different times, keeping them in `callers` meanwhile.
    pub fn call(&mut self, body: &[Op], callers: Reg) -> Outcome {
        self.copy_mask(callers, ACTIVE);
        self.run(body)?;
        self.copy_mask(ACTIVE, callers);
        Ok(())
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
