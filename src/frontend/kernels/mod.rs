//! Kernel functions.

mod operation;

pub use operation::{Arithmetic, Operation};

/// The most workgroups along one side of a dispatch, on every device.
pub const WORKGROUPS_PER_SIDE: u32 = 65535;

/// What a step of a kernel does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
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
