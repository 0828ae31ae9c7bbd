// The forms that avoid overflow still give JavaScript's whole results.
// bind 1 f32: 0 1 5 12 300
// out u32: 1 1 1 1 1 1 1 1 1
declare const out: storage<u32[], "read_write">;
declare const given: storage<f32[]>;

export const main = compute([1], () => {
  const zero = given[0];
  const one = given[1];
  out[0] = u32(Math.hypot(given[2], given[3]) === 13);
  out[1] = u32(Math.hypot(zero, zero) === 0);
  out[2] = u32(Math.cosh(zero) === 1);
  out[3] = u32(Math.acosh(one) === 0);
  out[4] = u32(Math.acos(one) === 0);
  out[5] = u32(Math.asin(zero) === 0 && Math.atan(zero) === 0 && Math.sinh(zero) === 0);
  out[6] = u32(Math.hypot(f16(given[4]), f16(400)) === 500);
  out[7] = u32(abs(Math.acosh(f16(given[4])) - 6.397) < 0.02);
  out[8] = u32(Math.log(one) === 0 && Math.log2(one) === 0 && Math.log2(one * 8) === 3);
});
