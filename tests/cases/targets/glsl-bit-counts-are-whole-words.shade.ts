// GLSL: `bitCount`, `findLSB` and `findMSB` are `lowp`, so an operator on one of them may work in 16 bits.
// bind 1 u32: 0 7
// out u32: 4294967295 3145728 4294967295 4294967295
declare const out: storage<array<u32>, "read_write">;
declare const x: uniform<vec2u>;

@compute([1])
export function main() {
  out[0] = ~countOneBits(x.x);
  out[1] = countOneBits(x.y) << 20;
  out[2] = firstLeadingBit(x.x);
  out[3] = firstTrailingBit(x.x);
}
