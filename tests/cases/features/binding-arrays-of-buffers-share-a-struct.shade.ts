// In SPIR-V each of these needs a struct of its own, and naga cannot read a matrix of two rows from such a uniform.
// targets: wgsl spv
interface Light { colour: vec4; basis: mat3x2 }
declare const out: storage<Light[], "read_write">;
declare const lit: group<1, binding<0, storage<binding_array<Light, 2>, "read_write">>>;
declare const all: group<1, binding<1, storage<binding_array<Light>>>>;
declare const fixed: group<2, binding<0, uniform<binding_array<Light, 2>>>>;
declare const halves: group<2, binding<1, uniform<binding_array<{ basis: mat3x2h }, 2>>>>;

export const main = compute([2], (i: builtin<"local_invocation_index">) => {
  out[i] = lit[i];
  lit[0] = all[i];
  lit[1] = fixed[1];
  out[i].colour.x = f32(halves[1].basis[i].y);
});
