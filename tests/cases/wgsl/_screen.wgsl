struct Varyings {
    @builtin(position) clip: vec4f,
    @location(3) @interpolate(flat) shade: u32,
}

@group(0) @binding(0) var<uniform> unused: vec4f;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var nearest: sampler;

@vertex
fn vs(@builtin(vertex_index) i: u32) -> Varyings {
    return Varyings(vec4(select(-1.0, 3, i == 1), select(-1.0, 3, i == 2), 0, 1), 4);
}

fn masked(uv: vec2f) -> vec4f {
    if uv.x > 0.75 { discard; }
    return textureSample(picture, nearest, uv);
}
