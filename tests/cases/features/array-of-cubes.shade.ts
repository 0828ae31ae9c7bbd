// cpu: may refuse
// out u32: 2 4
declare const out: storage<u32[], "read_write">;
declare const skies: texture_cube_array<f32>;

export const main = compute([1], () => {
  out[0] = textureNumLayers(skies);
  out[1] = textureDimensions(skies).x;
});
