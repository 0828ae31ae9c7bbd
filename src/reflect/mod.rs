//! A shader's interface as data, from [`Shader::reflect`](crate::Shader::reflect).
//!
//! Reflection is read off the finished module and the validator's analysis of it, so it describes
//! what a GPU gets. Names are the author's, and padding is left out. `naga-ts reflect` prints the same
//! as JSON.
//!
//! ```
//! let shader = naga_ts::Frontend::new().compile(
//!     "@group(1) @binding(2) declare const tint: uniform<vec4>;
//!      @fragment export function fs(): vec4 { return tint; }",
//! )?;
//! let reflection = shader.reflect();
//! let tint = reflection.resource("tint").unwrap();
//! assert_eq!((tint.group, tint.binding), (1, 2));
//! assert_eq!(reflection.entries[0].uses, ["tint"]);
//! # Ok::<(), naga_ts::Error>(())
//! ```

mod demands;
mod describe;
mod features;
mod limits;
mod types;

#[cfg(feature = "bindings")]
pub(crate) use demands::Class;
pub use features::Feature;
pub use limits::Limit;
pub use types::{Field, Scalar, Struct, Type};

use crate::Span;
use naga::common::wgsl::{ToWgsl, TryToWgsl};
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Everything that a host must match.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The entry points, in source order.
    pub entries: Vec<Entry>,
    /// Buffers, textures and samplers, by group and binding.
    pub resources: Vec<Resource>,
    /// Values that a pass sets directly.
    pub immediates: Vec<Immediate>,
    /// Values that a pipeline sets.
    pub overrides: Vec<Override>,
    /// The structs that [`Type::Struct`] refers to. One that a uniform lays out differently from
    /// other buffers is here once for each layout.
    pub structs: Vec<Struct>,
    /// What the device must have.
    pub features: Vec<Feature>,
    /// The least value of each limit that the shader draws on, with every override at its default.
    /// The entries of a stage count together, as they do in one pipeline layout.
    pub limits: BTreeMap<Limit, u64>,
}

impl Reflection {
    /// The entry called `name`.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// The resource called `name`.
    pub fn resource(&self, name: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.name == name)
    }
}

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Origin {
    /// The file.
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The character in that line, from 1.
    pub column: usize,
    /// The same place in [`Shader::sources`](crate::Shader::sources).
    #[serde(skip)]
    pub span: Span,
}

/// A stage of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// `@vertex`.
    Vertex,
    /// `@fragment`.
    Fragment,
    /// `@compute`.
    Compute,
}

/// An entry point.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is declared.
    pub origin: Origin,
    /// Its stage.
    pub stage: Stage,
    /// For a compute entry, the size of a workgroup.
    pub workgroup_size: Option<[Extent; 3]>,
    /// What it takes, with structs flattened.
    pub inputs: Vec<Port>,
    /// What it gives, with a struct flattened.
    pub outputs: Vec<Port>,
    /// The names of the resources and immediates that it uses.
    pub uses: Vec<String>,
    /// For a fragment entry, what it costs its pipeline.
    pub fragment: Option<FragmentCosts>,
}

/// One side of a workgroup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Extent {
    /// A number.
    Fixed(u32),
    /// The override of this name.
    Override(String),
}

/// The first cause of each thing that makes a fragment entry slower, if it has one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FragmentCosts {
    /// It may discard.
    pub discard: Option<Origin>,
    /// It gives up early depth testing: it writes `frag_depth`, `sample_mask` or memory, or discards.
    pub late_depth_test: Option<Origin>,
    /// It runs for each sample, not for each pixel.
    pub per_sample: Option<Origin>,
}

/// One input or output of an entry.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Port {
    /// The parameter or field. A result that is no struct has no name.
    pub name: Option<String>,
    /// The struct that it is a field of, as an index into [`Reflection::structs`].
    pub parent: Option<usize>,
    /// Where it is declared.
    pub origin: Origin,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: Type,
    /// What it connects to.
    #[serde(flatten, serialize_with = "binding")]
    pub binding: naga::Binding,
}

