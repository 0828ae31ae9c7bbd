// define DOUBLED: true
// define STEPS: 3
// define QUALITY: High
// define MODE: add
// out: 6 2 1
enum Quality { Low, Medium, High }
const DOUBLED: define<bool> = false;
const STEPS: define<u32> = 1;
const QUALITY: define<Quality> = Quality.Low;
const MODE: define<"add" | "multiply"> = "multiply";
declare const out: storage<f32[], "read_write">;

export const main = compute([1], () => {
  out[0] = f32(DOUBLED ? 2 * STEPS : STEPS);
  out[1] = QUALITY === Quality.High ? 2 : 0;
  out[2] = MODE === "add" ? 1 : 0;
});
