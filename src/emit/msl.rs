//! The Metal Shading Language, with real slots.

use super::native::BOUNDS_CHECKS;
use super::{ExternalTexture, Options};
use crate::passes::ir::resource_type;
use crate::passes::validate::causes;
use crate::reflect::Feature;
use crate::repairs::{Targets, buffer_arrays};
use crate::{Error, Shader};
use naga::back::msl;
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{AddressSpace, ImageClass, Module, ShaderStage, StorageAccess, TypeInner};
use serde::Serialize;
use std::collections::BTreeMap;

/// From 2.3, `discard_fragment` leaves a helper invocation, as `discard` does in WGSL.
const VERSIONS: [(u8, u8); 6] = [(2, 3), (2, 4), (3, 0), (3, 1), (3, 2), (4, 0)];

/// The first version with a feature that naga writes for any version.
fn first_version(feature: Feature) -> (u8, u8) {
    match feature {
        Feature::Int64MinMaxAtomics => (2, 4),
        Feature::FloatAtomics | Feature::StorageBufferArrays => (3, 0),
        Feature::TextureAtomics | Feature::Int64TextureAtomics => (3, 1),
        Feature::CoherentBuffers => (3, 2),
        _ => VERSIONS[0],
    }
}

/// MSL, and what an application must know to bind it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Msl {
    /// The text.
    #[serde(skip)]
    pub source: String,
    /// The language version to compile it as.
    pub version: (u8, u8),
    /// Each entry, by its name in the TypeScript.
    pub entries: BTreeMap<String, MslEntry>,
    /// The layout of the sizes buffer: one `u32` for each of these buffers, holding its size in bytes. An
    /// array of buffers has one for each, as `meshes[0]`.
    pub sizes: Vec<String>,
}

/// One entry in [`Msl`].
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MslEntry {
    /// Its name in the text.
    pub name: String,
    /// The size of its workgroups, with the overrides in it. It is zero for a vertex or a fragment entry.
    pub workgroup_size: [u32; 3],
    /// The slot of each resource and immediate that it uses, by name.
    pub slots: BTreeMap<String, Slot>,
    /// The slots of each `texture_external` that it uses, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub external_textures: BTreeMap<String, ExternalTexture<Slot>>,
    /// The buffer slot for [`Msl::sizes`], if it uses a runtime array.
    pub sizes_buffer: Option<u8>,
    /// The first buffer slot that is free for vertex buffers.
    pub first_free_buffer: u8,
    /// The workgroup variables that it uses, by index.
    pub threadgroup_memory: Vec<ThreadgroupMemory>,
}

/// A workgroup variable. It is an argument of its entry, and has no memory until the application
/// calls `setThreadgroupMemoryLength(length, index)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ThreadgroupMemory {
    /// Its name in the TypeScript.
    pub name: String,
    /// Its index in the table of threadgroup memory.
    pub index: u8,
    /// Its size in bytes, rounded up to the multiple of 16 that Metal takes.
    pub length: u32,
}

/// An index in one of Metal's argument tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Slot {
    /// `[[buffer(n)]]`. A `binding_array` is an argument buffer here, and an acceleration structure takes one too.
    Buffer(u8),
    /// `[[texture(n)]]`.
    Texture(u8),
    /// `[[sampler(n)]]`.
    Sampler(u8),
}

impl Shader {
    /// Writes MSL, in the lowest version from 2.3 that can express the shader.
    pub fn to_msl(&self, options: &Options) -> Result<Msl, Error> {
        self.write_native(options, Targets::MSL, msl::supported_capabilities(), |module, info| {
            let versions = self.needs(module).into_iter().map(|(feature, _)| first_version(feature));
            write(module, info, versions.max().unwrap_or(VERSIONS[0]))
        })
    }
}

fn has_size(module: &Module, global: &naga::GlobalVariable) -> bool {
    module.types[global.ty].inner.needs_host_buffer_byte_size(&module.types)
}

/// The names of the words that `global` has in the sizes buffer.
fn size_names(module: &Module, global: &naga::GlobalVariable) -> Result<Vec<String>, String> {
    let name = global.name.clone().unwrap_or_default();
    match (&module.types[global.ty].inner, resource_type(module, global).1) {
        _ if !has_size(module, global) => Ok(Vec::new()),
        (_, Some(count)) => Ok((0..count).map(|index| format!("{name}[{index}]")).collect()),
        (TypeInner::BindingArray { .. }, None) => {
            Err(format!("it has no sizes for an open array of buffers, so `{name}` needs a length"))
        }
        _ => Ok(vec![name]),
    }
}

