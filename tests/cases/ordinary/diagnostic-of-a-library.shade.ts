// A library's directive comes with its functions, as its decorators do.
import { slope } from "./_lenient.shade";

export const fs = fragment((p: builtin<"position">) => {
  if (p.x > 0.5) return vec4(slope(p.x));
  return vec4(0);
});
