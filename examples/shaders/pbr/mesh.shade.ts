// Group 3, which only a skinned variant has.
import { SKINNED } from "./features.shade.ts";

declare const bones: when<typeof SKINNED, group<3, binding<0, storage<mat4[]>>>>;

export class Vertex {
  position: vec3;
  normal: vec3;
  tangent: vec3;
  uv: vec2;
  joints: when<typeof SKINNED, vec2u>;
  weights: when<typeof SKINNED, vec2>;

  /** Takes a point or a direction to the world. */
  pose(value: vec4): vec3 {
    if (!SKINNED) return value.xyz;
    return ((bones[this.joints.x] * this.weights.x + bones[this.joints.y] * this.weights.y) * value).xyz;
  }
}
