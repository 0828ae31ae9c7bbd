//! Entry points, and the values that pass between them and the pipeline.
//!
//! Each parameter and result is flattened into *ports*, which are checked for their stage, numbered,
//! and matched between the vertex and the fragment entry.
//!
//! ```text
//! interface Varyings { at: builtin<"position">; uv: vec2 }    @builtin(position) at, @location(0) uv
//! ```

pub mod entry;
pub mod io;
pub mod ports;
