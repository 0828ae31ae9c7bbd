// out: 1 1 0 3 0 3 4 0 0 7 2
declare const out: storage<f32[], "read_write">;
interface P { x: f32; inner?: { y: f32 } }
function some(x: f32) { if (x > 1.) return x; if (x < 0.) return null; }
function loose(p?: P): f32 { if (p?.x !== undefined) return p.x; return 0.; }
function equal(p?: P): f32 { return p?.x === 3. ? p.x : 0.; }
function deep(p?: P): f32 { if (p?.inner == null) return 0.; return p.inner.y; }

@compute([1])
export function main() {
  out[0] = f32(some(0.5) === undefined);
  out[1] = f32(some(-1.) === null);
  out[2] = loose();
  out[3] = loose({ x: 3. });
  out[4] = equal();
  out[5] = equal({ x: 3. });
  out[6] = deep({ x: 0., inner: { y: 4. } });
  out[7] = deep({ x: 0. });
  out[8] = deep();
  let held: f32 | null = 1., counts: array<i32, 2> = [5, 5];
  [held, counts[1]] = [null, 2];
  out[9] = held ?? 7.;
  out[10] = f32(counts[1]);
}
