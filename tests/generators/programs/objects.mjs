// Draws expressions of object type: new objects, copies, and objects that already live somewhere.
import { arrayMethod, bounded, condition, value } from './expressions.mjs';
import { call } from './functions.mjs';
import { readable } from './places.mjs';
import { ELEMENTS, GRID, LENGTH, MAYBE_NUM, NUMS, PAIR, PTS, SEGS } from './types.mjs';

const CLONEABLE = ['Pt', 'Seg', NUMS, PTS, SEGS, GRID, PAIR];

/** An object to be stored or returned. It is a new one, unless the program dares to share. */
export const object = (scope, type, depth) =>
  (scope.dares() && sharing(scope, type, depth)) || fresh(scope, type, depth);

/** An object that nothing else holds, though a daring program may share a part of it. */
export function fresh(scope, type, depth) {
  return scope.random.oneOf(
    [5, () => build(scope, type, depth)],
    [2, () => copy(scope, type, depth)],
    [depth > 0 && 3, () => call(scope, type, depth - 1)],
    [depth > 0 && 0.4, () => `(${condition(scope, 0)} ? ${fresh(scope, type, 0)} : ${fresh(scope, type, depth - 1)})`],
    [depth > 0 && (type === NUMS || type === PTS) && 2, () => arrayMethod(scope, 'map', ELEMENTS[type], depth - 1)],
  );
}

/** An object that already has a home, or a shallow copy that holds some. */
export function sharing(scope, type, depth) {
  const first = readable(scope, type, depth);
  if (!first) return undefined;
  const second = () => (scope.random.chance(0.7) ? readable(scope, type, depth) : fresh(scope, type, 0));
  return scope.random.oneOf(
    [3, () => first],
    [2, () => `(${condition(scope, depth)} ? ${first} : ${second()})`],
    [1, () => `choose<${type}>(${condition(scope, depth)}, ${first}, ${second()})`],
    [type === 'Seg' && 2, () => `{ ...${first}, w: ${bounded(scope, depth)} }`],
    [type in ELEMENTS && 2, () => scope.random.pick([`${first}.slice()`, `[...${first}]`])],
  );
}

function copy(scope, type, depth) {
  const source = CLONEABLE.includes(type) && readable(scope, type, depth);
  return source && scope.random.oneOf(
    [1, () => `structuredClone(${source})`],
    [type === 'Pt' && 1, () => `{ ...${source} }`],
    [type === 'Pt' && 1, () => `{ ...${source}, y: ${bounded(scope, depth)} }`],
    [type === 'Pt' && 1, () => `{ y: ${bounded(scope, depth)}, ...${source} }`],
    [type === NUMS && 2, () => scope.random.pick([`${source}.slice()`, `[...${source}]`])],
  );
}

function build(scope, type, depth) {
  const { random } = scope;
  const part = (partType) => value(scope, partType, depth - random.between(0, 1));
  if (type in ELEMENTS) {
    const element = () => value(scope, ELEMENTS[type], type === NUMS ? depth : 0);
    return `[${random.several(LENGTH, LENGTH, element).join(', ')}]`;
  }
  switch (type) {
    case 'Pt':
      // Fields are evaluated as written, not as declared.
      return `{ ${random.pick([['x', 'y'], ['y', 'x']]).map((name) => `${name}: ${part('f32')}`).join(', ')} }`;
    case 'Seg': {
      const tag = random.chance(0.4) ? `, tag: ${value(scope, MAYBE_NUM, 0)}` : '';
      return `{ w: ${part('f32')}, at: ${part('Pt')}, ns: ${value(scope, NUMS, 0)}${tag} }`;
    }
    case PAIR:
      return `[${part('f32')}, ${part('Pt')}]`;
    case 'Acc':
    case 'Sub':
      return `new ${type}(${random.several(1, 2, () => part('f32')).join(', ')})`;
    default:
      return `new ${type}(${part(type.slice('Box<'.length, -1))})`;
  }
}
