// HLSL: a workgroup variable that is one matrix is written and read in a loop. FXC stops with an internal error.
// bind 1 i32: 2
// out: 14 20
declare const out: storage<array<f32>, "read_write">;
declare const count: uniform<i32>;
let m: workgroup<mat3x2>;

@compute([1])
export function main() {
  for (let i = 0; i < count; i++) {
    m = mat3x2(vec2(1, 2) + f32(i), vec2(3, 4) + f32(i), vec2(5, 6) + f32(i));
    out[i] = dot(m * vec3(1, 1, 0), vec2(2, 1));
  }
}
