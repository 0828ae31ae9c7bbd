// HLSL: `subgroupAnd`, `Or` and `Xor` take an `i32`, which DXC's own functions do not.
// GLSL ES has no subgroups, so there it is TS8015.
// bind 1 i32: -6
// out i32: -6 -6 -6
declare const out: storage<array<i32>, "read_write">;
declare const x: uniform<i32>;

@compute([1])
export function main() {
  out[0] = subgroupAnd(x);
  out[1] = subgroupOr(vec2i(x)).y;
  out[2] = subgroupXor(x);
}
