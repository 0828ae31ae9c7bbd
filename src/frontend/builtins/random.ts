// The package `typeshade/random`. Its results are exact on every target.

/** One step of Marsaglia's 32-bit xorshift. Zero stays zero. */
export function xorshift32(state: u32): u32 {
  state ^= state << 13;
  state ^= state >> 17;
  return state ^ (state << 5);
}

/** Chris Wellons's `lowbias32` integer hash. */
export function hash32(x: u32): u32 {
  x = (x ^ (x >> 16)) * 0x7feb352d;
  x = (x ^ (x >> 15)) * 0x846ca68b;
  return x ^ (x >> 16);
}

/** The top 24 bits of a word, as a number in [0, 1). */
export function uniform(word: u32): f32 {
  return f32(word >> 8) * 5.9604644775390625e-8;
}

/** Fills `out` with words that depend only on the seed and the index. */
export function fillWords(out: u32[], seed: u32): void {
  for (let i: u32 = 0; i < out.length; i++) out[i] = hash32(seed ^ i);
}

/** Fills `out` with the same words, as numbers in [0, 1). */
export function fillUniform(out: f32[], seed: u32): void {
  for (let i: u32 = 0; i < out.length; i++) out[i] = uniform(hash32(seed ^ i));
}
