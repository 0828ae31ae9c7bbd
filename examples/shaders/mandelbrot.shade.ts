// A small copy of the Mandelbrot set inside itself, coloured smoothly and lit as if it were embossed.

/** Deeper zooms need more. */
const iterations: override<i32> = 150;

const CENTER = vec2(-0.1592, -1.0317);
const WIDTH = 0.045;
/** Far beyond 2, so that the smooth count shows no bands. */
const ESCAPE = 256;

class Complex {
  constructor(
    readonly re: number,
    readonly im = 0,
  ) {}

  get abs() {
    return Math.sqrt(this.re ** 2 + this.im ** 2);
  }

  plus({ re, im }: Complex) {
    return new Complex(this.re + re, this.im + im);
  }

  times({ re, im }: Complex) {
    return new Complex(this.re * re - this.im * im, this.re * im + this.im * re);
  }
}

interface Escape {
  /** How long the orbit lasted, with a fraction. */
  count: number;
  /** Roughly how far the set is. */
  distance: number;
  /** The direction away from the set. */
  outward: vec2;
}

/** Follows the orbit of `c`, with its derivative. Points of the set never escape. */
function escape(c: Complex): Escape | undefined {
  let z = new Complex(0);
  let slope = new Complex(0);
  for (let i = 0; i < iterations; i++) {
    slope = slope.times(z.plus(z)).plus(new Complex(1));
    z = z.times(z).plus(c);
    if (z.abs > ESCAPE) {
      const { re, im } = z.times(new Complex(slope.re / slope.abs, -slope.im / slope.abs));
      return {
        count: i - Math.log2(Math.log2(z.abs)),
        distance: (z.abs * Math.log(z.abs)) / slope.abs,
        outward: vec2(re, im) / z.abs,
      };
    }
  }
  return undefined;
}

/** Averages `color` over a grid of points in the pixel at `uv`. */
function supersample(uv: vec2, color: (uv: vec2) => vec3, side = 3): vec3 {
  const pixel = fwidth(uv);
  let total = vec3(0);
  for (let y = 0.5; y < side; y++) {
    for (let x = 0.5; x < side; x++) total += color(uv + (vec2(x, y) / side - 0.5) * pixel);
  }
  return total / side ** 2;
}

export const fs = fragment((uv: location<0, vec2>) => {
  const color = supersample(uv, (point) => {
    const { x, y } = CENTER + (point - 0.5) * WIDTH;
    const orbit = escape(new Complex(x, y));
    if (!orbit) return vec3(0);
    const hue = 0.5 + 0.5 * cos(vec3(0, 0.7, 1.4) + 4 * log(orbit.count));
    const light = 0.75 + 0.45 * dot(orbit.outward, vec2(-0.6, -0.8));
    return hue * hue * light * sqrt(saturate(orbit.distance * (4000 / WIDTH)));
  });
  return vec4(pow(saturate(color), 1 / 2.2), 1);
});
