// Group 2: the one material, with or without a normal map.
import { NORMAL_MAP } from "./features.shade.ts";

export interface Finish {
  tint: vec3;
  roughness: f32;
  metallic: f32;
}

declare const finish: group<2, binding<0, uniform<Finish>>>;
declare const smooth: group<2, binding<1, sampler>>;
declare const colors: group<2, binding<2, texture_2d<f32>>>;
declare const normals: when<typeof NORMAL_MAP, group<2, binding<3, texture_2d<f32>>>>;

/** A point of a mesh, as the fragment entry gets it. */
export interface Surface {
  clip: builtin<"position">;
  point: vec3;
  normal: vec3;
  tangent: when<typeof NORMAL_MAP, vec3>;
  uv: vec2;
}

export class Material {
  colors = colors;
  normals: when<typeof NORMAL_MAP, texture_2d<f32>> = normals;
  finish = finish;

  /** Cook-Torrance under one sun, and a blurred sky. */
  shade(surface: Surface, toEye: vec3, toSun: vec3, sun: vec3): vec3 {
    const { tint, roughness, metallic } = this.finish;
    const albedo = tint * textureSample(this.colors, smooth, surface.uv).rgb;
    const normal = this.normalAt(surface);
    const halfway = normalize(toEye + toSun);
    const facing = (direction: vec3) => max(dot(normal, direction), 1e-4);

    const spread = roughness ** 4;
    const facets = spread / (PI * (facing(halfway) ** 2 * (spread - 1) + 1) ** 2);
    const unmasked = (direction: vec3) => 1 / mix(facing(direction), 1, (roughness + 1) ** 2 / 8);
    const headOn = mix(vec3(0.04), albedo, metallic);
    const fresnel = (cosine: f32, most: f32) => mix(headOn, max(headOn, vec3(most)), saturate(1 - cosine) ** 5);

    const diffuse = albedo * (1 - metallic);
    const specular = (fresnel(dot(halfway, toEye), 1) * facets * unmasked(toEye) * unmasked(toSun)) / 4;
    const mirrored = fresnel(facing(toEye), 1 - roughness) * sky(reflect(-toEye, normal), roughness);
    return (diffuse / PI + specular) * sun * facing(toSun) + diffuse * sky(normal, 1) + mirrored;
  }

  private normalAt(surface: Surface): vec3 {
    const normal = normalize(surface.normal);
    if (!NORMAL_MAP) return normal;
    const tangent = normalize(surface.tangent);
    const bent = textureSample(this.normals, smooth, surface.uv).xyz * 2 - 1;
    return normalize(mat3(tangent, cross(normal, tangent), normal) * bent);
  }
}

/** Dark ground, a bright horizon, and blue above. */
function sky(direction: vec3, blur: f32): vec3 {
  const above = mix(vec3(0.75, 0.68, 0.6), vec3(0.16, 0.26, 0.5), smoothstep(-blur, 0.45, direction.y));
  return mix(vec3(0.13, 0.1, 0.08), above, smoothstep(-blur, blur, direction.y));
}
