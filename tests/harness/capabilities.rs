//! Walks naga's capabilities, and finds for each a case that needs it.

use crate::{Result, cases, read_case};
use naga::valid::{Capabilities as C, ValidationFlags, Validator};
use naga_ts::reflect::Feature;
use wgpu_naga_bridge::features_to_naga_capabilities;

/// What the language cannot say, and why.
const UNSAID: &[(C, &str)] = &[
    (C::RAY_TRACING_PIPELINE, "ray tracing pipelines are TS8100"),
    (C::RAY_TRACING_INVOCATION_REORDER, "it belongs to ray tracing pipelines"),
    (C::COOPERATIVE_MATRIX, "cooperative matrices are TS8100"),
    (C::CULL_DISTANCE, "wgpu grants it to no device"),
    (C::DEBUG_PRINTF, "`debugPrintf` is TS8100"),
];

/// Lavapipe lacks these, so their cases need give no values.
const ONLY_JUDGED: C = C::SHADER_BARYCENTRICS
    .union(C::PER_VERTEX)
    .union(C::SUBGROUP_VERTEX_STAGE)
    .union(C::TEXTURE_EXTERNAL)
    .union(C::BUFFER_BINDING_ARRAY)
    .union(C::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING);

/// naga's validator never asks for these, though its writers use them. So here reflection's word is taken.
const UNCHECKED: C =
    C::BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING.union(C::STORAGE_BUFFER_BINDING_ARRAY_NON_UNIFORM_INDEXING);

pub fn run() -> Result {
    let mut held = C::empty();
    for path in cases("tests/cases/features") {
        let case = read_case(&path)?;
        // `judge` sees that each refusal is meant.
        let Ok(shader) = case.frontend().compile_file(&path) else { continue };
        let is_valid = |with| Validator::new(ValidationFlags::all(), with).validate(shader.module()).is_ok();
        let granted = features_to_naga_capabilities(shader.reflect().required_features(), wgpu::DownlevelFlags::all());
        if !is_valid(granted) {
            return Err(format!("wgpu would refuse {} with the features of its reflection", path.display()).into());
        }
        let needed: C = granted.iter().filter(|capability| !is_valid(granted - *capability)).collect();
        if needed.intersects(UNCHECKED) {
            return Err("naga checks a varying index into buffers: take it off the list".into());
        }
        let features = shader.reflect().features;
        let varying = [Feature::VaryingUniformBufferIndex, Feature::VaryingStorageBufferIndex];
        let indexed = UNCHECKED.iter().zip(varying).filter(|(_, feature)| features.contains(feature));
        let needed = needed | (granted & indexed.map(|(capability, _)| capability).collect());
        held |= if case.runs() { needed } else { needed & ONLY_JUDGED };
    }
    for (name, capability) in C::all().iter_names() {
        match UNSAID.iter().find(|(unsaid, _)| *unsaid == capability) {
            Some((_, reason)) if held.contains(capability) => {
                return Err(format!("a case needs {name}, though {reason}").into());
            }
            None if !held.contains(capability) => return Err(format!("no case that runs needs {name}").into()),
            _ => {}
        }
    }
    Ok(())
}
