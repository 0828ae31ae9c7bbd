// examples/shaders/path-tracer written directly in WGSL, as a baseline for benchmarks.

override samples: u32 = 128;

const TAU = 6.283185307179586;
const MAX_BOUNCES = 8;
const NEAR = 0.002;
const FAR = 1000.0;
const GLASS_INDEX = 1.5;

const EYE = vec3f(3.2, 3, 9);
const TARGET = vec3f(0.3, 0.95, 0.3);
const FORWARD = normalize(TARGET - EYE);
const RIGHT = normalize(cross(FORWARD, vec3f(0, 1, 0)));
const UP = cross(RIGHT, FORWARD);
const WIDTH = 4.9;
const APERTURE = 0.1;

const LAMP_AXIS = normalize(vec3f(-0.75, 0.65, 0.3));
const LAMP_SIDE = normalize(cross(LAMP_AXIS, vec3f(0, 1, 0)));
const LAMP_FRAME = mat3x3f(LAMP_SIDE, cross(LAMP_AXIS, LAMP_SIDE), LAMP_AXIS);
const LAMP_COLOR = vec3f(13, 11, 8.5);
const LAMP_RIM = 0.93;

const GLASS = 0u;
const LACQUER = 1u;
const MATTE = 2u;
const METAL = 3u;

struct Ray {
  origin: vec3f,
  direction: vec3f,
}

struct Material {
  kind: u32,
  color: vec3f,
  roughness: f32,
}

struct Sphere {
  center: vec3f,
  radius: f32,
  material: Material,
}

struct Box {
  center: vec3f,
  half_size: vec3f,
  material: Material,
}

// A miss has the distance FAR.
struct Hit {
  distance: f32,
  normal: vec3f,
  material: Material,
}

struct Bounce {
  direction: vec3f,
  tint: vec3f,
  diffuse: bool,
  absorbed: bool,
}

const SPHERES = array(
  Sphere(vec3f(0.1, 1.75, -0.9), 0.85, Material(METAL, vec3f(0.95, 0.68, 0.3), 0.06)),
  Sphere(vec3f(1.6, 0.62, 0.6), 0.62, Material(GLASS, vec3f(0.93, 0.99, 0.98), 0)),
  Sphere(vec3f(-1.3, 0.95, 0.3), 0.55, Material(LACQUER, vec3f(0.75, 0.04, 0.03), 0)),
  Sphere(vec3f(0.2, 0.36, 1.6), 0.36, Material(LACQUER, vec3f(0.02, 0.1, 0.5), 0)),
  Sphere(vec3f(1.5, 0.22, 2.2), 0.22, Material(METAL, vec3f(0.9), 0.02)),
);

const BOXES = array(
  Box(vec3f(0, -1, 0), vec3f(40, 1, 40), Material(MATTE, vec3f(0.6, 0.5, 0.42), 0)),
  Box(vec3f(0, 3, -3.5), vec3f(40, 3, 0.5), Material(MATTE, vec3f(0.03, 0.2, 0.25), 0)),
  Box(vec3f(0.1, 0.45, -0.9), vec3f(0.8, 0.45, 0.8), Material(MATTE, vec3f(0.8), 0)),
  Box(vec3f(-1.3, 0.2, 0.3), vec3f(0.6, 0.2, 0.6), Material(MATTE, vec3f(0.8), 0)),
);

var<private> state: u32;

fn hash32(seed: u32) -> u32 {
  var x = (seed ^ (seed >> 16)) * 0x7feb352du;
  x = (x ^ (x >> 15)) * 0x846ca68bu;
  return x ^ (x >> 16);
}

fn to_unit(word: u32) -> f32 {
  return f32(word >> 8) * 0x1p-24f;
}

fn random() -> f32 {
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return to_unit(state);
}

fn on_circle() -> vec2f {
  let angle = TAU * random();
  return vec2f(cos(angle), sin(angle));
}

fn on_sphere(lowest: f32) -> vec3f {
  let z = mix(lowest, 1, random());
  return vec3f(on_circle() * sqrt(1 - z * z), z);
}

fn across(offset: vec2f) -> vec3f {
  return RIGHT * offset.x + UP * offset.y;
}

fn camera_ray(uv: vec2f) -> Ray {
  let origin = EYE + across(on_circle() * sqrt(random()) * APERTURE);
  let focus = TARGET + across(vec2f(uv.x - 0.5, 0.5 - uv.y) * WIDTH);
  return Ray(origin, normalize(focus - origin));
}

fn at(ray: Ray, t: f32) -> vec3f {
  return ray.origin + ray.direction * t;
}

