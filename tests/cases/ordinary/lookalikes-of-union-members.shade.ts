// An object with a member's fields is that member, at any depth and in another union.
// out: 2 3 12 4 -1
declare const out: storage<f32[], "read_write">;

interface Disc { kind: "disc"; r: f32 }
interface Box { kind: "box"; w: f32; d: f32 }
type Shape = Disc | Box;

const size = (s: Shape) => (s.kind === "disc" ? s.r : s.w * s.d);

type Again = { w: f32; kind: "box"; d: f32 } | { r: f32; kind: "disc" };
const radius = (s?: Shape) => (s?.kind === "disc" ? s.r : -1);

@compute([1])
export function main() {
  const n = out[63] + 2;
  const discs: Shape[] = [1, n].map((r) => ({ kind: "disc", r }));
  out[0] = size(discs[1]);
  const holder = { shape: { kind: "disc", r: n + 1 } } as const;
  const read = (given: { shape: Shape }) => size(given.shape);
  out[1] = read(holder);
  const again: Again[] = [{ kind: "box", w: n, d: 6 }, { kind: "disc", r: 4 }];
  out[2] = size(again[out[63]]);
  out[3] = radius(again[1]);
  out[4] = radius();
}
