// A `u32` equals a bit pattern that has its bits, and a last index beside a `u32` is one.
// bind 1 u32: 5 4294967295 3
// out: 1 1 1 1 3 0 2449965
declare const out: storage<f32[], "read_write">;

declare const given: storage<u32[]>;

const TOP = 1 << 31;
const NONE = ~0;

@compute([1])
export function main() {
  const flags = given[0] | TOP;
  out[0] = Number((flags & TOP) === TOP);
  out[1] = Number(given[1] === NONE);
  out[2] = given.indexOf(NONE);
  const last = Math.min(given[0], given.length - 1);
  out[3] = f32(last / 2);
  out[4] = f32(given[2] + (given.length - 3));
  let sum = 0;
  for (let i = 0; i < 70; i++) sum += i * 1000000 + 499500;
  out[5] = sum % 7;
  out[6] = Math.floor(sum / 1000);
}
