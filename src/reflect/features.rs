//! The features of a device, as one table.

use super::Limit;
use naga::valid::Capabilities;
use naga::{AddressSpace, GlobalVariable, ImageClass, Module, StorageAccess, StorageFormat, TypeInner};
use serde::Serialize;

macro_rules! features {
    ($($name:ident, $description:literal, $reach:ident, [$($capability:ident)*], [$($wgpu:ident)*];)*) => {
        /// Something that not every device has.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = concat!("The device has ", $description, ".")] $name,)*
        }

        impl Feature {
            /// Every feature.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// What it is, in words.
            pub fn description(self) -> &'static str {
                match self { $(Self::$name => $description,)* }
            }

            /// Whether a browser can offer it to JavaScript. wgpu's browser back end has fewer: no immediates,
            /// and no storage formats beyond the core ones and `bgra8unorm`.
            pub fn is_in_webgpu(self) -> bool {
                matches!(match self { $(Self::$name => Reach::$reach,)* }, Reach::Web)
            }

            /// The capabilities of naga's validator that stand for it.
            pub(crate) fn capabilities(self) -> Capabilities {
                match self { $(Self::$name => Capabilities::empty() $(| Capabilities::$capability)*,)* }
            }

            #[cfg(feature = "bindings")]
            pub(crate) fn wgpu_names(self) -> &'static [&'static str] {
                match self { $(Self::$name => &[$(stringify!($wgpu)),*],)* }
            }

            /// The features to ask wgpu for.
            #[cfg(feature = "wgpu")]
            pub fn wgpu(self) -> wgpu::Features {
                match self { $(Self::$name => wgpu::Features::empty() $(| wgpu::Features::$wgpu)*,)* }
            }
        }
    };
}

/// Whether WebGPU has a feature, or only wgpu's native back ends.
enum Reach {
    Web,
    Native,
}

