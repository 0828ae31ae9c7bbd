// callbacks.shade.ts written directly in WGSL, with plain loops, as a baseline for benchmarks.

struct Disc {
  centre: vec2f,
  radius: f32,
  color: vec3f,
}

const DISCS = array(
  Disc(vec2f(0.25, 0.3), 0.12, vec3f(0.9, 0.2, 0.1)),
  Disc(vec2f(0.7, 0.25), 0.08, vec3f(0.1, 0.7, 0.3)),
  Disc(vec2f(0.55, 0.6), 0.15, vec3f(0.2, 0.3, 0.9)),
  Disc(vec2f(0.2, 0.8), 0.06, vec3f(0.9, 0.8, 0.2)),
);
const LAMPS = array(vec2f(0.05, 0.55), vec2f(0.9, 0.05), vec2f(0.85, 0.9));
const TAPS = array(vec2f(-1, -3), vec2f(3, -1), vec2f(1, 3), vec2f(-3, 1));

fn holds(disc: Disc, p: vec2f) -> bool {
  return distance(p, disc.centre) < disc.radius;
}

fn is_blocked(p: vec2f) -> bool {
  for (var i = 0; i < 4; i++) {
    if holds(DISCS[i], p) {
      return true;
    }
  }
  return false;
}

fn shade(p: vec2f) -> vec3f {
  for (var i = 0; i < 4; i++) {
    if holds(DISCS[i], p) {
      return DISCS[i].color;
    }
  }
  var noise = 0.0;
  var scale = 1.0;
  for (var i = 0; i < 4; i++) {
    let q = p * 9 * scale;
    noise += (1 + sin(q.x + 2 * cos(q.y))) / scale;
    scale *= 2;
  }
  var color = vec3f(0.04 * noise);
  for (var i = 0; i < 3; i++) {
    var shadow = 0.0;
    for (var j = 0; j < 16; j++) {
      shadow += f32(is_blocked(mix(p, LAMPS[i], (f32(j) + 0.5) / 16)));
    }
    let light = saturate(1 - 5 * shadow / 16) / (1 + 8 * distance(p, LAMPS[i]));
    color += light * (0.6 + 0.4 * cos(vec3f(0, 2, 4) + f32(i) * 2));
  }
  return color;
}

@fragment
fn fs(@location(0) uv: vec2f) -> @location(0) vec4f {
  let pixel = fwidth(uv);
  var total = vec3f();
  for (var i = 0; i < 4; i++) {
    total += shade(uv + TAPS[i] / 8 * pixel);
  }
  return vec4f(total / 4, 1);
}
