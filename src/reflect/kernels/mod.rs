//! The plan of a kernel function: all that a host needs in order to call it.

mod beside;
mod describe;
mod formula;
mod schedule;

pub use formula::{Arithmetic, Formula, Operation};
pub use schedule::{Schedule, Unmet, Workgroups};

use super::{Origin, Type};
use serde::Serialize;

/// An exported function that takes an unsized array, and that a host runs as a series of dispatches.
///
/// Its buffers are all in [`group`](Self::group). Binding 0 is a uniform, the *arguments*. A storage buffer for each
/// array follows, and last the scratch, if there is any. To call it:
///
/// 1. Write each value and each array's length into the arguments, and pass those to [`Self::schedule`].
/// 2. Zero the scratch, and copy the length of each list into it.
/// 3. Dispatch the steps in order.
/// 4. Copy the result and the length of each list out of the scratch.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Kernel {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is declared.
    pub origin: Origin,
    /// Its bind group, which it shares with the file's other kernels.
    pub group: u32,
    /// The size of the arguments in bytes.
    pub arguments_size: u32,
    /// Its parameters, in order.
    pub parameters: Vec<Parameter>,
    /// What it returns, in the scratch.
    pub result: Option<Stored>,
    /// The buffer in which values cross from step to step.
    pub scratch: Option<Scratch>,
    /// The `u32`s of the arguments that the host computes. Each formula may use the earlier ones.
    pub derived: Vec<Derived>,
    /// What must hold of the arguments.
    pub requirements: Vec<Requirement>,
    /// The dispatches, in order.
    pub steps: Vec<Step>,
}

/// A parameter of a [`Kernel`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub origin: Origin,
    /// How it is passed.
    #[serde(flatten)]
    pub kind: ParameterKind,
}

/// How a [`Parameter`] is passed.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ParameterKind {
    /// In the arguments.
    Value(Stored),
    /// In a storage buffer of its own.
    Array(ArrayParameter),
}

/// An unsized array that a [`Kernel`] takes.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ArrayParameter {
    /// Its binding.
    pub binding: u32,
    /// The type of an element.
    pub element: Type,
    /// Bytes from one element to the next.
    pub stride: u32,
    /// Whether the kernel may write it.
    pub written: bool,
    /// Where in the arguments the number of elements in its buffer goes, as a `u32`.
    pub length_offset: u32,
    /// If the kernel pushes onto it: where in the scratch its `.length` lies, as a `u32`. That goes on counting once
    /// the buffer is full.
    pub list_offset: Option<u32>,
}

/// A value in the arguments or in the scratch.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stored {
    /// Its type as the shader spells it.
    pub declared: String,
    /// Its type in the buffer. There a `bool` is a `u32`, and an optional is a struct of `value`, `present` and
    /// `is_null`.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Bytes from the start of the buffer.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
}

/// The storage buffer that a call of a [`Kernel`] works in.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Scratch {
    /// Its binding.
    pub binding: u32,
    /// How many bytes at its start must be zero, apart from the lengths of lists. The rest may hold anything.
    pub zeroed: u32,
    /// Its least size in bytes.
    pub size: Formula,
}

/// A `u32` of the arguments that follows from the others.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Derived {
    /// Its name in formulas.
    pub name: String,
    /// Bytes from the start of the arguments.
    pub offset: u32,
    /// Its value.
    pub value: Formula,
}

/// Something that a host checks before it dispatches anything.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Requirement {
    /// The access or the loop that needs it.
    pub origin: Origin,
    /// It counts only if none of these is zero.
    pub when: Vec<Formula>,
    /// What must hold.
    #[serde(flatten)]
    pub condition: Condition,
}

/// What a [`Requirement`] asks. An `array` is an index into [`Kernel::parameters`].
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Condition {
    /// An index lies within an array's buffer.
    InRange {
        /// The array.
        array: usize,
        /// The index.
        index: Formula,
    },
    /// The distance between the elements that two trips write is not zero.
    Stride {
        /// The array.
        array: usize,
        /// The distance.
        stride: Formula,
    },
    /// A counter ends without wrapping round.
    Ends {
        /// Its value after the last trip.
        counter: Formula,
        /// Its type.
        #[serde(rename = "type")]
        arithmetic: Arithmetic,
    },
}

/// One dispatch of a [`Kernel`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Its compute entry.
    pub entry: String,
    /// Its loop, or its first statement.
    pub origin: Origin,
    /// What it does.
    pub work: Work,
    /// For each loop of a serial step, why it is not parallel.
    pub reasons: Vec<String>,
    /// How often its loop runs, unless only an earlier step can tell.
    pub trips: Option<Formula>,
    /// The invocations in a workgroup.
    pub workgroup_size: u32,
    /// Where more than 65,535 workgroups are needed, they go in rows of this many, along x.
    pub row: u32,
    /// How many to dispatch.
    #[serde(flatten)]
    pub dispatch: Dispatch,
}

pub use crate::frontend::kernels::Work;

/// The size of a [`Step`].
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Dispatch {
    /// Enough workgroups for this many invocations.
    Invocations(Formula),
    /// The three `u32`s at this offset of the scratch. Copy them to another buffer just before, since a buffer cannot
    /// be both bound for writing and the source of a dispatch.
    Indirect(u32),
}
