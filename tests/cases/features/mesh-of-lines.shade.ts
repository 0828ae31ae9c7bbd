// cpu: may refuse
// pixel 1 1: 0.375 0 0 1
// pixel 2 1: 0.625 0 0 1
// pixel 1 2: -1 -1 -1 -1
interface Vertex { clip: builtin<"position">; along: f32 }
interface Primitive { ends: builtin<"line_indices"> }
interface Output {
  vertices: builtin<"vertices", array<Vertex, 2>>;
  primitives: builtin<"primitives", array<Primitive, 1>>;
  vertexCount: builtin<"vertex_count">;
  primitiveCount: builtin<"primitive_count">;
}

let output: workgroup<Output>;

export const ms = mesh([1], () => {
  output.vertices[0] = { clip: vec4(-1, 0.25, 0, 1), along: 0 };
  output.vertices[1] = { clip: vec4(1, 0.25, 0, 1), along: 1 };
  output.primitives[0].ends = vec2u(0, 1);
  output.vertexCount = 2;
  output.primitiveCount = 1;
}, { output });

export const fs = fragment((vertex: Vertex) => vec4(vertex.along, 0, 0, 1));
