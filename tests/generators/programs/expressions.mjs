// Draws expressions of number and boolean type. `depth` bounds their nesting; at zero they have no effects.
import { call, callback } from './functions.mjs';
import { object, sharing } from './objects.mjs';
import { orderedNumber } from './order.mjs';
import { findPlace, readable, writable } from './places.mjs';
import { ELEMENTS, LENGTH, MAYBE_NUM, MAYBE_PT, NUMS, isObject } from './types.mjs';

/** A number for an `f32` position. With no point, it has to take its type from there. */
export const literal = ({ random }) =>
  random.between(1, 9) + (random.chance(0.08) ? '.5' : random.pick(['', '.']));

/** A value of any type, to be stored or returned. */
export function value(scope, type, depth) {
  if (isObject(type)) return object(scope, type, depth);
  if (type === MAYBE_NUM || type === MAYBE_PT) {
    return `${condition(scope, 0)} ? ${value(scope, type.split(' ')[0], depth)} : undefined`;
  }
  return { f32: bounded, i32: integer, bool: condition }[type](scope, depth);
}

/** A number that stays small in loops. The modulus is a power of two, since a GPU's `%` divides. */
export function bounded(scope, depth) {
  const text = number(scope, depth);
  return text.includes(' ') && (text.includes('*') || scope.random.chance(0.3)) ? `${text} % 32.` : text;
}

/** An `f32` expression that can stand as any operand. */
export function number(scope, depth) {
  const { random } = scope;
  if (depth <= 0) {
    return random.oneOf(
      [1.5, () => literal(scope)],
      [1, () => `src[${random.between(0, 3)}]`],
      [8, () => readable(scope, 'f32', 0)],
      [0.7, () => `f32(${integer(scope, 0)})`],
    );
  }
  const operand = () => number(scope, depth - 1);
  return random.oneOf(
    [3, () => number(scope, 0)],
    [1, () => readable(scope, 'f32', depth)],
    [6, () => `(${operand()} ${random.pick(['+', '+', '-', '-', '*'])} ${operand()})`],
    [0.2, () => `(-(${operand()}))`],
    [0.5, () => `Math.${random.pick(['min', 'max'])}(${random.several(2, 3, operand).join(', ')})`],
    [0.3, () => `Math.${random.pick(['abs', 'floor', 'round', 'trunc'])}(${operand()} * 0.5)`],
    [1, () => `(${condition(scope, depth - 1)} ? ${operand()} : ${operand()})`],
    [3, () => `(${update(scope, depth - 1)})`],
    [6, () => call(scope, 'f32', depth - 1)],
    [3, () => orderedNumber(scope, depth - 1)],
    [0.2, () => `twice(${operand()})`],
    [0.2, () => `choose(${condition(scope, depth - 1)}, ${operand()}, ${operand()})`],
    [1, () => accessor(scope, depth - 1)],
    [1.5, () => fallback(scope, depth - 1)],
    [0.8, () => fold(scope, depth - 1)],
    [0.5, () => partOfTemporary(scope, depth - 1)],
  );
}

/** An assignment, increment or decrement of a number. */
export function update(scope, depth) {
  const { random } = scope;
  const target = (random.chance(0.2) && accessor(scope, depth)) || writable(scope, 'f32', depth);
  return random.oneOf(
    [5, () => `${target} ${random.pick(['=', '+=', '+=', '-='])} ${bounded(scope, depth)}`],
    [0.4, () => `${target} ${random.pick(['*= 2.', '*= -1.', '%= 8.'])}`],
    [1.5, () => `${target}${random.pick(['++', '--'])}`],
    [1, () => `${random.pick(['++', '--'])}${target}`],
  );
}

function accessor(scope, depth) {
  const classes = scope.program.withAccessor;
  const place = classes.length > 0 && findPlace(scope, scope.random.pick(classes), depth);
  return place && `${place.text}.level`;
}

function fallback(scope, depth) {
  const point = () => {
    const place = readable(scope, MAYBE_PT, depth);
    return place && `${place}?.${scope.random.pick(['x', 'y'])}`;
  };
  const optional = scope.random.oneOf(
    [2, () => readable(scope, MAYBE_NUM, depth)],
    [2, point],
    [2, () => call(scope, MAYBE_NUM, depth)],
  );
  return optional && `(${optional} ?? ${number(scope, depth)})`;
}

