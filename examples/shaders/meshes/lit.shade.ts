// Cook-Torrance lighting from one sun, with a filtered shadow map.
import { type Instance, type Vertex, scene } from "./scene.shade.ts";

declare const pattern: group<1, binding<0, texture_2d<f32>>>;
declare const smooth: group<1, binding<1, sampler>>;
declare const shadowMap: group<1, binding<2, texture_depth_2d>>;
declare const nearer: group<1, binding<3, sampler_comparison>>;

interface Surface {
  position: builtin<"position">;
  point: vec3;
  normal: vec3;
  uv: vec2;
  color: vec3;
  roughness: f32;
  metallic: f32;
}

export const project = vertex((vertex: Vertex, instance: Instance): Surface => {
  const point = instance.place(vertex);
  const { normal, uv } = vertex;
  const { roughness, metallic } = instance;
  const color = pow(instance.color.rgb, 2.2);
  return { position: scene.camera * point, point: point.xyz, normal, uv, color, roughness, metallic };
});

/** The share of the sun that reaches a point. */
function sunlight(point: vec3): f32 {
  const seen = scene.sun * vec4(point, 1);
  const texel = 1 / vec2(textureDimensions(shadowMap));
  let lit = 0;
  for (let i = 0; i < 9; i++) {
    const uv = seen.xy * vec2(0.5, -0.5) + 0.5 + (vec2(i % 3, Math.floor(i / 3)) - 1) * texel;
    lit += textureSampleCompareLevel(shadowMap, nearer, uv, seen.z) / 9;
  }
  return lit;
}

const sky = (direction: vec3, blur: f32): vec3 =>
  mix(vec3(0.14, 0.12, 0.1), vec3(0.35, 0.5, 0.75), smoothstep(-blur, blur, direction.y));

export const shade = fragment((surface: Surface) => {
  const { roughness, metallic } = surface;
  const albedo = surface.color * textureSample(pattern, smooth, surface.uv).rgb;
  const normal = normalize(surface.normal);
  const toEye = normalize(scene.eye - surface.point);
  const halfway = normalize(toEye + scene.toSun);
  const facing = (direction: vec3) => max(dot(normal, direction), 1e-4);

  const spread = roughness ** 4;
  const facets = spread / (PI * (facing(halfway) ** 2 * (spread - 1) + 1) ** 2);
  const unmasked = (direction: vec3) => 1 / mix(facing(direction), 1, (roughness + 1) ** 2 / 8);
  const fresnel = (cosine: f32) => mix(mix(vec3(0.04), albedo, metallic), vec3(1), saturate(1 - cosine) ** 5);

  const diffuse = albedo * (1 - metallic);
  const specular = (fresnel(dot(halfway, toEye)) * facets * unmasked(toEye) * unmasked(scene.toSun)) / 4;
  const sun = vec3(4, 3.6, 3) * facing(scene.toSun) * sunlight(surface.point + normal * 0.03);
  const ambient = diffuse * sky(normal, 1) + fresnel(facing(toEye)) * sky(reflect(-toEye, normal), roughness);
  return vec4(1 - exp(-1.3 * ((diffuse / PI + specular) * sun + ambient)), 1);
});
