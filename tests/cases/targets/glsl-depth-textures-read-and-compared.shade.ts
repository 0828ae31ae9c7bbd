// GLSL: one depth texture is compared and another is read, through a parameter, in one shader. Only the first
// may be a shadow sampler.
declare const shadow: texture_depth_2d;
declare const scene: texture_depth_2d;
declare const compare: sampler_comparison;
declare const point: sampler;

function read(depth: texture_depth_2d, uv: vec2): f32 {
  return textureSampleLevel(depth, point, uv, 0) + textureLoad(depth, vec2i(uv), 0);
}

@fragment
export function fs(@location(0) uv: vec2): vec4 {
  return vec4(textureSampleCompare(shadow, compare, uv, read(scene, uv)));
}
