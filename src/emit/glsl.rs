//! GLSL ES, one entry at a time.

use super::Options;
use super::native::BOUNDS_CHECKS;
use crate::passes::validate::causes;
use crate::{Code, Error, Shader, Span};
use naga::back::glsl;
use naga::valid::{Capabilities, ModuleInfo};
use naga::{Module, ShaderStage};
use serde::Serialize;
use std::collections::BTreeMap;

/// What naga writes for any version, and the first that has it. Vendors' extensions never count,
/// and naga gives the sample masks the wrong type.
const FIRST_VERSIONS: [(&str, u16); 6] = [
    ("textureGather", 310),
    ("textureGatherOffset", 310),
    ("gl_SampleMask", u16::MAX),
    ("gl_SampleMaskIn", u16::MAX),
    ("GL_EXT_clip_cull_distance", u16::MAX),
    ("GL_NV_image_formats", u16::MAX),
];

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
}

impl Shader {
    /// Writes the entry of `stage` in the lowest GLSL ES that can express it. Where the stage has
    /// several entries, [`Options::entry`] picks one.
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
        let pipeline = glsl::PipelineOptions { shader_stage: stage, entry_point: name.to_owned(), multiview: None };
        let options = Options { entry: Some(name.to_owned()), ..options.clone() };
        // naga lists these, but no version of GLSL ES has them.
        let supported = glsl::supported_capabilities() - Capabilities::SUBGROUP - Capabilities::SHADER_FLOAT16;
        let mut output = self.write_native(&options, "GLSL ES", supported, |module, info| {
            let at = |version| write(module, info, &pipeline, version);
            at(300).or_else(|_| at(310)).or_else(|_| at(320))
        })?;
        // One flag of naga's both moves depth to GL's range and flips `y`.
        if !options.flip_y {
            output.source = output.source.replace("vec2(-gl_Position.y,", "vec2(gl_Position.y,");
        }
        Ok(output)
    }
}

fn write(module: &Module, info: &ModuleInfo, pipeline: &glsl::PipelineOptions, version: u16) -> Result<Glsl, String> {
    let options = glsl::Options { version: glsl::Version::new_gles(version), ..Default::default() };
    // GLSL ES 3.00 cannot ask how many levels a texture has, which a checked load needs.
    let checks =
        naga::proc::BoundsCheckPolicies { image_load: naga::proc::BoundsCheckPolicy::Unchecked, ..BOUNDS_CHECKS };
    let mut source = String::new();
    let written = glsl::Writer::new(&mut source, module, info, &options, pipeline, checks)
        .and_then(|mut writer| writer.write())
        .map_err(|error| causes(&error))?;
    // The writer renames an author's name that is one of these words.
    let mut words = source.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    if let Some(word) = words.find(|word| FIRST_VERSIONS.iter().any(|(late, first)| word == late && version < *first)) {
        return Err(format!("the shader needs `{word}`"));
    }
    // naga passes a level when it counts the layers of an image, which has no levels.
    let without_level = |(index, part): (usize, &str)| match part.split_once(')') {
        Some((image, rest)) if index > 0 => format!("{}){rest}", image.trim_end_matches(", 0")),
        _ => part.to_owned(),
    };
    let source = source.split_inclusive("(imageSize(").enumerate().map(without_level).collect();
    let name =
        |global: naga::Handle<naga::GlobalVariable>| module.global_variables[global].name.clone().unwrap_or_default();
    let blocks = written.uniforms.into_iter().map(|(global, block)| (name(global), block)).collect();
    let textures = written
        .texture_mapping
        .into_iter()
        .map(|(uniform, pair)| (uniform, (name(pair.texture), pair.sampler.map(name))))
        .collect();
    Ok(Glsl { source, version, blocks, textures })
}
