// Expressions that are defined everywhere, and smooth nearly everywhere.
import { compose, partsOf } from './case.mjs';

export const VALUES = ['f32', 'f32', 'f32', 'vec2', 'vec3', 'vec3', 'mat2', 'mat3'];

// In a template `$` is a value of the wanted type, `#` a scalar, `?` a condition, and `<type>` one of that type.
const LANE_BY_LANE = [
  ...['($ + $)', '($ - $)', '($ * $)', '($ * #)', '(# - $)', '(-$)', '($ / (1.5 + $ ** 2))', '($ % 0.7)', '($ ** 2)'],
  ...['sin($)', 'cos($)', 'Math.tanh($)', 'Math.atan($)', 'exp(sin($))', 'log(1.2 + $ ** 2)', 'sqrt(max($, 0))'],
  ...['abs($)', 'min($, $)', 'max($, #)', 'clamp($, -1, 1.5)', 'saturate($)', 'fract($)', '(floor($) * $)'],
  ...[
    'mix($, $, #)',
    'smoothstep(-1, 2, $)',
    'pow(0.5 + abs($), cos($))',
    'mod($, 1.3)',
    'fma($, $, $)',
    'hypot($, $)',
  ],
  ...['(step(0.2, $) * $)', 'select($, $, ?)', '(? @ $ : $)'],
];
const ON_VECTORS = ['normalize($)', 'reflect($, $)', 'select($, $, $ < $)'];
const ON_MATRICES = ['($ * $)', '($ + $)', '($ - $)', '($ * #)', '(-$)', 'transpose($)', '(? @ $ : $)'];
const TEMPLATES = {
  f32: [...LANE_BY_LANE, 'length(<vec3>)', 'dot(<vec3>, <vec3>)', 'distance(<vec2>, <vec2>)', 'determinant(<mat2>)'],
  vec2: [...LANE_BY_LANE, ...ON_VECTORS, '(<mat2> * $)', '($ * <mat2>)', '<vec3>.zx', '$.yx', 'vec2(#)', '<mat2>[1]'],
  vec3: [...LANE_BY_LANE, ...ON_VECTORS, '(<mat3> * $)', 'cross($, $)', 'vec3(<vec2>, #)', '<vec2>.xyx', 'max($, 0)'],
  mat2: ON_MATRICES,
  mat3: ON_MATRICES,
};

/** What code can name at one place in a program. */
export class Scope {
  /** Each has a `name` and a `type`, and may be `isWritable`. */
  variables = [];
  /** Each has its `parameters` and a `result`, and the text to `call`. None has an effect. */
  functions = [];
  /** Each gives a statement that writes something. */
  effects = [];
  /** Each gives an expression of the type that it is listed with. */
  makers = [];

  constructor(random, names = { count: 0 }) {
    Object.assign(this, { random, names });
  }

  inner(changes) {
    const { variables, functions, effects, makers } = this;
    const lists = { variables: [...variables], functions: [...functions], effects: [...effects], makers: [...makers] };
    return Object.assign(new Scope(), this, lists, changes);
  }

  /** The scope of a function that is declared here, and has no effects on what is round it. */
  pure(result) {
    const variables = this.variables.map((each) => ({ ...each, isWritable: false }));
    const effects = this.effects.filter(({ isGlobal }) => isGlobal);
    return this.inner({ variables, effects, result, isInLoop: false });
  }

  fresh(prefix) {
    return `${prefix}${this.names.count++}`;
  }

  declare(type, isWritable, prefix = 'v') {
    const name = this.fresh(prefix);
    this.variables.push({ name, type, isWritable });
    return name;
  }

  /** The text of a variable or a part of one that has `type`. Later variables are likelier. */
  place(type, { toWrite = false, whole = false } = {}) {
    const found = [];
    const search = (text, own, isLane) => {
      if (own === type && !(whole && isLane)) found.push(text);
      const parts = partsOf(own);
      const isIndexed = own.startsWith('array') || (own.startsWith('vec') && this.random.chance(0.2));
      const computed = (before) => () => `${before()}[${this.index(parts.length)}]`;
      if (isIndexed && this.random.chance(0.5)) return search(computed(text), parts[0][1], own.startsWith('vec'));
      const [path, part] = this.random.pick(parts) ?? [];
      if (path) search(() => text() + path, part, own.startsWith('vec'));
    };
    for (const each of this.variables) if (each.isWritable || !toWrite) search(() => each.name, each.type, false);
    return found[Math.floor(found.length * this.random.next() ** 0.7)]?.();
  }

  /** A write to a part of a vector or a matrix is refused unless something reads that later. */
  keep(place) {
    const whole = this.variables.find(({ name }) => name === place.split(/[.[]/)[0] && name !== place);
    return whole && VALUES.includes(whole.type) ? [`_ = ${whole.name};`] : [];
  }

  index(length) {
    const scalar = this.random.pick(this.variables.filter(({ type }) => type === 'f32'));
    return scalar ? `i32(abs(${scalar.name}) * 3) % ${length}` : this.random.between(0, length - 1);
  }

  literal() {
    return `${this.random.between(0, 1)}.${this.random.between(0, 9)}${this.random.between(1, 9)}`;
  }

  condition(depth = 1) {
    const compare = () =>
      `${this.value('f32', depth)} ${this.random.pick(['<', '>', '<=', '>='])} ${this.value('f32', 0)}`;
    return this.random.oneOf([6, compare], [1, () => `(${compare()} ${this.random.pick(['&&', '||'])} ${compare()})`]);
  }

  /** An object is always made afresh, so that none is shared. */
  value(type, depth = 2) {
    const { random } = this;
    const built = () => (type === 'f32' ? this.literal() : compose(type, (part) => this.value(part, depth - 1)));
    if (!TEMPLATES[type]) return built();
    const [callee, maker] = [this.functions, this.makers].map((all) =>
      random.pick(all.filter((f) => f.result === type)),
    );
    const argument = (each) =>
      (!TEMPLATES[each] && random.chance(0.6) && this.place(each)) || this.value(each, depth - 1);
    return random.oneOf(
      [depth > 0 ? 3 : 12, () => this.place(type)],
      [1, built],
      [depth > 0 && 8, () => this.fill(random.pick(TEMPLATES[type]), type, depth - 1)],
      [depth > 0 && callee && 4, () => `${callee.call}(${callee.parameters.map(argument).join(', ')})`],
      [depth > 0 && maker && 4, () => maker.make(this, depth - 1)],
    );
  }

  fill(template, type, depth) {
    const holes = { $: () => this.value(type, depth), '#': () => this.value('f32', depth), '@': () => '?' };
    const hole = (text, other) => (other ? this.value(other, depth) : (holes[text]?.() ?? this.condition(0)));
    return template.replace(/[$#?@]|<(\w+)>/g, hole);
  }
}
