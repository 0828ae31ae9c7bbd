// HLSL: two storage textures that differ only in their access are both measured. naga defines its helper twice.
declare const before: texture_storage_2d<"r32float", "read">;
declare const after: texture_storage_2d<"r32float", "write">;

@compute([1])
export function main() {
  textureStore(after, textureDimensions(after) - 1, textureLoad(before, textureDimensions(before) - 1));
}
