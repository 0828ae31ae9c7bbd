// Draws functions, callbacks and calls. A function sees only those declared before it, so nothing recurses.
import { braces } from '../common/text.mjs';
import { bounded, index, update, value } from './expressions.mjs';
import { fresh } from './objects.mjs';
import { findPlace, isUsable, readable } from './places.mjs';
import { statements } from './statements.mjs';
import { CALLBACK, ELEMENTS, MAYBE_NUM, isObject } from './types.mjs';

export function drawSignature(scope, name, result) {
  const { random, program } = scope;
  const parameters = random.several(0, 2, () => random.oneOf(
    [3, () => 'f32'],
    [1, () => 'i32'],
    [6, () => random.pick(program.objectTypes)],
    [0.7, () => CALLBACK],
  ));
  // Two parameters of one type let a call reach one object by two routes.
  if (isObject(parameters[0]) && random.chance(0.4)) parameters.push(parameters[0]);
  const required = parameters.length;
  if (random.chance(0.4)) parameters.push(...random.several(1, 3, () => random.pick(['f32', 'f32', MAYBE_NUM])));
  result ??= random.pick(['f32', 'f32', 'f32', 'f32', 'void', 'void', 'i32', 'bool', MAYBE_NUM, 'Pt', 'Pt']);
  return { name, parameters, required, result };
}

/** A default value, which mostly reads one of the `earlier` parameters. */
function defaultValue(scope, earlier) {
  const { random } = scope;
  const other = bounded(scope, random.between(0, 1));
  const read = random.chance(0.7) && readable(scope.block({ variables: earlier }), 'f32', 0);
  return read ? `${read} + ${other}` : other;
}

function declareParameter(scope, type, optional, earlier) {
  if (type === CALLBACK) {
    const name = scope.newName('fn');
    scope.functions.push({ name, parameters: ['f32'], required: 1, result: 'f32' });
    return `${name}: ${type}`;
  }
  if (type === MAYBE_NUM) return `${scope.declare('a', type)}?: f32`;
  const initial = optional ? ` = ${defaultValue(scope, earlier)}` : '';
  return `${scope.declare('a', type, { mutable: true, shared: true })}: ${type}${initial}`;
}

/** A function's text. `head` spells the line before the brace from `(parameters): result`. */
export function define(outer, { parameters, required, result }, head, tail = '') {
  const scope = outer.body(result);
  const captured = scope.variables.length;
  const list = parameters.map((type, at) =>
    declareParameter(scope, type, at >= required, scope.variables.slice(captured)));
  const body = statements(scope, 1, 3);
  if (result !== 'void') body.push(`return ${returned(scope)};`);
  return braces(head(`(${list.join(', ')}): ${result}`), body, tail);
}

export const returned = (scope) => (scope.result === 'this' ? 'this' : value(scope, scope.result, 1));

/** A function written in a call. An `i32` parameter is an array method's index. */
export function callback(outer, types, result, depth) {
  const scope = outer.body(null);
  const list = types.map((type) => scope.declare('e', type, { inRange: type === 'i32', shared: true })).join(', ');
  if (result === 'void') return `(${list}) => { ${update(scope, depth)}; }`;
  const typed = `(${list}): ${result}`;
  if (scope.random.chance(0.4)) return `${typed} => { ${update(scope, depth)}; return ${value(scope, result, 0)}; }`;
  // The sum keeps the body from being an assignment, which would make the arrow return nothing.
  if (result === 'f32') return `(${list}) => ${bounded(scope, depth)} + ${bounded(scope, 0)}`;
  return `${typed} => (${value(scope, result, result === 'bool' ? depth : 0)})`;
}

function argument(scope, type, depth, earlier) {
  const { random } = scope;
  if (type === CALLBACK) {
    const fits = ({ parameters, result, classes }) => !classes && result === 'f32' && String(parameters) === 'f32';
    const named = random.pick(scope.functions.filter((callee) => fits(callee) && !callee.name.includes('.')));
    return (random.chance(0.4) && named?.name) || callback(scope, ['f32'], 'f32', depth);
  }
  if (!isObject(type)) return value(scope, type === MAYBE_NUM ? 'f32' : type, depth);
  const twin = earlier.get(type);
  // Repeats an earlier argument, or takes an element of the same array, which may be the same one.
  if (twin && random.chance(0.4)) {
    return ELEMENTS[twin.root.type] === type ? `${twin.root.name}[${index(scope, 0)}]` : twin.text;
  }
  const place = random.chance(0.9) && findPlace(scope, type, depth, isUsable);
  if (!place) return fresh(scope, type, 0);
  earlier.set(type, place);
  return place.text;
}

function argumentList(scope, { parameters, required }, depth, earlier = new Map()) {
  const { random } = scope;
  const given = parameters.slice(0, random.between(required, parameters.length));
  const skips = (at) => at >= required && random.chance(at < given.length - 1 ? 0.6 : 0.15);
  const list = given.map((type, at) =>
    (skips(at) ? 'undefined' : argument(scope, type, depth + random.between(-1, 0), earlier)));
  return `(${list.join(', ')})`;
}

function invoke(scope, callee, depth) {
  if (!callee.classes) return callee.name + argumentList(scope, callee, depth);
  const type = scope.random.pick(callee.classes);
  const receiver = findPlace(scope, type, depth);
  if (!receiver) return undefined;
  const earlier = new Map(receiver.root.receiver ? [] : [[type, receiver]]);
  return `${receiver.text}.${callee.name}${argumentList(scope, callee, depth, earlier)}`;
}

/** A call that gives `result`, if some function in scope does. */
export function call(scope, result, depth) {
  const callee = scope.random.pick(scope.functions.filter((candidate) => candidate.result === result));
  return callee && invoke(scope, callee, depth);
}

/** A call to stand as a statement. One that gives `this` goes on as a chain. */
export function callForEffect(scope) {
  const { random } = scope;
  const callee = random.pick(random.chance(0.5) ? scope.functions.slice(-2) : scope.functions);
  let text = callee && invoke(scope, callee, 1);
  let last = callee;
  for (let links = 0; text && last.result === 'this' && links < 2; links++) {
    last = random.pick(scope.functions.filter(({ classes }) => classes));
    text += `.${last.name}${argumentList(scope, last, 1)}`;
  }
  return text;
}
