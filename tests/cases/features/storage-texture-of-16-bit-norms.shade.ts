// then: read
// out: 0.25 1
declare const out: storage<f32[], "read_write">;
declare const image: texture_storage_2d<"rg16unorm", "read_write">;

export const main = compute([1], () => textureStore(image, vec2u(1), vec4(0.25, 3, 0, 0)));

export const read = compute([1], () => {
  const texel = textureLoad(image, vec2u(1));
  out[0] = texel.x;
  out[1] = texel.y;
});
