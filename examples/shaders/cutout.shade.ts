// A wreath of leaves. Each is a quad, cut to its shape by the texture's alpha.
declare const leaf: texture_2d<f32>;
declare const smooth: sampler;

const LEAVES = 40;

interface Varyings {
  position: builtin<"position">;
  uv: vec2;
  tint: vec3;
}

export const place = vertex((vertex: builtin<"vertex_index">, instance: builtin<"instance_index">): Varyings => {
  const corners = [vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1)];
  const uv = corners[vertex];
  const along = f32(instance) / LEAVES;
  const heading = (angle: f32) => vec2(cos(angle), sin(angle));

  const stem = heading(along * TAU) * 0.58;
  const tip = heading(along * TAU + (instance % 2 === 0 ? 0.9 : 2.5));
  const point = stem + (tip * uv.y + vec2(tip.y, -tip.x) * (uv.x - 0.5)) * 0.46;
  const tint = mix(vec3(0.35, 0.75, 0.3), vec3(1, 0.55, 0.15), 0.5 + 0.5 * sin(along * TAU));
  return { position: vec4(point, 0, 1), uv, tint };
});

export const paint = fragment((input: Varyings) => {
  const texel = textureSample(leaf, smooth, input.uv);
  if (texel.a < 0.5) discard;
  // A derivative after a discard is still right: the discarded neighbours keep running.
  const edge = saturate((texel.a - 0.5) / (3 * fwidth(texel.a) + 1e-4));
  return vec4(texel.rgb * input.tint * mix(0.35, 1, edge), 1);
});
