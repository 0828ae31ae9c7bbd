// To type `bell`, the compiler computes `SCALE`, whose function passes `bell` to `map`.
const bell = (x: f32) => x * SCALE;

function first(n: i32): f32 {
  const weights = [0, 4].map(bell); //~ error TS8120
  return weights[n];
}

const SCALE = first(1);

export function scale(): f32 {
  return SCALE;
}
