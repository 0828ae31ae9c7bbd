// out: 2
declare const out: storage<f32[], "read_write">;
function vec2(x: f32): f32 { return -x; } //~ warning

@compute([1])
export function main() {
  out[0] = vec2(2.).y;
}
