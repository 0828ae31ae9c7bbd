// HLSL and GLSL: fields and arrays of two-row matrices are read and written, whole and by parts, in each memory.
// bind 1 f32: 1 2 3 4 5 6 7 0 11 12 13 14 15 16 17 18
// bind 2 i32: 1 0
// bind 3 f32: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// out: 4 7 18 9 3 8 17 5 13 8
declare const out: storage<array<f32>, "read_write">;
interface Rig {
  turn: mat3x2;
  scale: f32;
  joints: array<mat2x2, 2>;
}
declare const given: uniform<Rig>;
declare const at: uniform<vec2i>;
declare const kept: storage<Rig, "read_write">;
let shared: workgroup<Rig>;

@compute([1])
export function main() {
  out[0] = given.turn[at.x].y;
  out[1] = given.scale;
  out[2] = given.joints[at.x][at.x].y;
  const own = clone(given);
  own.turn[at.x][at.x] = 9;
  own.joints[at.x][at.y] = vec2(8);
  out[3] = own.turn[1].y;
  out[4] = own.turn[1].x;
  out[5] = own.joints[1][0].y;
  kept.turn = own.turn;
  kept.joints = clone(own.joints);
  out[6] = kept.joints[1][1].x;
  shared = clone(own);
  shared.turn[at.y] = shared.turn[2];
  out[7] = shared.turn[0].x;
  const seen = workgroupUniformLoad(shared);
  out[8] = seen.joints[at.y][1].x;
  out[9] = seen.joints[1][0].x;
}
