// Edit anything, and the picture follows.
// The preview fills these uniforms by their names.
declare const time: uniform<f32>;
declare const pointer: uniform<vec2>;
declare const resolution: uniform<vec2>;

class Drop {
  constructor(
    readonly center: vec2,
    readonly strength = 1,
  ) {}

  /** How far this drop lifts the water at `p`. */
  lift(p: vec2) {
    const r = distance(p, this.center);
    return this.strength * sin(42 * r - 3 * time) * exp(-4 * r);
  }
}

export const paint = fragment((uv: location<0, vec2>) => {
  const aspect = vec2(resolution.x / resolution.y, 1);
  const drops = [
    new Drop(pointer * aspect), // Follows the pointer.
    new Drop(vec2(0.18, 0.25) * aspect, 0.7),
    new Drop(vec2(0.85, 0.8) * aspect, 0.7),
  ];
  const height = (p: vec2) => sum(drops.map((d) => d.lift(p)));

  const slope = grad(height, uv * aspect); // The exact derivative.
  const normal = normalize(vec3(-0.02 * slope, 1));
  console.log("normal", normal); // Click a pixel; see Console.

  const light = saturate(dot(normal, normalize(vec3(-1, -1, 1.4))));
  const tilt = 0.6 * uv.x + 0.5 * uv.y + 0.5 * normal.x;
  const water = mix(vec3(0.1, 0.75, 0.85), vec3(0.5, 0.2, 0.9), tilt);
  return vec4(water * (0.3 + light) + 0.6 * light ** 40, 1);
});
