// or refused, at a line of its library.
import { wait } from "./_waits.wgsl";

export const main = compute([4], (i: builtin<"local_invocation_index">) => {
  if (i > 1) wait();
});
