// Only what depends on the point is refused, so `f` may sample, hash and widen everything else.
// bind 1 f32: 3 1
// texture 2 1x1: 255 0 0 255
// sampler 3
// out: 6 2 1.5 6
declare const out: storage<f32[], "read_write">;
declare const given: storage<f32[]>;
declare const image: texture_2d<f32>;
declare const nearest: sampler;

export const main = compute([1], () => {
  const [three, one] = [given[0], given[1]];
  out[0] = grad((x) => x * x * textureSampleLevel(image, nearest, vec2(one / 2), 0).r, three);
  out[1] = grad((x) => x * bitcast<f32>(bitcast<u32>(one) + 0x800000), three);
  out[2] = grad((x) => x * f32(f64(three) / 2), three);
  out[3] = grad((x) => x * x * textureLoad(image, vec2i(i32(x) - 3), 0).a, three);
});
