// Decides from reflection what to draw and what to bind, or says why the preview cannot.
import type { Compiled, Entry, Port, Reflection, Resource } from "naga-ts";
import { type Inputs, partsOf, type Slot } from "./uniforms.ts";

export type Binding = { name: string; group: number; binding: number } & (
  | { kind: "buffer"; size: number; slots: Slot[] }
  | { kind: "sampler"; filtering: boolean }
  | { kind: "texture" | "log" }
);

export interface Scene {
  compiled: Compiled;
  reflection: Reflection;
  fragment: Entry;
  /** Without one, a triangle covers the picture. */
  vertex: Entry | undefined;
  bindings: Binding[];
  inputs: Set<keyof Inputs>;
  /** The names of what is bound to zeros or to a stand-in. */
  unfilled: string[];
}

/** Every texture is this, in RGBA: 8 by 8 squares of 8 texels. */
export const CHECKERBOARD = {
  side: 64,
  bytes: new Uint8Array(64 * 64 * 4).map((_, at) => (at % 4 === 3 || ((at >> 5) ^ (at >> 11)) & 1 ? 255 : 64)),
};

const isVector = ({ type }: Port, length: number) =>
  type.kind === "vector" && type.scalar === "f32" && type.length === length;

/** Throws the reason, in a sentence, if there is nothing that it can draw. */
export function sceneOf(compiled: Compiled, reflection: Reflection): Scene {
  const { entries, resources, overrides, immediates } = reflection;
  const fragment = entries.findLast(
    ({ stage, outputs }) => stage === "fragment" && outputs.some((port) => port.location === 0 && isVector(port, 4)),
  );
  if (!fragment) throw new Error("Nothing to draw. The preview runs a `fragment` entry that returns a `vec4`.");
  const vertex = entries.findLast(({ stage, inputs }) => stage === "vertex" && inputs.every((port) => port.builtin));
  const unfed = fragment.inputs.find((port) => !port.builtin && !(port.location === 0 && isVector(port, 2)));
  if (!vertex && unfed) {
    throw new Error(`The preview has no mesh to give \`${unfed.name}\`. It gives a \`location<0, vec2>\`.`);
  }

  const isUsed = ({ name }: { name: string }) => fragment.uses.includes(name) || vertex?.uses.includes(name);
  const unset = overrides.find(({ required }) => required) ?? immediates.find(isUsed);
  if (unset) throw new Error(`The preview has no value for \`${unset.name}\`.`);

  const unfilled: string[] = [];
  const bindings = resources.filter(isUsed).map((resource) => bindingOf(resource, reflection, unfilled));
  const slots = bindings.flatMap((binding) => (binding.kind === "buffer" ? binding.slots : []));
  return {
    compiled,
    reflection,
    fragment,
    vertex,
    bindings,
    inputs: new Set(slots.map(({ input }) => input)),
    unfilled,
  };
}

function bindingOf(resource: Resource, { structs, console }: Reflection, unfilled: string[]): Binding {
  const { name, group, binding } = resource;
  const place = { name, group, binding };
  if (console?.group === group && console.binding === binding) return { ...place, kind: "log" };
  if (resource.count === null && !resource.unsized) {
    if (resource.kind === "buffer") {
      const parts = partsOf(name, resource.type, structs);
      unfilled.push(...parts.filter((part) => typeof part === "string"));
      const slots = parts.filter((part) => typeof part !== "string");
      // WebGL2 wants a block's size rounded up.
      return { ...place, kind: "buffer", size: Math.ceil(resource.size / 16) * 16, slots };
    }
    if (resource.kind === "sampler" && !resource.comparison) {
      return { ...place, kind: "sampler", filtering: resource.filtering };
    }
    if (
      resource.kind === "texture" &&
      resource.dimension === "2d" &&
      resource.texel === "f32" &&
      !resource.multisampled
    ) {
      unfilled.push(name);
      return { ...place, kind: "texture" };
    }
  }
  throw new Error(`The preview cannot fill \`${name}\`. It has buffers, samplers and \`texture_2d<f32>\`.`);
}

/** Throws a target's refusal, if there is one that concerns the scene. */
export function checkRefusals({ compiled, fragment, vertex }: Scene): void {
  const refusal = compiled.refusals.find(({ entry }) => [null, fragment.name, vertex?.name].includes(entry));
  const reason = refusal?.diagnostics[0];
  if (reason) throw new Error(`Line ${reason.line}: ${reason.message}`);
}
