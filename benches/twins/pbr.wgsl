// examples/shaders/pbr written directly in WGSL, as a baseline for benchmarks: skinned, with a normal map and a
// shadow map.

const PI = 3.141592653589793;
const TAPS = 16;

struct View {
  camera: mat4x4f,
  sun: mat4x4f,
  eye: vec3f,
  to_sun: vec3f,
}

struct Finish {
  tint: vec3f,
  roughness: f32,
  metallic: f32,
}

struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) tangent: vec3f,
  @location(3) uv: vec2f,
  @location(4) joints: vec2u,
  @location(5) weights: vec2f,
}

struct Surface {
  @builtin(position) clip: vec4f,
  @location(0) point: vec3f,
  @location(1) normal: vec3f,
  @location(2) tangent: vec3f,
  @location(3) uv: vec2f,
}

@group(0) @binding(0) var<uniform> view: View;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var nearer: sampler_comparison;
@group(2) @binding(0) var<uniform> finish: Finish;
@group(2) @binding(1) var bilinear: sampler;
@group(2) @binding(2) var colors: texture_2d<f32>;
@group(2) @binding(3) var normals: texture_2d<f32>;
@group(3) @binding(0) var<storage> bones: array<mat4x4f>;

@vertex
fn project(vertex: Vertex) -> Surface {
  let pose = bones[vertex.joints.x] * vertex.weights.x + bones[vertex.joints.y] * vertex.weights.y;
  let point = (pose * vec4f(vertex.position, 1)).xyz;
  let normal = (pose * vec4f(vertex.normal, 0)).xyz;
  let tangent = (pose * vec4f(vertex.tangent, 0)).xyz;
  return Surface(view.camera * vec4f(point, 1), point, normal, tangent, vertex.uv);
}

fn sunlight(point: vec3f, pixel: vec2f) -> f32 {
  let turn = 2 * PI * fract(dot(pixel, vec2f(0.75488, 0.56984)));
  let seen = view.sun * vec4f(point, 1);
  let uv = seen.xy * vec2f(0.5, -0.5) + 0.5;
  var lit = 0.0;
  for (var tap = 0; tap < TAPS; tap++) {
    let angle = f32(tap) * 2.39996 + turn;
    let offset = vec2f(cos(angle), sin(angle)) * sqrt((f32(tap) + 0.5) / TAPS);
    lit += textureSampleCompareLevel(shadow_map, nearer, uv + offset * 0.002, seen.z - 0.001);
  }
  return lit / TAPS;
}

fn sky(direction: vec3f, blur: f32) -> vec3f {
  let above = mix(vec3f(0.75, 0.68, 0.6), vec3f(0.16, 0.26, 0.5), smoothstep(-blur, 0.45, direction.y));
  return mix(vec3f(0.13, 0.1, 0.08), above, smoothstep(-blur, blur, direction.y));
}

fn fresnel(head_on: vec3f, cosine: f32, most: f32) -> vec3f {
  let x = saturate(1 - cosine);
  let squared = x * x;
  return mix(head_on, max(head_on, vec3f(most)), squared * squared * x);
}

@fragment
fn shade(surface: Surface) -> @location(0) vec4f {
  let outward = normalize(surface.normal);
  let tangent = normalize(surface.tangent);
  let bent = textureSample(normals, bilinear, surface.uv).xyz * 2 - 1;
  let normal = normalize(mat3x3f(tangent, cross(outward, tangent), outward) * bent);
  let albedo = finish.tint * textureSample(colors, bilinear, surface.uv).rgb;
  let sun = vec3f(4.6, 3.9, 3) * sunlight(surface.point + outward * 0.02, surface.clip.xy);

  let away = view.eye - surface.point;
  let to_eye = normalize(away);
  let halfway = normalize(to_eye + view.to_sun);
  let n_h = max(dot(normal, halfway), 1e-4);
  let n_v = max(dot(normal, to_eye), 1e-4);
  let n_l = max(dot(normal, view.to_sun), 1e-4);

  let roughness = finish.roughness;
  let alpha = roughness * roughness;
  let spread = alpha * alpha;
  let below = n_h * n_h * (spread - 1) + 1;
  let facets = spread / (PI * below * below);
  let k = (roughness + 1) * (roughness + 1) / 8;
  let unmasked = 1 / (mix(n_v, 1, k) * mix(n_l, 1, k));
  let head_on = mix(vec3f(0.04), albedo, finish.metallic);

  let diffuse = albedo * (1 - finish.metallic);
  let specular = fresnel(head_on, dot(halfway, to_eye), 1) * facets * unmasked / 4;
  let mirrored = fresnel(head_on, n_v, 1 - roughness) * sky(reflect(-to_eye, normal), roughness);
  let lit = (diffuse / PI + specular) * sun * n_l + diffuse * sky(normal, 1) + mirrored;
  let hazy = mix(lit, vec3f(0.02, 0.025, 0.04), smoothstep(9.5, 19, length(away)));
  return vec4f(1 - exp(-1.25 * hazy), 1);
}
