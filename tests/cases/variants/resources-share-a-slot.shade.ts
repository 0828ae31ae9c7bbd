// No entry uses both.
// out: 3
declare const out: binding<0, storage<f32[], "read_write">>;
declare const words: binding<0, storage<u32[], "read_write">>;

export const main = compute([1], () => {
  out[0] = 3;
});

export const other = compute([1], () => {
  words[0] = 1;
});
