// However a negative plain number gets into a `u32`, a use that would see it wrapped is refused.
export function assigned(u: u32) {
  let total = 0;
  for (let d = -1; d <= 1; d++) {
    let x = u;
    x += d;
    total += f32(x); //~ error TS8003
    total += f32((u + d) * 2); //~ error TS8003
  }
  return total;
}

export function chosen(u: u32) {
  let none = -1;
  return f32(u || none); //~ error TS8003
}

export function countdown(u: u32) {
  for (let i = u; i > -1; i--) if (i === 7) break; //~ error TS8003
}

export function halved(k: i32) {
  let a = 7;
  a /= 2; //~ error TS8003
  a += k;
  return a;
}

export const large = (d: 1 | 3000000000) => d > 0; //~ error TS8003
