// out: 1 4 8 100 1000 243 0.25 4 3 3
// bind 1 f32: 2 10
declare const out: storage<f32[], "read_write">;
declare const given: storage<f32[]>;
const FLT_MAX = 3.40282347e38;

@compute([1])
export function main() {
  const [two, ten] = [given[0], given[1]];
  out[0] = f32(min(two, FLT_MAX) === two && max(two, -FLT_MAX) === two);
  // naga's validator looks into the lanes of a divisor.
  let divisor = vec2i(i32(two), 0);
  const quotient = vec2i(8) / divisor;
  out[1] = f32(quotient.x);
  out[2] = f32(quotient.y);
  out[3] = floor(Math.pow(ten, two));
  out[4] = floor(10. ** (two + 1.));
  out[5] = floor((two + 1.) ** (ten / two));
  out[6] = two ** -two;
  for (let i: i32 = 8; i > 0; i = i / 2) out[7]++;
  const xs = [1., 2.];
  xs[0]! += two;
  xs[1]!++;
  out[8] = xs[0];
  out[9] = xs[1];
}
