// Each workgroup fills a column with two triangles, but the third counts only the upper one.
// dispatch: 4 1 1
// cpu: may refuse
// pixel 0 0: 0.125 0.125 0 1
// pixel 0 3: 0.125 0.875 1 1
// pixel 1 1: 0.375 0.375 10 1
// pixel 2 0: 0.625 0.125 20 1
// pixel 2 3: -1 -1 -1 -1
// pixel 3 2: 0.875 0.625 31 1
interface Vertex { clip: builtin<"position">; uv: vec2 }
interface Primitive { corners: builtin<"triangle_indices">; tag: f32 }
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
  output.primitives[i] = { corners, tag: f32(10 * group.x + i) };
  output.vertexCount = 4;
  output.primitiveCount = group.x === 2 ? 1 : 2;
}, { output });

export const fs = fragment((vertex: Vertex, tag: f32) => vec4(vertex.uv, tag, 1));
