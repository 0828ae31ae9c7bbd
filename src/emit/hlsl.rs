//! HLSL for Direct3D 12, with real registers.

use super::{ExternalTexture, Options};
use crate::passes::ir::resource_type;
use crate::passes::{ir, validate::causes};
use crate::reflect::Feature;
use crate::repairs::{Targets, text};
use crate::{Error, Shader};
use naga::back::hlsl::{self, ShaderModel};
use naga::valid::ModuleInfo;
use naga::{AddressSpace, ImageClass, Module, ResourceBinding, ShaderStage, StorageAccess, TypeInner};
use serde::Serialize;
use std::collections::BTreeMap;

/// HLSL, and what an application must know to bind it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Hlsl {
    /// The text.
    #[serde(skip)]
    pub source: String,
    /// The shader model to compile it for, such as `5_1`. `f16`, `u16` and `i16` also need `-enable-16bit-types`.
    pub shader_model: String,
    /// The name of each entry in the text, by its name in the TypeScript.
    pub entries: BTreeMap<String, String>,
    /// The register of each buffer, texture and immediate, by name. Its space is its group, except that a
    /// `binding_array` with no length has a space to itself.
    pub registers: BTreeMap<String, Register>,
    /// The registers of each `texture_external`, by name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub external_textures: BTreeMap<String, ExternalTexture<Register>>,
    /// For each sampler, a `StructuredBuffer<uint>`, and the element of it that holds the sampler's
    /// index in its heap.
    pub samplers: BTreeMap<String, (Register, u32)>,
    /// The heaps of 2048 samplers and of 2048 comparison samplers, if there is a sampler.
    pub sampler_heaps: Option<[Register; 2]>,
    /// Three 32-bit constants: the first vertex, the first instance and 0, or the workgroup counts
    /// of a dispatch. It is there if an entry reads a built-in value that depends on them.
    pub special_constants: Option<Register>,
}

/// `register(t3, space1)` has the class `t`, the index 3 and the space 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Register {
    /// `b`, `t`, `u` or `s`.
    pub class: char,
    /// The first register; a `binding_array` takes one for each element.
    pub index: u32,
    /// The register space.
    pub space: u8,
}

impl From<Register> for hlsl::BindTarget {
    fn from(register: Register) -> Self {
        Self { space: register.space, register: register.index, restrict_indexing: true, ..Default::default() }
    }
}

impl Shader {
    /// Writes HLSL. If the shader has one fragment entry, vertex entries give just the varyings
    /// that it reads, since Direct3D matches them by position.
    pub fn to_hlsl(&self, options: &Options) -> Result<Hlsl, Error> {
        let mut fragments = self.module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Fragment);
        let only = fragments.next().filter(|_| fragments.next().is_none());
        let reader = only.and_then(|entry| hlsl::FragmentEntryPoint::new(&self.module, &entry.name));
        // An unused resource keeps its registers even if it is left out of the text, so that no others move.
        let declared = options.entry.is_none().then_some(&self.module);
        // naga's HLSL has no bit cast of a double, and each native operation takes two.
        let supported = hlsl::supported_capabilities() - naga::valid::Capabilities::FLOAT64;
        self.write_native(options, Targets::HLSL, supported, |module, info| {
            let models = self.needs(module).into_iter().map(|(feature, _)| first_model(feature));
            let model = models.fold(ShaderModel::V5_1, |most, each| if each > most { each } else { most });
            write(module, info, declared, model, reader.as_ref())
        })
    }
}

fn first_model(feature: Feature) -> ShaderModel {
    match feature {
        Feature::Subgroups | Feature::Int64 => ShaderModel::V6_0,
        Feature::Multiview | Feature::Barycentrics | Feature::PerVertexInputs => ShaderModel::V6_1,
        Feature::F16 | Feature::Int16 => ShaderModel::V6_2,
        Feature::RayQueries | Feature::MeshShaders => ShaderModel::V6_5,
        Feature::Int64MinMaxAtomics | Feature::Int64Atomics | Feature::Int64TextureAtomics => ShaderModel::V6_6,
        _ => ShaderModel::V5_1,
    }
}

