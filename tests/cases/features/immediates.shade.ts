// immediate f32: 2 3
// out: 6
declare const out: storage<f32[], "read_write">;
declare const factors: immediate<vec2>;

export const main = compute([1], () => {
  out[0] = factors.x * factors.y;
});
