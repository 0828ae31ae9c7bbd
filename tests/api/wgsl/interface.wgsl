alias vec3f = vec3<f32>;
alias Colour = vec4<f32>;

struct Fog { density: f32 }
struct Scene {
    @size(16) time: f32,
    @align(32) tint: Colour,
    fog: Fog,
}
struct Tail { fog: Fog }

struct Varyings {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(linear, centroid) uv: vec2f,
    @location(LAYER) @interpolate(flat) layer: u32,
}

const LAYER = 3;
const DEBUG = false;
const_assert LAYER < 16;

@id(7) override gain = 1.5;
override size: u32;
override twice = size * 2;

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<uniform> tail: Tail;
@group(1) @binding(0) var image: texture_2d_array<f32>;
@group(1) @binding(1) var linear: sampler;
@group(1) @binding(LAYER + 1) var in: texture_storage_2d<rgba8unorm, write>;
@group(2) @binding(0) var<storage> unread: array<vec3f>;
var<workgroup> shared_sums: array<f32, twice + 1>;

@vertex
fn vertex(@location(0) position: vec3f, @builtin(instance_index) layer: u32) -> Varyings {
    var out: Varyings;
    out.clip = vec4(position, 1);
    out.layer = layer;
    return out;
}

@fragment
fn fragment(in: Varyings) -> @location(1) Colour {
    let length = length(in.uv);
    if DEBUG { return vec4(tail.fog.density); }
    if length > 1 { return scene.tint; }
    return textureSample(image, linear, in.uv, in.layer, vec2(1, 0)) * gain;
}

@compute @workgroup_size(size, 2)
fn pass2(@builtin(local_invocation_id) id: vec3u) {
    _ = &unread;
    if id.x > 3 { return; }
    workgroupBarrier();
    textureStore(in, id.xy, vec4(shared_sums[id.x]));
}
