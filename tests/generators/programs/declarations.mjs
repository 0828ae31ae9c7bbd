// Draws a whole program: its module variables, functions, classes and entry.
import { braces } from '../common/text.mjs';
import { bounded, literal, update } from './expressions.mjs';
import { define, drawSignature } from './functions.mjs';
import { dump } from './identity.mjs';
import { Scope } from './scope.mjs';
import { local, statements } from './statements.mjs';
import { ACCS, LENGTH, NUMS, PLAIN_OBJECTS, PTS } from './types.mjs';

const PRELUDE = [
  'declare const out: storage<array<f32>, "read_write">;',
  'declare const src: storage<array<f32>>;',
  'declare const pick: storage<array<i32>>;',
  `declare const heap: storage<${PTS}, "read_write">;`,
  'interface Pt { x: f32; y: f32 }',
  'let cursor: i32 = 0;',
  'function emit(v: f32): void { out[cursor++] = v; }',
];

/** Declarations that a program gets if it mentions them. */
const LIBRARY = {
  Seg: `interface Seg { at: Pt; ns: ${NUMS}; w: f32; tag?: f32 }`,
  Box: 'class Box<T> { constructor(public item: T) {} update(f: (v: T) => T): void { this.item = f(this.item); } }',
  Both: 'class Both<T> { constructor(public first: T, public second: T) {} }',
  weigh: 'function weigh(a: f32, b: f32, c: f32, d: f32): f32 { return a + 2 * b - c - 2 * d; }',
  weighPair: 'function weighPair(a: f32, b: f32, p: Pt): f32 { return a + 2 * b - p.x - 2 * p.y; }',
  twice: 'function twice<T extends number>(v: T): T { return (v + v) as T; }',
  choose: 'function choose<T>(first: bool, a: T, b: T): T { return first ? a : b; }',
  visit: 'function visit<T>(xs: T[], f: (x: T) => void): void { for (const x of xs) f(x); }',
  exchange: 'function exchange<T>(xs: T[], i: i32, j: i32): void { const t = xs[i]; xs[i] = xs[j]; xs[j] = t; }',
};

// Most programs share little, so that they compile; the rest probe the edge of what must be refused.
const DARING = [0, 0, 0, 0, 0, 0, 0.02, 0.04, 0.1];

function moduleVariables(scope) {
  const { random } = scope;
  const marks = { module: true, shared: true, mutable: true };
  const point = () => `{ x: ${literal(scope)}, y: ${literal(scope)} }`;
  const list = (element) => `[${random.several(LENGTH, LENGTH, element).join(', ')}]`;
  const number = () => literal(scope);
  const initial = { f32: number(), i32: '1', Pt: point(), [NUMS]: list(number), [PTS]: list(point) };
  if (random.chance(0.35)) scope.variables.push({ name: 'heap', type: PTS, module: true, shared: true });
  // The number is always there, so that every scope has something to write.
  return Object.keys(initial)
    .filter((type) => type === 'f32' || random.chance(type === 'i32' ? 0.5 : 0.15))
    .map((type) => `let ${scope.declare('g', type, marks)}: ${type} = ${initial[type]};`);
}

function topFunction(scope) {
  const signature = drawSignature(scope, scope.newName('fn'));
  const lines = define(scope, signature, (rest) => `function ${signature.name}${rest}`);
  scope.functions.push(signature);
  return lines;
}

const withThis = (scope, type) => scope.block({
  variables: [...scope.variables, { name: 'this', type, receiver: true, shared: true }],
  nesting: 1,
});

function accessors(scope, inherited) {
  const getter = scope.body(null);
  const effect = scope.random.chance(0.4) ? `${update(getter, 0)}; ` : '';
  const setter = scope.body(null);
  const given = setter.declare('a', 'f32');
  const backing = inherited ? 'super.level' : 'this.n';
  return [
    `get level(): f32 { ${effect}return ${backing} + ${bounded(getter, 0)}; }`,
    `set level(${given}: f32) { ${backing} = ${given} % 16.; ${update(setter, 0)}; }`,
  ];
}