/** Calls `method` on some array, with a callback that takes the `leading` types before the element. */
export function arrayMethod(scope, method, result, depth, leading = [], rest = '') {
  const [type, element] = scope.random.pick([[NUMS, 'f32'], ...Object.entries(ELEMENTS)]);
  const array = readable(scope, type, depth);
  const types = [...leading, element, ...(scope.random.chance(0.4) ? ['i32'] : [])];
  return array && `${array}.${method}(${callback(scope, types, result, depth)}${rest})`;
}

const fold = (scope, depth) =>
  arrayMethod(scope, scope.random.pick(['reduce', 'reduceRight']), 'f32', depth, ['f32'], `, ${number(scope, depth)}`);

// An object that is read at once and dropped may be shared freely.
function partOfTemporary(scope, depth) {
  const point = sharing(scope, 'Pt', depth);
  return point && `${point}.${scope.random.pick(['x', 'y'])}`;
}

/** An `i32` that is never negative, so that `% LENGTH` makes it an index. */
export function integer(scope, depth) {
  const { random } = scope;
  const counter = depth > 0 && scope.variable(({ type, mutable }) => type === 'i32' && mutable)?.name;
  const search = () => {
    const found = arrayMethod(scope, random.pick(['findIndex', 'findLastIndex']), 'bool', depth - 1);
    return found && `(${found} + 1)`;
  };
  const flag = () => `(${condition(scope, depth)} ? 1 : 0)`;
  return random.oneOf(
    [2, () => `pick[${random.between(0, 3)}]`],
    [3, () => readable(scope, 'i32', 0)],
    [counter && 3, () => random.pick([`${counter}++`, `++${counter}`, `(${counter} += 2)`])],
    [counter && 1, () => `(${counter} = ${integer(scope, depth - 1)})`],
    [depth > 0 && 1, () => `(${integer(scope, depth - 1)} ${random.pick(['+', '^', '|'])} ${integer(scope, depth)})`],
    [depth > 0 && 0.5, () => `i32(Math.abs(${number(scope, depth - 1)}))`],
    [depth > 0 && 2, () => call(scope, 'i32', depth - 1)],
    [depth > 0 && 0.3, search],
    [counter && 1, () => `((${counter}++ % 2 === 0 ? 1 : 0) + ${counter})`],
    [depth > 0 && 0.3, () => `(${flag()} + ${integer(scope, 0)})`],
    [depth > 0 && 0.3, () => `max(${flag()}, ${integer(scope, 0)})`],
  );
}

export function index(scope, depth) {
  const { random } = scope;
  return random.oneOf(
    [2, () => String(random.between(0, LENGTH - 1))],
    [3, () => `pick[${random.between(0, 3)}]`],
    [4, () => scope.variable(({ inRange }) => inRange)?.name],
    [depth > 0 ? 5 : 1.5, () => `${integer(scope, depth)} % ${LENGTH}`],
    [depth > 0 && 0.7, () => `${condition(scope, depth)} ? 1 : 0`],
  );
}

export function condition(scope, depth) {
  const { random } = scope;
  const compare = (left, right) => `${left} ${random.pick(['<', '<', '>', '>', '<=', '>=', '!=='])} ${right}`;
  const operand = () => condition(scope, depth - random.between(0, 1));
  const contains = () => {
    const array = readable(scope, NUMS, depth);
    return array && `${array}.includes(${number(scope, depth)})`;
  };
  return random.oneOf(
    [6, () => compare(number(scope, depth), number(scope, depth - 1))],
    [2, () => `${integer(scope, depth)} % 2 === ${random.between(0, 1)}`],
    [1, () => readable(scope, 'bool', 0)],
    [depth > 0 && 2.5, () => `(${condition(scope, depth - 1)} ${random.pick(['&&', '||'])} ${operand()})`],
    [depth > 0 && 0.5, () => `!(${operand()})`],
    [depth > 0 && 2, () => call(scope, 'bool', depth - 1)],
    [depth > 0 && 0.7, () => arrayMethod(scope, random.pick(['some', 'every']), 'bool', depth - 1)],
    [depth > 0 && 0.2, contains],
  );
}
