//! Lets registers whose lives do not overlap keep their rows in one home, so that a program fits the cache.
//!
//! This is linear scan register allocation. Operations run in the order in which they are compiled, but for loops and
//! routines. So a life that reaches into a loop lasts until that ends, and each routine has homes of its own.

use crate::cpu::machine::Reg;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy)]
enum Life {
    Unseen,
    /// Something that is not followed here reads or writes it.
    Whole,
    Between {
        routine: u32,
        start: u32,
        end: u32,
    },
}

struct OpenLoop {
    start: u32,
    /// The registers from before it that it uses.
    carried: Vec<Reg>,
}

#[derive(Default)]
pub struct Lives {
    lives: Vec<Life>,
    clock: u32,
    /// When the routine being compiled began, which names it.
    routine: u32,
    loops: Vec<OpenLoop>,
    /// When each register is set again, in order.
    rewrites: FxHashMap<Reg, Vec<u32>>,
}

impl Lives {
    fn life(&mut self, reg: Reg) -> &mut Life {
        let index = reg.0 as usize;
        self.lives.resize(self.lives.len().max(index + 1), Life::Unseen);
        &mut self.lives[index]
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    /// Notes an operation that sets `to` from `from`.
    pub fn operation(&mut self, to: Reg, from: &[Reg]) {
        let (now, routine) = (self.tick(), self.routine);
        match self.life(to) {
            life @ Life::Unseen => *life = Life::Between { routine, start: now, end: now },
            _ => self.rewrites.entry(to).or_default().push(now),
        }
        from.iter().chain([&to]).for_each(|reg| self.prolong(*reg));
    }

    fn prolong(&mut self, reg: Reg) {
        let (now, current) = (self.clock, self.routine);
        let start = match self.life(reg) {
            Life::Between { routine, start, end } if *routine == current => {
                *end = now;
                *start
            }
            life => return *life = Life::Whole,
        };
        if let Some(outermost) = self.loops.iter_mut().find(|open| open.start > start) {
            outermost.carried.push(reg);
        }
    }

    /// Whether `variable` keeps its value for as long as its `copy` is used.
    pub fn outlasts(&self, variable: Reg, copy: Reg) -> bool {
        let [Some(Life::Between { .. }), Some(&Life::Between { start, end, .. })] =
            [variable, copy].map(|reg| self.lives.get(reg.0 as usize))
        else {
            return false;
        };
        let rewrites = self.rewrites.get(&variable).map_or(&[][..], Vec::as_slice);
        rewrites.get(rewrites.partition_point(|time| *time < start)).is_none_or(|next| *next > end)
    }

    /// Gives `reg` a home of its own.
    pub fn keep(&mut self, reg: Reg) {
        *self.life(reg) = Life::Whole;
    }

    pub fn open_loop(&mut self) {
        let start = self.tick();
        self.loops.push(OpenLoop { start, carried: Vec::new() });
    }

    pub fn close_loop(&mut self) {
        self.tick();
        self.loops.pop().into_iter().flat_map(|closed| closed.carried).for_each(|reg| self.prolong(reg));
    }

    /// [`Self::close_routine`] takes what this returns.
    pub fn open_routine(&mut self) -> u32 {
        let routine = self.tick();
        std::mem::replace(&mut self.routine, routine)
    }

    pub fn close_routine(&mut self, outer: u32) {
        self.routine = outer;
    }

    /// The home of each of this many registers. Homes are numbered from zero, with no gap.
    pub fn homes(&self, registers: u32) -> Vec<u32> {
        let (mut homes, mut fresh, mut bounded) = (vec![0; registers as usize], 0.., Vec::new());
        for (reg, home) in homes.iter_mut().enumerate() {
            match self.lives.get(reg) {
                Some(&Life::Between { routine, start, end }) => bounded.push((routine, start, end, reg)),
                _ => *home = fresh.next().unwrap_or_default(),
            }
        }
        bounded.sort_unstable();
        for lives in bounded.chunk_by(|one, next| one.0 == next.0) {
            // The home that was left last is taken first, since it is the likeliest to be in the cache.
            let (mut taken, mut free) = (BinaryHeap::new(), Vec::new());
            for &(_, start, end, reg) in lives {
                while let Some(&Reverse((_, home))) = taken.peek().filter(|Reverse((end, _))| *end < start) {
                    free.push(home);
                    taken.pop();
                }
                homes[reg] = free.pop().or_else(|| fresh.next()).unwrap_or_default();
                taken.push(Reverse((end, homes[reg])));
            }
        }
        homes
    }
}
