// Lavapipe has none, so this is only judged.
// targets: wgsl metal hlsl
declare const video: texture_external;
declare const linear: sampler;

export const fs = fragment((uv: location<0, vec2>) => {
  const corner = textureLoad(video, textureDimensions(video) - 1);
  return textureSampleBaseClampToEdge(video, linear, uv) * corner;
});
