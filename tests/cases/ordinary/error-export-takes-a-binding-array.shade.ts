// No caller says which array this is.
type Images = binding_array<texture_2d<f32>, 4>;

export const first = (images: Images) => textureLoad(images[0], vec2i(0), 0); //~ error TS8020
