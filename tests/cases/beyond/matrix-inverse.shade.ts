// inverse gives the same matrix on constants and at run time, for each size.
// bind 1 f32: 1 -1 0 0 3 5 0 0
// bind 1 f32: -1 5 1 0 -1 1 -3 0 -1 4 -1 0
// bind 1 f32: 5 3 -1 -1 -2 4 4 -2 3 -3 1 3 1 4 -2 -3
// out: 0.625 0.125 -0.375 0.125
// out: -2.75 -2.25 4 -0.5 -0.5 1 0.75 0.25 -1
// out: -2.5 0.5 3.5 4 7 -1.25 -9 -10.5 -3 0.75 4 4.5 10.5 -2 -13.5 -16
// out: 0.625 0.125 -0.375 0.125
// out: -2.75 -2.25 4 -0.5 -0.5 1 0.75 0.25 -1
// out: -2.5 0.5 3.5 4 7 -1.25 -9 -10.5 -3 0.75 4 4.5 10.5 -2 -13.5 -16
// out: -1 1 1 2 3 4 1
declare const out: storage<array<f32>, "read_write">;
declare const s: storage<array<vec4>>;

const TWO = inverse(mat2(1, -1, 3, 5));
const THREE = inverse(mat3(-1, 5, 1, -1, 1, -3, -1, 4, -1));
const FOUR = inverse(mat4(5, 3, -1, -1, -2, 4, 4, -2, 3, -3, 1, 3, 1, 4, -2, -3));

function write(at: i32, two: mat2, three: mat3, four: mat4) {
  for (let i: i32 = 0; i < 4; i++) out[at + i] = two[i >> 1][i & 1];
  for (let i: i32 = 0; i < 9; i++) out[at + 4 + i] = three[i / 3][i % 3];
  for (let i: i32 = 0; i < 16; i++) out[at + 13 + i] = four[i >> 2][i & 3];
}

@compute([1])
export function main() {
  write(0, TWO, THREE, FOUR);
  const two = mat2(s[0].xy, s[1].xy);
  const three = mat3(s[2].xyz, s[3].xyz, s[4].xyz);
  const four = mat4(s[5], s[6], s[7], s[8]);
  write(29, inverse(two), inverse(three), inverse(four));
  // Only some entries are constant.
  const undo = inverse(mat3(1, 0, 0, 0, 1, 0, s[0].x, s[0].y, 1));
  out[58] = undo[2].x;
  out[59] = undo[2].y;
  const back = inverse(four) * (four * vec4(1, 2, 3, 4));
  for (let i: i32 = 0; i < 4; i++) out[60 + i] = back[i];
  // A tiny determinant does not make a constant singular.
  out[64] = inverse(mat3(1e-8, 0, 0, 0, 1e-8, 0, 0, 0, 1e-8))[1].y * 1e-8;
}
