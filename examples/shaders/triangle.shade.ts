interface Corner {
  position: builtin<"position">;
  color: vec3;
}

const COLORS = [vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)];

export const place = vertex((index: builtin<"vertex_index">): Corner => {
  const angle = (f32(index) / 3) * 2 * Math.PI;
  return { position: vec4(0.8 * sin(angle), 0.8 * cos(angle), 0, 1), color: COLORS[index] };
});

export const paint = fragment((corner: Corner) => vec4(corner.color, 1));
