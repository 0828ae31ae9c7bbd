// One instance of a generic is tested for overflow, and another is meant to wrap. A float divisor rounds no dividend.
// bind 1 f32: 1 2 3 4 5
// out: 1 16 4
declare const out: storage<f32[], "read_write">;

declare const given: storage<f32[]>;

const square = <T extends number>(x: T) => x * x;

@compute([1])
export function main() {
  out[0] = square(given.length) % 3;
  const box = { area: square(-4) };
  out[1] = box.area & 255;
  let count = given.length;
  let hash = 123456789;
  const rest = count > 0 ? hash % count : undefined;
  count **= 2;
  hash ^= count;
  out[2] = rest ?? hash;
}
