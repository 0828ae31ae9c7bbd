// Scalars of 16 and 64 bits.
declare const out: storage<i32[], "read_write">;

function show(half: f16, short: i16, long: i64, huge: u64) {
  console.log(half, short, long, huge);
  out[0] = i32(half * 10) + i32(short) + i32(long >> 40) + i32(huge >> 60);
}

@compute([1])
export function main() {
  const n = out[1];
  show(f16(n) / 4, i16(-n), i64(-n) << 40, u64(n) << 60);
}
// targets: wgsl spv
// bind 0 i32: 0 10
// out i32: 15
// log: 5 [0, 0, 0] log: 2.5 -10 -10995116277760 11529215046068469760
