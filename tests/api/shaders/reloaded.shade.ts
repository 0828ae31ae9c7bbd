import { BONUS } from "./reloaded-bonus.ts";

export const COUNT = 1;
const SIGN: define<f32> = 1;
const scale: override<f32> = 1;
const lanes: override<u32> = 2;

class Settings {
  gain: f32 = 3;
  bias: f32;
  mode: "on" | "off";
}

declare const out: storage<f32[], "read_write">;
declare const settings: uniform<Settings>;
declare const spare: uniform<f32>;

export const main = compute([lanes * 2], (id: builtin<"local_invocation_index">) => {
  if (id === 0) out[0] = SIGN * scale * (settings.gain * 10 + settings.bias + BONUS);
});

export function double(xs: f32[]) {
  for (let i = 0; i < xs.length; i++) xs[i] *= 2;
}

export const vs = vertex((at: location<0, vec2>) => vec4(at, 0, 1));
export const fs = fragment(() => vec4(1));
