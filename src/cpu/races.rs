//! The race detector for the buffers of a kernel's step.
//!
//! Nothing orders the trips of a step, so two of them race if they use one scalar, either writes it, and they are not
//! both atomic. Each scalar has a *shadow cell*, which remembers two of its users. Two suffice, since at least one of
//! them is not the next.

use super::fault::{Outcome, fault};
use naga::Span;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

/// The cells behind one lock. A page that no one touches is never allocated.
const PAGE: usize = 256;

/// What a step's buffers are watched with.
#[derive(Clone, Debug)]
pub struct Watch {
    /// By the index of the global. Globals on one slot share theirs, and one that the step does not write has none.
    pub shadows: Vec<Option<Arc<Shadow>>>,
    /// The functions of which one call is one trip.
    pub trips: Vec<naga::Handle<naga::Function>>,
}

/// Who is running in a lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Actor {
    /// Its index in the whole dispatch.
    pub invocation: u32,
    /// The number of its present trip plus one, or 0 between trips.
    pub trip: u32,
}

impl Actor {
    /// What an invocation does outside its trips is ordered with all of them.
    fn is_rival_of(self, other: Self) -> bool {
        self.invocation != other.invocation || self.trip != other.trip && self.trip != 0 && other.trip != 0
    }
}

impl fmt::Display for Actor {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.trip.checked_sub(1) {
            Some(trip) => write!(formatter, "trip {trip}"),
            None => write!(formatter, "invocation {}", self.invocation),
        }
    }
}

/// A way to use a scalar. As bits, these make sets.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Access {
    Read = 1,
    Write = 2,
    AtomicRead = 4,
    AtomicWrite = 8,
}

impl Access {
    pub fn new(writes: bool, is_atomic: bool) -> Self {
        match (writes, is_atomic) {
            (false, false) => Self::Read,
            (true, false) => Self::Write,
            (false, true) => Self::AtomicRead,
            (true, true) => Self::AtomicWrite,
        }
    }

    /// The set of those that race with it.
    fn conflicts(self) -> u8 {
        match self {
            Self::Read => WRITES,
            Self::Write => !0,
            Self::AtomicRead => Self::Write as u8,
            Self::AtomicWrite => Self::Read as u8 | Self::Write as u8,
        }
    }
}

const WRITES: u8 = Access::Write as u8 | Access::AtomicWrite as u8;

/// The first user of a scalar and the latest other one, each with its set of accesses.
#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    users: [Actor; 2],
    accesses: [u8; 2],
}

/// The cells of one buffer.
#[derive(Debug)]
pub struct Shadow {
    name: String,
    /// Bytes from one element to the next, if it is an array.
    stride: Option<u32>,
    words: usize,
    /// A cell for each word, and then one for the upper half of each, where scalars of 16 bits may lie.
    pages: Vec<Mutex<Vec<Cell>>>,
}

impl Shadow {
    pub fn new(name: String, stride: Option<u32>, words: usize) -> Self {
        let pages = (0..(2 * words).div_ceil(PAGE)).map(|_| Mutex::default()).collect();
        Self { name, stride, words, pages }
    }

    /// Notes an access to the scalar at a byte, and stops the program if it races with an earlier one.
    pub fn note(&self, address: u32, actor: Actor, access: Access, span: Span, lane: usize) -> Outcome {
        let index = address as usize / 4 + if address & 2 == 0 { 0 } else { self.words };
        let mut page = self.pages[index / PAGE].lock().unwrap_or_else(PoisonError::into_inner);
        if page.is_empty() {
            *page = [Cell::default(); PAGE].to_vec();
        }
        let Cell { users, accesses } = &mut page[index % PAGE];
        if accesses[0] == 0 || accesses[1] == 0 && users[0] == actor {
            users[0] = actor;
            accesses[0] |= access as u8;
            return Ok(());
        }
        for (rival, earlier) in users.iter().zip(*accesses) {
            if earlier & access.conflicts() != 0 && rival.is_rival_of(actor) {
                let message = self.describe(address, access, *rival, earlier & access.conflicts());
                return fault(span, lane, message, "this is a bug of naga-ts; please report it with this source");
            }
        }
        let own = usize::from(users[0] != actor);
        users[own] = actor;
        accesses[own] |= access as u8;
        Ok(())
    }

    fn describe(&self, address: u32, access: Access, rival: Actor, earlier: u8) -> String {
        let place = match self.stride {
            Some(stride) => format!("`{}[{}]`", self.name, address / stride),
            None => format!("byte {address} of `{}`", self.name),
        };
        let does = if access as u8 & WRITES == 0 { "reads" } else { "writes" };
        let did = if earlier & WRITES == 0 { "read" } else { "wrote" };
        format!("a race: this {does} {place}, which {rival} {did}")
    }
}
