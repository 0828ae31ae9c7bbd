const TINTED: define<bool> = false;
const LOOKUP: define<"sample" | "load"> = "load";
enum Shadows { None, Rays }
const SHADOWS: define<Shadows> = Shadows.None;

declare const base: uniform<vec4>;
declare const tint: when<TINTED, uniform<vec4>>;
declare const image: texture_2d<f32>;
declare const linear: sampler;
declare const scene: acceleration_structure;

interface Varyings { clip: builtin<"position">; tint: when<TINTED, vec4>; half: f32 }

export const vs = vertex((i: builtin<"vertex_index">): Varyings => ({
  clip: vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1),
  tint: TINTED ? tint : vec4(1),
  half: 0.5,
}));

export const fs = fragment((input: Varyings) => {
  let colour = base * (LOOKUP === "sample" ? textureSample(image, linear, vec2(input.half)) : textureLoad(image, vec2u(0), 0));
  if (TINTED) colour *= input.tint;
  if (SHADOWS === Shadows.Rays && traceRay(scene, vec3(1, 1, 0), vec3(0, 0, 1))) colour *= 0.25;
  return colour;
});
