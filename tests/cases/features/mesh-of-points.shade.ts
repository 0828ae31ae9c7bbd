// A point on each pixel of the diagonal, but the count leaves out the last.
// cpu: may refuse
// pixel 0 0: 0 0 0 1
// pixel 2 2: 2 0 0 1
// pixel 3 3: -1 -1 -1 -1
// pixel 2 1: -1 -1 -1 -1
// targets: wgsl spv metal
interface Vertex { clip: builtin<"position">; value: f32 }
interface Primitive { point: builtin<"point_index"> }
interface Output {
  vertices: builtin<"vertices", array<Vertex, 4>>;
  primitives: builtin<"primitives", array<Primitive, 4>>;
  vertexCount: builtin<"vertex_count">;
  primitiveCount: builtin<"primitive_count">;
}

let output: workgroup<Output>;

export const ms = mesh([4], (i: builtin<"local_invocation_index">) => {
  const x = f32(i) / 2 - 0.75;
  output.vertices[i] = { clip: vec4(x, -x, 0, 1), value: f32(i) };
  output.primitives[i].point = i;
  output.vertexCount = 4;
  output.primitiveCount = 3;
}, { output });

export const fs = fragment((vertex: Vertex) => vec4(vertex.value, 0, 0, 1));
