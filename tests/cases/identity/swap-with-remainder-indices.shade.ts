// A swap shares nothing, also when an index is arithmetic on variables that do not change.
// bind 1 i32: 2
// out: 13 2 1 1 12 13
declare const out: storage<array<f32>, "read_write">;
declare const pick: storage<array<i32>>;

interface Pt {
  x: f32;
}

@compute([1])
export function main() {
  const ps: Pt[] = [{ x: 1. }, { x: 2. }, { x: 3. }];
  let i = pick[0];
  const t = ps[i];
  ps[i] = ps[(i + 1) % 3];
  ps[(i + 1) % 3] = t;
  ps[0].x += 10.;
  for (let k = 0; k < 3; k++) out[k] = ps[k].x;
  [ps[i % 3], ps[0]] = [ps[0], ps[i % 3]];
  ps[1].x += 10.;
  for (let k = 0; k < 3; k++) out[3 + k] = ps[k].x;
}
