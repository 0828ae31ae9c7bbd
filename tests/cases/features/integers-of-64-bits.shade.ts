// bind 1 u32: 3 4294967295 40
// out u32: 2135587861 2654435769 1 4294967294 768 24 32 4294967295 7 1 41 0 4294967295 255 1
declare const out: storage<u32[], "read_write">;
declare const seed: storage<u32[]>;
const GOLDEN: u64 = 0x9e3779b97f4a7c15n;

@compute([1])
export function main() {
  const three = u64(seed[0]);
  const mixed: u64 = (GOLDEN * three) / 3n === GOLDEN ? 0n : GOLDEN;
  out[0] = u32(GOLDEN);
  out[1] = u32(GOLDEN >> 32);
  const sum = u64(seed[1]) + u64(seed[1]);
  out[2] = u32(sum >> 32);
  out[3] = u32(sum);
  out[4] = u32((three << seed[2]) >> 32);
  out[5] = u32(countLeadingZeros((three << seed[2]) >> 2));
  out[6] = u32(countOneBits(sum));
  out[7] = u32(i64(-i32(seed[0])) >> 40);
  out[8] = u32((sum & ~1) % 11n + 1);
  out[9] = u32(5n < sum);
  out[10] = u32(firstLeadingBit(three << seed[2]));
  for (let i = 0; i < 3; i++) out[11] = u32(u64(i * 2 ** 33) >> 35);
  out[12] = bitcast<vec2u>(vec2<i64>(-1, 2).x * i64(three)).y;
  out[13] = u32(extractBits(sum, 25, 8));
  out[14] = u32(mixed === GOLDEN);
}
