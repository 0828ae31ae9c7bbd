// A glow on one triangle that covers the canvas.
interface Glow {
  centre: vec2;
  color: vec3;
}

declare const glow: uniform<Glow>;

export const cover = vertex((index: builtin<"vertex_index">) => vec4(index === 1 ? 3 : -1, index === 2 ? 3 : -1, 0, 1));

// WGSL reserves the name `filter`, so a browser knows this entry by another.
export const filter = fragment((position: builtin<"position">) => {
  const strength = 1 - smoothstep(32, 120, distance(position.xy, glow.centre));
  return vec4(glow.color * strength, 1);
});
