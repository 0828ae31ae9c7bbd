//! Resources, as a host must bind them.

use super::{Feature, Origin, Stage, Type};
use naga::common::wgsl::ToWgsl;
use serde::{Serialize, Serializer};

/// A buffer, texture, sampler or acceleration structure.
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
    /// For a `binding_array`, its length. One that has none counts as 1 until
    /// [`Reflection::set_count`](super::Reflection::set_count) says otherwise.
    pub count: Option<u32>,
    /// Whether it is a `binding_array` whose length the host chooses.
    #[serde(rename = "unsized")]
    pub is_unsized: bool,
    /// The stages of the entries that use it.
    pub stages: Vec<Stage>,
    /// The stages that its layout entry serves: [`Self::stages`], and those that use it in another variant.
    pub visibility: Vec<Stage>,
    /// What a device needs for a layout that holds it.
    pub features: Vec<Feature>,
    /// Whether it needs such a feature and nothing uses it. It then counts towards no feature or limit of the
    /// shader, and a layout leaves it out on a device that cannot have it.
    pub optional: bool,
    /// What it is.
    #[serde(flatten)]
    pub kind: ResourceKind,
}

/// What a [`Resource`] is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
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
        /// Whether an entry reads it through a sampler, in this variant or another.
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
        /// Whether its access is `"atomic"`.
        atomic: bool,
    },
    /// A sampler.
    Sampler {
        /// Whether it compares depths.
        comparison: bool,
        /// Whether it may filter. It may not if it plainly samples a depth or integer texture.
        filtering: bool,
    },
    /// A `texture_external`.
    ExternalTexture,
    /// An `acceleration_structure`.
    AccelerationStructure {
        /// Whether a query may ask it for the vertices of a triangle.
        vertex_return: bool,
    },
}

impl Resource {
    /// The limits that are 0 by default, and that a layout with it needs.
    #[cfg(any(feature = "wgpu", feature = "bindings"))]
    pub(crate) fn opt_in_limits(&self) -> std::collections::BTreeMap<super::Limit, u64> {
        let counts = super::count_in_stages([&Self { optional: false, ..self.clone() }]).into_iter();
        counts
            .filter(|((limit, _), _)| limit.default_value() == 0)
            .map(|((limit, _), parts)| (limit, parts[0].1))
            .collect()
    }

    /// Makes this layout entry serve `other` too, if one entry can. Otherwise it changes nothing.
    #[cfg(any(feature = "wgpu", feature = "bindings"))]
    pub(crate) fn serve(&mut self, other: &Self) -> bool {
        use ResourceKind::*;
        let mut kind = other.kind.clone();
        match (&mut kind, &self.kind) {
            (Texture { sampled, .. }, Texture { sampled: ours, .. }) => *sampled |= ours,
            (Sampler { filtering, .. }, Sampler { filtering: ours, .. }) => *filtering &= ours,
            (Buffer { size, ty, .. }, Buffer { size: ours, ty: held, .. }) => {
                (*size, *ty) = (*ours.max(size), held.clone())
            }
            _ => {}
        }
        let fits = match (&kind, &self.kind) {
            (Buffer { usage, .. }, Buffer { usage: ours, .. }) => usage == ours,
            (Sampler { comparison, .. }, Sampler { comparison: ours, .. }) => comparison == ours,
            (&Texture { dimension, texel, multisampled, .. }, &Texture { sampled, .. }) => {
                self.kind == Texture { dimension, texel, multisampled, sampled }
            }
            (theirs, ours) => theirs == ours,
        };
        if !fits || self.count != other.count {
            return false;
        }
        for (ours, theirs) in [(&mut self.stages, &other.stages), (&mut self.visibility, &other.visibility)] {
            ours.extend(theirs);
            ours.sort();
            ours.dedup();
        }
        self.optional &= other.optional;
        self.kind = kind;
        true
    }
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

fn format_name<S: Serializer>(format: &naga::StorageFormat, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(format.to_wgsl())
}
