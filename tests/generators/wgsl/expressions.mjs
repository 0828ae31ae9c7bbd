// Expressions. Only `constant` makes one that WGSL computes when compiling, so none overflows there.
import { ELEMENTS, paths, STRUCTS } from './scope.mjs';

// Each means something else in JavaScript, or has a value that JavaScript gives another sign.
const CONSTANTS = {
  i32: ['0', '1', '-3', '7i', '7 / 2', '-7 / 2', '-7 % 4', 'WHOLE$', 'WHOLE$ / 2 * 2', '~5', '1 << 30', '-9 >> 1', '0x7fffffff',
    '(1 << 40) >> 38', '9i / 2i', 'i32(4000000000u)', 'i32(7.9)', 'PAIR$.y / 2', 'LIST$[1]', 'max(7 / 2, 2)', 'i32(HALF$ * 7)'],
  u32: ['0', '2', '5u', '7 / 2', '~0u', '~3u', '1u << 31u', '1 << 31', '0xffffffffu >> 4u', '0x80000000 | 1', '0xF0000000u & 0xFF000000u',
    '2654435769u', 'WHOLE$ / 3', 'u32(-2i)', '7u / 2u', 'MASK$', 'MASK$ >> 28', 'PAIR$.x', 'countOneBits(7u)', '0xffffffff >> 1', 'TOP$', '(1 << SHIFT$) - 1', 'LOW$'],
  f32: ['0.5', '2.', '1', '7 / 2', '7 / 2.0', '-1.25f', '0x1p-2', '.25e1', 'HALF$', 'WHOLE$ / 2', 'WHOLE$ * HALF$', '3f', 'f32(1u << 31u) / 0x1p30',
    'PAIR$.y / 2', 'LIST$[0]', 'floor(2.5) / 4', 'f32(7 / 2)', 'TOP$ / 0x1p30', '(1 << SHIFT$) / 0x1p29', 'LOW$'],
  bool: ['true', 'false', '1 / 2 == 0', '7 / 2 > 3'],
  vec2i: ['vec2(1, -2)', 'vec2(7, 9) / 2', 'PAIR$', 'vec2i()', 'vec2<i32>(3)', '-PAIR$ % 2'],
  vec2u: ['vec2(1, 2)', 'vec2(7, 9) / 2', 'PAIR$', 'vec2u(~0u, 1)', 'vec2(5u)', 'PAIR$.yx * 2'],
};
const DIVISORS = { i32: ['2', '-3', '7i', '9 / 2'], u32: ['2', '3u', '0x80000000u', '0xffffffff', '9 / 2'] };

export const DECLARED_CONSTANTS = ['const WHOLE$ = HALVED$ * 2 + 1;', 'const HALVED$ = 7 / 2;', 'const HALF$ = 0.5;',
  'const MASK$ = ~0xffu;', 'const PAIR$ = vec2(3, 5);', 'const LIST$ = array(2, 3);',
  'const SHIFT$ = 31u;', 'const TOP$ = 1 << SHIFT$;', 'const LOW$ = (3 << (SHIFT$ - 29)) + PAIR$.x;'];

const bracketed = (text) => (/^[\w$.]+$/.test(text) ? text : `(${text})`);

export function constant(random, type) {
  if (CONSTANTS[type]) return random.pick(CONSTANTS[type]);
  return built(random, type, (part) => constant(random, part));
}

function built(random, type, make) {
  if (random.chance(0.1)) return `${type}()`;
  const parts = STRUCTS[type] ? Object.values(STRUCTS[type]) : [ELEMENTS[type], ELEMENTS[type]];
  return `${type}(${parts.map(make).join(', ')})`;
}

/** A variable that passes `test`, or a part of one. `isLane` says that it lies in a vector, so has no address. */
export function place(scope, type, test = () => true) {
  const { random } = scope;
  const found = random.pick(scope.variables.filter(test).flatMap((own) => paths(own.type, type).map((path) => [own, path])));
  if (!found) return undefined;
  const [variable, path] = found;
  let [text, at, isLane] = [variable.name, variable.type, false];
  if (variable.isPointer && (path.length === 0 || random.chance(0.6))) text = path.length > 0 ? `(*${text})` : `*${text}`;
  for (const step of path) {
    const counter = random.pick(scope.variables.filter((own) => own.type === 'u32' && !own.isPointer));
    const index = counter && random.chance(0.5) ? `${counter.name} % 2` : random.between(0, 1);
    isLane = at.startsWith('vec');
    text += step ? `.${step}` : isLane && random.chance(0.7) ? `.${random.pick(['x', 'y'])}` : `[${index}]`;
    at = step ? STRUCTS[at][step] : ELEMENTS[at];
  }
  return { text, isLane, root: variable.root, space: variable.space };
}

