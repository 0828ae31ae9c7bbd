// A swap shares nothing, also when its indices are read from a buffer that nothing can write.
// bind 1 i32: 0 2
// out: 13 2 1 1 12 13
declare const out: storage<array<f32>, "read_write">;
declare const pick: storage<array<i32>>;

interface Pt {
  x: f32;
}

@compute([1])
export function main() {
  const ps: Pt[] = [{ x: 1. }, { x: 2. }, { x: 3. }];
  const t = ps[pick[0]];
  ps[pick[0]] = ps[pick[1]];
  ps[pick[1]] = t;
  ps[0].x += 10.;
  for (let i = 0; i < 3; i++) out[i] = ps[i].x;
  [ps[pick[0]], ps[pick[1]]] = [ps[pick[1]], ps[pick[0]]];
  ps[1].x += 10.;
  for (let i = 0; i < 3; i++) out[3 + i] = ps[i].x;
}