// Its name, its description, its reach, naga's capabilities for it, and wgpu's features.
features! {
    F16, "`f16`", Web,
        [SHADER_FLOAT16], [SHADER_F16];
    Subgroups, "subgroup operations", Web,
        [SUBGROUP], [SUBGROUP];
    DualSourceBlending, "dual-source blending", Web,
        [DUAL_SOURCE_BLENDING], [DUAL_SOURCE_BLENDING];
    ClipDistances, "`clip_distances`", Web,
        [CLIP_DISTANCES], [CLIP_DISTANCES];
    PrimitiveIndex, "`primitive_index`", Web,
        [PRIMITIVE_INDEX], [PRIMITIVE_INDEX];
    Immediates, "immediates", Web,
        [IMMEDIATES], [IMMEDIATES];
    TextureArrays, "binding arrays of textures and samplers", Native,
        [TEXTURE_AND_SAMPLER_BINDING_ARRAY], [TEXTURE_BINDING_ARRAY];
    StorageTextureArrays, "binding arrays of storage textures", Native,
        [STORAGE_TEXTURE_BINDING_ARRAY], [TEXTURE_BINDING_ARRAY STORAGE_RESOURCE_BINDING_ARRAY];
    VaryingTextureIndex, "varying indices into binding arrays of textures and samplers", Native,
        [TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING],
        [SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING];
    VaryingStorageTextureIndex, "varying indices into binding arrays of storage textures", Native,
        [STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING], [STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING];
    Norm16Formats, "16-bit normalised storage formats", Web,
        [STORAGE_TEXTURE_16BIT_NORM_FORMATS], [TEXTURE_FORMAT_16BIT_NORM];
    Bgra8Storage, "`bgra8unorm` storage textures", Web,
        [], [BGRA8UNORM_STORAGE];
    MoreStorageFormats, "storage formats or access beyond WebGPU's core", Web,
        [], [TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES];
    RayQueries, "ray queries", Native,
        [RAY_QUERY], [EXPERIMENTAL_RAY_QUERY];
    RayVertexPositions, "vertex positions of ray hits", Native,
        [RAY_HIT_VERTEX_POSITION], [EXPERIMENTAL_RAY_HIT_VERTEX_RETURN];
    MeshShaders, "mesh shaders", Native,
        [MESH_SHADER], [EXPERIMENTAL_MESH_SHADER];
    MeshPoints, "mesh shaders that give points", Native,
        [MESH_SHADER_POINT_TOPOLOGY], [EXPERIMENTAL_MESH_SHADER_POINTS];
    MeshMultiview, "multiview in mesh shaders", Native,
        [], [EXPERIMENTAL_MESH_SHADER_MULTIVIEW];
    Int16, "16-bit integers", Native,
        [SHADER_INT16], [SHADER_I16];
    Int64, "64-bit integers", Native,
        [SHADER_INT64], [SHADER_INT64];
    Int64MinMaxAtomics, "64-bit `atomicMin` and `atomicMax`", Native,
        [SHADER_INT64_ATOMIC_MIN_MAX], [SHADER_INT64_ATOMIC_MIN_MAX];
    Int64Atomics, "general 64-bit atomics", Native,
        [SHADER_INT64_ATOMIC_ALL_OPS], [SHADER_INT64_ATOMIC_ALL_OPS];
    FloatAtomics, "`f32` atomics", Native,
        [SHADER_FLOAT32_ATOMIC], [SHADER_FLOAT32_ATOMIC];
    TextureAtomics, "texture atomics", Native,
        [TEXTURE_ATOMIC], [TEXTURE_ATOMIC];
    Int64TextureAtomics, "64-bit texture atomics", Native,
        [TEXTURE_INT64_ATOMIC], [TEXTURE_INT64_ATOMIC];
    UniformBufferArrays, "binding arrays of uniform buffers", Native,
        [BUFFER_BINDING_ARRAY], [BUFFER_BINDING_ARRAY];
    StorageBufferArrays, "binding arrays of storage buffers", Native,
        [STORAGE_BUFFER_BINDING_ARRAY], [BUFFER_BINDING_ARRAY STORAGE_RESOURCE_BINDING_ARRAY];
    AccelerationStructureArrays, "binding arrays of acceleration structures", Native,
        [ACCELERATION_STRUCTURE_BINDING_ARRAY], [ACCELERATION_STRUCTURE_BINDING_ARRAY];
    VaryingUniformBufferIndex, "varying indices into binding arrays of uniform buffers", Native,
        [BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING], [UNIFORM_BUFFER_BINDING_ARRAYS];
    VaryingStorageBufferIndex, "varying indices into binding arrays of storage buffers", Native,
        [STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING],
        [SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING];
    ExternalTextures, "external textures", Web,
        [TEXTURE_EXTERNAL], [EXTERNAL_TEXTURE];
    Multiview, "`view_index`", Native,
        [MULTIVIEW], [MULTIVIEW];
    DrawIndex, "`draw_index`", Native,
        [DRAW_INDEX], [SHADER_DRAW_INDEX];
    Barycentrics, "barycentric coordinates", Native,
        [SHADER_BARYCENTRICS], [SHADER_BARYCENTRICS];
    PerVertexInputs, "per-vertex inputs", Native,
        [PER_VERTEX], [SHADER_PER_VERTEX];
    EarlyDepthTest, "`early_depth_test`", Native,
        [EARLY_DEPTH_TEST], [SHADER_EARLY_DEPTH_TEST];
    SubgroupBarrier, "`subgroupBarrier`", Native,
        [SUBGROUP_BARRIER], [SUBGROUP_BARRIER];
    VertexSubgroups, "subgroup operations in vertex entries", Native,
        [SUBGROUP_VERTEX_STAGE], [SUBGROUP_VERTEX];
    CoherentBuffers, "coherent buffers", Native,
        [MEMORY_DECORATION_COHERENT], [MEMORY_DECORATION_COHERENT];
    VolatileBuffers, "volatile buffers", Native,
        [MEMORY_DECORATION_VOLATILE], [MEMORY_DECORATION_VOLATILE];
    VertexWritableStorage, "writable buffers and textures in vertex entries", Native,
        [], [VERTEX_WRITABLE_STORAGE];
    // naga's WGSL can make a double of two words only by way of a `u64`.
    Float64, "native `f64`", Native,
        [FLOAT64], [SHADER_F64 SHADER_INT64];
}

