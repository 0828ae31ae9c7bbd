// Rounding sees the exact quotient, and a divisor that no `u32` reaches gives a fraction.
// bind 1 f32: 5
// out: 5 3 2 2 -1 0.5 1
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[]>;

function tripled(k: i32) {
  let sum = 0;
  sum += k * 3;
  return sum;
}

@compute([1])
export function main() {
  const u = u32(given[0]);
  for (let d = 1; d < 5; d++) out[d - 1] = Math.ceil(u / d);
  out[4] = Math.floor(-1 / u);
  out[5] = ((u << 31) >>> 0) / 4294967296;
  out[6] = f32(Math.ceil(tripled(i32(u)) / i32(u * 4)));
}
