//! Kernel functions as the checker leaves them, and the arrays that their steps see.

use crate::frontend::ids::{GlobalId, InstanceId, VarId};
use crate::source::Span;
use swc_atoms::Atom;

pub struct Kernel {
    pub name: Atom,
    /// Its name, or for one of our own where the program exports it.
    pub span: Span,
    /// It takes each array as an ordinary parameter.
    pub instance: InstanceId,
    /// The buffer of each parameter that is an unsized array.
    pub arrays: Vec<(VarId, GlobalId)>,
    pub group: u32,
    /// What `@workgroup_size` says.
    pub workgroup_size: Option<(u32, Span)>,
}

/// A global, and the fields that lead into it.
pub type GlobalPart = (GlobalId, Vec<u32>);

/// How one step sees an array of its kernel. A callee is copied for each global that it is given, so this also
/// changes what the callees do.
#[derive(Clone)]
pub struct View {
    /// Where its elements are.
    pub memory: GlobalId,
    /// How many its buffer holds.
    pub capacity: GlobalPart,
    /// Its `.length`, which differs only for a list.
    pub length: GlobalPart,
    pub mode: ViewMode,
}

#[derive(Clone, Copy)]
pub enum ViewMode {
    Direct,
    /// The elements are atomics, and every access is an [`Update`](super::Update).
    Atomic,
    /// The memory is private and has one element, which takes every write and is never read.
    Sink,
    /// The memory is a private, direct-mapped cache of `source`, with room for all that one trip touches. `tags` has
    /// the index of each element plus one.
    Cache {
        source: GlobalId,
        tags: GlobalId,
    },
}
