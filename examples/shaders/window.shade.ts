// Rings of colour. Run `cargo run --example window`, and edit this while it draws.

class Frame {
  size: vec2;
  seconds: f32;
  tint = vec3(1, 0.85, 0.7);
}

declare const frame: uniform<Frame>;

export const cover = vertex((index: builtin<"vertex_index">) => {
  return vec4(f32(index & 1) * 4 - 1, f32(index >> 1) * 4 - 1, 0, 1);
});

export const paint = fragment((pixel: builtin<"position">) => {
  const { size, seconds, tint } = frame;
  const p = (pixel.xy * 2 - size) / size.y;
  const wave = length(p) * 12 + sin(Math.atan2(p.y, p.x) * 5 + seconds) - seconds * 2;
  const hue = 0.5 + 0.5 * cos(vec3(0, 0.8, 1.6) + wave);
  return vec4(hue * hue * tint, 1);
});
