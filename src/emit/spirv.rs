//! SPIR-V for Vulkan.

use super::Options;
use super::native::BOUNDS_CHECKS;
use crate::passes::validate::causes;
use crate::reflect::Feature;
use crate::repairs::text::{self, words::rewrite};
use crate::repairs::{Targets, buffer_arrays};
use crate::{Error, Shader, Sources};
use naga::back::spv::{self, WriterFlags};
use spirv::{Capability, Op, SourceLanguage};

/// What every device that can run WebGPU has.
const CORE: [Capability; 11] = [
    Capability::Shader,
    Capability::Matrix,
    Capability::Linkage,
    Capability::Sampled1D,
    Capability::Image1D,
    Capability::ImageQuery,
    Capability::DerivativeControl,
    Capability::SampledCubeArray,
    Capability::ImageCubeArray,
    Capability::SampleRateShading,
    Capability::StorageImageExtendedFormats,
];

/// What comes with a feature that reflection reports. naga takes any other capability that is offered.
fn capabilities(feature: Feature) -> &'static [Capability] {
    use Capability as C;
    match feature {
        Feature::F16 => &[C::Float16, C::StorageBuffer16BitAccess, C::UniformAndStorageBuffer16BitAccess],
        Feature::Subgroups => &[
            C::GroupNonUniform,
            C::GroupNonUniformArithmetic,
            C::GroupNonUniformBallot,
            C::GroupNonUniformQuad,
            C::GroupNonUniformShuffle,
            C::GroupNonUniformShuffleRelative,
            C::GroupNonUniformVote,
        ],
        Feature::ClipDistances => &[C::ClipDistance],
        Feature::PrimitiveIndex => &[C::Geometry],
        Feature::VaryingTextureIndex
        | Feature::VaryingStorageTextureIndex
        | Feature::UniformBufferArrays
        | Feature::StorageBufferArrays => &[C::ShaderNonUniform],
        Feature::Bgra8Storage | Feature::MoreStorageFormats => &[C::StorageImageWriteWithoutFormat],
        Feature::RayQueries => &[C::RayQueryKHR],
        Feature::RayVertexPositions => &[C::RayQueryPositionFetchKHR],
        Feature::MeshShaders => &[C::MeshShadingEXT],
        Feature::Int16 => &[C::Int16, C::StorageBuffer16BitAccess, C::UniformAndStorageBuffer16BitAccess],
        Feature::Int64 => &[C::Int64],
        Feature::Int64MinMaxAtomics | Feature::Int64Atomics => &[C::Int64, C::Int64Atomics],
        Feature::Int64TextureAtomics => &[C::Int64, C::Int64Atomics, C::Int64ImageEXT],
        Feature::FloatAtomics => &[C::AtomicFloat32AddEXT],
        Feature::Multiview => &[C::MultiView],
        Feature::DrawIndex => &[C::DrawParameters],
        Feature::Barycentrics | Feature::PerVertexInputs => &[C::FragmentBarycentricKHR],
        _ => &[],
    }
}

/// The lowest minor version in which Vulkan takes a feature.
fn minor_version(feature: Feature) -> u8 {
    match feature {
        Feature::RayQueries | Feature::MeshShaders => 4,
        Feature::Subgroups | Feature::SubgroupBarrier => 3,
        _ => 0,
    }
}

impl Shader {
    /// Writes SPIR-V 1.0, or 1.3 with subgroups, or 1.4 with ray queries or mesh shaders. A group is a descriptor set.
    pub fn to_spirv(&self, options: &Options) -> Result<Vec<u32>, Error> {
        let mut flags = WriterFlags::CLAMP_FRAG_DEPTH;
        flags.set(WriterFlags::ADJUST_COORDINATE_SPACE, options.flip_y);
        flags.set(WriterFlags::DEBUG | WriterFlags::LABEL_VARYINGS, options.debug);
        // Spans count through the files laid end to end, and naga takes one file.
        let joined =
            options.debug.then(|| self.sources.files().iter().map(|file| file.text()).collect::<Vec<_>>().join("\n"));
        let words = self.write_native(options, Targets::SPIRV, spv::supported_capabilities(), |module, info| {
            let features: Vec<_> = self.needs(module).into_iter().map(|(feature, _)| feature).collect();
            let options = spv::Options {
                lang_version: (1, features.iter().copied().map(minor_version).max().unwrap_or(0)),
                flags,
                capabilities: Some(features.into_iter().flat_map(capabilities).chain(&CORE).copied().collect()),
                use_storage_input_output_16: false,
                zero_initialize_workgroup_memory: spv::ZeroInitializeWorkgroupMemoryMode::None,
                bounds_check_policies: BOUNDS_CHECKS,
                debug_info: joined.as_deref().map(|source_code| spv::DebugInfo {
                    source_code,
                    file_name: "",
                    language: spv::SourceLanguage::Unknown,
                }),
                ..Default::default()
            };
            buffer_arrays::give_open_lengths(module);
            spv::write_vec(module, info, &options, None).map_err(|error| causes(&error))
        })?;
        let words = text::spirv::repair(words);
        Ok(if options.debug { split_sources(&words, &self.sources) } else { words })
    }
}

/// Turns lines of the joined text into lines of each file.
fn split_sources(words: &[u32], sources: &Sources) -> Vec<u32> {
    /// An instruction holds fewer than 65,536 words.
    const CHUNK_BYTES: usize = 200_000;
    // The id of each file's name, and the lines before it.
    let mut files = Vec::new();
    rewrite(words, |out, op, operands| match (op, operands) {
        (Op::Source, _) => {
            let mut lines = 0;
            for file in sources.files() {
                let name = out.id();
                out.push_with_text(Op::String, &[name], &file.path().to_string_lossy());
                let (first, mut rest) = file.text().split_at(file.text().floor_char_boundary(CHUNK_BYTES));
                out.push_with_text(Op::Source, &[SourceLanguage::Unknown as u32, 0, name], first);
                while !rest.is_empty() {
                    let (chunk, after) = rest.split_at(rest.floor_char_boundary(CHUNK_BYTES));
                    out.push_with_text(Op::SourceContinued, &[], chunk);
                    rest = after;
                }
                files.push((name, lines));
                lines += file.text().matches('\n').count() as u32 + 1;
            }
        }
        (Op::SourceContinued, _) => {}
        (Op::Line, &[_, line, column]) => {
            if let Some(&(name, before)) = files.iter().rfind(|(_, before)| *before < line) {
                out.push(op, &[name, line - before, column]);
            }
        }
        _ => out.push(op, operands),
    })
}
