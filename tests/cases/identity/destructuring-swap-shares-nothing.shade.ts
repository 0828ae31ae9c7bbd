// A swap written as a destructuring assignment shares nothing, whatever its run-time indices are.
// bind 1 i32: 0 2
// out: 13 2 1 14 13
declare const out: storage<array<f32>, "read_write">;
declare const pick: storage<array<i32>>;

interface Pt {
  x: f32;
}

@compute([1])
export function main() {
  const ps: Pt[] = [{ x: 1. }, { x: 2. }, { x: 3. }];
  const i = pick[0];
  const j = pick[1];
  [ps[i], ps[j]] = [ps[j], ps[i]];
  ps[0].x += 10.;
  for (let k = 0; k < 3; k++) out[k] = ps[k].x;
  let spare: Pt = { x: 4. };
  [ps[i], spare] = [spare, ps[i]];
  ps[i].x += 10.;
  out[3] = ps[0].x;
  out[4] = spare.x;
}
