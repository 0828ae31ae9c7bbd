// In GLSL the gather makes naga ask for a vendor's extension, and then use that for the other calls.
declare const out: storage<f32[], "read_write">;
declare const lamps: texture_depth_cube_array;
declare const lamp: texture_depth_cube;
declare const cascades: texture_depth_2d_array;
declare const sun: texture_depth_2d;
declare const nearer: sampler_comparison;

function lit(map: texture_depth_cube, towards: vec3): f32 {
  return textureSampleCompareLevel(map, nearer, towards, 0.0);
}

export const main = compute([1], () => {
  const towards = vec3(out[0], out[1], 1);
  out[0] = textureGatherCompare(lamps, nearer, towards, 1, 0.5).x;
  out[1] = lit(lamp, towards);
  out[2] = textureSampleCompareLevel(cascades, nearer, towards.xy, 1, 0.5);
  out[3] = textureSampleCompareLevel(cascades, nearer, towards.xy, 1, 0.5, vec2i(1, 0));
  out[4] = textureSampleCompareLevel(sun, nearer, towards.xy, 0.5);
});
