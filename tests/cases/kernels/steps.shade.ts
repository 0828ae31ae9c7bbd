// Values cross from step to step, and a serial statement between two loops runs once.
// call centre: {"xs":{"repeat":[1,2,6],"length":300}}
// after: {"xs":{"repeat":[-2,-1,3],"length":300}}
// result: 3
// call normalise: {"xs":[3,-1,7,5],"log":[0,0,0]}
// after: {"xs":[0.5,0,1,0.75],"log":[1,-1,7.5]}
// call blurTwice: {"a":[4,0,0,8,0],"b":[0,0,0,0,0]}
// after: {"a":[4,2,1,2,0],"b":[0,2,4,0,0]}
// call snapshot: {"xs":[2,4,6]}
// after: {"xs":[1,2,3]}
// result: 2
// call lastCounter: {"xs":[1,1,1,1,1,1,1]}
// after: {"xs":[1,1,1,3,1,5,1]}
// result: 7
// call lastCounter: {"xs":[]}
// result: 1
// call withState: {"xs":[1,2,3]}
// after: {"xs":[-4,-8,-12]}
// result: 0
export function centre(xs: f32[]): f32 {
  let sum = 0;
  for (const x of xs) sum += x;
  const mean = sum / f32(xs.length);
  for (let i = 0; i < xs.length; i++) xs[i] -= mean;
  return mean;
}

export function normalise(xs: f32[], log: f32[]) {
  let low = xs[0];
  let high = xs[0];
  for (const x of xs) {
    low = min(low, x);
    high = max(high, x);
  }
  log[0] += 1;
  log[1] = low;
  for (let i = 0; i < xs.length; i++) xs[i] = (xs[i] - low) / (high - low);
  log[2] = high + xs[0];
}

export function blurTwice(a: f32[], b: f32[]) {
  for (let i = 1; i < a.length - 1; i++) b[i] = (a[i - 1] + a[i + 1]) / 2;
  for (let i = 1; i < a.length - 1; i++) a[i] = (b[i - 1] + b[i + 1]) / 2;
}

// The loop writes the element that `first` was read from, so no trip may read it again.
export function snapshot(xs: f32[]): f32 {
  const first = xs[0];
  for (let i = 0; i < xs.length; i++) xs[i] /= first;
  return first;
}

export function lastCounter(xs: u32[]): u32 {
  let i: u32 = 1;
  for (; i < xs.length; i += 2) xs[i] = i;
  return i;
}

class Gain {
  factor: f32 = 1;
  flipped: bool = false;

  raise(by: f32) {
    this.factor += by;
    this.flipped = !this.flipped;
  }
}

export function withState(xs: f32[]): f32 {
  const gain = new Gain();
  gain.raise(xs[2]);
  for (let i = 0; i < xs.length; i++) xs[i] *= gain.flipped ? -gain.factor : gain.factor;
  gain.raise(xs[0]);
  for (let i = 0; i < xs.length; i++) xs[i] += gain.flipped ? 100 : gain.factor;
  return gain.factor;
}
