// WGSL copies what it is given and what it returns, and takes a struct that extends its own.
// out: 1 100 100 19 9.5 19 7
import * as physics from "./_physics.wgsl";

declare const out: storage<f32[], "read_write">;

interface Marble extends physics.Ball {
  colour: vec3;
}

export const main = compute([1], () => {
  physics.last.mass = 1;
  out[0] = physics.remember(physics.last);
  out[1] = physics.last.mass;
  const copy = physics.latest();
  copy.mass = 1;
  out[2] = physics.last.mass;
  const marble: Marble = { colour: vec3(1), trail: [0, 0], mass: 2, at: vec2(0) };
  out[3] = physics.weigh(marble);
  const weights = [copy, { ...copy, mass: 2 }].map(physics.weigh);
  out[4] = weights[0];
  out[5] = weights[1];
  const plain = [3, 4];
  out[6] = physics.total(plain);
});
