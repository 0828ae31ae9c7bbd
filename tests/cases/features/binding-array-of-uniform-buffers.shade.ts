// Lavapipe has no such arrays, so this is only judged.
// targets: wgsl spv
interface Light { colour: vec3; power: f32 }
declare const out: storage<f32[], "read_write">;
declare const lights: group<1, binding<0, uniform<binding_array<Light, 4>>>>;

export const main = compute([4], (i: builtin<"local_invocation_index">) => {
  out[i] = lights[i].colour.r * lights[0].power;
});
