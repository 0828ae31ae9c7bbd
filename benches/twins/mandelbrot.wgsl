// examples/shaders/mandelbrot.shade.ts written directly in WGSL, as a baseline for benchmarks.

override iterations: i32 = 150;

const CENTER = vec2f(-0.1592, -1.0317);
const WIDTH = 0.045;
const ESCAPE = 256;
const SIDE = 3.0;

fn times(a: vec2f, b: vec2f) -> vec2f {
  return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

struct Escape {
  count: f32,
  gap: f32,
  outward: vec2f,
  escaped: bool,
}

fn escape(c: vec2f) -> Escape {
  var z = vec2f();
  var slope = vec2f();
  for (var i = 0; i < iterations; i++) {
    slope = times(slope, z + z) + vec2f(1, 0);
    z = times(z, z) + c;
    let size = length(z);
    if size > ESCAPE {
      let steepness = length(slope);
      let outward = times(z, vec2f(slope.x, -slope.y) / steepness) / size;
      return Escape(f32(i) - log2(log2(size)), size * log(size) / steepness, outward, true);
    }
  }
  return Escape();
}

fn shade(c: vec2f) -> vec3f {
  let orbit = escape(c);
  if !orbit.escaped {
    return vec3f();
  }
  let hue = 0.5 + 0.5 * cos(vec3f(0, 0.7, 1.4) + 4 * log(orbit.count));
  let light = 0.75 + 0.45 * dot(orbit.outward, vec2f(-0.6, -0.8));
  return hue * hue * light * sqrt(saturate(orbit.gap * (4000 / WIDTH)));
}

@fragment
fn fs(@location(0) uv: vec2f) -> @location(0) vec4f {
  let pixel = fwidth(uv);
  var total = vec3f();
  for (var y = 0.5; y < SIDE; y += 1) {
    for (var x = 0.5; x < SIDE; x += 1) {
      let point = uv + (vec2f(x, y) / SIDE - 0.5) * pixel;
      total += shade(CENTER + (point - 0.5) * WIDTH);
    }
  }
  return vec4f(pow(saturate(total / (SIDE * SIDE)), vec3f(1 / 2.2)), 1);
}
