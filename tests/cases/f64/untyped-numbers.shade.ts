// A number that nobody has typed has JavaScript's value where it meets an `f64`. The results are Node's.
// bind 1 f64: 1.5
// out f64: 7 4.833333333333333 0.5 0 182467650613248000 3.1 0.1 1 9.82477796076938
declare const out: storage<f64[], "read_write">;
declare const given: storage<f64[]>;

const TURN = 2 * Math.PI;

function stepped(sum: f64): f64 {
  for (let t = 0; t < 1; t += 0.1) sum += t;
  return sum;
}

function thirds(sum: f64): f64 {
  for (let i = 0; i < 5; i++) {
    const third = i / 3;
    sum += third;
  }
  return sum;
}

function factorial(x: f64): f64 {
  let product = 1;
  for (let i = 1; i < 20; i++) product *= i;
  return x * product;
}

@compute([1])
export function main() {
  const x = given[0];
  const share = 1 / (given.length + 2);
  const list: f64[] = [0.1, x];
  const small: f64 | undefined = x > 1 ? 0.1 : undefined;
  out[0] = stepped(x);
  out[1] = thirds(x);
  out[2] = x * share;
  out[3] = list.indexOf(0.1);
  out[4] = factorial(x);
  out[5] = [x, x].reduce((sum, value) => sum + value, 0.1);
  out[6] = small ?? 0;
  out[7] = small === 0.1 ? 1 : 0;
  out[8] = x * TURN + 0.4;
}
