// No derivative here is NaN, although a textbook's rule would divide by zero or take a negative's logarithm.
// bind 1 f32: 0 -2 1e25 3
// out: 0 0 0 0 0 0 1 12 -4 -0.25 0 1 0 12 0 0 0 1 -1 0 0
declare const out: storage<f32[], "read_write">;
declare const given: storage<f32[]>;

const box = (p: vec3): f32 => {
  const q = abs(p) - vec3(1, 2, 3);
  return length(max(q, 0)) + min(max(q.x, q.y, q.z), 0);
};

export const main = compute([1], () => {
  const [zero, negative, huge, three] = [given[0], given[1], given[2], given[3]];
  const atOrigin = grad((p) => length(p), vec2(zero));
  out[0] = atOrigin.x;
  out[1] = atOrigin.y;
  out[2] = grad((x) => length(x), zero);
  out[3] = grad((p) => distance(p, vec3(three)), vec3(three), vec3(1, 2, 3));
  const inside = grad(box, vec3(zero + 0.5, zero, zero));
  out[4] = inside.z;
  out[5] = inside.y;
  out[6] = inside.x;

  // A constant exponent takes no logarithm.
  out[7] = grad((x) => x ** 3, negative);
  out[8] = grad((x) => Math.pow(x, 2), negative);
  out[9] = grad((x) => x ** -1, negative);
  out[10] = grad((x) => x ** 2, zero);
  out[11] = grad((x) => x ** 1, zero);
  out[12] = grad((x) => x ** 0, zero);
  out[13] = grad((x) => x ** three, negative);

  // What is flat stays flat under a rule that is infinite there.
  out[14] = grad((x) => sqrt(max(x, 0)), negative);
  out[15] = grad((x) => pow(max(x, 0), 0.5), negative);
  out[16] = grad((x) => max(log(max(x, 0) + 1e-37), -5) + max(x, 0) ** 0.25, negative);
  out[17] = grad((x) => x + sqrt(zero), negative);

  // The square of this divisor is beyond `f32`.
  out[18] = grad((x) => huge / x, huge) * huge;
  out[19] = grad((x) => three, negative);
  out[20] = grad((p) => sqrt(p.x * 0 + zero) + p.x, vec2(three)).y;
});
