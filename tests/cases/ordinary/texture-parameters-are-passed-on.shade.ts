// A writable texture reaches a store through calls, names, closures, defaults and methods.
type Target = texture_storage_2d<"rgba8unorm", "write">;

declare const left: Target;
declare const right: Target;
declare const counts: texture_storage_2d<"r32uint", "read_write">;

const put = (image: Target = left) => textureStore(image, textureDimensions(image) - 1, vec4(1));

function twice(image: Target) {
  const same = image;
  const again = () => put(same);
  again();
  [0, 1].forEach((x) => textureStore(image, vec2i(i32(x)), vec4(0)));
}

class Brush {
  step: u32 = 1;
  count(image: texture_storage_2d<"r32uint", "read_write">) {
    textureStore(image, vec2i(0), textureLoad(image, vec2i(0)) + this.step);
  }
}

export const size = (image: Target) => textureDimensions(image);

export const main = compute([1], () => {
  const chosen = right;
  twice(left);
  twice(chosen);
  put();
  new Brush().count(counts);
});
