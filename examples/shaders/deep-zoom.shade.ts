// A copy of the Mandelbrot set, in a picture a millionth of a millionth wide. An `f32` cannot tell its edges apart.

/** `--set width=1e-6` shows the way down. */
const width: override<f32> = 1e-12;
const iterations: override<i32> = 1500;

const CENTER = vec2f64(-1.7704688234634565, 0.004702973441030409);
/** Far beyond 2, so that the smooth count shows no bands. */
const ESCAPE = 256;

interface Escape {
  /** How long the orbit lasted, with a fraction. */
  count: f32;
  /** Roughly how far the set is, in widths of the picture. */
  distance: f32;
  /** The direction away from the set. */
  outward: vec2;
}

const times = (a: vec2, b: vec2) => vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);

/** Follows the orbit of a point of the picture. Only the orbit needs doubles, and its derivative does not. */
export function escape(uv: vec2): Escape | undefined {
  const c = CENTER + vec2f64((uv - 0.5) * width);
  let z = c;
  let slope = vec2(width, 0);
  for (let i = 1; i < iterations; i++) {
    const rough = vec2(z);
    const size = length(rough);
    if (size > ESCAPE) {
      return {
        count: i - log2(log2(size)),
        distance: (size * log(size)) / length(slope),
        outward: normalize(times(rough, vec2(slope.x, -slope.y))),
      };
    }
    slope = 2 * times(rough, slope) + vec2(width, 0);
    z = vec2f64((z.x + z.y) * (z.x - z.y), (z.x + z.x) * z.y) + c;
  }
  return undefined;
}

export const fs = fragment((uv: location<0, vec2>) => {
  const pixel = fwidth(uv.x);
  const orbit = escape(uv);
  if (!orbit) return vec4(0, 0, 0, 1);
  const hue = 0.55 + 0.45 * cos(vec3(0, 0.7, 1.4) + 5 * log(orbit.count) + 1.5);
  // Detail that is finer than a pixel would only be noise, so it fades.
  const clear = saturate(orbit.distance / pixel);
  const light = 0.8 + 0.35 * clear * dot(orbit.outward, vec2(-0.6, -0.8));
  return vec4(pow(saturate(hue * hue * light * (0.1 + 0.9 * sqrt(clear))), 1 / 2.2), 1);
});
