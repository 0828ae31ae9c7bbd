//! The device features that a module needs.

use crate::{Shader, Span};
use naga::valid::{Capabilities, ValidationError, ValidationFlags, Validator};
use naga::{ImageClass, Module, StorageAccess, StorageFormat, TypeInner};
use serde::Serialize;

macro_rules! features {
    ($($name:ident, $description:literal, [$($capability:ident)*], [$($wgpu:ident)*];)*) => {
        /// Something that not every device has.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Feature {
            $(#[doc = concat!("The device has ", $description, ".")] $name,)*
        }

        impl Feature {
            const ALL: &[Self] = &[$(Self::$name),*];

            /// What it is, in words.
            pub fn description(self) -> &'static str {
                match self { $(Self::$name => $description,)* }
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

// Its name, its description, naga's capabilities for it, and wgpu's features.
features! {
    F16, "`f16`",
        [SHADER_FLOAT16], [SHADER_F16];
    Subgroups, "subgroup operations",
        [SUBGROUP], [SUBGROUP];
    DualSourceBlending, "dual-source blending",
        [DUAL_SOURCE_BLENDING], [DUAL_SOURCE_BLENDING];
    ClipDistances, "`clip_distances`",
        [CLIP_DISTANCES], [CLIP_DISTANCES];
    PrimitiveIndex, "`primitive_index`",
        [PRIMITIVE_INDEX], [PRIMITIVE_INDEX];
    Immediates, "immediates",
        [IMMEDIATES], [IMMEDIATES];
    TextureArrays, "binding arrays of textures and samplers",
        [TEXTURE_AND_SAMPLER_BINDING_ARRAY], [TEXTURE_BINDING_ARRAY];
    StorageTextureArrays, "binding arrays of storage textures",
        [STORAGE_TEXTURE_BINDING_ARRAY], [TEXTURE_BINDING_ARRAY STORAGE_RESOURCE_BINDING_ARRAY];
    VaryingTextureIndex, "varying indices into binding arrays of textures and samplers",
        [TEXTURE_AND_SAMPLER_BINDING_ARRAY_NON_UNIFORM_INDEXING],
        [SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING];
    VaryingStorageTextureIndex, "varying indices into binding arrays of storage textures",
        [STORAGE_TEXTURE_BINDING_ARRAY_NON_UNIFORM_INDEXING], [STORAGE_TEXTURE_ARRAY_NON_UNIFORM_INDEXING];
    Norm16Formats, "16-bit normalised storage formats",
        [STORAGE_TEXTURE_16BIT_NORM_FORMATS], [TEXTURE_FORMAT_16BIT_NORM];
    Bgra8Storage, "`bgra8unorm` storage textures",
        [], [BGRA8UNORM_STORAGE];
    MoreStorageFormats, "storage formats or access beyond WebGPU's core",
        [], [TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES];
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

    /// Whether a browser can offer it to JavaScript. wgpu's browser back end has fewer: no immediates,
    /// and no storage formats beyond the core ones and `bgra8unorm`.
    pub fn is_in_webgpu(self) -> bool {
        !matches!(
            self,
            Self::TextureArrays
                | Self::StorageTextureArrays
                | Self::VaryingTextureIndex
                | Self::VaryingStorageTextureIndex
        )
    }

    fn of_storage_texture(format: StorageFormat, access: StorageAccess) -> Option<Self> {
        use StorageFormat::*;
        let is_read_and_written = access.contains(StorageAccess::LOAD | StorageAccess::STORE);
        match format {
            R32Uint | R32Sint | R32Float => None,
            _ if is_read_and_written => Some(Self::MoreStorageFormats),
            Bgra8Unorm => Some(Self::Bgra8Storage),
            Rgba8Unorm | Rgba8Snorm | Rgba8Uint | Rgba8Sint | Rgba16Uint | Rgba16Sint | Rgba16Float | Rg32Uint
            | Rg32Sint | Rg32Float | Rgba32Uint | Rgba32Sint | Rgba32Float => None,
            _ => Some(Self::MoreStorageFormats),
        }
    }
}

impl Shader {
    /// The features that `module`, ours or a part of it, needs, each with a place that needs it.
    /// naga's validator is the judge: a feature is needed if the module is invalid without it.
    pub(crate) fn needs(&self, module: &Module) -> Vec<(Feature, Span)> {
        let refusal = |missing: Capabilities| {
            let error = Validator::new(ValidationFlags::all(), Capabilities::all() - missing).validate(module).err()?;
            let named = match error.as_inner() {
                ValidationError::EntryPoint { name, .. } => self
                    .module
                    .entry_points
                    .iter()
                    .position(|entry| entry.name == *name)
                    .map(|index| self.origins.entries[index].0),
                // Types have no span, but most that need a feature are a resource's.
                ValidationError::Type { handle, .. } => module
                    .global_variables
                    .iter()
                    .find(|(_, global)| global.ty == *handle)
                    .map(|(global, _)| module.global_variables.get_span(global).into()),
                _ => None,
            };
            Some(error.spans().last().map(|(span, _)| (*span).into()).or(named).unwrap_or_default())
        };
        let mut needs = Vec::new();
        if refusal(Feature::ALL.iter().map(|feature| feature.capabilities()).collect()).is_some() {
            let judged = Feature::ALL.iter().filter(|feature| !feature.capabilities().is_empty());
            needs.extend(judged.filter_map(|&feature| Some((feature, refusal(feature.capabilities())?))));
        }
        for (handle, global) in module.global_variables.iter() {
            if let TypeInner::Image { class: ImageClass::Storage { format, access }, .. } =
                *crate::passes::ir::resource_type(module, global).0
            {
                needs.extend(
                    Feature::of_storage_texture(format, access)
                        .map(|feature| (feature, module.global_variables.get_span(handle).into())),
                );
            }
        }
        let enabled =
            Feature::ALL.iter().filter(|feature| self.extensions.iter().any(|name| feature.extension() == Some(name)));
        needs.extend(enabled.map(|&feature| (feature, Span::default())));
        needs.sort_by_key(|(feature, _)| *feature);
        needs.dedup_by_key(|(feature, _)| *feature);
        needs
    }
}
