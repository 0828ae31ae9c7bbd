//! HLSL for Direct3D 12, with real registers.

use super::Options;
use crate::passes::ir::resource_type;
use crate::passes::{ir, validate::causes};
use crate::repairs::{Targets, text};
use crate::{Error, Shader};
use naga::back::hlsl::{self, ShaderModel};
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, ImageClass, Module, ShaderStage, StorageAccess, TypeInner};
use serde::Serialize;
use std::collections::BTreeMap;

/// HLSL, and what an application must know to bind it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Hlsl {
    /// The text.
    #[serde(skip)]
    pub source: String,
    /// The shader model to compile it for, such as `5_1`. `f16` also needs `-enable-16bit-types`.
    pub shader_model: String,
    /// The name of each entry in the text, by its name in the TypeScript.
    pub entries: BTreeMap<String, String>,
    /// The register of each buffer, texture and immediate, by name. Its space is its group.
    pub registers: BTreeMap<String, Register>,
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
        let supported = hlsl::supported_capabilities() - Capabilities::TEXTURE_EXTERNAL;
        self.write_native(options, Targets::HLSL, supported, |module, info| {
            write(module, info, self.shader_model(module), reader.as_ref())
        })
    }

    fn shader_model(&self, module: &Module) -> ShaderModel {
        let model = |(feature, _)| match feature {
            crate::reflect::Feature::F16 => ShaderModel::V6_2,
            crate::reflect::Feature::Subgroups => ShaderModel::V6_0,
            _ => ShaderModel::V5_1,
        };
        self.needs(module)
            .into_iter()
            .map(model)
            .fold(ShaderModel::V5_1, |most, each| if each > most { each } else { most })
    }
}

fn write(
    module: &Module,
    info: &ModuleInfo,
    shader_model: ShaderModel,
    reader: Option<&hlsl::FragmentEntryPoint>,
) -> Result<Hlsl, String> {
    let mut options = hlsl::Options { shader_model, fake_missing_bindings: false, ..Default::default() };
    let mut output = assign_registers(module, &mut options)?;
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

fn assign_registers(module: &Module, options: &mut hlsl::Options) -> Result<Hlsl, String> {
    let (mut output, mut next) = (Hlsl::default(), BTreeMap::<_, u32>::new());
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
    let mut index_buffers = BTreeMap::new();
    for global in globals {
        let (name, (inner, count)) = (global.name.clone().unwrap_or_default(), resource_type(module, global));
        let group = global.binding.map_or(0, |binding| binding.group);
        let space = u8::try_from(group).map_err(|_| format!("`{name}` is in a group above 255"))?;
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
        match global.binding {
            Some(binding) => _ = options.binding_map.insert(binding, register.into()),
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
    Ok(output)
}
