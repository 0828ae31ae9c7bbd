// examples/shaders/stained-glass.shade.ts written directly in WGSL, as a baseline for benchmarks.

@group(0) @binding(0) var<uniform> time: f32;

const TAU = 6.283185307179586;
const PETALS = 8;
const GLASS = array(
  vec3f(0.01, 0.06, 0.55),
  vec3f(0.01, 0.3, 0.75),
  vec3f(0.02, 0.55, 0.5),
  vec3f(1.3, 0.8, 0.15),
  vec3f(1.1, 0.22, 0.02),
  vec3f(0.65, 0.01, 0.06),
  vec3f(0.2, 0.02, 0.4),
);

struct Cell {
  site: vec2f,
  border: f32,
}

fn hash32(seed: u32) -> u32 {
  var x = (seed ^ (seed >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

fn to_unit(word: u32) -> f32 {
  return f32(word >> 8) * 0x1p-24f;
}

fn hash(square: vec2f) -> vec2f {
  let id = vec2u(vec2i(square));
  let word = hash32(id.x + hash32(id.y));
  return vec2f(to_unit(word), to_unit(hash32(word)));
}

fn site_in(square: vec2f) -> vec2f {
  return square + 0.5 + 0.4 * sin(TAU * hash(square) + time);
}

fn voronoi(p: vec2f) -> Cell {
  let home = floor(p);
  var nearest = p + 9;
  for (var y = -2; y <= 2; y++) {
    for (var x = -2; x <= 2; x++) {
      let site = site_in(home + vec2f(f32(x), f32(y)));
      if distance(p, site) < distance(p, nearest) {
        nearest = site;
      }
    }
  }
  var border = 9.0;
  for (var y = -2; y <= 2; y++) {
    for (var x = -2; x <= 2; x++) {
      let site = site_in(home + vec2f(f32(x), f32(y)));
      if distance(site, nearest) >= 0.001 {
        border = min(border, dot((site + nearest) / 2 - p, normalize(site - nearest)));
      }
    }
  }
  return Cell(nearest, border);
}

fn fold(p: vec2f) -> vec2f {
  const wedge = TAU / PETALS;
  let turn = atan2(p.y, p.x);
  let angle = abs(turn - wedge * floor(turn / wedge) - wedge / 2);
  return vec2f(cos(angle), sin(angle)) * length(p);
}

@fragment
fn fs(@location(0) uv: vec2f) -> @location(0) vec4f {
  let p = (uv - 0.5) * 16.4;
  let radius = length(p);
  let cell = voronoi(fold(p));

  let noise = hash(floor(cell.site));
  let pane = GLASS[i32(length(cell.site) * 0.9 + noise.x * 2 + 2.5) % 7];
  let glow = (0.35 + 2.6 * cell.border) * (0.6 + 0.7 * noise.y) * (1.5 - radius / 9);

  let pixel = length(fwidth(p));
  let gap = min(cell.border, 7.7 - radius);
  let open = smoothstep(-0.5, 0.5, (gap - 0.055) / pixel);
  const lead = vec3f(0.004, 0.004, 0.008);
  return vec4f(pow(tanh(mix(lead, pane * glow, open)), vec3f(1 / 2.2)), 1);
}
