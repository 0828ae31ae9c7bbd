// Where the constants show that a number passes 2^24, `%` and `===` see all its digits.
// bind 1 f32: 7
// out: 0 45 0.204587 6
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[]>;

@compute([1])
export function main() {
  let count = 123456789;
  count++;
  out[0] = count % 10;
  for (let rest = 123456789; rest > 0; rest = Math.floor(rest / 10)) out[1] += rest % 10;
  let seed = Math.floor(given[0]);
  for (let i = 0; i < 10; i++) seed = (seed * 48271) % 2147483647;
  out[2] = seed / 2147483647;
  const product = (given.length + 9) * 400000001;
  out[3] = product % 7;
}
