// bind 1 f32: 3 2
// out: 108 3 6 1 6 3 2 12 2
declare const out: storage<f32[], "read_write">;
declare const given: storage<f32[]>;

let calls: f32 = 0;

function counted(): f32 {
  calls += 1;
  return given[0];
}

export const main = compute([1], () => {
  const [three, two] = [given[0], given[1]];

  // A partner is updated before its value.
  out[0] = grad((x) => {
    x = x * x;
    x *= x;
    return x;
  }, three);

  // Each trip starts its variable anew.
  out[1] = grad((x) => {
    let total: f32 = 0;
    for (let i = 0; i < 3; i++) {
      let term: f32 = 0;
      term += x;
      total += term;
    }
    return total;
  }, three);

  // The point is evaluated once.
  out[2] = grad((x) => x * x, counted());
  out[3] = calls;

  // What is captured or read is a constant, even if it is the point itself.
  out[4] = grad((x) => x * three + x * given[0], three);

  // An assignment of a constant ends a dependence.
  out[5] = grad((x) => {
    let y = x * x;
    if (x > 0) y = three;
    return y * x;
  }, two);

  // A swap moves the partners too.
  out[6] = grad((x) => {
    let [a, b] = [x, 2 * x];
    [a, b] = [b, a];
    return a;
  }, three);

  // A direction is not normalised.
  out[7] = grad((p) => p.x * p.y, vec2(three, two), vec2(3, 2));

  // A name of one's own hides it.
  {
    const grad = two;
    out[8] = grad;
  }
});
