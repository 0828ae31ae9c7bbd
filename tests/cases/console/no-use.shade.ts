// What a log asks of a number does not change what holds it.
declare const out: storage<f32[], "read_write">;

const lowBit = (bits: () => number) => bits() & 1;

@compute([1])
export function main() {
  const wide = f64(out[0]);
  let tenth = 0.1;
  console.log(tenth * wide > 0 && [1, 2].every(() => tenth < wide));
  out[1] = f32(tenth + 16777216 - 16777216);

  let power = 1;
  for (let i = 0; i < 40; i++) power *= 2;
  console.log(power >> 1);
  console.log(lowBit(() => power % 7));
  out[2] = power / 2 ** 38;
}
// bind 0 f32: 1 0 0
// out: 1 0 4
// log: 10 [0, 0, 0] log: true
// log: 15 [0, 0, 0] log: 0
// log: 16 [0, 0, 0] log: 0