function statics(scope) {
  scope.variables.push({ name: 'Acc.total', type: 'f32', mutable: true, module: true, shared: true });
  const signature = drawSignature(scope, `Acc.${scope.newName('s')}`);
  const lines = define(scope.block(), signature, (rest) => `static ${signature.name.slice('Acc.'.length)}${rest}`);
  scope.functions.push(signature);
  return [`static total: f32 = ${literal(scope)};`, ...lines];
}

/** The class `Acc` and perhaps its subclass `Sub`. An override sees what its base method sees, so nothing recurses. */
function classes(scope) {
  const { random, program } = scope;
  const types = random.chance(0.5) ? ['Acc', 'Sub'] : ['Acc'];
  const baseConstructor = braces(`constructor(public n: f32, k: f32 = ${bounded(scope, 1)})`, [
    `this.p.y += k; ${update(withThis(scope, 'Acc'), 1)};`,
  ]);
  const base = [`p: Pt = { x: ${bounded(scope, 1)}, y: ${literal(scope)} };`, ...baseConstructor];
  const derived = [`extra: f32 = this.n + ${bounded(scope, 1)};`];
  if (random.chance(0.5)) {
    const rest = `super(${bounded(scope, 1)}, n); this.extra -= k; ${update(withThis(scope, 'Sub'), 1)};`;
    derived.push(`constructor(n: f32, k: f32 = n + 1.) { ${rest} }`);
  }
  if (random.chance(0.3)) base.push(...statics(scope));
  if (random.chance(0.6)) {
    base.push(...accessors(withThis(scope, 'Acc'), false));
    if (random.chance(0.4)) derived.push(...accessors(withThis(scope, 'Sub'), true));
    program.withAccessor = types;
  }
  program.objectTypes.push('Acc');
  random.several(1, 3, () => {
    const method = { ...drawSignature(scope, scope.newName('m'), random.chance(0.3) ? 'this' : null), classes: types };
    const head = (rest) => method.name + rest;
    base.push(...define(withThis(scope, 'Acc'), method, head));
    if (types.includes('Sub') && random.chance(0.5)) {
      const inner = withThis(scope, 'Sub');
      if (method.result !== 'this') inner.functions.push({ ...method, name: `super.${method.name}`, classes: null });
      derived.push(...define(inner, method, head));
    }
    scope.functions.push(method);
  });
  program.objectTypes.push(...types.slice(1), ...(random.chance(0.4) ? [ACCS] : []));
  return [...braces('class Acc', base), ...(types.includes('Sub') ? braces('class Sub extends Acc', derived) : [])];
}

function entry(outer) {
  const scope = outer.block();
  const types = new Set(['f32', 'i32', ...scope.program.objectTypes]);
  const body = [...[...types].flatMap((type) => local(scope, type)), ...statements(scope, 6, 14)];
  // Some second names are left out, since a name that is dead early lets more programs compile.
  const live = scope.variables.filter(({ owner }) => !owner || scope.random.chance(0.6));
  const dumps = live.map(({ name, type }) => dump(scope, name, type));
  const scalars = dumps.filter((_, at) => /^(f32|i32|bool)/.test(live[at].type));
  const ending = [...dumps.filter((text) => !scalars.includes(text)), scalars.join(' '), 'emit(f32(cursor));'];
  return ['@compute([1])', ...braces('export function main()', [...body, ...ending])];
}

/** The lines of a program. Each uses only a few object types, so that its statements meet on the same objects. */
export function drawProgram(random) {
  const scope = new Scope(random, {
    names: 0,
    daring: random.pick(DARING),
    objectTypes: random.several(2, 3, () => random.pick(PLAIN_OBJECTS)),
    withAccessor: [],
  });
  const lines = [
    ...moduleVariables(scope),
    ...random.several(0, 1, () => topFunction(scope)).flat(),
    ...(random.chance(0.55) ? classes(scope) : []),
    ...random.several(0, 2, () => topFunction(scope)).flat(),
    ...entry(scope),
  ];
  const words = new Set(lines.join(' ').match(/\w+/g));
  const library = Object.keys(LIBRARY).filter((name) => words.has(name)).map((name) => LIBRARY[name]);
  return [...PRELUDE, ...library, ...lines];
}
