// A written slot never moves, so a group that wgpu refuses is a warning.
// targets: spv metal hlsl
declare const tint: group<1, binding<0, uniform<vec4>>>;
declare const images: group<1, binding<1, binding_array<texture_2d<f32>, 2>>>; //~ warning TS8106

// The same where only the uniform's slot is automatic.
declare const gain: uniform<f32>;
declare const masks: binding<3, binding_array<texture_2d<f32>, 2>>; //~ warning TS8106

export const fs = fragment(() => {
  return tint * gain * textureLoad(images[0], vec2i(0), 0) * textureLoad(masks[1], vec2i(0), 0);
});
