//! A TypeScript front end for [naga]: write shaders for wgpu in TypeScript.
//!
//! What compiles means what its TypeScript says. What a GPU cannot run that way is refused at its
//! line, with the fix. The language is described in the `docs` folder.
//!
//! # A tour
//!
//! [`Frontend::parse`] gives a validated [`naga::Module`], which wgpu takes as `ShaderSource::Naga`.
//!
//! ```
//! let module = naga_ts::Frontend::new().parse(
//!     "const wave = (x: number) => 0.5 + 0.5 * Math.sin(x);
//!      @fragment export function paint(@location(0) uv: vec2): vec4 {
//!        return vec4(wave(uv.x * 9), wave(uv.y * 9), 1, 1);
//!      }",
//! )?;
//! assert_eq!(module.entry_points[0].name, "paint");
//! # Ok::<(), naga_ts::Error>(())
//! ```
//!
//! An [`Error`] holds every independent mistake as a [`Diagnostic`], and displays them in their source.
//!
//! ```
//! let error = naga_ts::Frontend::new().parse("const half = lerp(0, 1, 0.5);").unwrap_err();
//! assert_eq!(error.diagnostics()[0].fix.as_ref().unwrap().replacement, "mix");
//! ```
//!
//! [`Frontend::compile`] gives a [`Shader`] instead, from which the rest follows:
//!
//! | Module | Cargo feature | For |
//! | --- | --- | --- |
//! | [`reflect`] | | entries, bindings and layouts |
//! | [`console`] | | what a shader logs |
//! | `gpu` | `wgpu` | shader modules, layouts and pipeline checks |
//! | `emit` | `wgsl-out`, `spv-out`, `msl-out`, `hlsl-out`, `glsl-out` | other applications |
//! | `bindings` | `bindings` | generated Rust, as the crate `naga-ts-macros` makes it |
//! | `reload` | `reload` | what bindings call to follow their sources |
//! | `cpu` | `cpu` | running with no GPU |
//! | `convert` | `convert` | moving in from WGSL |
//! | [`editor`] | `workspace`, for the last two | hover, completion, references and renaming |
//!
//! The dialect is [TypeShade](https://github.com/typeshade/typeshade)'s.
#![forbid(unsafe_code)]

#[cfg(feature = "bindings")]
pub mod bindings;
mod budget;
pub mod console;
#[cfg(feature = "convert")]
pub mod convert;
#[cfg(feature = "cpu")]
pub mod cpu;
mod diagnostic;
mod driver;
pub mod editor;
#[cfg(any(feature = "wgsl-out", feature = "spv-out", feature = "msl-out", feature = "hlsl-out", feature = "glsl-out"))]
pub mod emit;
mod frontend;
#[cfg(feature = "wgpu")]
pub mod gpu;
mod limits;
mod passes;
pub mod reflect;
#[cfg(feature = "reload")]
pub mod reload;
#[cfg(all(feature = "bindings", not(feature = "reload")))]
mod reload;
mod repairs;
mod shader;
mod source;
mod stack;

pub use diagnostic::{Code, Diagnostic, Error, Fix, Label, Severity};
pub use driver::Frontend;
pub use frontend::constant::Define;
pub use frontend::lower::Float64;
pub use naga;
pub use shader::Shader;
pub use source::{FileLoader, Loader, Location, SourceFile, Sources, Span, WatchedFiles, decode};

/// Compiles the Rust in the README and the docs.
#[cfg(doctest)]
mod pages {
    #[doc = include_str!("../README.md")]
    mod readme {}
    #[doc = include_str!("../docs/console.md")]
    mod console {}
    #[doc = include_str!("../docs/cpu.md")]
    mod cpu {}
    #[doc = include_str!("../docs/fragment.md")]
    mod fragment {}
    #[doc = include_str!("../docs/kernels.md")]
    mod kernels {}
    #[doc = include_str!("../docs/rust.md")]
    mod rust {}
    #[doc = include_str!("../docs/targets.md")]
    mod targets {}
    #[doc = include_str!("../docs/wgsl.md")]
    mod wgsl {}
}

/// A list that is nearly always short, such as the arguments of a call, and then allocates nothing.
type Few<T> = smallvec::SmallVec<[T; 4]>;

/// A clone of a list that is mostly empty. `SmallVec`'s own goes through an iterator.
fn copied<A: smallvec::Array<Item: Copy>>(list: &smallvec::SmallVec<A>) -> smallvec::SmallVec<A> {
    if list.is_empty() { smallvec::SmallVec::new() } else { smallvec::SmallVec::from_slice(list) }
}
