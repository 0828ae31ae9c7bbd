// These letters came after the Unicode 14 of WGSL, in each kind of name.
// out: 3
interface P\u200cair { l\u30fbeft: f32; l\uff65eft: f32 }

declare const out: storage<f32[], "read_write">;
const g\u200dain: override<f32> = 1;
let t\u{11f04}otal = 1;

export const h\u200dalf = (p\u200d: P\u200cair) => p\u200d.l\u30fbeft + p\u200d.l\uff65eft;
export const s\u200decond = compute([1], () => {});

export const main = compute([1], () => {
  const l\u200docal = h\u200dalf({ l\u30fbeft: g\u200dain, l\uff65eft: t\u{11f04}otal++ });
  out[0] = l\u200docal + 1;
});
