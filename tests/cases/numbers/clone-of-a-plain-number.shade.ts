// A copy of a plain number is as plain, and as exact.
declare const out: storage<f32[], "read_write">;

export const main = compute([1], () => {
  let large = 16777216;
  for (let i = 0; i < Math.min(structuredClone(out.length), 3); i++) large += clone(i);
  out[0] = structuredClone(large) & 7;
  const maybe = out[1] > 0 ? 11 : undefined;
  out[1] = (structuredClone(maybe) ?? 2) & 7;
  let count = 1;
  out[2] = clone(count) + count++ * 10 + clone(count) / 4;
});
// bind 0 f32: 0 1 0
// out: 3 3 11.5
