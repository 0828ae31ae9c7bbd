//! Stands in for `naga-ts build` and `naga-ts reflect`, so that the judges see what a user of `parse` gets.
//!
//! It writes `parse`'s module with naga's writers and wgpu's options, and repairs nothing: HLSL as on
//! Direct3D 12, GLSL as on OpenGL ES 3.2, and WGSL as in a browser. `as-wgpu.txt` lists the cases that then fail.

use naga::back::{PipelineConstants, glsl, hlsl, pipeline_constants::process_overrides, wgsl};
use naga::{AddressSpace, ShaderStage};
use naga_ts::emit::{Hlsl, Options};
use naga_ts::{Frontend, Shader};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::process::ExitCode;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Err(error) = run(&arguments) else { return ExitCode::SUCCESS };
    // What naga cannot write is a failure here, unless naga-ts refuses it too.
    let diagnostics = match error.downcast_ref::<naga_ts::Error>() {
        Some(error) => error.diagnostics().iter().map(|each| (each.code.to_string(), each.message.clone())).collect(),
        None => vec![("naga".to_owned(), error.to_string())],
    };
    for (code, message) in diagnostics {
        eprintln!("{}", json!({ "severity": "error", "code": code, "message": message }));
    }
    ExitCode::FAILURE
}

fn run(arguments: &[String]) -> Result<()> {
    let values = |option: &'static str| arguments.windows(2).filter(move |pair| pair[0] == option).map(|pair| &pair[1]);
    let [command, file, ..] = arguments else { return Err("usage: as-wgpu build|reflect FILE [OPTION...]".into()) };
    let shader = Frontend::new().compile_file(file)?;
    if command == "reflect" {
        println!("{:#}", reflect(&shader)?);
        return Ok(());
    }
    let mut constants = PipelineConstants::default();
    for (name, value) in values("--override").filter_map(|pair| pair.split_once('=')) {
        constants.insert(name.to_owned(), value.parse()?);
    }
    let output = values("-o").next().ok_or("`build` needs -o")?;
    let text = match output.rsplit('.').next() {
        Some("hlsl") => write_hlsl(&shader, &constants)?.0,
        Some("wgsl") => wgsl::write_string(shader.module(), shader.info(), wgsl::WriterFlags::empty())?,
        Some("vert" | "frag" | "comp") => {
            write_glsl(&shader, values("--entry").next().ok_or("GLSL needs --entry")?, &constants)?.0
        }
        _ => return Err("only HLSL, GLSL and WGSL are written".into()),
    };
    Ok(std::fs::write(output, text)?)
}

fn reflect(shader: &Shader) -> Result<Value> {
    let (mut json, defaults) = (serde_json::to_value(shader.reflect())?, &PipelineConstants::default());
    let names = shader.module().entry_points.iter().map(|entry| &entry.name);
    let glsl: BTreeMap<_, _> =
        names.map(|name| (name, write_glsl(shader, name, defaults).ok().map(|both| both.1))).collect();
    json["targets"] = json!({ "hlsl": write_hlsl(shader, defaults).ok().map(|both| both.1), "glsl": glsl });
    Ok(json)
}

/// Only the registers and the shader model are naga-ts's, as wgpu's come from the layout and the device.
fn write_hlsl(shader: &Shader, constants: &PipelineConstants) -> Result<(String, Hlsl)> {
    let mut layout = shader.to_hlsl(&Options::default())?;
    let (module, info) = process_overrides(shader.module(), shader.info(), None, constants)?;
    let models = {
        use hlsl::ShaderModel::*;
        [V5_1, V6_0, V6_1, V6_2, V6_5, V6_6]
    };
    let mut options = hlsl::Options {
        shader_model: models.into_iter().find(|model| model.to_str() == layout.shader_model).ok_or("a new model")?,
        fake_missing_bindings: false,
        special_constants_binding: layout.special_constants.map(Into::into),
        ..Default::default()
    };
    for (_, global) in module.global_variables.iter() {
        let name = global.name.as_deref().unwrap_or_default();
        match (global.binding, layout.registers.get(name), layout.samplers.get(name)) {
            (Some(binding), Some(&register), _) => _ = options.binding_map.insert(binding, register.into()),
            (Some(binding), _, Some(&(buffer, register))) => {
                options
                    .sampler_buffer_binding_map
                    .insert(hlsl::SamplerIndexBufferKey { group: binding.group }, buffer.into());
                options.binding_map.insert(binding, hlsl::BindTarget { register, ..buffer.into() });
            }
            (None, Some(&register), _) if global.space == AddressSpace::Immediate => {
                options.immediates_target = Some(register.into());
            }
            _ => {}
        }
    }
    let fragments: Vec<_> = module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Fragment).collect();
    let reader = if let [only] = fragments[..] { hlsl::FragmentEntryPoint::new(&module, &only.name) } else { None };
    let mut text = String::new();
    let written = hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, reader.as_ref())?;
    for (entry, name) in module.entry_points.iter().zip(written.entry_point_names) {
        layout.entries.insert(entry.name.clone(), name?);
    }
    Ok((text, layout))
}

fn write_glsl(shader: &Shader, name: &str, constants: &PipelineConstants) -> Result<(String, Value)> {
    let stage = shader.module().entry_points.iter().find(|entry| entry.name == name).ok_or("no such entry")?.stage;
    let ours = shader.to_glsl(stage, &Options { entry: Some(name.to_owned()), ..Options::default() })?;
    let (module, info) = process_overrides(shader.module(), shader.info(), Some((stage, name)), constants)?;
    let globals = module.global_variables.iter().map(|(_, global)| global);
    let options = glsl::Options {
        version: glsl::Version::new_gles(320),
        writer_flags: glsl::WriterFlags::ADJUST_COORDINATE_SPACE | glsl::WriterFlags::FORCE_POINT_SIZE,
        binding_map: globals
            .filter_map(|each| each.binding.zip(ours.bindings.get(each.name.as_ref()?).copied()))
            .collect(),
        zero_initialize_workgroup_memory: true,
    };
    let pipeline = glsl::PipelineOptions { shader_stage: stage, entry_point: name.to_owned(), multiview: None };
    let mut text = String::new();
    let written = glsl::Writer::new(&mut text, &module, &info, &options, &pipeline, Default::default())?.write()?;
    let name =
        |global: naga::Handle<naga::GlobalVariable>| module.global_variables[global].name.clone().unwrap_or_default();
    let blocks: BTreeMap<_, _> = written.uniforms.into_iter().map(|(global, block)| (name(global), block)).collect();
    let pairs = written.texture_mapping.into_iter();
    let textures: BTreeMap<_, _> =
        pairs.map(|(uniform, pair)| (uniform, (name(pair.texture), pair.sampler.map(name)))).collect();
    Ok((text, json!({ "version": 320, "blocks": blocks, "textures": textures, "bindings": ours.bindings })))
}
