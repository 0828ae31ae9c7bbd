//! Repairs to what a writer has written, where the IR cannot say the right thing. wgpu's users do not get these.

#[cfg(feature = "glsl-out")]
pub mod glsl;
#[cfg(feature = "hlsl-out")]
pub mod hlsl;
#[cfg(feature = "spv-out")]
pub mod spirv;
#[cfg(feature = "wgsl-out")]
pub mod wgsl;
#[cfg(feature = "spv-out")]
pub mod words;
