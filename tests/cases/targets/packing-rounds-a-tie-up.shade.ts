// Every target: a tie rounds up, as in WGSL's formula and on the CPU. The targets' own functions round it to even.
// bind 1 f32: -0.5 0.3
// out u32: 193 77 49153
declare const out: storage<array<u32>, "read_write">;
declare const x: uniform<vec2>;

@compute([1])
export function main() {
  out[0] = pack4x8snorm(vec4(x.x, 0, 0, 0));
  out[1] = pack4x8unorm(vec4(x.y, 0, 0, 0));
  out[2] = pack2x16snorm(vec2(x.x, 0));
}
