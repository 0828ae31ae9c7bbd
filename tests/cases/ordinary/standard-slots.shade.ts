// `group` and `binding` are types too, on every resource that takes a slot.
// texture 3 1x1: 255 0 0 255
// sampler 2
// bind 1 f32: 4
// out: 5
const NEAREST = 2;

declare const image: group<0, binding<3, texture_2d<f32>>>;
declare const nearest: binding<typeof NEAREST, sampler>;
declare const given: storage<f32[]>;
declare const out: group<0, binding<0, storage<f32[], "read_write">>>;

export const main = compute([1], () => {
  out[0] = textureSampleLevel(image, nearest, vec2(0.5), 0).r + given[0];
});
