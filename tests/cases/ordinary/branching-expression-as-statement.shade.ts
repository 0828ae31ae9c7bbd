// `&&`, `||` and `?:` may stand as statements.
// out: 12
declare const out: storage<f32[], "read_write">;

let count = 0;

function tick(by: f32) {
  count += by;
}

@compute([1])
export function main() {
  out[1] === 0 && tick(2);
  out[1] === 0 || tick(100);
  out[1] !== 0 ? tick(1000) : tick(10);
  out[0] = count;
}
