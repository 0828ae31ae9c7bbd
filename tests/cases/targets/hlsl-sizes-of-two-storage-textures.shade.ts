// HLSL: storage textures of several formats are measured. naga defines its helper for each format, although
// some have one type in HLSL.
declare const coarse: texture_storage_2d<"rgba16float", "read">;
declare const fine: texture_storage_2d<"rgba32float", "write">;
declare const shown: texture_storage_2d<"rgba8unorm", "write">;

@compute([1])
export function main() {
  const texel = textureLoad(coarse, textureDimensions(coarse) - 1);
  textureStore(fine, textureDimensions(fine) - 1, texel);
  textureStore(shown, textureDimensions(shown) - 1, texel);
}
