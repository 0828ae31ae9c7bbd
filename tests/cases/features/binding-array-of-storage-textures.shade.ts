// then: read
// cpu: may refuse
// out: 10 11 12
declare const out: storage<f32[], "read_write">;
declare const layers: binding_array<texture_storage_2d<"r32float", "read_write">, 3>;

export const main = compute([3], (i: builtin<"local_invocation_index">) => {
  textureStore(layers[i], vec2u(i, 2), vec4(f32(10 + i)));
});

export const read = compute([1], () => {
  for (let i = 0; i < 3; i++) out[i] = textureLoad(layers[i], vec2u(i, 2)).x;
});
