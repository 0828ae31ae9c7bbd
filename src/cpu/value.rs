//! What an expression compiles to: registers, an address, or a resource.

use super::machine::{Machine, Reg};
use naga::{GlobalVariable, Handle};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Value {
    /// A register for each scalar, in order.
    Words(Vec<Reg>),
    Pointer(Pointer),
    /// A texture or a sampler.
    Handle(Handle<GlobalVariable>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Registers,
    /// With a word for each scalar.
    Workgroup,
    /// The buffer of this global, in bytes.
    Buffer(usize),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Pointer {
    pub space: Space,
    pub offset: u32,
    /// A further offset, for each lane.
    pub varying: Option<Reg>,
}

impl Pointer {
    pub fn to(space: Space, offset: u32) -> Self {
        Self { space, offset, varying: None }
    }

    /// The address, if it is known to be the same in every lane.
    pub fn shared_address(self, machine: &Machine) -> Option<u32> {
        Some(self.offset + self.varying.map_or(Some(0), |reg| machine.shared_word(reg))?)
    }

    pub fn address(self, machine: &Machine, lane: usize) -> u32 {
        self.offset + self.varying.map_or(0, |reg| machine.get(reg, lane))
    }
}