impl Port {
    /// Its location, unless it is a built-in value.
    pub fn location(&self) -> Option<u32> {
        if let naga::Binding::Location { location, .. } = self.binding { Some(location) } else { None }
    }

    /// Whether it is the built-in value `value`.
    pub fn is(&self, value: naga::BuiltIn) -> bool {
        self.binding == naga::Binding::BuiltIn(value)
    }
}

/// A buffer, texture or sampler.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Resource {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Where it is declared.
    pub origin: Origin,
    /// Its bind group.
    pub group: u32,
    /// Its binding in that group.
    pub binding: u32,
    /// For a `binding_array`, its length.
    pub count: Option<u32>,
    /// The stages of the entries that use it.
    pub stages: Vec<Stage>,
    /// What it is.
    #[serde(flatten)]
    pub kind: ResourceKind,
}

/// What a [`Resource`] is.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ResourceKind {
    /// A uniform or storage buffer.
    Buffer {
        /// How the shader may use it.
        usage: BufferUsage,
        /// What it holds.
        #[serde(rename = "type")]
        ty: Type,
        /// The least size in bytes. A runtime array counts as one element.
        size: u32,
    },
    /// A texture that is sampled or loaded.
    Texture {
        /// Its shape.
        dimension: Dimension,
        /// What a texel holds.
        texel: Texel,
        /// Whether it has several samples.
        multisampled: bool,
        /// Whether an entry reads it through a sampler.
        sampled: bool,
    },
    /// A storage texture.
    StorageTexture {
        /// Its shape.
        dimension: Dimension,
        /// Its format.
        #[serde(serialize_with = "format_name")]
        format: naga::StorageFormat,
        /// Whether it may be read.
        read: bool,
        /// Whether it may be written.
        write: bool,
    },
    /// A sampler.
    Sampler {
        /// Whether it compares depths.
        comparison: bool,
        /// Whether it may filter. It may not if it plainly samples a depth or integer texture.
        filtering: bool,
    },
}

/// How a shader may use a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BufferUsage {
    /// `uniform<T>`.
    Uniform,
    /// `storage<T>`.
    Read,
    /// `storage<T, "read_write">`.
    ReadWrite,
}

/// The shape of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Dimension {
    /// `1d`.
    #[serde(rename = "1d")]
    D1,
    /// `2d`.
    #[serde(rename = "2d")]
    D2,
    /// `2d_array`.
    #[serde(rename = "2d_array")]
    D2Array,
    /// `3d`.
    #[serde(rename = "3d")]
    D3,
    /// `cube`.
    #[serde(rename = "cube")]
    Cube,
    /// `cube_array`.
    #[serde(rename = "cube_array")]
    CubeArray,
}

/// What a texel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Texel {
    /// Floats.
    F32,
    /// Signed integers.
    I32,
    /// Unsigned integers.
    U32,
    /// A depth.
    Depth,
}

/// An `immediate<T>`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Immediate {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// What it holds.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Its size in bytes.
    pub size: u32,
}

/// An `override<T>`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Override {
    /// Its name.
    pub name: String,
    /// Its doc comment.
    pub doc: Option<String>,
    /// Its type.
    #[serde(rename = "type")]
    pub scalar: Scalar,
    /// Its value if the pipeline sets none. `true` is 1.
    pub default: f64,
}

fn lossy<S: Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

fn format_name<S: Serializer>(format: &naga::StorageFormat, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(format.to_wgsl())
}

fn binding<S: Serializer>(binding: &naga::Binding, serializer: S) -> Result<S::Ok, S::Error> {
    let object = match *binding {
        naga::Binding::BuiltIn(value) => serde_json::json!({ "builtin": value.try_to_wgsl() }),
        naga::Binding::Location { location, interpolation, sampling, blend_src, .. } => serde_json::json!({
            "location": location,
            "interpolation": interpolation.map(ToWgsl::to_wgsl),
            "sampling": sampling.map(ToWgsl::to_wgsl),
            "blend_src": blend_src,
        }),
    };
    object.serialize(serializer)
}