fn largest(v: vec3f) -> f32 {
  return max(max(v.x, v.y), v.z);
}

fn intersect(ray: Ray) -> Hit {
  var best = Hit(FAR, vec3f(), Material());
  for (var i = 0; i < 5; i++) {
    let sphere = SPHERES[i];
    let origin = ray.origin - sphere.center;
    let middle = -dot(origin, ray.direction);
    let squared = middle * middle - dot(origin, origin) + sphere.radius * sphere.radius;
    if squared < 0 {
      continue;
    }
    let half = sqrt(squared);
    let t = select(middle + half, middle - half, middle - half > NEAR);
    if t > NEAR && t < best.distance {
      best = Hit(t, normalize(at(ray, t) - sphere.center), sphere.material);
    }
  }
  for (var i = 0; i < 4; i++) {
    let box = BOXES[i];
    let middle = -(ray.origin - box.center) / ray.direction;
    let half = box.half_size / abs(ray.direction);
    let far = middle + half;
    let enter = largest(middle - half);
    let leave = min(min(far.x, far.y), far.z);
    let t = select(leave, enter, enter > NEAR);
    if enter <= leave && t > NEAR && t < best.distance {
      let offset = at(ray, t) - box.center;
      let gap = abs(offset) - box.half_size;
      best = Hit(t, normalize(sign(offset) * step(vec3f(largest(gap)), gap)), box.material);
    }
  }
  return best;
}

fn pow5(x: f32) -> f32 {
  let squared = x * x;
  return squared * squared * x;
}

fn scatter(material: Material, incoming: vec3f, outward: vec3f) -> Bounce {
  let entering = dot(incoming, outward) < 0;
  let normal = select(-outward, outward, entering);
  let mirrored = reflect(incoming, normal);
  let jitter = on_sphere(-1);
  let glints = random() < 0.04 + 0.96 * pow5(1 + dot(incoming, normal));

  switch material.kind {
    case METAL: {
      let direction = normalize(mirrored + jitter * material.roughness);
      return Bounce(direction, material.color, false, dot(direction, normal) <= 0);
    }
    case GLASS: {
      let bent = refract(incoming, normal, select(GLASS_INDEX, 1 / GLASS_INDEX, entering));
      if glints || dot(bent, bent) == 0 {
        return Bounce(mirrored, vec3f(1), false, false);
      }
      return Bounce(bent, material.color, false, false);
    }
    case LACQUER: {
      if glints {
        return Bounce(mirrored, vec3f(1), false, false);
      }
    }
    default: {}
  }
  return Bounce(normalize(normal + jitter * 0.999), material.color, true, false);
}

fn sample_lamp(point: vec3f, normal: vec3f) -> vec3f {
  let direction = LAMP_FRAME * on_sphere(LAMP_RIM);
  let facing = dot(normal, direction);
  if facing <= 0 || intersect(Ray(point, direction)).distance < FAR {
    return vec3f();
  }
  return LAMP_COLOR * (2 * (1 - LAMP_RIM) * facing);
}

fn sky(direction: vec3f) -> vec3f {
  return mix(vec3f(0.1, 0.11, 0.14), vec3f(0.25, 0.32, 0.45), abs(direction.y));
}

fn trace(first: Ray) -> vec3f {
  var ray = first;
  var light = vec3f();
  var tint = vec3f(1);
  var lamp_counted = false;
  for (var i = 0; i < MAX_BOUNCES; i++) {
    let hit = intersect(ray);
    if hit.distance >= FAR {
      let sees_lamp = !lamp_counted && dot(ray.direction, LAMP_AXIS) > LAMP_RIM;
      return light + tint * (sky(ray.direction) + select(vec3f(), LAMP_COLOR, sees_lamp));
    }
    let bounce = scatter(hit.material, ray.direction, hit.normal);
    if bounce.absorbed {
      break;
    }
    ray = Ray(at(ray, hit.distance), bounce.direction);
    tint *= bounce.tint;
    if bounce.diffuse {
      light += tint * sample_lamp(ray.origin, hit.normal);
    }
    lamp_counted = bounce.diffuse;
  }
  return light;
}

@fragment
fn fs(@builtin(position) position: vec4f, @location(0) uv: vec2f) -> @location(0) vec4f {
  let id = vec2u(position.xy);
  state = hash32(id.x + hash32(id.y)) | 1;
  let pixel = fwidth(uv);

  var total = vec3f();
  for (var i = 0u; i < samples; i++) {
    let jitter = vec2f(random(), random()) - 0.5;
    total += trace(camera_ray(uv + jitter * pixel));
  }
  return vec4f(pow(tanh(total / f32(samples)), vec3f(1 / 2.2)), 1);
}
