enable wgpu_mesh_shader;
enable wgpu_per_vertex;
enable dual_source_blending;
enable clip_distances;
enable draw_index;

struct Vertex { @builtin(position) clip: vec4f, @location(0) colour: vec4f }
struct Triangle {
    @builtin(triangle_indices) corners: vec3u,
    @builtin(cull_primitive) is_culled: bool,
    @per_primitive @location(1) shade: f32,
}
struct Output {
    @builtin(vertices) vertices: array<Vertex, 3>,
    @builtin(primitives) triangles: array<Triangle, 1>,
    @builtin(vertex_count) vertex_count: u32,
    @builtin(primitive_count) triangle_count: u32,
}
struct Clipped { @builtin(position) clip: vec4f, @builtin(clip_distances) distances: array<f32, 2> }
struct Blend { @location(0) @blend_src(0) colour: vec4f, @location(0) @blend_src(1) weight: vec4f }

var<task_payload> tint: vec4f;
var<workgroup> output: Output;
@group(0) @binding(0) var<storage, read_write> seen: array<u32>;

@task @payload(tint) @workgroup_size(1)
fn ts() -> @builtin(mesh_task_size) vec3u {
    tint = vec4(1);
    return vec3(1);
}

@mesh(output) @payload(tint) @workgroup_size(3)
fn ms(@builtin(local_invocation_index) i: u32) {
    output.vertices[i] = Vertex(vec4(f32(i)), tint);
    output.triangles[0] = Triangle(vec3(0, 1, 2), false, 0.5);
    output.vertex_count = 3;
    output.triangle_count = 1;
}

@vertex
fn vs(@builtin(draw_index) draw: u32, @builtin(view_index) view: u32) -> Clipped {
    seen[draw] = view;
    return Clipped();
}

@fragment @early_depth_test(force) @diagnostic(off, derivative_uniformity)
fn fs(vertex: Vertex, @per_primitive @location(1) shade: f32) -> Blend {
    if shade > 0 { return Blend(dpdx(vertex.colour), vec4(1)); }
    return Blend();
}

@fragment @early_depth_test(less_equal)
fn corners(@builtin(barycentric) weights: vec3f, @location(0) @interpolate(per_vertex) depths: array<f32, 3>) -> @builtin(frag_depth) f32 {
    return depths[0] * weights.x;
}
