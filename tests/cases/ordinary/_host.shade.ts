import { upload } from "a-package-of-the-host";

export class Vec {
  static SCALE = 2;
  static made = 0;
  constructor(public x: f32) {}
  scale(by: f32) { this.x *= by; return this; }
}

export const TABLE = [1.5, 2.5, 3.5];
export let gain = 2;
let unused = 0;

export const data = new Float32Array(TABLE);
export const down = [...TABLE].sort((a, b) => b - a);
export const byName = new Map(TABLE.map((x, i) => [`entry ${i}`, x]));
export const ticket = unused++ + Vec.made++;
export const doubled = new Vec(TABLE[0]).scale(gain);
export const sent = upload(data, TABLE.length, TABLE[0]);
export const later = { raise() { gain++; } };

export class Registry {
  static all: string[] = [];
  static { this.all.push(JSON.stringify(TABLE)); }
}
