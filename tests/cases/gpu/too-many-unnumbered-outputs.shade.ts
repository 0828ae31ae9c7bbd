// A number that the compiler gives out has the limit of one that is written.
interface Targets {
  a: vec4; b: vec4; c: vec4; d: vec4; e: vec4; f: vec4; g: vec4; h: vec4;
  ninth: vec4; //~ error
}

@fragment
export function fs(): Targets {
  const v = vec4(1);
  return { a: v, b: v, c: v, d: v, e: v, f: v, g: v, h: v, ninth: v };
}
