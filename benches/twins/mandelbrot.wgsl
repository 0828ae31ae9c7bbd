// examples/shaders/mandelbrot.shade.ts written directly in WGSL, as a baseline for benchmarks.

override iterations: i32 = 600;

const CENTER = vec2f(-0.77568, -0.13656);
const WIDTH = 0.0011;
const ESCAPE = 256;
const SIDE = 3.0;

fn times(a: vec2f, b: vec2f) -> vec2f {
  return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

fn shade(c: vec2f) -> vec3f {
  var z = vec2f();
  var slope = vec2f();
  var i = 0;
  for (; i < iterations; i++) {
    slope = times(slope, z + z) + vec2f(1, 0);
    z = times(z, z) + c;
    if length(z) > ESCAPE {
      break;
    }
  }
  if i >= iterations {
    return vec3f();
  }

  let size = length(z);
  let steepness = length(slope);
  let count = f32(i) - log2(log2(size));
  let gap = size * log(size) / steepness;
  let outward = times(z, vec2f(slope.x, -slope.y) / steepness) / size;

  let hue = 0.5 + 0.5 * cos(vec3f(0, 0.7, 1.4) + 4 * log(count));
  let light = 0.75 + 0.45 * dot(outward, vec2f(-0.6, -0.8));
  return hue * hue * light * sqrt(saturate(gap * (4000 / WIDTH)));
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
