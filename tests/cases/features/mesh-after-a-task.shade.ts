// The task entry reads how many rows to draw, and sends a colour for each.
// bind 1 u32: 3
// cpu: may refuse
// pixel 1 0: 1 0 0 7
// pixel 1 1: 2 0.5 0 7
// pixel 1 2: 3 1 0 7
// pixel 1 3: -1 -1 -1 -1
interface Vertex { clip: builtin<"position">; colour: vec2 }
interface Primitive { corners: builtin<"triangle_indices">; index: builtin<"primitive_index"> }
interface Output {
  vertices: builtin<"vertices", array<Vertex, 3>>;
  primitives: builtin<"primitives", array<Primitive, 1>>;
  vertexCount: builtin<"vertex_count">;
  primitiveCount: builtin<"primitive_count">;
}

let output: workgroup<Output>;
let payload: task_payload<{ colours: array<vec2, 4> }>;
declare const rows: binding<1, storage<u32>>;

export const ts = task([4], (i: builtin<"local_invocation_index">) => {
  payload.colours[i] = vec2(f32(i + 1), f32(i) / 2);
  return vec3u(rows, 1, 1);
}, { payload });

export const ms = mesh([1], (group: builtin<"workgroup_id">) => {
  const top = 1 - f32(group.x) / 2;
  const colour = payload.colours[group.x];
  output.vertices[0] = { clip: vec4(-1, top, 0, 1), colour };
  output.vertices[1] = { clip: vec4(9, top, 0, 1), colour };
  output.vertices[2] = { clip: vec4(-1, top - 0.5, 0, 1), colour };
  output.primitives[0] = { corners: vec3u(0, 1, 2), index: 7 };
  output.vertexCount = 3;
  output.primitiveCount = 1;
}, { output, payload });

export const fs = fragment((vertex: Vertex, index: builtin<"primitive_index">) => vec4(vertex.colour, 0, f32(index)));
