// A loop that logs stays parallel, and its trips come out in order.
export function centre(xs: f32[]): f32 {
  let sum = 0;
  for (const x of xs) {
    console.log("adding", x);
    sum += x;
  }
  for (let i = 0; i < xs.length; i++) {
    xs[i] -= sum / 4;
    console.log(i, "is", xs[i]);
  }
  return sum;
}
// call centre: {"xs": [1, 5, 2]}
// after: {"xs": [-1, 3, 0]}
// result: 8
// log: 5 [0, 0, 0] log: adding 1
// log: 5 [1, 0, 0] log: adding 5
// log: 5 [2, 0, 0] log: adding 2
// log: 10 [0, 0, 4] log: 0 is -1
// log: 10 [1, 0, 4] log: 1 is 3
// log: 10 [2, 0, 4] log: 2 is 0
