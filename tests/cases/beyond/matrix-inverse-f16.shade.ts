// inverse takes f16 matrices, even those whose determinant f16 cannot hold.
// bind 1 f32: 1 -1 0 0 3 5 0 0
// bind 1 f32: -1 5 1 0 -1 1 -3 0 -1 4 -1 0
// bind 1 f32: 5 3 -1 -1 -2 4 4 -2 3 -3 1 3 1 4 -2 -3
// out: 0.625 0.125 -0.375 0.125
// out: -2.75 -2.25 4 -0.5 -0.5 1 0.75 0.25 -1
// out: -2.5 0.5 3.5 4 7 -1.25 -9 -10.5 -3 0.75 4 4.5 10.5 -2 -13.5 -16
// out: 0.625 0.125 -0.375 0.125
// out: -2.75 -2.25 4 -0.5 -0.5 1 0.75 0.25 -1
// out: -2.5 0.5 3.5 4 7 -1.25 -9 -10.5 -3 0.75 4 4.5 10.5 -2 -13.5 -16
// out: -2.5 -2.5 -2.5
declare const out: storage<array<f32>, "read_write">;
declare const s: storage<array<vec4>>;

const TWO = inverse(mat2x2h(1, -1, 3, 5));
const THREE = inverse(mat3x3h(-1, 5, 1, -1, 1, -3, -1, 4, -1));
const FOUR = inverse(mat4x4h(5, 3, -1, -1, -2, 4, 4, -2, 3, -3, 1, 3, 1, 4, -2, -3));

function write(at: i32, two: mat2x2h, three: mat3x3h, four: mat4x4h) {
  for (let i: i32 = 0; i < 4; i++) out[at + i] = f32(two[i >> 1][i & 1]);
  for (let i: i32 = 0; i < 9; i++) out[at + 4 + i] = f32(three[i / 3][i % 3]);
  for (let i: i32 = 0; i < 16; i++) out[at + 13 + i] = f32(four[i >> 2][i & 3]);
}

@compute([1])
export function main() {
  write(0, TWO, THREE, FOUR);
  const two = mat2x2h(vec2h(s[0].xy), vec2h(s[1].xy));
  const three = mat3x3h(vec3h(s[2].xyz), vec3h(s[3].xyz), vec3h(s[4].xyz));
  const four = mat4x4h(vec4h(s[5]), vec4h(s[6]), vec4h(s[7]), vec4h(s[8]));
  write(29, inverse(two), inverse(three), inverse(four));
  out[58] = f32(inverse(four * f16(256))[0].x) * 256;
  out[59] = f32(inverse(four * f16(1 / 256))[0].x) / 256;
  out[60] = f32(inverse(inverse(FOUR * f16(256)))[0].x) / 256;
}
