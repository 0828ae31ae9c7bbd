// raymarch.shade.ts written directly in WGSL, as a baseline for benchmarks.

@group(0) @binding(0) var<uniform> time: f32;

const SUN = normalize(vec3f(-0.7, 0.6, 0.3));

struct Surface {
  distance: f32,
  color: vec3f,
}

struct March {
  depth: f32,
  light: f32,
}

fn melt(a: Surface, b: Surface, radius: f32) -> Surface {
  let t = saturate(0.5 + (a.distance - b.distance) / (2 * radius));
  return Surface(mix(a.distance, b.distance, t) - radius * t * (1 - t), mix(a.color, b.color, t));
}

fn scene(p: vec3f) -> Surface {
  var blob = Surface(length(p - vec3f(0, 1.15, 0)) - 0.66, vec3f(0.9, 0.06, 0.03));
  for (var i = 0.0; i < 7; i += 1) {
    let angle = i * 2.4 + time;
    let at = vec3f(cos(angle), 0.2 + i * 0.34, sin(angle));
    let color = 0.5 + 0.49 * cos(vec3f(4, 2, 1) + i * 0.9);
    blob = melt(blob, Surface(length(p - at) - (0.45 - i * 0.035), color), 0.45);
  }
  let radius = length(p.xz);
  let ripple = 0.04 * sin(7 * radius - time) * exp(-0.5 * radius);
  return melt(blob, Surface(p.y + ripple, vec3f(0.2, 0.3, 0.36)), 0.3);
}

fn march(origin: vec3f, ray: vec3f) -> March {
  var depth = 0.02;
  var light = 1.0;
  for (var i = 0; i < 160 && depth < 60 && light > 0.001; i++) {
    let d = scene(origin + ray * depth).distance;
    light = min(light, 7 * d / depth);
    depth += d;
  }
  return March(depth, smoothstep(0.0, 1.0, light));
}

fn sky(ray: vec3f) -> vec3f {
  return mix(vec3f(1.2, 0.6, 0.35), vec3f(0.02, 0.15, 0.4), tanh(abs(ray.y) * 7));
}

fn pow5(x: f32) -> f32 {
  let squared = x * x;
  return squared * squared * x;
}

fn shade(eye: vec3f, ray: vec3f) -> vec3f {
  let depth = march(eye, ray).depth;
  let p = eye + ray * depth;
  let here = scene(p);
  let e = vec2f(0.002, 0);
  let ds = vec3f(scene(p + e.xyy).distance, scene(p + e.yxy).distance, scene(p + e.yyx).distance);
  let n = normalize(ds - here.distance);
  let sun = vec3f(1.9, 1.45, 1) * march(p + n * 0.02, SUN).light * saturate(dot(n, SUN));
  let open = saturate(0.2 + 2.3 * scene(p + n * 0.35).distance);
  let mirror = reflect(ray, n);
  let fresnel = 0.03 + 0.8 * pow5(saturate(1 + dot(ray, n)));
  let shine = sun * pow(saturate(dot(mirror, SUN)), 80) + sky(mirror) * fresnel * open;
  let lit = here.color * (sun + vec3f(0.2, 0.26, 0.4) * open) + shine;
  let fog = depth / 25;
  return mix(sky(ray), lit, exp(-(fog * fog)));
}

@fragment
fn fs(@location(0) uv: vec2f) -> @location(0) vec4f {
  const corners = array(vec2f(-1, -3), vec2f(3, -1), vec2f(1, 3), vec2f(-3, 1));
  let pixel = fwidth(uv);
  var total = vec3f();
  for (var i = 0; i < 4; i++) {
    let p = uv + corners[i] / 8 * pixel;
    total += shade(vec3f(0, 2, 5.5), normalize(vec3f(p.x - 0.5, 0.3 - p.y, -1.4)));
  }
  return vec4f(pow(tanh(total / 4), vec3f(1 / 2.2)), 1);
}
