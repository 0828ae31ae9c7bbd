// out: 1 0
// texture 1 1x1: 255 0 0 255
declare const out: storage<f32[], "read_write">;
declare const image: texture_2d<f32>;
const albedo = image;

@compute([1])
export function main() {
  const texel = textureLoad(albedo, vec2i(0), 0);
  out[0] = texel.r;
  out[1] = texel.g;
}
