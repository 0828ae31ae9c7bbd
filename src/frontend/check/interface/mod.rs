//! Entry points, and the values that pass between them and the pipeline.
//!
//! Each parameter and result is flattened into *ports*, which are checked for their stage, numbered,
//! and matched between the vertex or mesh entry and the fragment entry.
//!
//! ```text
//! interface Varyings { at: builtin<"position">; uv: vec2 }    @builtin(position) at, @location(0) uv
//! ```

pub mod entry;
pub mod gaps;
pub mod io;
pub mod kernel;
mod mesh;
pub mod options;
pub mod ports;
pub mod values;
