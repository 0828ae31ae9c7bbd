// MSL: a signed `dot` wraps. naga multiplies and adds `int`s there, whose overflow is undefined.
// bind 1 i32: 2147483647 2
// out i32: 5
declare const out: storage<array<i32>, "read_write">;
declare const v: uniform<vec2i>;

@compute([1])
export function main() {
  out[0] = dot(v, v);
}
