enable wgpu_binding_array;
enable wgpu_ray_query;
enable wgpu_ray_query_vertex_return;

struct Mesh { positions: array<vec4f> }

@group(0) @binding(0) var maps: binding_array<texture_2d<f32>>;
@group(0) @binding(1) var<storage> meshes: binding_array<Mesh, 16>;
@group(0) @binding(2) var video: texture_external;
@group(0) @binding(3) var linear: sampler;
@group(0) @binding(4) var scene: acceleration_structure<vertex_return>;

@fragment
fn fs(@location(0) @interpolate(flat) index: u32) -> @location(0) vec4f {
    var query: ray_query<vertex_return>;
    rayQueryInitialize(&query, scene, RayDesc(RAY_FLAG_NONE, 0xFFu, 0.1, 100, vec3(0), vec3(0, 0, 1)));
    while rayQueryProceed(&query) {
        rayQueryGenerateIntersection(&query, 1.0);
    }
    var hit: RayIntersection;
    if index > 0 { hit = rayQueryGetCommittedIntersection(&query); }
    if hit.kind == RAY_QUERY_INTERSECTION_NONE { discard; }
    let corners = getCommittedHitVertexPositions(&query);
    let mesh = &meshes[index];
    return textureLoad(maps[index], vec2(0), 0) + mesh.positions[arrayLength(&mesh.positions) - 1] +
        textureSampleBaseClampToEdge(video, linear, corners[0].xy);
}
