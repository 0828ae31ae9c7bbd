// The varyings after a missing field keep their numbers.
// pixel 0 0: 1 0 0 1
// pixel 0 0 target 1: 0.5 0 0 1
import { SKINNED, TINTED } from "./_features.shade";

interface Varyings { clip: builtin<"position">; weights: when<SKINNED, vec4>; shade: when<TINTED, f32> }
interface Targets { colour: vec4; shade: vec4 }
interface Skin { joints: vec4u; weights: vec4 }

export const vs = vertex((i: builtin<"vertex_index">, skin: when<SKINNED, Skin>): Varyings => {
  const clip = vec4(i === 1 ? 3 : -1, i === 2 ? 3 : -1, 0, 1);
  return { clip, weights: skin.weights, shade: 0.5 };
});

export const fs = fragment(({ shade }: Varyings): Targets => ({
  colour: vec4(1, 0, 0, 1),
  shade: vec4(shade, 0, 0, 1),
}));
