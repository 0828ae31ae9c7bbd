// Values that a host would otherwise copy by hand. `fresh` writes what the shader itself makes of them.
import { Coat, Side } from "finishes";
export { GLOSS as SHINE } from "finishes";

/** The side of a tile. */
export const TILE = 4 * 4;
export const OFFSET = -3;
export const GAIN: f32 = 2;
export const THIRD: f64 = 1 / 3;
export const MASK: u32 = 0xffffffff;
export const IS_FAST: define<bool> = false;
export const UP = normalize(vec3(0, 3, 4));
export const TURN = mat2(0, 1, -1, 0);
export const WEIGHTS = [0, 1, 2].map((x) => x / 2);
export const BOUNDS = { near: 0.5, steps: 9 };
export const TITLE = "values";
export namespace Grid { export const CELLS = 7; }

export type Blend = "over" | "add" | "multiply";
export enum Shape { Ball = "z", Box = "a" }
export const USUAL: Blend = "over";

class Base { opacity = 1.0; }
export class Material extends Base {
  static readonly MOST = 12;
  color = vec3(1);
  dim = this.color * 0.5;
  basis = mat3(1, 0, 0, 0, 1, 0, 0, 0, 1);
  blend: Blend = "multiply";
  shape = Shape.Ball;
  side: Side = Side.Back;
  wrap: "repeat" | "clamp" = "repeat";
  coat: Coat;
  spots: array<vec3, 2> = [vec3(1, 2, 3), UP];
  level: i32;
  depth = THIRD;
  origin = vec3d(0.1, 0, 2);
  constructor(public seed: u32 = IS_FAST ? 7 : 5) {
    super();
    this.level = -i32(seed);
    this.coat.thickness += 1;
  }
}
export const GOLD = new Material(9);

class Lamp {
  power = 60.0;
  reach: f32;
  constructor(public id: u32, public hue = 0.75) { this.reach = 1 / f32(id); }
}
class Queue { head: atomic<u32>; limit: u32 = 8; items: f32[]; }
interface Room { coats: array<Coat, 3>; lamp: Lamp; view: mat4; tilt: mat3; wide: mat2x3; corners: array<vec2, 2>; spin: vec4 }

const exposure: override<f32> = 1;
class Exposed { level = exposure; }
interface Holder { exposed: Exposed }

declare const material: storage<Material, "read_write">;
declare const room: uniform<Room>;
declare const queue: storage<Queue, "read_write">;
declare const holder: storage<Holder>;

export const fresh = compute([1], () => {
  const made = new Material();
  made.coat = new Coat();
  made.coat.thickness += 1;
  material = made;
});

class Corner { place: location<0, vec3> = vec3(0, 0, 1); tint: location<1, vec4> = vec4(1, 0.5, 0, 1); far: location<2, f64> = 0.1; }
export const place = vertex((corner: Corner) => vec4(corner.place, 1) * corner.tint);
