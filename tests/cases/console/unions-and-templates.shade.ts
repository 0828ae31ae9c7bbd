// A union shows only the fields of its member, and a template shows an object as it is at that place.
declare const out: storage<f32[], "read_write">;

type Shape = { kind: "disc"; radius: f32 } | { kind: "box"; size: vec2 };
type Found = { ok: true; value: f32 } | { ok: false; tries: i32 };

@compute([1])
export function main() {
  const shapes: Shape[] = [{ kind: "disc", radius: out[0] }, { kind: "box", size: vec2(2, 3) }];
  console.log(shapes);
  const found: Found = out[0] > 5 ? { ok: true, value: 1 } : { ok: false, tries: 3 };
  console.log(found);
  const pair = [out[0], 2];
  console.log(`${pair} ${pair[0]++} ${pair}`); //= pair[0]++;
  out[1] = pair[0];
}
// bind 0 f32: 1 0
// out: 1 2
// log: 10 [0, 0, 0] log: [Shape { kind: "disc", radius: 1 }, Shape { kind: "box", size: [2, 3] }]
// log: 12 [0, 0, 0] log: Found { ok: false, tries: 3 }
// log: 14 [0, 0, 0] log: [1, 2] 1 [2, 2]
