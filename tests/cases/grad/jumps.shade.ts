// A jump has no slope, even on its very edge, and a whole quotient is a constant.
// bind 1 f32: 0 2 2.5 7 -7
// out: 0 0 0 0 0 0 0 0 0 1 1 -3 3 4 3
declare const out: storage<f32[], "read_write">;
declare const given: storage<f32[]>;

export const main = compute([1], () => {
  const [zero, two, half, seven, negative] = [given[0], given[1], given[2], given[3], given[4]];
  out[0] = grad((x) => floor(x), two);
  out[1] = grad((x) => ceil(x), two);
  out[2] = grad((x) => trunc(x), two);
  out[3] = grad((x) => round(x) + Math.round(x), half);
  out[4] = grad((x) => sign(x), zero);
  out[5] = grad((x) => step(two, x) + step(x, two), two);
  out[6] = grad((x) => f32(i32(x)) + f32(u32(x)), two);
  out[7] = grad((x) => (x > two ? 1.5 : 0.5), two);
  out[8] = grad((x) => given[i32(x)], two);
  out[9] = grad((x) => x % two, two);
  out[10] = grad((x) => mod(x, two), two);
  out[11] = grad((y) => seven % y, two);
  out[12] = grad((y) => negative % y, two);
  out[13] = grad((y) => mod(negative, y), two);
  out[14] = grad((y) => fmod(negative, y), two);
});
