declare const out: binding<0, storage<f32[], "read_write">>;
declare const weight: binding<1, uniform<f32>>;
declare const image: binding<1, texture_2d<f32>>;

const side: override<u32> = 2;
const width: override<u32, { id: 7 }> = side * 2;
declare const gain: override<f32, { required: true }>;

export const weigh = compute([max(width, 3) + 1], (i: builtin<"global_invocation_id">) => {
  out[i.x] = weight * gain;
});

export const look = compute([1], () => {
  out[0] += textureLoad(image, vec2u(0), 0).r;
});
