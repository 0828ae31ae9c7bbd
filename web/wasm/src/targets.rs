//! Writes a shader for each target that is asked for. One that refuses leaves the others.

use crate::settings::{Settings, Target};
use naga_ts::emit::{Dialect, Options};
use naga_ts::{Error, Shader};
use serde::Serialize;
use serde_json::{Map, Value, json};

/// An object with `ok`, `refusals`, and a key for each target that was written.
pub fn write(shader: &Shader, settings: &Settings) -> Value {
    let (options, mut written, mut refusals) = (settings.options(), json!({}), Vec::new());
    for &target in &settings.targets {
        let mut refuse = |entry: Option<&str>, error: Error| {
            refusals.push(json!({ "target": target, "entry": entry, "diagnostics": crate::places::refused(&error) }));
        };
        let (key, output) = match target {
            Target::Wgsl => ("wgsl", shader.to_wgsl(Dialect::Web, &options).map(|wgsl| text(&wgsl, &wgsl.source))),
            Target::Msl => ("msl", shader.to_msl(&options).map(|msl| text(&msl, &msl.source))),
            Target::Hlsl => ("hlsl", shader.to_hlsl(&options).map(|hlsl| text(&hlsl, &hlsl.source))),
            Target::Glsl => ("glsl", Ok(glsl(shader, &options, &mut refuse))),
            Target::Spirv => ("spirv", shader.to_spirv(&options).map(Value::from)),
        };
        match output {
            Ok(output) => written[key] = output,
            Err(error) => refuse(None, error),
        }
    }
    written["ok"] = refusals.is_empty().into();
    written["refusals"] = refusals.into();
    written
}

fn text(bindings: &impl Serialize, source: &str) -> Value {
    let mut output = json!(bindings);
    output["source"] = source.into();
    output
}

fn glsl(shader: &Shader, options: &Options, refuse: &mut impl FnMut(Option<&str>, Error)) -> Value {
    let all = shader.module().entry_points.iter().map(|entry| (&entry.name, entry.stage));
    let entries: Vec<_> = match &options.entry {
        // The writer refuses a name that is no entry, whatever the stage.
        Some(chosen) => {
            let stage = all.into_iter().find(|(name, _)| *name == chosen).map(|(_, stage)| stage);
            vec![(chosen, stage.unwrap_or(naga_ts::naga::ShaderStage::Fragment))]
        }
        None => all.collect(),
    };
    let mut written = Map::new();
    for (name, stage) in entries {
        match shader.to_glsl(stage, &Options { entry: Some(name.clone()), ..options.clone() }) {
            Ok(glsl) => {
                let mut output = text(&glsl, &glsl.source);
                output["stage"] = naga_ts::reflect::Stage::from(stage).name().into();
                written.insert(name.clone(), output);
            }
            Err(error) => refuse(Some(name), error),
        }
    }
    written.into()
}
