// What a closure asks of a number does not change what holds it, if only a log calls it, or nothing does.
declare const out: storage<f32[], "read_write">;

@compute([1])
export function main() {
  let unseen = 1;
  let logged = 1;
  for (let i = 0; i < out[0]; i++) {
    unseen *= 2;
    logged *= 2;
  }
  const never = () => unseen & 1;
  const low = () => logged & 1;
  console.log(low());
  out[1] = unseen / 2 ** 38;
  out[2] = logged / 2 ** 38;
}
// bind 0 f32: 40 0 0
// out: 40 4 4
// log: 14 [0, 0, 0] log: 0
