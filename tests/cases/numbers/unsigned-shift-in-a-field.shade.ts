// `>>> 0` is never negative, in a field, in a module variable or after a difference.
// bind 1 f32: 5
// out: 1 1 0
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[]>;

class Random {
  state = 0x9e3779b9 >>> 0;
}
let mask = 0xffffffff >>> 0;

@compute([1])
export function main() {
  out[0] = Number(new Random().state > 2000000000);
  out[1] = Number(mask > 0);
  const wrapped = (given.length - 11) >>> 0;
  out[2] = wrapped - 3 < 5 ? 1 : 0;
}
