// One triangle that covers the picture, for a shader with no vertex entry.
class Corner {
  @builtin("position") position: vec4;
  @location(0) uv: vec2;
}

@vertex
export function screen(@builtin("vertex_index") index: u32): Corner {
  const uv = vec2(f32((index << 1) & 2), f32(index & 2));
  return { position: vec4(uv.x * 2 - 1, 1 - uv.y * 2, 0.5, 1), uv };
}
