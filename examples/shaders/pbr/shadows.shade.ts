// Group 1: two ways to a shadow. A variant uses one, and a device without ray queries does without `scene`.
import { RAYS } from "./features.shade.ts";
import { view } from "./view.shade.ts";

declare const shadowMap: group<1, binding<0, texture_depth_2d>>;
declare const nearer: group<1, binding<1, sampler_comparison>>;
declare const scene: group<1, binding<2, acceleration_structure>>;

const TAPS = 16;

/** Points that cover the unit disc evenly. */
function spiral(tap: number, turn: f32): vec2 {
  const angle = tap * 2.39996 + turn;
  return vec2(cos(angle), sin(angle)) * sqrt((tap + 0.5) / TAPS);
}

/** Has one softness everywhere. */
function fromMap(point: vec3, offset: vec2): f32 {
  const seen = view.sun * vec4(point, 1);
  const uv = seen.xy * vec2(0.5, -0.5) + 0.5 + offset * 0.002;
  return textureSampleCompareLevel(shadowMap, nearer, uv, seen.z - 0.001);
}

/** Aims at a point of the sun's disc, so a shadow is sharp where it starts. */
function fromRay(point: vec3, offset: vec2): f32 {
  const across = normalize(cross(view.toSun, vec3(0, 1, 0)));
  const toSun = view.toSun + 0.05 * (across * offset.x + cross(across, view.toSun) * offset.y);
  return traceRay(scene, point, toSun, { flags: RAY_FLAG_TERMINATE_ON_FIRST_HIT }) ? 0 : 1;
}

/** The share of the sun that reaches a point. */
export function sunlight(point: vec3, pixel: vec2): f32 {
  const turn = 2 * PI * fract(dot(pixel, vec2(0.75488, 0.56984)));
  let lit = 0;
  for (let tap = 0; tap < TAPS; tap++) {
    lit += RAYS ? fromRay(point, spiral(tap, turn)) : fromMap(point, spiral(tap, turn));
  }
  return lit / TAPS;
}
