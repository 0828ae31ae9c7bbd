//! Repairs to naga's GLSL. The writer renames an author's name that is one of the words here, and gives each
//! texture call a line of its own.

/// What naga writes for any version, and the first that has it. Vendors' extensions never count,
/// and naga gives the sample masks the wrong type.
const FIRST_VERSIONS: [(&str, u16); 10] = [
    ("textureGather", 310),
    ("textureGatherOffset", 310),
    ("sampler2DMS", 310),
    ("isampler2DMS", 310),
    ("usampler2DMS", 310),
    ("gl_PrimitiveID", 310),
    ("gl_SampleMask", u16::MAX),
    ("gl_SampleMaskIn", u16::MAX),
    ("GL_EXT_clip_cull_distance", u16::MAX),
    ("GL_NV_image_formats", u16::MAX),
];

const IMAGE_ATOMICS: &str = "#extension GL_OES_shader_image_atomic : require\n";
const SHADOW_LEVELS: &str = "#extension GL_EXT_texture_shadow_lod : require\n";

/// A word of `text` that `version` does not have.
pub fn too_late(text: &str, version: u16) -> Option<&str> {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    words.find(|word| FIRST_VERSIONS.iter().any(|(late, first)| word == late && version < *first))
}

pub fn repair(text: &str) -> String {
    let has_texture_barrier = text.contains("memoryBarrierImage();");
    let asks_for_levels = text.contains(SHADOW_LEVELS);
    let line = |line: &str| match line {
        // Only a gather from an array of cubes still asks for this, and it has no level.
        SHADOW_LEVELS => String::new(),
        // naga looks for texture atomics only outside branches and loops.
        _ if line.starts_with("#version") && text.contains(" imageAtomic") && !text.contains(IMAGE_ATOMICS) => {
            format!("{line}{IMAGE_ATOMICS}")
        }
        _ if asks_for_levels && let Some(line) = compare_by_gradients(line, text) => line,
        // naga passes gradients to a gather that compares, as it must to a sample.
        _ if line.contains("= textureGather") => {
            line.replace(", vec2(0.0), vec2(0.0)", "").replace(", vec3(0.0), vec3(0.0)", "")
        }
        // A barrier orders only what is coherent, and the IR cannot say that of a texture.
        _ if has_texture_barrier && line.starts_with("layout(") && line.contains("image") => {
            line.replacen(") uniform highp ", ") coherent uniform highp ", 1)
        }
        // naga counts the coordinates of an atomic without the layer.
        _ if let Some((_, call)) = line.split_once("imageAtomic")
            && has_type(text, call, "image2DArray") =>
        {
            line.replacen(", ivec2(", ", ivec3(", 1)
        }
        // It is an `int`, and naga assigns it to a `uint`.
        _ => line.replace("gl_SampleID", "uint(gl_SampleID)"),
    };
    // naga rounds the digits of the largest `f32` up, and WebGL2 reads that as infinity.
    let text = text.replace(&format!("{:?}", f32::MAX), "3.4028234e38");
    count_layers_without_level(&text.split_inclusive('\n').map(line).collect::<String>())
}

/// Whether `text` declares the first argument of `call` as a `ty`.
fn has_type(text: &str, call: &str, ty: &str) -> bool {
    let texture = call.split(['(', ',']).nth(1).unwrap_or_default();
    [';', ',', ')'].iter().any(|end| text.contains(&format!("{ty} {texture}{end}")))
}

/// Once naga has asked for that extension, it compares every cube and array at level 0 by it.
fn compare_by_gradients(line: &str, text: &str) -> Option<String> {
    let (result, call) = line.split_once("= textureLod")?;
    let zero = [("samplerCubeShadow", "vec3(0.0)"), ("sampler2DArrayShadow", "vec2(0.0)")]
        .into_iter()
        .find_map(|(ty, zero)| has_type(text, call, ty).then_some(zero))?;
    let (before, after) = call.rsplit_once(", 0.0")?;
    Some(format!("{result}= textureGrad{before}, {zero}, {zero}{after}"))
}

/// naga passes a level when it counts the layers of an image, which has no levels.
fn count_layers_without_level(text: &str) -> String {
    let without_level = |(index, part): (usize, &str)| match part.split_once(')') {
        Some((image, rest)) if index > 0 => format!("{}){rest}", image.trim_end_matches(", 0")),
        _ => part.to_owned(),
    };
    text.split_inclusive("(imageSize(").enumerate().map(without_level).collect()
}
