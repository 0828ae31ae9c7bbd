// A name keeps its object's texture when the place is given another object.
// texture 1 1x1: 51 0 0 255
// texture 2 1x1: 102 0 0 255
// out: 1 2 1 1 12
declare const out: storage<f32[], "read_write">;
declare const first: texture_2d<f32>;
declare const second: texture_2d<f32>;

type Material = { map: texture_2d<f32> };

const read = (map: texture_2d<f32>): f32 => round(textureLoad(map, vec2i(0), 0).x * 5);
const both = (a: texture_2d<f32>, b: texture_2d<f32>) => read(a) * 10 + read(b);

function replace(model: { material: Material }, old: Material) {
  model.material = { map: second };
  return read(old.map);
}

export const main = compute([1], () => {
  let material = { map: first };
  const old = material;
  material = { map: second };
  out[0] = read(old.map);
  out[1] = read(material.map);

  const model = { material: { map: first } };
  const inner = model.material;
  model.material = { map: second };
  out[2] = read(inner.map);

  const other: { material: Material } = { material: { map: first } };
  out[3] = replace(other, other.material);

  const changing = { map: first };
  const change = () => {
    changing.map = second;
    return changing;
  };
  out[4] = both(changing.map, change().map);
});
