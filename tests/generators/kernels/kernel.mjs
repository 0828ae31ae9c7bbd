// A kernel while it is drawn: its parameters, the code beside it, and what its earlier loops have left.
import { braces } from '../common/text.mjs';

export const cellOf = (type) => `Cell${type.toUpperCase()}`;

export const CLASSES = ['i32', 'u32', 'f32'].flatMap((type) =>
  braces(`class ${cellOf(type)}`, [
    `constructor(public a: ${type}, public b: ${type}) {}`,
    `bump(by: ${type}) { this.a += by; this.b += 1; }`,
    `turn(by: ${type}): ${type} { const old = this.a; this.a = this.b; this.b = old + by; return old; }`,
    `follow(other: ${cellOf(type)}) { this.a = other.a + 1; }`,
    `get total(): ${type} { return this.a + this.b; }`,
  ]),
);

export class Kernel {
  /** Each has a `name` and a `type`. An array has an `element`, and a value a function that `draw`s it. */
  parameters = [];
  /** Declarations of the module that only this kernel uses. */
  beside = [];
  body = [];
  loops = 0;
  mayBeSerial = false;
  /** What earlier loops have left: numbers of the type `data`, counts of the type `index`, arrays and lists. */
  values = [];
  counts = [];
  arrays = [];
  lists = [];
  #names = 0;
  #shared = new Map();
  #results = [];

  /** All its data is of one type, and all its indices of another. */
  constructor(random, name, dataTypes = ['i32', 'u32', 'f32']) {
    this.random = random;
    this.name = name;
    this.data = random.pick(dataTypes);
    this.index = random.pick(['i32', 'u32']);
    this.cell = cellOf(this.data);
    this.returns = random.chance(0.6);
  }

  fresh(stem) {
    return `${stem}${this.#names++}`;
  }

  /** A name for the module, which the file's other kernels share. */
  moduleName(stem) {
    return `${this.fresh(stem)}_${this.name}`;
  }

  /** A value parameter. `draw` is given the size of the call. */
  value(stem, type, draw) {
    const name = this.fresh(stem);
    this.parameters.push({ name, type, draw });
    return name;
  }

  /** A parameter of the index type. */
  between(stem, low, high) {
    return this.value(stem, this.index, () => this.random.between(low, high));
  }

  /** An array parameter. Without a `length`, it is about as long as the call needs. `item` draws an element. */
  array(stem, element = this.data, options = {}) {
    const name = this.fresh(stem);
    const type = this.random.pick([`${element}[]`, `array<${element}>`]);
    this.parameters.push({ name, type, element, ...options });
    return name;
  }

  #once(key, make) {
    if (!this.#shared.has(key)) this.#shared.set(key, make());
    return this.#shared.get(key);
  }

  /** Three arrays that no loop writes: one as long as the call's size, one of any length, and one of small indices. */
  get source() {
    return this.#once('source', () => this.array('source', this.data, { length: (size) => size }));
  }

  get table() {
    return this.#once('table', () => this.array('table'));
  }

  get keys() {
    return this.#once('keys', () => this.array('keys', this.index));
  }

  /** The call's size, as a parameter. */
  get size() {
    return this.#once('size', () => this.value('size', this.index, (size) => size));
  }

  get gain() {
    return this.#once('gain', () => this.value('gain', this.data, () => this.random.between(1, 4)));
  }

  /** Has the kernel hand a number back, in its result or in an array. */
  show(value) {
    this.#results.push(value);
  }

  get earlyReturn() {
    return this.returns ? 'return 77;' : 'return;';
  }

  addEarlyReturn() {
    const { random } = this;
    const flag = () => this.value('stop', 'bool', () => random.chance(0.3));
    const test = random.oneOf(
      [1, flag],
      [1, () => `${this.table}[1] > 6`],
      [this.values.length && 2, () => `${random.pick(this.values)} === 3`],
    );
    this.body.push(`if (${test}) ${this.earlyReturn}`);
  }

  /** Call this once, last. */
  lines() {
    const returned = this.returns ? [`return ${this.#results.pop() ?? this.gain};`] : [];
    const shown = this.#results.length ? this.array('shown') : undefined;
    const stores = this.#results.map((value, index) => `${shown}[${index}] = ${value};`);
    const parameters = this.parameters.map(({ name, type }) => `${name}: ${type}`).join(', ');
    const head = `export function ${this.name}(${parameters})${this.returns ? `: ${this.data}` : ''}`;
    return [...this.beside, ...braces(head, [...this.body, ...stores, ...returned])];
  }
}
