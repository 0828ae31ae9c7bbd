// out: 1 1
declare const out: storage<f32[], "read_write">;
const TINTED: define<bool> = false;

let calls = 0;

class Paint {
  opacity: f32 = 1;
  tint: when<TINTED, f32>;
  gloss: when<TINTED, f32>;
  constructor(tint: when<TINTED, f32>) {
    this.tint = tint;
    this.gloss = ++calls;
  }
}

export const main = compute([1], () => {
  const paint = new Paint(3);
  out[0] = TINTED ? paint.tint : paint.opacity;
  out[1] = calls;
});
