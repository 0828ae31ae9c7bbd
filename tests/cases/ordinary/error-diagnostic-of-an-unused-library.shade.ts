// A library's directive counts only once one of its functions is used.
import { LIMIT } from "./_lenient.shade";

export const fs = fragment((p: builtin<"position">) => {
  if (p.x > LIMIT) return vec4(dpdx(p.x)); //~ error TS8052
  return vec4(0);
});
