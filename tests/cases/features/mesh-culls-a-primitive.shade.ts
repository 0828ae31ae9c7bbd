// Mesa 26 aborts on any `cull_primitive`, as it stores the `bool` as a float. So this is only judged.
interface Vertex { clip: builtin<"position">; uv: vec2 }
interface Primitive { corners: builtin<"triangle_indices">; culled: builtin<"cull_primitive">; tag: f32 }
interface Output {
  vertices: builtin<"vertices", array<Vertex, 4>>;
  primitives: builtin<"primitives", array<Primitive, 2>>;
  vertexCount: builtin<"vertex_count">;
  primitiveCount: builtin<"primitive_count">;
}

let output: workgroup<Output>;

export const ms = mesh([4], (i: builtin<"local_invocation_index">, group: builtin<"workgroup_id">) => {
  const uv = vec2(f32(group.x + (i & 1)) / 4, f32(i >> 1));
  output.vertices[i] = { clip: vec4(2 * uv.x - 1, 1 - 2 * uv.y, 0, 1), uv };
  if (i >= 2) return;
  const corners = i === 0 ? vec3u(0, 1, 2) : vec3u(2, 1, 3);
  output.primitives[i] = { corners, culled: group.x === 2 && i === 1, tag: f32(10 * group.x + i) };
  output.vertexCount = 4;
  output.primitiveCount = 2;
}, { output });

export const fs = fragment((vertex: Vertex, tag: f32) => vec4(vertex.uv, tag, 1));
