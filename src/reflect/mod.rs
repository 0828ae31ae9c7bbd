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

mod console;
mod demands;
mod describe;
mod doubles;
mod entries;
mod features;
pub(crate) mod formulas;
mod kernels;
mod limits;
mod needs;
mod resource;
mod types;

pub use console::{Console, Site};
pub(crate) use demands::count_in_stages;
pub use features::Feature;
pub(crate) use formulas::{Formulas, number};
pub use kernels::{Arithmetic, ArrayParameter, Condition, Derived, Dispatch, Formula, Kernel, Operation, Parameter};
pub use kernels::{ParameterKind, Requirement, Schedule, Scratch, Step, Stored, Unmet, Work, Workgroups};
pub use limits::Limit;
pub use resource::{BufferUsage, Dimension, Resource, ResourceKind, Texel};
pub use types::{Field, Scalar, Struct, Type};

use crate::Span;
use naga::common::wgsl::{ToWgsl, TryToWgsl};
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Everything that a host must match.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The entry points, in source order.
    pub entries: Vec<Entry>,
    /// The kernel functions, in source order. Their steps are among the entries, and their buffers among the resources.
    pub kernels: Vec<Kernel>,
    /// Buffers, textures, samplers and acceleration structures, by group and binding. Several may have one slot.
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
    /// The entries of a stage count together, as they do in one pipeline layout, and each kernel by itself.
    pub limits: BTreeMap<Limit, u64>,
    /// What it logs, if [recording is on](crate::Frontend::console) and some call is reached.
    pub console: Option<Console>,
}

impl Reflection {
    /// The entry called `name`.
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.name == name)
    }

    /// The kernel called `name`.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// The resource called `name`.
    pub fn resource(&self, name: &str) -> Option<&Resource> {
        self.resources.iter().find(|resource| resource.name == name)
    }

    /// Gives its length to a `binding_array` that has none, for the layouts and [`Self::limits`].
    ///
    /// # Panics
    ///
    /// If `name` is a resource of another kind, or `count` is 0. A name that this variant lacks is passed over.
    pub fn set_count(&mut self, name: &str, count: u32) {
        for resource in self.resources.iter_mut().filter(|resource| resource.name == name) {
            assert!(resource.is_unsized && count > 0, "`{name}` cannot be given the length {count}");
            resource.count = Some(count);
        }
        for ((limit, _), parts) in count_in_stages(self.declared_resources()) {
            let least = self.limits.entry(limit).or_default();
            *least = parts.iter().map(|(_, count)| count).sum::<u64>().max(*least);
        }
    }

    /// The reflection for a pipeline of `entries`. Of resources that share a slot, it keeps those that they use.
    /// The others stay, so a group with no shared slot has one layout in every pipeline. It has no kernels, and
    /// of their buffers only those that a step among `entries` uses.
    ///
    /// # Panics
    ///
    /// If the shader has no such entry.
    pub fn for_entries(&self, entries: &[&str]) -> Self {
        let find = |name: &&str| self.entry(name).unwrap_or_else(|| panic!("the shader has no entry `{name}`")).clone();
        let entries: Vec<_> = entries.iter().map(find).collect();
        let slots = self.resources.chunk_by(|one, next| (one.group, one.binding) == (next.group, next.binding));
        let is_used = |resource: &Resource| entries.iter().any(|entry| entry.uses.contains(&resource.name));
        let is_alone = |sharing: &[Resource]| matches!(sharing, [only] if !self.is_kernel_buffer(only));
        let kept = slots.flat_map(|sharing| sharing.iter().filter(|each| is_alone(sharing) || is_used(each)));
        let resources = kept.cloned().collect();
        Self { entries, resources, kernels: Vec::new(), ..self.clone() }
    }
}

/// A place in the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
    /// `@task`.
    Task,
    /// `@mesh`.
    Mesh,
}

impl From<naga::ShaderStage> for Stage {
    fn from(stage: naga::ShaderStage) -> Self {
        match stage {
            naga::ShaderStage::Vertex => Self::Vertex,
            naga::ShaderStage::Fragment => Self::Fragment,
            naga::ShaderStage::Task => Self::Task,
            naga::ShaderStage::Mesh => Self::Mesh,
            _ => Self::Compute,
        }
    }
}

