// Half way through a move from WGSL: the noise and the vertex entry are still there, and the picture is made here.

import { type Corner, fbm, type Octaves } from "./noise.wgsl";

export { vs } from "./noise.wgsl";

const BILLOWS: Octaves = { count: 6, lacunarity: 2.1, gain: 0.5 };
const TO_SUN = vec2(0.12, -0.08);

const density = (p: vec2) => smoothstep(0.42, 0.75, fbm(p, BILLOWS));

export const fs = fragment(({ uv }: Corner) => {
  // The layer of cloud is flat, and seen from below.
  const distance = 1 / (1.25 - uv.y);
  const p = vec2((uv.x - 0.5) * 1.6, 1) * distance * 2.5;
  const sky = mix(vec3(0.16, 0.36, 0.78), vec3(0.72, 0.82, 0.94), uv.y * uv.y);
  const shadow = [1, 2, 3].reduce((sum, step) => sum + density(p + TO_SUN * step), 0) / 3;
  const cloud = mix(vec3(1, 0.98, 0.94), vec3(0.5, 0.55, 0.66), shadow);
  return vec4(mix(sky, cloud, density(p)), 1);
});
