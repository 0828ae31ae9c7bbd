// Each of these would leave another order than JavaScript's.
export function unsigned(xs: array<u32, 3>) {
  xs.sort((a, b) => a - b); //~ error TS8003
  xs.sort((a, b) => Number(a) - Number(b));
}

export function absent(xs: array<f32 | undefined, 3>) {
  xs.sort((a, b) => (a ?? 0) - (b ?? 0)); //~ error TS8115
}

export function reading(xs: array<i32, 3>) {
  xs.sort((a, b) => xs[a] - xs[b]); //~ error TS8115
}
