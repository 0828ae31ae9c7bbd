// Deferred shading. The first pass draws spheres as quads into two targets and depth; the second
// lights each pixel once from those.
//
// This example shows the decorators, such as `@fragment`. The others use standard syntax, which
// means the same and which Prettier can parse.
declare const albedos: texture_2d<f32>;
declare const normals: texture_2d<f32>;
declare const depths: texture_depth_2d;

const LIGHTS = 6;

/** A corner of a quad from -1 to 1, for a list of six vertices. */
function corner(vertex: u32): vec2 {
  return [vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(-1, 1), vec2(1, -1), vec2(1, 1)][vertex];
}

const rainbow = (turn: f32): vec3 => 0.5 + 0.5 * cos(TAU * (turn + vec3(0, 0.33, 0.67)));

class Billboard {
  @builtin("position") position: vec4;
  @location(0) offset: vec2;
  @location(1) radius: f32;
  @location(2) color: vec3;
}

class Surface {
  @location(0) albedo: vec4;
  @location(1) normal: vec4;
  @builtin("frag_depth") depth: f32;
}

@vertex
export function sphere(
  @builtin("vertex_index") vertex: u32,
  @builtin("instance_index") instance: u32,
): Billboard {
  // Seeds on a sunflower's spiral, large enough to cut into each other.
  const seed = f32(instance);
  const center = vec2(cos(seed * 2.39996), sin(seed * 2.39996)) * sqrt(seed + 0.3) * 0.085;
  const radius = 0.075 + seed * 0.0004;
  const offset = corner(vertex);
  const color = mix(vec3(0.9), rainbow(seed / 89), 0.35);
  return { position: vec4(center + offset * radius, 0.5, 1), offset, radius, color };
}

@fragment
export function surface(quad: Billboard): Surface {
  const height = 1 - dot(quad.offset, quad.offset);
  if (height < 0) discard;
  const normal = vec3(quad.offset, sqrt(height));
  return {
    albedo: vec4(quad.color, 1),
    normal: vec4(normal, 0),
    depth: quad.position.z - normal.z * quad.radius,
  };
}

@vertex
export function screen(@builtin("vertex_index") vertex: u32): vec4 {
  return vec4(corner(vertex), 0, 1);
}

@fragment
export function light(@builtin("position") position: vec4): vec4 {
  const pixel = vec2i(position.xy);
  const albedo = textureLoad(albedos, pixel, 0);
  const normal = textureLoad(normals, pixel, 0).xyz;
  const flat = (position.xy / vec2(textureDimensions(albedos)) * 2 - 1) * vec2(1, -1);
  const point = vec3(flat, 0.5 - textureLoad(depths, pixel, 0));

  let color = albedo.rgb * 0.02;
  for (let i = 0; i < LIGHTS; i++) {
    const turn = i / LIGHTS;
    const toLight = vec3(cos(turn * TAU) * 0.6, sin(turn * TAU) * 0.6, 0.4) - point;
    const direction = normalize(toLight);
    const gloss = pow(saturate(dot(normal, normalize(direction + vec3(0, 0, 1)))), 90);
    const reflected = albedo.rgb * saturate(dot(normal, direction)) + gloss;
    color += reflected * rainbow(turn) * 0.06 / dot(toLight, toLight);
  }
  return vec4(mix(vec3(0.006), color, albedo.a), 1);
}
