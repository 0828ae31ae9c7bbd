// `Math.imul` and `>>>` give bits, which meet either kind of integer.
// out u32: 4218009092 1144304738
declare const out: storage<u32[], "read_write">;

function fnv(bytes: u32[]) {
  let hash = 0x811c9dc5;
  for (const byte of bytes) hash = Math.imul(hash ^ byte, 0x01000193);
  return hash >>> 0;
}

function mulberry(seed: i32) {
  seed = (seed + 0x6d2b79f5) | 0;
  let t = Math.imul(seed ^ (seed >>> 15), 1 | seed);
  t = (t + Math.imul(t ^ (t >>> 7), 61 | t)) ^ t;
  return (t ^ (t >>> 14)) >>> 0;
}

@compute([1])
export function main() {
  out[0] = fnv([out[63] + 1, 0, 0, 0]);
  out[1] = mulberry(i32(out[63]));
}
