// Draws the statements that test the identity of objects: naming, replacing, swapping and sharing.
import { braces } from '../common/text.mjs';
import { bounded, condition, index } from './expressions.mjs';
import { fresh, object, sharing } from './objects.mjs';
import { findPlace, isAssignable, mayReplace, nameable, writable } from './places.mjs';
import { ELEMENTS, INDEX, MAYBE_NUM, MAYBE_PT, NUMS, PAIR, PTS, isObject, partsOf } from './types.mjs';

const someType = ({ random, program }) => random.pick(['Pt', 'Pt', NUMS, ...program.objectTypes]);

/** Statements, on one line, that write all of the value `text` to `out`. */
export function dump(scope, text, type) {
  if (type === 'f32') return `emit(${text});`;
  if (type === 'i32') return `emit(f32(${text}));`;
  if (type === 'bool') return `emit(${text} ? 1. : 0.);`;
  if (type === MAYBE_NUM) return `emit(${text} ?? -99.);`;
  if (type === MAYBE_PT) return `emit(${text}?.x ?? -99.); emit(${text}?.y ?? -99.);`;
  return partsOf(type).map(([step, part]) => {
    if (step !== INDEX) return dump(scope, text + step, part);
    const element = scope.newName('d');
    return `for (const ${element} of ${text}) { ${dump(scope, element, part)} }`;
  }).join(' ');
}

export function secondName(scope) {
  const type = someType(scope);
  const source = nameable(scope, type, 1);
  if (!source) return undefined;
  const mutable = scope.random.chance(0.25);
  const name = scope.declare('r', type, { owner: source.owner, mutable });
  return [`${mutable ? 'let' : 'const'} ${name} = ${source.text};`];
}

export function destructure(scope) {
  const type = scope.random.pick(['Pt', 'Seg', PAIR, NUMS, PTS]);
  const source = nameable(scope, type, 1);
  if (!source) return undefined;
  const mutable = scope.random.chance(0.3);
  const bind = (part) => scope.declare('r', part, { mutable, owner: isObject(part) ? source.owner : undefined });
  const pattern = {
    Pt: () => `{ y: ${bind('f32')}, x: ${bind('f32')} }`,
    Seg: () => `{ at: ${scope.random.chance(0.7) ? bind('Pt') : `{ x: ${bind('f32')} }`}, ns: ${bind(NUMS)} }`,
    [PAIR]: () => `[${bind('f32')}, ${bind('Pt')}]`,
    [NUMS]: () => `[${bind('f32')}, , ${bind('f32')}]`,
    [PTS]: () => `[, ${bind('Pt')}, { y: ${bind('f32')} }]`,
  }[type]();
  return [`${mutable ? 'let' : 'const'} ${pattern} = ${source.text};`];
}

// A module variable is left out when whole, because the oracle cannot watch stores into one.
function replaceable(scope, type, depth) {
  const allowed = mayReplace(scope);
  const accept = (root, whole) => isAssignable(root, whole) && !(whole && root.module) && allowed(root);
  return findPlace(scope, type, depth, accept)?.text;
}

export function replace(scope) {
  const type = someType(scope);
  const target = replaceable(scope, type, 1);
  return target && [`${target} = ${object(scope, type, 1)};`];
}

/** Points a second name or a parameter at a new object, which spares the old one. */
export function rebind(scope) {
  const found = scope.variable(({ type, mutable, owner, shared, module }) =>
    isObject(type) && mutable && !module && (owner || shared));
  return found && [`${found.name} = ${fresh(scope, found.type, 1)};`];
}

export function swap(scope) {
  const { random } = scope;
  const arrayType = random.pick([PTS, ...scope.program.objectTypes.filter((type) => type in ELEMENTS)]);
  const array = findPlace(scope, arrayType, 0, mayReplace(scope))?.text;
  const type = array ? ELEMENTS[arrayType] : 'Pt';
  const setup = [];
  const element = () => {
    if (random.chance(0.25)) return `${array}[${index(scope, 0)}]`;
    const initial = index(scope, 1);
    const name = scope.declare('k', 'i32', { inRange: true });
    setup.push(`const ${name}: i32 = ${initial};`);
    return `${array}[${name}]`;
  };
  const side = () => ((!array || random.chance(0.15)) && replaceable(scope, type, 0)) || (array && element());
  const [left, right, held] = [side(), side(), scope.newName('t')];
  return left && right && [...setup, random.oneOf(
    [2, () => `const ${held} = ${left}; ${left} = ${right}; ${right} = ${held};`],
    [2, () => `[${left}, ${right}] = [${right}, ${left}];`],
    [array && 1, () => `exchange(${array}, ${index(scope, 1)}, ${index(scope, 1)});`],
  )];
}

export function assignTuple(scope) {
  const [left, right] = [writable(scope, 'f32', 1), writable(scope, 'f32', 1)];
  return [`[${left}, ${right}] = [${bounded(scope, 1)}, ${bounded(scope, 1)}];`];
}

/** Forms that are legal as they stand, because one of the names is dead or idle when the other is written. */
export function briefSharing(scope) {
  const type = someType(scope);
  const name = scope.newName('t');
  const write = () => {
    const own = scope.block({ variables: [{ name, type }] });
    return `${writable(own, 'f32', 0)} += ${bounded(scope, 1)};`;
  };
  const through = (place, lines) => place && braces('', lines(place));
  return scope.random.oneOf(
    [2, () => through(sharing(scope, type, 1), (source) => [
      `const ${name}: ${type} = ${source};`,
      dump(scope, name, type),
    ])],
    [2, () => through(replaceable(scope, type, 0), (target) => [
      `const ${name}: ${type} = ${fresh(scope, type, 1)};`,
      write(),
      `if (${condition(scope, 0)}) ${target} = ${name};`,
    ])],
    [2, () => through(replaceable(scope, type, 0), (target) => [
      `const ${name} = ${target};`,
      `${target} = ${fresh(scope, type, scope.dares() ? 1 : 0)};`,
      dump(scope, name, type),
    ])],
    [1, () => through(replaceable(scope, type, 0), (target) => [
      `const ${name} = ${target};`,
      write(),
      `${target} = ${name};`,
    ])],
  );
}
