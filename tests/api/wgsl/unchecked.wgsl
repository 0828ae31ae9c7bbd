// naga takes all of this, and naga-ts asks to be told.

@group(0) @binding(0) var<storage, read_write> seen: array<f32>;

fn unused() {
    discard;
}

@vertex
fn vs(@location(0) position: vec4f) -> @builtin(position) vec4f {
    var lost = position;
    lost.x = seen[0] / 0.0;
    return position;
}

@fragment
fn fs(@location(3) uv: vec2f) -> @location(0) vec4f {
    let below = -1.0;
    if uv.x > 0 { return vec4(fwidth(uv.y)); }
    return vec4(sqrt(below));
}

@group(0) @binding(1) var<storage> counted: array<atomic<u32>>;

@compute @workgroup_size(1)
fn wait() {
    loop {
        seen[0] = f32(atomicLoad(&counted[0]));
    }
}