impl Feature {
    /// The WGSL extension that enables it.
    pub(crate) fn extension(self) -> Option<&'static str> {
        match self {
            Self::F16 => Some("f16"),
            Self::Subgroups => Some("subgroups"),
            Self::DualSourceBlending => Some("dual_source_blending"),
            Self::ClipDistances => Some("clip_distances"),
            Self::PrimitiveIndex => Some("primitive_index"),
            _ => None,
        }
    }

    /// Limits that are 0 by default, and that a host needs in order to use it, whatever the shader does. Every
    /// device that has the feature allows this much.
    pub(super) fn limits(self) -> &'static [(Limit, u64)] {
        const MANY: u64 = (1 << 24) - 1;
        match self {
            Self::RayQueries => {
                &[(Limit::BlasPrimitives, MANY), (Limit::BlasGeometries, MANY), (Limit::TlasInstances, MANY)]
            }
            Self::MeshShaders => &[
                (Limit::TaskWorkgroups, 1 << 22),
                (Limit::TaskWorkgroupsAlongAxis, 65535),
                (Limit::MeshWorkgroups, 1024),
                (Limit::MeshWorkgroupsAlongAxis, 1024),
            ],
            Self::Multiview => &[(Limit::Views, 2)],
            Self::MeshMultiview => &[(Limit::MeshViews, 2)],
            _ => &[],
        }
    }

    /// What a layout needs in order to hold `global`.
    pub(crate) fn of_resource(module: &Module, global: &GlobalVariable) -> Vec<Self> {
        let (element, is_array) = match module.types[global.ty].inner {
            TypeInner::BindingArray { base, .. } => (&module.types[base].inner, true),
            ref inner => (inner, false),
        };
        let (own, array) = match *element {
            TypeInner::Image { class: ImageClass::Storage { format, access }, .. } => {
                let own = [
                    Self::of_storage_texture(format, access),
                    Self::is_norm16(format).then_some(Self::Norm16Formats),
                    (format == StorageFormat::R64Uint).then_some(Self::Int64TextureAtomics),
                ];
                (own, Self::StorageTextureArrays)
            }
            TypeInner::Image { class: ImageClass::External, .. } => {
                ([Some(Self::ExternalTextures), None, None], Self::TextureArrays)
            }
            TypeInner::Image { .. } | TypeInner::Sampler { .. } => ([None; 3], Self::TextureArrays),
            TypeInner::AccelerationStructure { vertex_return } => (
                [Some(Self::RayQueries), vertex_return.then_some(Self::RayVertexPositions), None],
                Self::AccelerationStructureArrays,
            ),
            _ if global.space == AddressSpace::Uniform => ([None; 3], Self::UniformBufferArrays),
            _ => ([None; 3], Self::StorageBufferArrays),
        };
        own.into_iter().flatten().chain(is_array.then_some(array)).collect()
    }

    fn is_norm16(format: StorageFormat) -> bool {
        use StorageFormat::*;
        matches!(format, R16Unorm | R16Snorm | Rg16Unorm | Rg16Snorm | Rgba16Unorm | Rgba16Snorm)
    }

    fn of_storage_texture(format: StorageFormat, access: StorageAccess) -> Option<Self> {
        use StorageFormat::*;
        let is_read_and_written = access.contains(StorageAccess::LOAD | StorageAccess::STORE);
        match format {
            _ if access.contains(StorageAccess::ATOMIC) => Some(Self::TextureAtomics),
            R32Uint | R32Sint | R32Float => None,
            _ if is_read_and_written => Some(Self::MoreStorageFormats),
            Bgra8Unorm => Some(Self::Bgra8Storage),
            Rgba8Unorm | Rgba8Snorm | Rgba8Uint | Rgba8Sint | Rgba16Uint | Rgba16Sint | Rgba16Float | Rg32Uint
            | Rg32Sint | Rg32Float | Rgba32Uint | Rgba32Sint | Rgba32Float | R64Uint => None,
            _ => Some(Self::MoreStorageFormats),
        }
    }
}