fn write(module: &mut Module, info: &ModuleInfo, lowest: (u8, u8)) -> Result<Msl, String> {
    let mut options =
        msl::Options { fake_missing_bindings: false, bounds_check_policies: BOUNDS_CHECKS, ..Default::default() };
    let pipeline = msl::PipelineOptions::default();
    let sizes = module.global_variables.iter().map(|(_, global)| size_names(module, global));
    let sizes = sizes.collect::<Result<Vec<_>, _>>()?.concat();
    buffer_arrays::give_open_lengths(module);
    let mut entries = Vec::new();
    for (index, entry) in module.entry_points.iter().enumerate() {
        let (described, resources) = assign_slots(module, entry.stage, info.get_entry_point(index))?;
        options.per_entry_point_map.insert(entry.name.clone(), resources);
        entries.push((entry.name.clone(), MslEntry { workgroup_size: entry.workgroup_size, ..described }));
    }
    let mut failure = String::new();
    for version in VERSIONS.into_iter().filter(|version| *version >= lowest) {
        options.lang_version = version;
        match msl::write_string(module, info, &options, &pipeline) {
            Err(error) => failure = causes(&error),
            Ok((source, written)) => {
                for ((_, entry), name) in entries.iter_mut().zip(written.entry_point_names) {
                    entry.name = name.map_err(|error| causes(&error))?;
                }
                return Ok(Msl { source, version, entries: entries.into_iter().collect(), sizes });
            }
        }
    }
    Err(failure)
}

/// One of Metal's argument tables, filled from 0.
struct Table {
    kind: &'static str,
    capacity: u8,
    used: u8,
}

impl Table {
    fn take(&mut self) -> Result<u8, String> {
        if self.used == self.capacity {
            return Err(format!("an entry may use at most {} {}", self.capacity, self.kind));
        }
        self.used += 1;
        Ok(self.used - 1)
    }
}

fn assign_slots(
    module: &Module,
    stage: ShaderStage,
    uses: &FunctionInfo,
) -> Result<(MslEntry, msl::EntryPointResources), String> {
    let [mut buffers, mut textures, mut samplers] = [("buffers", 31), ("textures", 128), ("samplers", 16)]
        .map(|(kind, capacity)| Table { kind, capacity, used: 0 });
    let (mut entry, mut resources) = (MslEntry::default(), msl::EntryPointResources::default());
    let mut used: Vec<_> = module
        .global_variables
        .iter()
        .filter(|(handle, global)| {
            !uses[*handle].is_empty() && (global.binding.is_some() || global.space == AddressSpace::Immediate)
        })
        .map(|(_, global)| global)
        .collect();
    used.sort_by_key(|global| (global.binding.is_none(), global.binding));
    for global in &used {
        let mutable = match (global.space, resource_type(module, global).0) {
            (AddressSpace::Storage { access }, _)
            | (_, &TypeInner::Image { class: ImageClass::Storage { access, .. }, .. }) => {
                access.intersects(StorageAccess::STORE | StorageAccess::ATOMIC)
            }
            _ => false,
        };
        let mut target = msl::BindTarget { mutable, ..Default::default() };
        let name = global.name.clone().unwrap_or_default();
        let slot = match module.types[global.ty].inner {
            TypeInner::Image { class: ImageClass::External, .. } => {
                let (planes, params) = ([textures.take()?, textures.take()?, textures.take()?], buffers.take()?);
                target.external_texture = Some(msl::BindExternalTextureTarget { planes, params });
                let slots = ExternalTexture { planes: planes.map(Slot::Texture), params: Slot::Buffer(params) };
                entry.external_textures.insert(name, slots);
                resources.resources.extend(global.binding.zip(Some(target)));
                continue;
            }
            TypeInner::Image { .. } => Slot::Texture(*target.texture.insert(textures.take()?)),
            TypeInner::Sampler { .. } => {
                let slot = samplers.take()?;
                target.sampler = Some(msl::BindSamplerTarget::Resource(slot));
                Slot::Sampler(slot)
            }
            _ => Slot::Buffer(*target.buffer.insert(buffers.take()?)),
        };
        entry.slots.insert(name, slot);
        match global.binding {
            Some(binding) => _ = resources.resources.insert(binding, target),
            None => resources.immediates_buffer = target.buffer,
        }
    }
    if used.iter().any(|global| has_size(module, global)) {
        resources.sizes_buffer = Some(buffers.take()?);
    }
    // A mesh entry declares its own.
    if stage != ShaderStage::Mesh {
        entry.threadgroup_memory = threadgroup_memory(module, uses)?;
    }
    Ok((MslEntry { sizes_buffer: resources.sizes_buffer, first_free_buffer: buffers.used, ..entry }, resources))
}

/// naga writes these arguments in the module's order and with no index, so Metal counts them from 0.
fn threadgroup_memory(module: &Module, uses: &FunctionInfo) -> Result<Vec<ThreadgroupMemory>, String> {
    let mut table = Table { kind: "workgroup variables", capacity: 31, used: 0 };
    let globals = module.global_variables.iter();
    let used = globals.filter(|(handle, global)| global.space == AddressSpace::WorkGroup && !uses[*handle].is_empty());
    used.map(|(_, global)| {
        let length = module.types[global.ty].inner.size(module.to_ctx()).next_multiple_of(16);
        Ok(ThreadgroupMemory { name: global.name.clone().unwrap_or_default(), index: table.take()?, length })
    })
    .collect()
}
