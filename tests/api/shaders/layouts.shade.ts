// Reads every number of every buffer, in order, into `out`.
interface Inner { direction: vec3; weight: f32; flag: u32 }
interface Small { value: f32 }
interface Matrices {
  a: mat2x2; b: mat2x3; c: mat2x4; d: mat3x2; e: mat3x3; f: mat3x4; g: mat4x2; h: mat4x3; i: mat4x4;
}
/**
 * A comment with "quotes", a \ and a [link], and a fence:
 * ```
 * not Rust
 * ```
 */
interface Settings { type: f32; small: Small; self: i32; steps: array<f32, 3>; inner: Inner }
interface Crowd { count: u32; members: Inner[] }
interface Shader { match: vec2 }

declare const out: storage<f32[], "read_write">;
declare const settings: uniform<Settings>;
declare const matrices: uniform<Matrices>;
declare const crowd: storage<Crowd>;
declare const points: storage<vec3[]>;
@group(2) @binding(0) declare const moved: uniform<Shader>;
declare const last: immediate<vec2>;
const scale: override<f32> = 1;

let next: u32 = 0;
function put(x: f32) { out[next++] = x * scale; }
function putMatrix(columns: i32, rows: i32, at: (column: i32, row: i32) => f32) {
  for (let column = 0; column < columns; column++) for (let row = 0; row < rows; row++) put(at(column, row));
}
function putInner(inner: Inner) {
  [inner.direction.x, inner.direction.y, inner.direction.z, inner.weight, f32(inner.flag)].forEach(put);
}

@compute([1])
export function fn() {
  [settings.type, settings.small.value, f32(settings.self), ...settings.steps].forEach(put);
  putInner(settings.inner);
  putMatrix(2, 2, (c, r) => matrices.a[c][r]);
  putMatrix(2, 3, (c, r) => matrices.b[c][r]);
  putMatrix(2, 4, (c, r) => matrices.c[c][r]);
  putMatrix(3, 2, (c, r) => matrices.d[c][r]);
  putMatrix(3, 3, (c, r) => matrices.e[c][r]);
  putMatrix(3, 4, (c, r) => matrices.f[c][r]);
  putMatrix(4, 2, (c, r) => matrices.g[c][r]);
  putMatrix(4, 3, (c, r) => matrices.h[c][r]);
  putMatrix(4, 4, (c, r) => matrices.i[c][r]);
  put(f32(crowd.count));
  for (const member of crowd.members) putInner(member);
  for (const point of points) [point.x, point.y, point.z].forEach(put);
  [moved.match.x, moved.match.y, last.x, last.y].forEach(put);
}