/** A call of one of the functions that pass `test`. No two of its pointers may lead to one variable. */
export function call(scope, test, depth) {
  const callee = scope.random.pick(scope.functions.filter(test));
  if (!callee || scope.budget.calls <= 0) return undefined;
  scope.budget.calls--;
  const roots = [];
  const given = callee.parameters.map(({ type, isPointer }) => {
    if (!isPointer) return any(scope, type, depth - 1);
    const own = place(scope, type, ({ root, space }) => space === 'function' && !roots.includes(root));
    roots.push(own?.root);
    return own && !own.isLane && (own.text.startsWith('*') ? own.text.slice(1) : `&${own.text}`);
  });
  return given.every(Boolean) ? `${callee.name}(${given.join(', ')})` : undefined;
}

/** For a place that gives it its type. */
export function any(scope, type, depth) {
  return scope.random.chance(0.25) ? constant(scope.random, type) : running(scope, type, depth);
}

/** One that is computed when the shader runs. */
export function running(scope, type, depth) {
  const { random } = scope;
  const own = (part = type) => bracketed(running(scope, part, depth - 1));
  const other = (part = type) => bracketed(any(scope, part, depth - 1));
  const both = (operators, part = type) => {
    const sides = random.chance(0.5) ? [own(part), other(part)] : [other(part), own(part)];
    return sides.join(` ${random.pick(operators)} `);
  };
  const builtin = (name, make) => !scope.hides(name) && `${name}(${make()})`;
  const scalar = ELEMENTS[type] ?? type;
  const isInteger = type === 'i32' || type === 'u32';
  const isWhole = isInteger || type.startsWith('vec');
  const amount = () => (random.chance(0.5) ? `${random.between(0, 31)}` : `(${own('u32')} % 32)`);
  const suffix = type === 'u32' ? 'u' : '';
  const composite = depth > 0 && random.oneOf(
    [3, () => place(scope, type)?.text],
    [2, () => call(scope, ({ result }) => result === type, depth)],
    [1, () => {
      const callee = random.pick(scope.functions.filter(({ result }) => STRUCTS[result] && result !== type));
      const field = callee && random.pick(Object.entries(STRUCTS[callee.result]).filter(([, part]) => part === type));
      const text = field && call(scope, (each) => each === callee, depth);
      return text && `${text}.${field[0]}`;
    }],
    [isWhole && 3, () => both(['+', '-', '*', '&', '|', '^'])],
    [isWhole && 1, () => `${own()} ${random.pick(['/', '%'])} ${bracketed(random.pick(DIVISORS[scalar]))}`],
    [isWhole && 0.5, () => `~${own()}`],
    [isWhole && 0.5, () => builtin('min', () => `${other()}, ${own()}`)],
    [isWhole && scalar === 'i32' && 0.5, () => random.pick([`-${own()}`, builtin('abs', own)])],
    [isInteger && 1, () => `${own()} - ${own()} * ${other()} % 7 + ${own()} / 3 * 2`],
    [isInteger && 1, () => `${own()} ${random.pick(['<<', '>>'])} ${amount()}`],
    [isInteger && 1, () => `${random.pick(['1', '3', '0x40000000'])}${suffix} ${random.pick(['<<', '>>'])} (${own('u32')} % 32)`],
    [isInteger && 1, () => `select(${random.between(0, 9)}${suffix}, ${random.pick(['1', '0x7fffffff'])}${suffix}, ${own('bool')})`],
    [isInteger && 1.5, () => `${type}(${own(random.pick(['i32', 'u32', 'bool', 'f32']))})`],
    [isInteger && 0.5, () => `bitcast<${type}>(${own(random.pick(['i32', 'u32']))})`],
    [isInteger && 0.5, () => `array(${other()}, ${own()})[${own('u32')} % 2]`],
    [type === 'i32' && 0.5, () => `LIST$[${own('u32')} % 2] / 2`],
    [(isWhole || type === 'bool') && 0.5, () => `select(${other()}, ${own()}, ${other('bool')})`],
    [type === 'bool' && 4, () => `(${both(['<', '<=', '>', '>=', '==', '!='], random.pick(['i32', 'u32', 'f32']))})`],
    [type === 'bool' && 3, () => both(['&&', '||', '&', '|', '==', '!='])],
    [type === 'bool' && 1, () => `!${own()}`],
    // Floats stay small multiples of a power of two, so that nothing rounds.
    [type === 'f32' && 3, () => both(['+', '-'])],
    [type === 'f32' && 2, () => `${random.pick(['floor', 'ceil', 'trunc'])}(${own()}) ${random.pick(['/ 2', '/ 4.0', '* 3', '% 4', '- 1'])}`],
    [type === 'f32' && 1, () => `(vec2(7, 9) / 2 * ${own()}).y`],
    [!isInteger && ELEMENTS[type] && 2, () => `${type}(${other(scalar)}, ${own(scalar)})`],
    [STRUCTS[type] && 2, () => built(random, type, (part) => any(scope, part, depth - 1))],
  );
  if (composite) return composite;
  if (type === 'f32') return `f32(${bracketed(running(scope, 'i32', 0))} % 16)`;
  return type === 'bool' ? (place(scope, type)?.text ?? `(${running(scope, 'u32', 0)} > 4)`) : place(scope, type).text;
}
