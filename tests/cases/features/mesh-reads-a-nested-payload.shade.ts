// DXC takes only a struct as a payload and cannot copy it whole, and naga declares a second invocation index.
interface Output {
  vertices: builtin<"vertices", array<{ clip: builtin<"position"> }, 3>>;
  triangles: builtin<"primitives", array<{ corners: builtin<"triangle_indices"> }, 1>>;
  vertexCount: builtin<"vertex_count">;
  triangleCount: builtin<"primitive_count">;
}
interface Bone { basis: mat3; shears: array<mat3x2, 2>; grid: array<array<u32, 2>, 3> }
const ROWS: override<u32> = 2;
let output: workgroup<Output>;
let payload: task_payload<array<Bone, 2>>;

const shear = (i: u32) => payload[i].shears[1][2].x;

export const idle = task([1], () => vec3u(1), { payload });

export const ms = mesh(
  [2, ROWS + 1, 2],
  (inputs: { index: builtin<"local_invocation_index"> }, id: builtin<"local_invocation_id">) => {
    output.vertices[inputs.index].clip = vec4(payload[id.x].basis[1], shear(id.z));
  },
  { output, payload },
);
