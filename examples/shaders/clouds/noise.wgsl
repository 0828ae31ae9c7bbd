// A WGSL library, used as it is.

struct Octaves {
    count: u32,
    // How much finer, and how much fainter, each is than the one before.
    lacunarity: f32,
    gain: f32,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

fn hash(cell: vec2i) -> f32 {
    var bits = bitcast<u32>(cell.x) * 0x9e3779b9u ^ bitcast<u32>(cell.y) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    return f32((bits ^ (bits >> 12)) & 0xffff) / 65535;
}

fn value_noise(p: vec2f) -> f32 {
    let cell = vec2i(floor(p));
    let blend = smoothstep(vec2(0), vec2(1), fract(p));
    let low = mix(hash(cell), hash(cell + vec2(1, 0)), blend.x);
    let high = mix(hash(cell + vec2(0, 1)), hash(cell + 1), blend.x);
    return mix(low, high, blend.y);
}

fn fbm(at: vec2f, octaves: Octaves) -> f32 {
    var p = at;
    var weight = 0.5;
    var sum = 0.0;
    for (var i = 0u; i < octaves.count; i++) {
        sum += weight * value_noise(p);
        p = mat2x2(0.8, 0.6, -0.6, 0.8) * p * octaves.lacunarity;
        weight *= octaves.gain;
    }
    return sum;
}

// One triangle that covers the screen.
@vertex
fn vs(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2(f32(index & 1), f32(index >> 1)) * 2;
    return Corner(vec4(uv * vec2(2, -2) + vec2(-1, 1), 0, 1), uv);
}
