//! GLSL ES, one entry at a time.

use super::Options;
use crate::passes::validate::causes;
use crate::repairs::{Targets, text};
use crate::{Code, Error, Shader, Span};
use naga::back::glsl;
use naga::valid::{Capabilities, ModuleInfo};
use naga::{AddressSpace, GlobalVariable, ImageClass, Module, ShaderStage, TypeInner};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

const VERSIONS: [u16; 3] = [300, 310, 320];

/// naga lists these, but no version of GLSL ES has them.
const NOT_IN_ES: Capabilities = Capabilities::SUBGROUP
    .union(Capabilities::SUBGROUP_BARRIER)
    .union(Capabilities::SHADER_FLOAT16)
    .union(Capabilities::FLOAT64)
    .union(Capabilities::SHADER_INT16)
    .union(Capabilities::SHADER_INT64)
    .union(Capabilities::SHADER_INT64_ATOMIC_ALL_OPS)
    .union(Capabilities::TEXTURE_INT64_ATOMIC)
    .union(Capabilities::SHADER_BARYCENTRICS)
    .union(Capabilities::MULTIVIEW)
    .union(Capabilities::DRAW_INDEX);

/// A binding is a byte, and no driver gives one stage as many.
const MOST_RESOURCES: usize = 256;

/// By name, since two resources may share a slot.
type Bindings<'s> = BTreeMap<&'s str, u8>;

/// One entry in GLSL ES, and the names by which an application binds it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Glsl {
    /// The text.
    #[serde(skip)]
    pub source: String,
    /// 300, 310 or 320.
    pub version: u16,
    /// The name of each buffer's block, by the buffer's name in the TypeScript.
    pub blocks: BTreeMap<String, String>,
    /// Each sampler or image uniform, with the texture and the sampler that it combines.
    pub textures: BTreeMap<String, (String, Option<String>)>,
    /// The binding of each storage buffer and storage texture, by its name in the TypeScript. OpenGL ES
    /// cannot move these.
    pub bindings: BTreeMap<String, u8>,
}

impl Shader {
    /// Writes the entry of `stage` in the lowest GLSL ES that can express it and the entries that it may
    /// be linked with. Where the stage has several entries, [`Options::entry`] picks one.
    pub fn to_glsl(&self, stage: ShaderStage, options: &Options) -> Result<Glsl, Error> {
        let kind = format!("{stage:?} entry").to_lowercase();
        let names: Vec<_> = self
            .module
            .entry_points
            .iter()
            .filter(|entry| entry.stage == stage)
            .map(|entry| entry.name.as_str())
            .collect();
        let name = match (options.entry.as_deref(), &names[..]) {
            (Some(name), _) if !names.contains(&name) => return Err(self.no_such(&kind, name, names.into_iter())),
            (Some(name), _) | (None, &[name]) => name,
            (None, _) => {
                let message = format!("a GLSL file holds one {kind}, and the shader has {}", names.len());
                let help = if names.is_empty() {
                    "write another stage".into()
                } else {
                    format!("choose one of `{}`", names.join("`, `"))
                };
                return Err(self.refuse(Code::BadSetting, Span::default(), message, help));
            }
        };
        let entries = &self.module.entry_points;
        self.check_resource_count(name)?;
        let has = |stage| entries.iter().any(|entry| entry.stage == stage);
        let links = !stage.compute_like() && has(ShaderStage::Vertex) && has(ShaderStage::Fragment);
        let is_linked = |entry: &naga::EntryPoint| entry.name == name || links && !entry.stage.compute_like();
        let linked: Vec<_> = (0..entries.len()).filter(|index| is_linked(&entries[*index])).collect();
        let bindings = &self.fixed_bindings(&linked);
        let write_from = |name: &str, lowest| self.lowest_glsl(name, lowest, bindings, options);

        // OpenGL ES links only shaders of one version. An entry that cannot be written is linked with nothing.
        let highest = || {
            let names = linked.iter().map(|index| &entries[*index].name);
            names.fold(VERSIONS[0], |lowest, each| write_from(each, lowest).map_or(lowest, |glsl| glsl.version))
        };
        let lowest = match links {
            true if options.overrides.is_empty() => *self.linked_version.get_or_init(highest),
            true => highest(),
            false => VERSIONS[0],
        };
        let mut output = write_from(name, lowest)?;
        // One flag of naga's both moves depth to GL's range and flips `y`.
        if !options.flip_y {
            output.source = output.source.replace("vec2(-gl_Position.y,", "vec2(gl_Position.y,");
        }
        Ok(output)
    }

