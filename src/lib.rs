//! x
#[cfg(feature = "bindings")]
pub mod bindings;
#[cfg(feature = "cpu")]
pub mod cpu;
mod diagnostic;
pub mod editor;
#[cfg(any(feature = "wgsl-out", feature = "spv-out", feature = "msl-out", feature = "hlsl-out", feature = "glsl-out"))]
pub mod emit;
mod frontend;
#[cfg(feature = "wgpu")]
pub mod gpu;
mod limits;
mod passes;
pub mod reflect;
mod shader;
mod source;

pub use diagnostic::{Code, Diagnostic, Error, Fix, Label, Severity};
pub use frontend::Frontend;
pub use naga;
pub use shader::Shader;
pub use source::{FileLoader, Loader, Location, SourceFile, Sources, Span, decode};
