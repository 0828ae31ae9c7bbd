// The directive excuses a derivative in a function that is no entry.
"diagnostic(off, derivative_uniformity)";

const slope = (x: f32) => {
  if (x > 0.5) return dpdx(x);
  return 0.0;
};

export const fs = fragment((p: builtin<"position">) => vec4(slope(p.x)));
