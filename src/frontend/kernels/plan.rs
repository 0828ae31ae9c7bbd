//! What a host must do to call a kernel. `reflect` turns its fields into offsets, and its terms into formulas.

use super::operation::Arithmetic;
use super::term::Term;
use crate::frontend::ids::{GlobalId, InstanceId};
use crate::source::Span;
use serde::Serialize;

/// The most workgroups along one side of a dispatch, on every device.
pub const WORKGROUPS_PER_SIDE: u32 = 65535;

#[derive(Clone, Debug)]
pub struct KernelPlan {
    pub name: String,
    pub span: Span,
    pub instance: InstanceId,
    pub group: u32,
    /// The uniform. Its first fields are one for each parameter, which for an array is its length.
    pub arguments: GlobalId,
    pub parameters: Vec<ParameterPlan>,
    /// Its type as the shader spells it, and its field in the scratch's header.
    pub result: Option<(String, u32)>,
    pub scratch: Option<ScratchPlan>,
    /// The later fields of the arguments, each with its value.
    pub derived: Vec<(u32, Term)>,
    pub requirements: Vec<Requirement>,
    pub steps: Vec<StepPlan>,
}

#[derive(Clone, Debug)]
pub struct ParameterPlan {
    pub name: String,
    pub span: Span,
    pub declared: String,
    pub array: Option<ArrayPlan>,
}

#[derive(Clone, Debug)]
pub struct ArrayPlan {
    pub binding: u32,
    pub stride: u32,
    pub is_written: bool,
    /// For a list, the field of the scratch's header that has its length.
    pub list: Option<u32>,
}

/// A struct of a header, and then words.
#[derive(Clone, Debug)]
pub struct ScratchPlan {
    pub buffer: GlobalId,
    pub binding: u32,
    pub words: Term,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub span: Span,
    pub when: Vec<Term>,
    pub condition: Condition,
    pub value: Term,
}

/// What must hold of a value. An array goes by its number among the kernel's arrays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    IndexOf(usize),
    StrideOf(usize),
    Fits(Arithmetic),
}

#[derive(Clone, Debug)]
pub struct StepPlan {
    pub entry: String,
    pub span: Span,
    pub work: Work,
    pub reasons: Vec<String>,
    pub trips: Option<Term>,
    pub size: Size,
}

#[derive(Clone, Debug)]
pub struct Size {
    pub workgroup: u32,
    pub invocations: Invocations,
}

#[derive(Clone, Debug)]
pub enum Invocations {
    Known(Term),
    /// The field of the scratch's header that has the workgroups.
    Indirect(u32),
}

impl Size {
    /// How many workgroups go along x, where one side cannot take them all. The last row wastes little, and 65,535
    /// rows are more trips than a `u32` counts.
    pub fn row(workgroup: u32) -> u32 {
        ((1 << 17) / workgroup).clamp(1, WORKGROUPS_PER_SIDE)
    }
}

/// What a step of a kernel does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Runs statements in order, in one invocation.
    Serial,
    /// Runs the trips of a loop.
    Parallel,
    /// Runs them with no effect, to count what they push, or to reduce in a loop that pushes.
    Rehearsal,
    /// Joins the partial results of a reduction.
    Fold,
    /// Turns counts into positions.
    Scan,
}
