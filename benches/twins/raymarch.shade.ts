// examples/shaders/raymarch.shade.ts with normals from three more samples, as its WGSL twin must take them.

declare const time: uniform<f32>;

const SUN = normalize(vec3(-0.7, 0.6, 0.3));

class Surface {
  constructor(
    readonly distance: number,
    readonly color: vec3,
  ) {}

  /** A smooth union: within `radius` of each other, shapes and colours melt together. */
  melt(other: Surface, radius = 0.45) {
    const t = saturate(0.5 + (this.distance - other.distance) / (2 * radius));
    const distance = mix(this.distance, other.distance, t) - radius * t * (1 - t);
    return new Surface(distance, mix(this.color, other.color, t));
  }
}

function scene(p: vec3) {
  const ball = (at: vec3, size: number, color: vec3) => new Surface(length(p - at) - size, color);
  let blob = ball(vec3(0, 1.15, 0), 0.66, vec3(0.9, 0.06, 0.03));
  for (let i = 0; i < 7; i++) {
    const at = vec3(cos(i * 2.4 + time), 0.2 + i * 0.34, sin(i * 2.4 + time));
    blob = blob.melt(ball(at, 0.45 - i * 0.035, 0.5 + 0.49 * cos(vec3(4, 2, 1) + i * 0.9)));
  }
  const ripple = 0.04 * sin(7 * length(p.xz) - time) * exp(-0.5 * length(p.xz));
  return blob.melt(new Surface(p.y + ripple, vec3(0.2, 0.3, 0.36)), 0.3);
}

/** Walks a ray. The closer it passes to a surface, the less light gets by: a soft shadow. */
function march(origin: vec3, ray: vec3) {
  let depth = 0.02;
  let light = 1;
  for (let i = 0; i < 160 && depth < 60 && light > 0.001; i++) {
    const { distance } = scene(origin + ray * depth);
    light = min(light, (7 * distance) / depth);
    depth += distance;
  }
  return { depth, light: smoothstep(0, 1, light) };
}

const sky = (ray: vec3) => mix(vec3(1.2, 0.6, 0.35), vec3(0.02, 0.15, 0.4), tanh(abs(ray.y) * 7));

function shade(eye: vec3, ray: vec3) {
  const { depth } = march(eye, ray);
  const p = eye + ray * depth;
  const here = scene(p);
  const slope = (axis: vec3) => scene(p + axis * 0.002).distance - here.distance;
  const n = normalize(vec3(slope(vec3(1, 0, 0)), slope(vec3(0, 1, 0)), slope(vec3(0, 0, 1))));
  const { light } = march(p + n * 0.02, SUN);
  const sun = vec3(1.9, 1.45, 1) * light * saturate(dot(n, SUN));
  const open = saturate(0.2 + 2.3 * scene(p + n * 0.35).distance); // Creases see less sky.
  const mirror = reflect(ray, n);
  const fresnel = 0.03 + 0.8 * saturate(1 + dot(ray, n)) ** 5;
  const shine = sun * saturate(dot(mirror, SUN)) ** 80 + sky(mirror) * fresnel * open;
  const lit = here.color * (sun + vec3(0.2, 0.26, 0.4) * open) + shine;
  return mix(sky(ray), lit, exp(-((depth / 25) ** 2))); // Fog.
}

export const fs = fragment((uv: location<0, vec2>) => {
  const corners = [vec2(-1, -3), vec2(3, -1), vec2(1, 3), vec2(-3, 1)]; // For smooth edges.
  const points = corners.map((corner) => uv + (corner / 8) * fwidth(uv));
  const look = (p: vec2) => shade(vec3(0, 2, 5.5), normalize(vec3(p.x - 0.5, 0.3 - p.y, -1.4)));
  return vec4(pow(tanh(sum(points.map(look)) / 4), 1 / 2.2), 1);
});
