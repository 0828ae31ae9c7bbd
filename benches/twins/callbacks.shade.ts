// Lit discs over noise, written with as many callbacks as will fit, to see what they cost.

interface Disc {
  centre: vec2;
  radius: f32;
  color: vec3;
}

const DISCS: Disc[] = [
  { centre: vec2(0.25, 0.3), radius: 0.12, color: vec3(0.9, 0.2, 0.1) },
  { centre: vec2(0.7, 0.25), radius: 0.08, color: vec3(0.1, 0.7, 0.3) },
  { centre: vec2(0.55, 0.6), radius: 0.15, color: vec3(0.2, 0.3, 0.9) },
  { centre: vec2(0.2, 0.8), radius: 0.06, color: vec3(0.9, 0.8, 0.2) },
];
const LAMPS = [vec2(0.05, 0.55), vec2(0.9, 0.05), vec2(0.85, 0.9)];
const TAPS = [vec2(-1, -3), vec2(3, -1), vec2(1, 3), vec2(-3, 1)];

/** The mean of `f` at the middles of `steps` equal parts of 0 to 1. */
function mean(steps: i32, f: (t: f32) => f32): f32 {
  let total = 0;
  for (let i = 0; i < steps; i++) total += f((i + 0.5) / f32(steps));
  return total / f32(steps);
}

function octaves(p: vec2, noise: (q: vec2) => f32): f32 {
  return [1, 2, 4, 8].reduce((total, scale) => total + noise(p * scale) / scale, 0);
}

const holds = (disc: Disc, p: vec2) => distance(p, disc.centre) < disc.radius;

function shade(p: vec2): vec3 {
  const disc = DISCS.find((each) => holds(each, p));
  if (disc) return disc.color;
  const isBlocked = (q: vec2) => DISCS.some((each) => holds(each, q));
  const lights = LAMPS.map((lamp) => {
    const shadow = mean(16, (t) => (isBlocked(mix(p, lamp, t)) ? 1 : 0));
    return saturate(1 - 5 * shadow) / (1 + 8 * distance(p, lamp));
  });
  let color = vec3(0.04 * octaves(p * 9, (q) => 1 + sin(q.x + 2 * cos(q.y))));
  lights.forEach((light, i) => {
    color += light * (0.6 + 0.4 * cos(vec3(0, 2, 4) + i * 2));
  });
  return color;
}

export const fs = fragment((uv: location<0, vec2>) => {
  const pixel = fwidth(uv);
  return vec4(sum(TAPS.map((tap) => shade(uv + (tap / 8) * pixel))) / 4, 1);
});
