// `??=` writes the object that it found, which the right side has moved out of `a`.
declare const out: storage<f32[], "read_write">;

interface Tagged { tag?: f32 }

@compute([1])
export function main() {
  let a: Tagged = {};
  const replace = () => { a = {}; return 4; };
  a.tag ??= replace();
  out[0] = a.tag ?? -1; //~ error TS8105
}