impl Stage {
    /// Its name in a shader.
    pub fn name(self) -> &'static str {
        match self {
            Self::Vertex => "vertex",
            Self::Fragment => "fragment",
            Self::Compute => "compute",
            Self::Task => "task",
            Self::Mesh => "mesh",
        }
    }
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
    /// For a compute, task or mesh entry, the size of a workgroup.
    pub workgroup_size: Option<[Extent; 3]>,
    /// What it takes, with structs flattened.
    pub inputs: Vec<Port>,
    /// What it gives, with a struct flattened. For a mesh entry, the fields of a vertex and then of a primitive.
    pub outputs: Vec<Port>,
    /// The names of the resources and immediates that it uses.
    pub uses: Vec<String>,
    /// For a fragment entry, what it costs its pipeline.
    pub fragment: Option<FragmentCosts>,
    /// For a fragment entry, its `early_depth_test`.
    pub early_depth_test: Option<EarlyDepthTest>,
    /// For a mesh entry, what a workgroup may give.
    pub mesh: Option<Mesh>,
    /// What a task entry gives, or a mesh entry takes.
    pub payload: Option<Payload>,
}

/// When the depth test runs, or what is promised about `frag_depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum EarlyDepthTest {
    /// Before the shader.
    Force,
    /// The depth only grows.
    GreaterEqual,
    /// The depth only shrinks.
    LessEqual,
    /// The depth stays as it is.
    Unchanged,
}

/// The most that one workgroup of a mesh entry gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mesh {
    /// What its primitives are.
    pub topology: Topology,
    /// The length of its array of vertices.
    pub max_vertices: u32,
    /// The length of its array of primitives.
    pub max_primitives: u32,
}

/// What the primitives of a [`Mesh`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Topology {
    /// `point_index`.
    Points,
    /// `line_indices`.
    Lines,
    /// `triangle_indices`.
    Triangles,
}

/// A `task_payload<T>`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Payload {
    /// Its name.
    pub name: String,
    /// Where it is declared.
    pub origin: Origin,
    /// What it holds.
    #[serde(rename = "type")]
    pub ty: Type,
    /// Its size in bytes.
    pub size: u32,
}

/// One side of a workgroup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Extent {
    /// A number.
    Fixed(u32),
    /// The override of this name.
    Override(String),
    /// A formula.
    Formula {
        /// The names of the overrides in it.
        overrides: Vec<String>,
        /// Its value if the pipeline sets none of them, unless one is required.
        default: Option<u32>,
    },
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
    /// Where it may start in a vertex buffer. A double lies as in a `#[repr(C)]` struct.
    #[cfg(any(feature = "wgpu", feature = "bindings"))]
    pub(crate) fn alignment(&self) -> u32 {
        if self.ty == (Type::Scalar { scalar: Scalar::F64 }) { 8 } else { 4 }
    }

    /// Its location, unless it is a built-in value.
    pub fn location(&self) -> Option<u32> {
        if let naga::Binding::Location { location, .. } = self.binding { Some(location) } else { None }
    }

    /// Whether it is the built-in value `value`.
    pub fn is(&self, value: naga::BuiltIn) -> bool {
        self.binding == naga::Binding::BuiltIn(value)
    }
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
    /// Its value if the pipeline sets no override. `true` is 1. It is 0 for one that is required, or that is derived
    /// from such a one.
    pub default: f64,
    /// Its id, if it has one.
    pub id: Option<u16>,
    /// Whether a pipeline that uses it must set it.
    pub required: bool,
    /// The names of the overrides that its default is computed from.
    pub derived_from: Vec<String>,
}

impl Override {
    /// What a pipeline's constants must call it: its id in decimal, or else its name.
    pub fn key(&self) -> String {
        self.id.map_or_else(|| self.name.clone(), |id| id.to_string())
    }
}

fn lossy<S: Serializer>(path: &std::path::Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

fn binding<S: Serializer>(binding: &naga::Binding, serializer: S) -> Result<S::Ok, S::Error> {
    let object = match *binding {
        naga::Binding::BuiltIn(value) => serde_json::json!({ "builtin": value.try_to_wgsl() }),
        naga::Binding::Location { location, interpolation, sampling, blend_src, per_primitive } => serde_json::json!({
            "location": location,
            "interpolation": interpolation.map(ToWgsl::to_wgsl),
            "sampling": sampling.map(ToWgsl::to_wgsl),
            "blend_src": blend_src,
            "per_primitive": per_primitive,
        }),
    };
    object.serialize(serializer)
}