fn write(
    module: &mut Module,
    info: &ModuleInfo,
    declared: Option<&Module>,
    shader_model: ShaderModel,
    reader: Option<&hlsl::FragmentEntryPoint>,
) -> Result<Hlsl, String> {
    let mut options = hlsl::Options { shader_model, fake_missing_bindings: false, ..Default::default() };
    let (mut output, slots) = assign_registers(declared.unwrap_or(module), &mut options)?;
    for (_, global) in module.global_variables.iter_mut().filter(|(_, global)| global.binding.is_some()) {
        global.binding = global.name.as_ref().and_then(|name| slots.get(name)).copied();
    }
    let written = hlsl::Writer::new(&mut output.source, &options, &hlsl::PipelineOptions::default())
        .write(module, info, reader)
        .map_err(|error| causes(&error))?;
    for (entry, name) in module.entry_points.iter().zip(written.entry_point_names) {
        output.entries.insert(entry.name.clone(), name.map_err(|error| causes(&error))?);
    }
    Ok(Hlsl {
        source: text::hlsl::repair(&output.source, module),
        shader_model: shader_model.to_str().to_owned(),
        ..output
    })
}

/// naga finds a register by its resource's slot, which two may share. So each also gets a new slot, by its name.
fn assign_registers(
    module: &Module,
    options: &mut hlsl::Options,
) -> Result<(Hlsl, BTreeMap<String, ResourceBinding>), String> {
    let (mut output, mut next, mut slots) = (Hlsl::default(), BTreeMap::<_, u32>::new(), BTreeMap::new());
    let mut take = |class, space, count: u32| {
        let next = next.entry((class, space)).or_default();
        Register { class, index: std::mem::replace(next, next.saturating_add(count)), space }
    };
    let mut globals: Vec<_> = module
        .global_variables
        .iter()
        .map(|(_, global)| global)
        .filter(|global| global.binding.is_some() || global.space == AddressSpace::Immediate)
        .collect();
    globals.sort_by_key(|global| (global.binding.is_none(), global.binding));
    let (mut index_buffers, mut last_space) = (BTreeMap::new(), crate::limits::GROUPS - 1);
    for (binding, global) in (0..).zip(globals) {
        let (name, (inner, count)) = (global.name.clone().unwrap_or_default(), resource_type(module, global));
        // An array with no length takes every register after its first.
        let is_open = count.is_none() && matches!(module.types[global.ty].inner, TypeInner::BindingArray { .. });
        last_space += u32::from(is_open);
        let group = if is_open { last_space } else { global.binding.map_or(0, |binding| binding.group) };
        let space = u8::try_from(group).map_err(|_| format!("no register space is left for `{name}`"))?;
        let slot = global.binding.map(|_| ResourceBinding { group, binding });
        slots.extend(slot.map(|slot| (name.clone(), slot)));
        if let (TypeInner::Image { class: ImageClass::External, .. }, Some(slot)) = (inner, slot) {
            let (planes, params) = ([(); 3].map(|()| take('t', space, 1)), take('b', space, 1));
            let target = hlsl::ExternalTextureBindTarget { planes: planes.map(Into::into), params: params.into() };
            options.external_texture_binding_map.insert(slot, target);
            output.external_textures.insert(name, ExternalTexture { planes, params });
            continue;
        }
        let class = match (global.space, inner) {
            (_, TypeInner::Sampler { .. }) => 's',
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => 'u',
            (AddressSpace::Storage { access }, _) if access.contains(StorageAccess::STORE) => 'u',
            (AddressSpace::Uniform | AddressSpace::Immediate, _) => 'b',
            _ => 't',
        };
        let register = take(class, space, count.unwrap_or(1));
        if class == 's' {
            let buffer = *index_buffers.entry(group).or_insert_with(|| take('t', space, 1));
            options.sampler_buffer_binding_map.insert(hlsl::SamplerIndexBufferKey { group }, buffer.into());
            output.samplers.insert(name, (buffer, register.index));
        } else if let (None, Some(shared)) = (global.binding, options.immediates_target) {
            output.registers.insert(name, Register { index: shared.register, ..register });
            continue;
        } else {
            output.registers.insert(name, register);
        }
        match slot {
            Some(slot) => _ = options.binding_map.insert(slot, register.into()),
            None => options.immediates_target = Some(register.into()),
        }
    }
    let heaps = [options.sampler_heap_target.standard_samplers, options.sampler_heap_target.comparison_samplers];
    output.sampler_heaps = (!index_buffers.is_empty())
        .then(|| heaps.map(|heap| Register { class: 's', index: heap.register, space: heap.space }));
    use naga::BuiltIn::{InstanceIndex, NumWorkGroups, VertexIndex};
    let mut inputs = module.entry_points.iter().flat_map(|entry| ir::inputs(module, &entry.function));
    if inputs.any(|binding| matches!(binding, naga::Binding::BuiltIn(VertexIndex | InstanceIndex | NumWorkGroups))) {
        output.special_constants = Some(take('b', 0, 1));
        options.special_constants_binding = output.special_constants.map(Into::into);
    }
    Ok((output, slots))
}
