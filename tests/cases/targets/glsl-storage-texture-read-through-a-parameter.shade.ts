// GLSL: a function reads a storage texture that it is given. naga puts the format on the parameter, which GLSL
// forbids.
declare const out: storage<array<f32>, "read_write">;
declare const heights: texture_storage_2d<"r32float", "read">;

function height(map: texture_storage_2d<"r32float", "read">, at: vec2i): f32 {
  return textureLoad(map, at).x;
}

@compute([1])
export function main() {
  out[0] = height(heights, vec2i(0));
}
