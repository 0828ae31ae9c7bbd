// The clauses of a `switch` share one scope, so a name from another clause is not the outer one.
declare const out: storage<array<f32>, "read_write">;

@compute([1])
export function main() {
  let weight = 7.;
  switch (i32(out[0])) {
    case 0:
      let weight = 1.;
    case 1:
      weight = 2; //~ error TS8120
      out[0] = weight; //~ error TS8120
  }
  out[1] = weight;
}
