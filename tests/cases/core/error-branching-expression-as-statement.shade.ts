// `&&` or `?:` as a statement is one mistake, whatever its parts give.
declare const out: storage<array<f32>, "read_write">;

let count = 0;

function tick() {
  count++;
}

@compute([1])
export function main() {
  out[1] === 0 && tick(); //~ error TS8112
  out[1] === 0 ? tick() : tick(); //~ error TS8112
  out[0] = count;
}
