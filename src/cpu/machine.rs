//! The registers of many invocations that run in lockstep.
//!
//! A register holds one 32-bit word for each lane. A shader never recurses, so every expression and
//! variable has registers of its own. An operation with no effect ignores the mask, and skips only
//! the chunks in which no lane is active. A value that all lanes share, such as a loop's counter,
//! is computed once.

use super::Resources;
use super::memory::SharedWord;
use std::array::from_fn;

/// Lanes that are worked on together: four quads.
pub const CHUNK: usize = 16;

pub type Row = [u32; CHUNK];
pub type Op = Box<dyn Fn(&mut Machine) -> Outcome + Send + Sync>;
pub type Outcome = Result<(), Box<Fault>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reg(pub u32);

/// The lanes that run the current statement.
pub const ACTIVE: Reg = Reg(0);
/// The lanes whose writes are dropped: fragments that are uncovered or discarded.
pub const HELPER: Reg = Reg(1);
pub const FIRST_FREE: u32 = 2;

pub struct Fault {
    pub span: naga::Span,
    pub lane: usize,
    pub message: String,
    pub help: &'static str,
}

pub fn fault<T>(span: naga::Span, lane: usize, message: String, help: &'static str) -> Result<T, Box<Fault>> {
    Err(Box::new(Fault { span, lane, message, help }))
}

/// A scalar in a register. `true` has every bit set, so that it serves as a mask, and an `f16` is
/// held as the `f32` of the same value.
pub trait Word: Copy + 'static {
    fn from_word(word: u32) -> Self;
    fn word(self) -> u32;
}

macro_rules! words {
    ($($ty:ty, $from:expr, $to:expr;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn from_word(word: u32) -> Self { $from(word) }
            #[inline(always)]
            fn word(self) -> u32 { $to(self) }
        }
    )*};
}

words! {
    u32, std::convert::identity, std::convert::identity;
    i32, u32::cast_signed, i32::cast_unsigned;
    f32, f32::from_bits, f32::to_bits;
    bool, |word| word != 0, |truth| u32::from(truth).wrapping_neg();
}

/// What is known of a register.
#[derive(Clone, Copy)]
enum State {
    /// Its rows hold it.
    Varying,
    /// Every lane has this word, and the rows are out of date.
    Shared(u32),
    /// Every lane has this word, and so do the rows.
    Filled(u32),
}

pub struct Machine<'r> {
    rows: Vec<Row>,
    states: Vec<State>,
    /// How many lanes are active.
    pub active: u32,
    chunks: usize,
    /// The chunks that have an active lane.
    live: Vec<usize>,
    pub resources: &'r Resources,
    pub shared: Vec<SharedWord>,
    /// How many barriers have passed, from 1.
    pub phase: u32,
    /// The loop iterations left.
    pub fuel: u64,
    /// Whether each four lanes are a quad of fragments.
    pub in_quads: bool,
}

impl<'r> Machine<'r> {
    pub fn new(registers: u32, lanes: usize, resources: &'r Resources) -> Self {
        let chunks = lanes.div_ceil(CHUNK);
        Self {
            rows: vec![[0; CHUNK]; registers as usize * chunks],
            states: vec![State::Varying; registers as usize],
            active: 0,
            chunks,
            live: Vec::new(),
            resources,
            shared: Vec::new(),
            phase: 1,
            fuel: 0,
            in_quads: false,
        }
    }

    #[inline(always)]
    fn at(&self, reg: Reg, chunk: usize) -> usize {
        reg.0 as usize * self.chunks + chunk
    }

    #[inline(always)]
    pub fn get<T: Word>(&self, reg: Reg, lane: usize) -> T {
        T::from_word(self.shared_word(reg).unwrap_or_else(|| self.rows[self.at(reg, lane / CHUNK)][lane % CHUNK]))
    }

    /// The word that all lanes have, if that is known.
    #[inline(always)]
    pub fn shared_word(&self, reg: Reg) -> Option<u32> {
        match self.states[reg.0 as usize] {
            State::Varying => None,
            State::Shared(word) | State::Filled(word) => Some(word),
        }
    }

    /// Brings the rows of `reg` up to date.
    #[inline(always)]
    fn spread(&mut self, reg: Reg) {
        if let State::Shared(word) = self.states[reg.0 as usize] {
            let start = self.at(reg, 0);
            self.rows[start..start + self.chunks].fill([word; CHUNK]);
            self.states[reg.0 as usize] = State::Filled(word);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, reg: Reg, lane: usize, value: impl Word) {
        self.spread(reg);
        self.states[reg.0 as usize] = State::Varying;
        let at = self.at(reg, lane / CHUNK);
        self.rows[at][lane % CHUNK] = value.word();
    }

    #[inline(always)]
    pub fn fill(&mut self, reg: Reg, word: u32) {
        if self.shared_word(reg) != Some(word) {
            self.states[reg.0 as usize] = State::Shared(word);
        }
    }

    pub fn copy(&mut self, to: Reg, from: Reg) {
        match self.shared_word(from) {
            Some(word) => self.fill(to, word),
            None => self.map_rows(to, [from], |[row]| *row),
        }
    }

    /// Sets `to` from `from` in each live chunk.
    #[inline(always)]
    pub fn map_rows<const N: usize>(&mut self, to: Reg, from: [Reg; N], each: impl Fn([&Row; N]) -> Row) {
        from.into_iter().for_each(|reg| self.spread(reg));
        self.states[to.0 as usize] = State::Varying;
        let (to, from) = (self.at(to, 0), from.map(|reg| self.at(reg, 0)));
        for &chunk in &self.live {
            self.rows[to + chunk] = each(from_fn(|index| &self.rows[from[index] + chunk]));
        }
    }

    /// Combines two masks in every chunk.
    pub fn mask(&mut self, to: Reg, from: [Reg; 2], each: impl Fn(u32, u32) -> u32) {
        from.into_iter().for_each(|reg| self.spread(reg));
        self.states[to.0 as usize] = State::Varying;
        for chunk in 0..self.chunks {
            let ([a, b], to) = (from.map(|reg| self.rows[self.at(reg, chunk)]), self.at(to, chunk));
            self.rows[to] = from_fn(|lane| each(a[lane], b[lane]));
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

    pub fn stop(&mut self) {
        self.fill(ACTIVE, 0);
        self.active = 0;
        self.live.clear();
    }

    /// Makes the first `count` lanes active, and none a helper.
    pub fn start(&mut self, count: usize) {
        self.stop();
        self.fill(HELPER, 0);
        (0..count).for_each(|lane| self.set(ACTIVE, lane, true));
        self.find_live();
    }

    fn find_live(&mut self) {
        self.spread(ACTIVE);
        self.live.clear();
        self.active = 0;
        for (chunk, row) in self.rows[..self.chunks].iter().enumerate() {
            let count: u32 = row.iter().fold(0, |count, lane| count.wrapping_sub(*lane));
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
            let first = self.live[index] * CHUNK;
            for lane in first..first + CHUNK {
                if self.get(ACTIVE, lane) {
                    each(self, lane)?;
                }
            }
        }
        Ok(())
    }

    pub fn run(&mut self, block: &[Op]) -> Outcome {
        for op in block {
            if self.is_idle() {
                break;
            }
            op(self)?;
        }
        Ok(())
    }
}
