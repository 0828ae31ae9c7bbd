// A rose window: Voronoi cells, folded around the centre and set in lead.
import { hash32, uniform } from "typeshade/random";

declare const time: uniform<f32>;

const PETALS = 8;
const GLASS = [
  vec3(0.01, 0.06, 0.55), // Cobalt.
  vec3(0.01, 0.3, 0.75), // Azure.
  vec3(0.02, 0.55, 0.5), // Teal.
  vec3(1.3, 0.8, 0.15), // Gold.
  vec3(1.1, 0.22, 0.02), // Amber.
  vec3(0.65, 0.01, 0.06), // Ruby.
  vec3(0.2, 0.02, 0.4), // Violet.
];

/** Two numbers in [0, 1), always the same for one square of the grid. */
function hash(square: vec2): vec2 {
  const { x, y } = vec2u(vec2i(square));
  const word = hash32(x + hash32(y));
  return vec2(uniform(word), uniform(hash32(word)));
}

/** Visits the sites around `p`. Each square of the grid has one, which drifts with time. */
function forEachSite(p: vec2, visit: (site: vec2) => void) {
  for (let y = -2; y <= 2; y++) {
    for (let x = -2; x <= 2; x++) {
      const square = floor(p) + vec2(x, y);
      visit(square + 0.5 + 0.4 * sin(TAU * hash(square) + time));
    }
  }
}

/** The site nearest to `p`, and the distance from `p` to the border of that site's cell. */
function voronoi(p: vec2) {
  let nearest = p + 9;
  forEachSite(p, (site) => {
    if (distance(p, site) < distance(p, nearest)) nearest = site;
  });
  let border = 9;
  forEachSite(p, (site) => {
    if (distance(site, nearest) < 0.001) return;
    border = Math.min(border, dot((site + nearest) / 2 - p, normalize(site - nearest)));
  });
  return { site: nearest, border };
}

/** Mirrors the plane into one wedge, as a kaleidoscope does. */
function fold(p: vec2): vec2 {
  const wedge = TAU / PETALS;
  const angle = abs(mod(atan2(p.y, p.x), wedge) - wedge / 2);
  return vec2(cos(angle), sin(angle)) * length(p);
}

export const fs = fragment((uv: location<0, vec2>) => {
  const p = (uv - 0.5) * 16.4;
  const radius = length(p);
  const { site, border } = voronoi(fold(p));

  // Colours go round in rings, and a pane is brightest far from its lead.
  const { x: shift, y: clarity } = hash(floor(site));
  const pane = GLASS[Math.floor(length(site) * 0.9 + shift * 2 + 2.5) % GLASS.length];
  const glow = (0.35 + 2.6 * border) * (0.6 + 0.7 * clarity) * (1.5 - radius / 9);

  // Derivatives give the size of a pixel, so edges are one pixel soft at any resolution.
  const pixel = length(fwidth(p));
  const gap = Math.min(border, 7.7 - radius);
  const open = smoothstep(-0.5, 0.5, (gap - 0.055) / pixel);
  const lead = vec3(0.004, 0.004, 0.008);
  return vec4(pow(tanh(mix(lead, pane * glow, open)), 1 / 2.2), 1);
});
