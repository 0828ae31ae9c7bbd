// `export { n as default }` exports the variable, and a file that passes it on with `export default` its value.
// out: 2.5 1.5
import live, { bump } from "./_live.shade";
import first from "./_relay.shade";

declare const out: storage<f32[], "read_write">;

export const main = compute([1], () => {
  bump();
  out[0] = live;
  out[1] = first;
});
