// Each kink has one derivative, which is whole here, and so compared exactly.
// bind 1 f32: 0 1 2
// out i32: 0 5 5 3 3 5 5 1 1 0 1 1 5 3 5 3 1
declare const out: storage<i32[], "read_write">;
declare const given: storage<f32[]>;

let written: u32 = 0;

function put(slope: f32) {
  out[written++] = Number.isInteger(slope) ? i32(slope) : -999;
}

export const main = compute([1], () => {
  const [zero, one, two] = [given[0], given[1], given[2]];
  put(grad((x) => abs(x), zero));

  // A tie takes the second operand.
  put(grad((x) => min(3 * x, 5 * x), zero));
  put(grad((x) => max(3 * x, 5 * x), zero));
  put(grad((x) => min(5 * x, 3 * x), zero));
  put(grad((x) => max(5 * x, 3 * x), zero));
  put(grad((x) => Math.min(3 * x, 5 * x), zero));
  put(grad((x) => max(vec2(3 * x), 5 * x), zero).y);

  // On a bound, `x` is taken.
  put(grad((x) => clamp(x, one, two), one));
  put(grad((x) => clamp(x, one, two), two));
  put(grad((low) => clamp(one, low, two), one));
  put(grad((x) => saturate(x), zero));
  put(grad((x) => saturate(x), one));

  // A choice takes its chosen side.
  put(grad((x) => select(3 * x, 5 * x, x >= 0), zero));
  put(grad((x) => select(3 * x, 5 * x, x > 0), zero));
  put(grad((x) => (x >= 0 ? 5 * x : 3 * x), zero));
  put(grad((x) => (x > 0 ? 5 * x : 3 * x), zero));
  put(grad((x) => fract(x), two));
});
