declare const out: storage<f32[], "read_write">;
declare const red: texture_2d<f32>;
declare const green: texture_2d<f32>;
interface Material { map: texture_2d<f32> }

@compute([1])
export function main() {
  const material: Material = { map: red };
  if (out[0] > 0) material.map = green; //~ error TS8130
  out[1] = textureLoad(material.map, vec2u(0), 0).r;
}
