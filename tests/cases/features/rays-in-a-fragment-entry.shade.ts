// A triangle shades the pixels with x + y < 3.5, at their centres.
// triangles 0: 0 0 1, 3.5 0 1, 0 3.5 1
// cpu: may refuse
// pixel 0 0: 0 0 0 1
// pixel 1 1: 0 0 0 1
// pixel 2 1: 1 1 1 1
// pixel 3 3: 1 1 1 1
declare const scene: acceleration_structure;

const isLit = (at: vec3) => !traceRay(scene, at, vec3(0, 0, 1), { flags: RAY_FLAG_TERMINATE_ON_FIRST_HIT });

export const fs = fragment((at: builtin<"position">) => vec4(vec3(isLit(vec3(at.xy, 0)) ? 1 : 0), 1));
