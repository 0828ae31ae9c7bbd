// Fills buffers with the preview's inputs, by the names of buffers and fields.
import type { Struct, Type } from "naga-ts";

export interface Inputs {
  /** Seconds. */
  time: [number];
  /** From 0, 0 at the top left to 1, 1, and then 1 while it is pressed. */
  pointer: [number, number, number];
  /** In pixels. */
  resolution: [number, number];
}

/** Where an input goes in a buffer. */
export interface Slot {
  input: keyof Inputs;
  offset: number;
  lanes: number;
  scalar: keyof typeof ARRAYS;
}

const ARRAYS = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };

const isInput = (name: string): name is keyof Inputs => ["time", "pointer", "resolution"].includes(name);

/** The slots in a value, and the name of each part that is none and so stays zero. */
export function partsOf(name: string, type: Type, structs: Struct[], offset = 0): (Slot | string)[] {
  if (type.kind === "struct") {
    const fields = structs[type.index]?.fields ?? [];
    return fields.flatMap((field) => partsOf(field.name, field.type, structs, offset + field.offset));
  }
  if (!isInput(name) || (type.kind !== "scalar" && type.kind !== "vector")) return [name];
  const { scalar } = type;
  if (scalar !== "f32" && scalar !== "i32" && scalar !== "u32") return [name];
  return [{ input: name, offset, lanes: type.kind === "vector" ? type.length : 1, scalar }];
}

export function fill({ size, slots }: { size: number; slots: Slot[] }, inputs: Inputs): ArrayBuffer {
  const bytes = new ArrayBuffer(size);
  for (const { input, offset, lanes, scalar } of slots) {
    new ARRAYS[scalar](bytes, offset, lanes).set(inputs[input].slice(0, lanes));
  }
  return bytes;
}
