// The object is found first, so the argument is the old object.
// out: 1
declare const out: storage<f32[], "read_write">;
interface P { x: f32 }
let a: P = { x: 1. };
function renew(): f32 { a = { x: 20. }; return 2.; }
const first = (p: P, ignored: f32): f32 => p.x;

@compute([1])
export function main() {
  out[0] = first(a, renew());
}
