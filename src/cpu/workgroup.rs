//! Workgroup memory, with a race detector.
//!
//! Barriers divide a run into phases. Two invocations race if they use one word in one phase, and
//! either of them writes it.

use super::fault::{Outcome, fault};
use naga::Span;

#[derive(Default)]
pub struct WorkgroupMemory {
    cells: Vec<Cell>,
    /// How many barriers have passed.
    phase: u32,
}

/// A word, and who used it in the last phase in which anyone did.
#[derive(Clone, Default)]
struct Cell {
    value: u32,
    phase: u32,
    writer: Option<usize>,
    /// Two suffice, since at least one of them is not the next writer.
    readers: [Option<usize>; 2],
}

impl WorkgroupMemory {
    /// Starts a workgroup with this many words, all zero.
    pub fn reset(&mut self, words: usize) {
        self.cells.clear();
        self.cells.resize(words, Cell::default());
        self.phase = 0;
    }

    pub fn barrier(&mut self) {
        self.phase += 1;
    }

    /// The word of an atomic, which cannot race.
    pub fn atomic(&mut self, address: u32) -> &mut u32 {
        &mut self.cells[address as usize].value
    }

    /// Changes an atomic of one word or two, and gives what it was.
    pub fn update(&mut self, address: u32, words: usize, change: impl Fn(u64) -> u64) -> u64 {
        let cells = &mut self.cells[address as usize..][..words];
        let old = cells.iter().rev().fold(0, |high, cell| high << 32 | u64::from(cell.value));
        let new = change(old);
        cells.iter_mut().zip([new, new >> 32]).for_each(|(cell, word)| cell.value = word as u32);
        old
    }

    /// Reads a word, and first writes it if there is a `new` value.
    pub fn access(&mut self, address: u32, lane: usize, new: Option<u32>, span: Span) -> Outcome<u32> {
        let cell = &mut self.cells[address as usize];
        if cell.phase != self.phase {
            *cell = Cell { value: cell.value, phase: self.phase, ..Cell::default() };
        }
        let other = |lanes: &[Option<usize>]| lanes.iter().flatten().copied().find(|other| *other != lane);
        let writer = other(&[cell.writer]).map(|lane| (lane, "wrote"));
        let reader = new.and(other(&cell.readers)).map(|lane| (lane, "read"));
        if let Some((rival, did)) = writer.or(reader) {
            let does = if new.is_some() { "writes" } else { "reads" };
            let message = format!(
                "a race: this {does} workgroup memory that local invocation {rival} {did} since the last barrier"
            );
            return fault(span, lane, message, "put a `workgroupBarrier()` between the two, or use an atomic");
        }
        match new {
            Some(new) => (cell.value, cell.writer) = (new, Some(lane)),
            None => cell.readers[usize::from(cell.readers[0].is_some_and(|first| first != lane))] = Some(lane),
        }
        Ok(cell.value)
    }
}
