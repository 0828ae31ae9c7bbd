//! Follows the plan of a kernel on wgpu.
//!
//! Generated bindings link no naga-ts, so they carry these files as source (see `bindings::runtime`). The code here
//! must therefore use only `std`, `wgpu` and the plan, and be valid in the 2021 edition.

mod checks;
mod dispatch;
mod readback;
mod slices;

pub(super) use checks::check_limits;
pub use dispatch::{AsSlice, List};
pub(super) use dispatch::{Given, Pipelines, Resources, SetGroup};
pub(in crate::gpu) use readback::Mapping;
pub(super) use readback::Readback;
pub(super) use slices::Host;
