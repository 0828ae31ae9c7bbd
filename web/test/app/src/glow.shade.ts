// Each of eight pixels shows one thing that the host wrote.
import { INK } from "./ink.shade";

const GAIN = 1;

interface Light {
  power: f32;
  color: vec3;
}

/** What a frame needs. */
interface Scene {
  steps: u32;
  turn: mat3x3;
  lights: array<Light, 2>;
  shift: i32;
}

interface Swatches {
  count: u32;
  colors: vec3[];
}

interface Corner {
  at: vec2;
  tint: vec3;
}

interface Varyings {
  position: builtin<"position">;
  tint: vec3;
}

declare const scene: uniform<Scene>;
declare const swatches: storage<Swatches>;
declare const paper: group<1, binding<0, texture_2d<f32>>>;
declare const smooth: group<1, binding<1, sampler>>;

export const place = vertex((corner: Corner): Varyings => ({ position: vec4(corner.at, 0, 1), tint: corner.tint }));

export const filter = fragment((input: Varyings) => {
  const colors = [
    vec3(f32(scene.steps), f32(-scene.shift), 0) / 255,
    scene.turn[2],
    scene.lights[1].color * scene.lights[1].power,
    swatches.colors[swatches.count - 1],
    textureSample(paper, smooth, vec2(0.5)).rgb,
    input.tint,
    INK,
    vec3(0.8 * GAIN),
  ];
  return vec4(colors[u32(input.position.x)], 1);
});
