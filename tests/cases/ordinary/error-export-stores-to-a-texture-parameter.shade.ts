// No caller says which texture this is.
type Target = texture_storage_2d<"rgba8unorm", "write">;

function put(image: Target) {
  textureStore(image, vec2i(0), vec4(1)); //~ error TS8020
}

export const clear = (image: Target) => put(image);