    fn check_resource_count(&self, name: &str) -> Result<(), Error> {
        let Some(index) = self.module.entry_points.iter().position(|entry| entry.name == name) else { return Ok(()) };
        let (globals, uses) = (self.module.global_variables.iter(), self.info.get_entry_point(index));
        let mut used = globals.filter(|(handle, global)| global.binding.is_some() && !uses[*handle].is_empty());
        used.nth(MOST_RESOURCES).map_or(Ok(()), |_| {
            let reason = format!("it has no room for more than {MOST_RESOURCES} resources in one entry");
            Err(self.cannot_write("GLSL ES", self.origins.entries[index].0, &reason))
        })
    }

    /// Numbers the storage buffers that `entries` use, and their storage textures, each from 0 in binding order.
    fn fixed_bindings(&self, entries: &[usize]) -> Bindings<'_> {
        let is_used = |global: naga::Handle<GlobalVariable>| {
            entries.iter().any(|index| !self.info.get_entry_point(*index)[global].is_empty())
        };
        let is_buffer = |global: &GlobalVariable| matches!(global.space, AddressSpace::Storage { .. });
        let is_image = |global: &GlobalVariable| {
            matches!(self.module.types[global.ty].inner, TypeInner::Image { class: ImageClass::Storage { .. }, .. })
        };
        let number = |is_kind: &dyn Fn(&GlobalVariable) -> bool| {
            let used =
                self.module.global_variables.iter().filter(|(handle, global)| is_kind(global) && is_used(*handle));
            let sorted: BTreeSet<_> = used.flat_map(|(_, global)| global.binding.zip(global.name.as_deref())).collect();
            sorted.into_iter().map(|(_, name)| name).zip(0..=u8::MAX)
        };
        number(&is_buffer).chain(number(&is_image)).collect()
    }

    /// Writes one entry in the first version from `lowest` that can express it.
    fn lowest_glsl(&self, name: &str, lowest: u16, bindings: &Bindings, options: &Options) -> Result<Glsl, Error> {
        let options = &Options { entry: Some(name.to_owned()), ..options.clone() };
        let supported = glsl::supported_capabilities() - NOT_IN_ES;
        let at = |version| {
            let to = if version == VERSIONS[0] { Targets::GLSL | Targets::WEBGL } else { Targets::GLSL };
            self.write_native(options, to, supported, |module, info| write(module, info, version, bindings))
        };
        VERSIONS
            .into_iter()
            .filter(|version| *version > lowest)
            .fold(at(lowest), |so_far, next| so_far.or_else(|_| at(next)))
    }
}

/// `module` has one entry.
fn write(module: &Module, info: &ModuleInfo, version: u16, bindings: &Bindings) -> Result<Glsl, String> {
    let bound = || {
        module.global_variables.iter().filter_map(|(_, global)| Some((global, *bindings.get(global.name.as_deref()?)?)))
    };
    let entry = &module.entry_points[0];
    let pipeline =
        glsl::PipelineOptions { shader_stage: entry.stage, entry_point: entry.name.clone(), multiview: None };
    let options = glsl::Options {
        version: glsl::Version::new_gles(version),
        binding_map: bound().filter_map(|(global, number)| Some((global.binding?, number))).collect(),
        zero_initialize_workgroup_memory: false,
        ..Default::default()
    };
    // naga checks only `textureLoad`, by asking how many levels the texture has, which GLSL ES cannot.
    let unchecked = naga::proc::BoundsCheckPolicies::default();
    let mut source = String::new();
    let written = glsl::Writer::new(&mut source, module, info, &options, &pipeline, unchecked)
        .and_then(|mut writer| writer.write())
        .map_err(|error| causes(&error))?;
    if let Some(word) = text::glsl::too_late(&source, version) {
        return Err(format!("the shader needs `{word}`"));
    }
    let name = |global: naga::Handle<GlobalVariable>| module.global_variables[global].name.clone().unwrap_or_default();
    let blocks = written.uniforms.into_iter().map(|(global, block)| (name(global), block)).collect();
    let textures = written
        .texture_mapping
        .into_iter()
        .map(|(uniform, pair)| (uniform, (name(pair.texture), pair.sampler.map(name))))
        .collect();
    let bindings = bound().map(|(global, number)| (global.name.clone().unwrap_or_default(), number)).collect();
    Ok(Glsl { source: text::glsl::repair(&source), version, blocks, textures, bindings })
}
