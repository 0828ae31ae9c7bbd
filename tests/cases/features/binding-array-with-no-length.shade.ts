// texture 1[0] 1x1: 255 0 0 255
// texture 1[1] 1x1: 0 255 0 255
// texture 1[2] 2x1: 0 0 255 255, 0 0 0 0
// cpu: may refuse
// out: 1 1 2 1 4 2
declare const out: storage<f32[], "read_write">;
declare const maps: binding_array<texture_2d<f32>>;
declare const samplers: binding_array<sampler, 2>;

export const main = compute([3], (i: builtin<"local_invocation_index">) => {
  out[2 * i] = dot(textureSampleLevel(maps[i], samplers[i % 2], vec2(0.1), 0).rgb, vec3(1, 2, 4));
  out[2 * i + 1] = f32(textureDimensions(maps[i]).x);
});
