// Runs a kernel in Node, and writes its calls as directives.
import { loadTypeScript } from '../common/oracles.mjs';
import { CLASSES, cellOf } from './kernel.mjs';

const typescript = await loadTypeScript();
const UNFIT = Symbol('unfit');
const LONGEST = 3000;
/** Below this, sums are exact in `f32` in any order, and no integer wraps. */
const LARGEST = 2 ** 22;

const toJavaScript = (text) =>
  typescript.transpile(text.replace(/^export /m, ''), { target: typescript.ScriptTarget.ES2022 });

const CELLS = ['i32', 'u32', 'f32'].map(cellOf);
const classes = new Function(`${toJavaScript(CLASSES.join('\n'))}; return { ${CELLS} };`)();

function checked(number) {
  if (!(Math.abs(number) < LARGEST)) throw UNFIT;
  return number;
}

const GLOBALS = { ...classes, min: Math.min, max: Math.max, i32: checked, u32: checked, f32: checked };

/** The JSON of an element. */
function drawItem(random, element) {
  const number = () => random.between(0, 9);
  if (element in classes) return { a: number(), b: number() };
  return /^(vec3|array)/.test(element) ? [number(), number(), number()] : number();
}

function fromJson(element, item) {
  if (element in classes) return new classes[element](item.a, item.b);
  if (element.startsWith('vec3')) return { x: item[0], y: item[1], z: item[2] };
  return Array.isArray(item) ? [...item] : item;
}

function toJson(item) {
  if (typeof item === 'number') return checked(item);
  return 'a' in item ? { a: checked(item.a), b: checked(item.b) } : Object.values(item).map(checked);
}

/** An array argument. One with no length of its own grows to hold whatever the kernel touches. */
class Argument {
  before = [];
  now = [];

  constructor(random, parameter, size) {
    Object.assign(this, { random, parameter, size });
    const { length, isList, least = 0 } = parameter;
    this.grows = !length && !isList;
    this.#growTo(isList ? random.between(least, 3) : (length?.(size) ?? 0));
    const reach = (key) => {
      const index = typeof key === 'string' ? Number(key) : NaN;
      if (Number.isNaN(index)) return;
      if (this.grows && index < LONGEST) this.#growTo(index + 1);
      if (!(index in this.now)) throw UNFIT;
    };
    const push = (item) => (this.now.length < LONGEST ? this.now.push(item) : reach('-1'));
    this.value = new Proxy(this.now, {
      get: (items, key) => (key === 'push' ? push : (reach(key), items[key])),
      set: (items, key, item) => (reach(key), toJson(item), Reflect.set(items, key, item)),
    });
  }

  #growTo(length) {
    const { element, item } = this.parameter;
    while (this.before.length < length) {
      this.before.push(item ? item(this.size) : drawItem(this.random, element));
      this.now.push(fromJson(element, this.before.at(-1)));
    }
  }

  /** Its JSON before the call and after it. An array often has no element to spare, and a list too little room. */
  settle() {
    const { random, parameter } = this;
    if (this.grows) this.#growTo(this.now.length + random.pick([0, 0, 1, 2]));
    const items = this.now.map(toJson);
    if (!parameter.isList) return [this.before, items];
    const isShort = !parameter.isRead && random.chance(0.3);
    const capacity = isShort ? random.between(this.before.length, items.length) : items.length + random.between(0, 2);
    return [
      { items: this.before, capacity },
      { items: items.slice(0, capacity), length: items.length },
    ];
  }
}

function call(kernel, instantiate, size) {
  const { random, parameters, name } = kernel;
  const inputs = parameters.map((each) =>
    each.element ? new Argument(random, each, size) : { value: each.draw(size) },
  );
  // Each call gets its module variables anew.
  const result = instantiate(...Object.values(GLOBALS))(...inputs.map(({ value }) => value));
  const [given, after] = [{}, {}];
  parameters.forEach((parameter, index) => {
    const { value } = inputs[index];
    const [before, now] = parameter.element ? inputs[index].settle() : [value, value];
    given[parameter.name] = before;
    if (JSON.stringify(now) !== JSON.stringify(before)) after[parameter.name] = now;
  });
  return [
    `// call ${name}: ${JSON.stringify(given)}`,
    `// after: ${JSON.stringify(after)}`,
    ...(result === undefined ? [] : [`// result: ${checked(result)}`]),
  ];
}

/** The directives of a call at each size, or undefined if one leaves an array or the numbers that are exact. */
export function evaluate(kernel, source, sizes) {
  const text = `'use strict';\n${toJavaScript(source)}\nreturn ${kernel.name};`;
  const instantiate = new Function(...Object.keys(GLOBALS), text);
  try {
    return sizes.flatMap((size) => call(kernel, instantiate, size));
  } catch (error) {
    if (error === UNFIT) return undefined;
    throw error;
  }
}
