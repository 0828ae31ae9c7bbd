// Types, and the names in scope. A `$` in a module's name stands for the suffix of its program.

export const STRUCTS = {
  Inner$: { a: 'i32', v: 'vec2u' },
  Outer$: { left: 'Inner$', right: 'Inner$', list: 'array<i32, 2>', n: 'u32' },
};
export const ELEMENTS = { 'array<i32, 2>': 'i32', 'array<Inner$, 2>': 'Inner$', vec2i: 'i32', vec2u: 'u32' };
export const OBJECTS = ['Inner$', 'Outer$', 'array<i32, 2>', 'array<Inner$, 2>'];
export const VALUES = ['i32', 'u32', 'bool', 'vec2i', 'vec2u'];

// Few, so that they often hide each other. Some are reserved in TypeScript, or are builtins.
const NAMES = ['x', 'y', 'z', 'p', 'in', 'void', 'min', 'abs', 'undefined', 'Math', 'clone', 'array2', 'body'];

/**
 * A variable has a `name` and a `type`. If it can be written it has a `root`, the variable that it lies in, and a
 * `space`. A pointer's type is that of what it points to.
 */
export class Scope {
  constructor(random, parent, settings = {}) {
    Object.assign(this, { functions: [], depth: 0 }, parent, settings, { random, parent, own: [] });
  }

  inner(settings) {
    return new Scope(this.random, this, { depth: this.depth + 1, ...settings });
  }

  get variables() {
    return [...(this.parent?.variables ?? []).filter(({ name }) => !this.declares(name)), ...this.own];
  }

  declares(name) {
    return this.own.some((variable) => variable.name === name);
  }

  hides(name) {
    return this.variables.some((variable) => variable.name === name);
  }

  freeName() {
    return this.random.pick(NAMES.filter((name) => !this.declares(name)));
  }

  declare(variable) {
    this.own.push(variable);
    return variable;
  }
}

/** The ways from a `from` to a part of it of the type `to`. Each step is a field's name, or null for an index. */
export function paths(from, to) {
  const parts = STRUCTS[from] ? Object.entries(STRUCTS[from]) : ELEMENTS[from] ? [[null, ELEMENTS[from]]] : [];
  return from === to ? [[]] : parts.flatMap(([step, type]) => paths(type, to).map((rest) => [step, ...rest]));
}
