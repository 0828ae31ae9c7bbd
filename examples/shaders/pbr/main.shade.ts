import { Material, type Surface } from "./material.shade.ts";
import type { Vertex } from "./mesh.shade.ts";
import { sunlight } from "./shadows.shade.ts";
import { view } from "./view.shade.ts";

export const project = vertex((vertex: Vertex): Surface => {
  const point = vertex.pose(vec4(vertex.position, 1));
  const normal = vertex.pose(vec4(vertex.normal, 0));
  const tangent = vertex.pose(vec4(vertex.tangent, 0));
  return { clip: view.camera * vec4(point, 1), point, normal, tangent, uv: vertex.uv };
});

export const shade = fragment((surface: Surface) => {
  const toEye = view.eye - surface.point;
  const sun = vec3(4.6, 3.9, 3) * sunlight(surface.point + normalize(surface.normal) * 0.02, surface.clip.xy);
  const lit = new Material().shade(surface, normalize(toEye), view.toSun, sun);
  const hazy = mix(lit, vec3(0.02, 0.025, 0.04), smoothstep(9.5, 19, length(toEye)));
  return vec4(1 - exp(-1.25 * hazy), 1);
});
