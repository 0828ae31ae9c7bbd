// What every file sees of ray queries, besides their rows in the table of builtins.

export const RAY_FLAG_NONE: u32 = 0;
export const RAY_FLAG_FORCE_OPAQUE: u32 = 0x1;
export const RAY_FLAG_FORCE_NO_OPAQUE: u32 = 0x2;
export const RAY_FLAG_TERMINATE_ON_FIRST_HIT: u32 = 0x4;
export const RAY_FLAG_SKIP_CLOSEST_HIT_SHADER: u32 = 0x8;
export const RAY_FLAG_CULL_BACK_FACING: u32 = 0x10;
export const RAY_FLAG_CULL_FRONT_FACING: u32 = 0x20;
export const RAY_FLAG_CULL_OPAQUE: u32 = 0x40;
export const RAY_FLAG_CULL_NO_OPAQUE: u32 = 0x80;
export const RAY_FLAG_SKIP_TRIANGLES: u32 = 0x100;
export const RAY_FLAG_SKIP_AABBS: u32 = 0x200;

export const RAY_QUERY_INTERSECTION_NONE: u32 = 0;
export const RAY_QUERY_INTERSECTION_TRIANGLE: u32 = 1;
export const RAY_QUERY_INTERSECTION_GENERATED: u32 = 2;
export const RAY_QUERY_INTERSECTION_AABB: u32 = 3;

// These two have the fields of naga's own types, in order.
export interface RayDesc {
  flags: u32;
  cull_mask: u32;
  tmin: f32;
  tmax: f32;
  origin: vec3;
  dir: vec3;
}

export interface RayIntersection {
  kind: u32;
  t: f32;
  instance_custom_data: u32;
  instance_index: u32;
  sbt_record_offset: u32;
  geometry_index: u32;
  primitive_index: u32;
  barycentrics: vec2;
  front_face: bool;
  object_to_world: mat4x3;
  world_to_object: mat4x3;
}

export function RayDesc(flags: u32, cull_mask: u32, tmin: f32, tmax: f32, origin: vec3, dir: vec3): RayDesc {
  return { flags, cull_mask, tmin, tmax, origin, dir };
}

/** The nearest triangle along a ray. `accept` decides on those that are not opaque. */
export function traceRay<Scene>(
  scene: Scene,
  origin: vec3,
  dir: vec3,
  { tmin = 0.0, tmax = 1e30, flags = RAY_FLAG_NONE, cull_mask = u32(0xff) } = {},
  accept: (candidate: RayIntersection) => bool = () => true,
): RayIntersection | undefined {
  let query: ray_query;
  rayQueryInitialize(query, scene, { flags, cull_mask, tmin, tmax, origin, dir });
  while (rayQueryProceed(query)) {
    const candidate = rayQueryGetCandidateIntersection(query);
    if (candidate.kind === RAY_QUERY_INTERSECTION_TRIANGLE && accept(candidate)) rayQueryConfirmIntersection(query);
  }
  const hit = rayQueryGetCommittedIntersection(query);
  if (hit.kind === RAY_QUERY_INTERSECTION_NONE) return undefined;
  return hit;
}
