// What a host cannot pass to a kernel, or take from one.
export function withFunction(xs: f32[], f: (x: f32) => f32) { //~ error TS8020
  xs[0] = f(xs[0]);
}

export function withOptional(xs: f32[], gain?: f32) { //~ error TS8020
  xs[0] = gain ?? 1;
}

export function withTexture(xs: f32[], image: texture_2d<f32>) { //~ error TS8020
  xs[0] = textureLoad(image, vec2i(0), 0).x;
}

export function returnsArray(xs: f32[]): f32[] { //~ error TS8032
  return xs;
}

export function assignsArray(xs: f32[], ys: f32[]) {
  xs = ys; //~ error TS8032
}

export function withBools(flags: bool[]) { //~ error TS8051
  flags[0] = true;
}

interface Switch { isOn: bool }

export function withBoolFields(switches: Switch[]) { //~ error TS8051
  switches[0].isOn = true;
}

export function withSet(xs: u32[], seen: Set<u32>) {} //~ error TS8100

export function withMap(xs: u32[], names: Map<u32, f32>) {} //~ error TS8100
