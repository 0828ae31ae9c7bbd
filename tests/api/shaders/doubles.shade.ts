interface Orbit { id: u32; period: f64; axis: vec3f64; turn: mat3<f64>; marks: array<f64, 2> }
interface Kept { turn: mat2<f64>; count: u32; orbits: Orbit[] }
interface Star { size: location<0, f32>; east: location<1, f64>; glow: location<2, f32> }
interface Varyings { position: builtin<"position">; east: location<0, f64, { interpolate: "flat" }> }

declare const given: uniform<Orbit>;
declare const kept: storage<Kept, "read_write">;

export const keep = compute([1], () => {
  kept.orbits[kept.count] = given;
  kept.orbits[kept.count].period *= kept.turn[1].x;
});

export const place = vertex((i: builtin<"vertex_index">, star: Star): Varyings => ({
  position: vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1),
  east: star.east * star.size + star.glow,
}));

export const paint = fragment((input: Varyings) => vec4(f32((input.east - 2e9) * 1e6)));

export function shift(points: vec3f64[], by: vec3f64, turn: mat3<f64>, gain: f64): f64 {
  for (let i = 0; i < points.length; i++) points[i] = points[i] * gain + by + turn[2];
  return gain / 3;
}
