// Finds the few colours that best stand for a picture, by k-means. A pixel is four bytes in a `u32`.

/** An evening sky over ridges that fade into haze. */
function landscape(at: vec2): vec3 {
  const sun = distance(at, vec2(0.5, 0.42));
  let color = mix(vec3(0.12, 0.16, 0.45), vec3(1, 0.5, 0.3), smoothstep(0, 0.6, at.y));
  color += vec3(1, 0.8, 0.4) * (0.6 * exp(-7 * sun) + smoothstep(0.065, 0.06, sun));
  for (let ridge = 1; ridge <= 4; ridge++) {
    const x = at.x * (9 - ridge) + ridge * 2.4;
    const crest = 0.42 + 0.11 * ridge + 0.04 * sin(x) + 0.015 * sin(2.7 * x) + 0.005 * sin(7.1 * x);
    const rock = mix(vec3(0.6, 0.27, 0.4), vec3(0.02, 0.1, 0.16), ridge / 4);
    const haze = mix(rock, vec3(0.9, 0.5, 0.45), saturate((at.y - crest) * 2.5));
    color = mix(color, haze, smoothstep(0, 0.003, at.y - crest));
  }
  return color;
}

const colorOf = (pixel: u32) => unpack4x8unorm(pixel).rgb;
const pixelOf = (color: vec3) => pack4x8unorm(vec4(color, 1));

function nearest(palette: vec3[], color: vec3): u32 {
  let best: u32 = 0;
  for (let i: u32 = 1; i < palette.length; i++) {
    if (distance(palette[i], color) < distance(palette[best], color)) best = i;
  }
  return best;
}

/** Fills a square picture. */
export function paint(pixels: u32[], side: u32) {
  for (let i: u32 = 0; i < pixels.length; i++) {
    const at = vec2(f32(i % side), floor(f32(i) / f32(side)));
    pixels[i] = pixelOf(landscape(at / f32(side)));
  }
}

/** Starts from pixels that are spread over the picture. */
export function seed(palette: vec3[], pixels: u32[]) {
  for (let i: u32 = 0; i < palette.length; i++) {
    const along = (f32(i) + 0.37) / f32(palette.length);
    palette[i] = colorOf(pixels[u32(along * f32(pixels.length))]);
  }
}

/** Adds each pixel to the four sums of its nearest colour, and gives the mean error. */
export function gather(sums: u32[], pixels: u32[], palette: vec3[]): f32 {
  let error: f32 = 0;
  for (const pixel of pixels) {
    const cluster = nearest(palette, colorOf(pixel));
    sums[4 * cluster] += pixel & 255;
    sums[4 * cluster + 1] += (pixel >>> 8) & 255;
    sums[4 * cluster + 2] += (pixel >>> 16) & 255;
    sums[4 * cluster + 3] += 255;
    error += distance(palette[cluster], colorOf(pixel));
  }
  return error / f32(pixels.length);
}

/** Moves each colour to the mean of its pixels, and clears its sums. */
export function recentre(palette: vec3[], sums: vec4u[]) {
  for (let i: u32 = 0; i < palette.length; i++) {
    if (sums[i].w > 0) palette[i] = vec3(sums[i].xyz) / f32(sums[i].w);
    sums[i] = vec4u(0);
  }
}

/** Gives the right half of the picture the colours of the palette. */
export function recolor(pixels: u32[], palette: vec3[], side: u32) {
  for (let i: u32 = 0; i < pixels.length; i++) {
    if (2 * (i % side) >= side) pixels[i] = pixelOf(palette[nearest(palette, colorOf(pixels[i]))]);
  }
}
