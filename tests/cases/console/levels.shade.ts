// Events come out by invocation, and within one in program order.
declare const speeds: storage<f32[], "read_write">;

@compute([4])
export function main(id: builtin<"global_invocation_id">) {
  if (id.x >= speeds.length) return;
  if (speeds[id.x] > 50) {
    console.warn("too fast:", speeds[id.x]);
  }
  speeds[id.x] /= 2;
  console.assert(speeds[id.x] > 0, "stopped", id.x);
  if (id.x === 0) {
    console.log("100%d", 1, "and", 2.5);
    console.info(`at ${id.x}, speed=${speeds[id.x]}!`);
    console.debug();
    console.error("only text");
  }
}
// bind 0 f32: 3 61.5 0 70
// out: 1.5 30.75 0 35
// log: 13 [0, 0, 0] log: 100%d 1 and 2.5
// log: 14 [0, 0, 0] info: at 0, speed=1.5!
// log: 15 [0, 0, 0] debug:
// log: 16 [0, 0, 0] error: only text
// log: 8 [1, 0, 0] warn: too fast: 61.5
// log: 11 [2, 0, 0] error: Assertion failed: stopped 2
// log: 8 [3, 0, 0] warn: too fast: 70
