interface Wide { small: u16; big: u64; pair: vec2<i16>; items: u32[] }
interface Part { values: f32[] }
interface Vertex { clip: builtin<"position"> }
interface Triangle { corners: builtin<"triangle_indices">; sum: vec4 }
interface Output {
  vertices: builtin<"vertices", array<Vertex, 3>>;
  triangles: builtin<"primitives", array<Triangle, 1>>;
  vertexCount: builtin<"vertex_count">;
  triangleCount: builtin<"primitive_count">;
}

declare const wide: storage<Wide>;
declare const parts: storage<binding_array<Part, 2>>;
declare const maps: binding_array<texture_2d<f32>>;
let payload: task_payload<vec4>;
let output: workgroup<Output>;

export const ts = task([1], () => {
  payload = vec4(f32(wide.small), f32(wide.big >> 40), f32(wide.pair.y), f32(wide.items[1]));
  return vec3u(1);
}, { payload });

export const ms = mesh([3], (i: builtin<"local_invocation_index">) => {
  output.vertices[i].clip = vec4(f32(i & 1) * 4 - 1, f32(i >> 1) * 4 - 1, 0, 1);
  if (i > 0) return;
  output.triangles[0] = { corners: vec3u(0, 1, 2), sum: payload * parts[1].values[0] };
  output.vertexCount = 3;
  output.triangleCount = 1;
}, { output, payload });

export const fs = fragment((vertex: Vertex, sum: vec4) => sum + textureLoad(maps[2], vec2u(0), 0));

export const packed = vertex((at: vec3<i16>, id: u16) => vec4(vec3(at), f32(id)));

export const bare = fragment((sum: location<0, vec4>) => sum);
