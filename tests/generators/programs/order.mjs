// Draws code whose result depends on the order of evaluation: an effect, beside a read that can see it.
//
// The effect mostly sits in `effect() ? 1 : 0`. That has no type until its neighbours give it one, which tempts a
// checker to visit it after them.
import { braces } from '../common/text.mjs';
import { bounded, condition, index, literal, number, value } from './expressions.mjs';
import { call } from './functions.mjs';
import { fresh } from './objects.mjs';
import { findPlace, isAssignable, isUsable, mayReplace, readable, writable } from './places.mjs';
import { INDEX, LENGTH, MAYBE_NUM, NUMS, PAIR, PTS, SEGS, routes } from './types.mjs';

const SPREADABLE = ['Pt', NUMS, NUMS, PAIR, PTS];

/**
 * A hazard is an effect and what it changes:
 * - `change`: an assignment.
 * - `test`: a condition that makes that assignment, by comparing `result`.
 * - `seen`: a number that is different afterwards.
 * - `holder`: if there is one, the `{ text, type }` of an object that is different afterwards.
 */
const hazard = (scope, change, result, seen, holder) =>
  ({ change, test: `${result} ${scope.random.pick(['<', '>'])} ${literal(scope)}`, seen, holder });

/** The steps from an object of `type` to one of its numbers. */
function stepsToNumber(scope, type) {
  const route = scope.random.pick(routes(type, 'f32'));
  return route.map((step) => (step === INDEX ? `[${index(scope, 0)}]` : step)).join('');
}

function writeNumber(scope, place, holder) {
  const change = `${place} ${scope.random.pick(['=', '+=', '-='])} ${bounded(scope, 0)}`;
  return hazard(scope, change, `(${change})`, place, holder);
}

const writePart = (scope, holder) => writeNumber(scope, holder.text + stepsToNumber(scope, holder.type), holder);

/** Replaces `holder`, which is then read through `name`: the place itself, or a second name for the old object. */
function replaceObject(scope, { text, type }, name = text) {
  const change = `${text} = ${fresh(scope, type, 0)}`;
  const steps = stepsToNumber(scope, type);
  return hazard(scope, change, `(${change})${steps}`, name + steps, { text: name, type });
}

/** Sets or clears an optional that holds a `type` when present. */
function writeOptional(scope, place, type) {
  const { random } = scope;
  const change = `${place} = ${random.chance(0.6) ? 'undefined' : value(scope, type, 0)}`;
  const seen = {
    f32: `(${place} ?? -1)`,
    Pt: `(${place}?.x ?? -1)`,
    [NUMS]: random.pick([`f32(${place}?.length ?? 0)`, `(${place}?.length === undefined ? 1 : 0)`]),
  }[type];
  return { change, test: `(${change}) ${random.pick(['===', '!=='])} undefined`, seen };
}

/** A hazard on something that is in scope. */
function existingHazard(scope) {
  const { random } = scope;
  const type = random.pick(SPREADABLE);
  const holder = (accept) => {
    const place = findPlace(scope, type, 0, accept);
    return place && { text: place.text, type };
  };
  const allowed = mayReplace(scope);
  const isReplaceable = (root, whole) => isAssignable(root, whole) && !root.module && allowed(root);
  const on = (found, draw) => found && draw(scope, found);
  return random.oneOf(
    [2, () => on(writable(scope, 'f32', 0), writeNumber)],
    [3, () => on(holder(isUsable), writePart)],
    [0.5, () => on(holder(isReplaceable), replaceObject)],
    [1.5, () => on(writable(scope, MAYBE_NUM, 0), (_, place) => writeOptional(scope, place, 'f32'))],
  );
}

/** A number that spreads `holder` before or after the operand `first`. */
function spread(scope, first, { text, type }) {
  const { random } = scope;
  const bothWays = (item) => (random.chance(0.7) ? `${item}, ...${text}` : `...${text}, ${item}`);
  return random.oneOf(
    [type === 'Pt', () => `({ ${bothWays(`y: ${first}`)} }).${random.pick(['x', 'y'])}`],
    [type === NUMS && 2, () => `weigh(${bothWays(first)})`],
    [type === NUMS && 2, () => `[${bothWays(first)}][${index(scope, 0)}]`],
    [type === NUMS, () => `Math.${random.pick(['min', 'max'])}(${bothWays(first)})`],
    [type === PAIR, () => `weighPair(${first}, ...${text})`],
    // A spread shares the elements, so an effect on them may only come before it.
    [type === PTS, () => `[{ x: ${first}, y: 0 }, ...${text}][${index(scope, 0)}].${random.pick(['x', 'y'])}`],
  );
}

/** A number that evaluates the condition `test` and, usually after it, reads `seen` or `holder`. */
function beside(scope, { test, seen, holder }) {
  const { random } = scope;
  const flag = `(${test} ? ${random.between(1, 4)} : ${random.between(0, 4)})`;
  const negative = `-${flag}`;
  const first = random.oneOf([5, () => flag], [2, () => negative], [1, () => `(${flag} * 2 - 3)`]);
  const [left, right] = random.chance(0.85) ? [first, seen] : [seen, first];
  const either = () => condition(scope, 0);
  return random.oneOf(
    [4, () => `(${left} ${random.pick(['+', '-', '*'])} ${right})`],
    [2, () => `(${left} ${random.pick(['<', '>', '<=', '>=', '===', '!=='])} ${right} ? 1 : 0)`],
    [3, () => `${random.pick(['min', 'max', 'max', 'Math.min', 'Math.max'])}(${left}, ${right})`],
    // The bounds are always in order, since WGSL leaves the other case open.
    [1, () => random.pick([`clamp(${seen}, ${negative}, 20)`, `clamp(${first}, min(${seen}, 20), 20)`])],
    [1, () => `select(${left}, ${right}, ${either()})`],
    [1.5, () => `choose(${either()}, ${left}, ${right})`],
    [1, () => `new Both(${left}, ${right}).second`],
    [0.5, () => `vec2(${left}, ${right}).y`],
    [1.5, () => `[${left}, ${right}, ${seen}][${index(scope, 0)}]`],
    [holder && 10, () => spread(scope, random.chance(0.5) ? first : `f32(${test})`, holder)],
  );
}

/** An `f32` operand with an effect inside it. */
export function orderedNumber(scope, depth) {
  const throughCall = () => {
    const [test, type] = [call(scope, 'bool', depth), scope.random.pick(SPREADABLE)];
    const text = readable(scope, type, 0);
    return test && { test, seen: number(scope, 0), holder: text && { text, type } };
  };
  return beside(scope, scope.random.oneOf(
    [3, () => existingHazard(scope)],
    [2, throughCall],
    [1, () => ({ test: condition(scope, depth), seen: number(scope, depth) })],
  ));
}

/** A block with variables and closures of its own. Nothing else sees them, so they end no narrowing elsewhere. */
class Block {
  lines = [];

  constructor(outer) {
    // Any of its code may end up in a closure.
    this.scope = outer.body(null);
  }

  declare(keyword, initial, type) {
    const name = this.scope.newName('t');
    this.lines.push(`${keyword} ${name}${type ? `: ${type}` : ''} = ${initial};`);
    return name;
  }

  object(type) {
    return { text: this.declare('let', fresh(this.scope, type, 0), type), type };
  }

  /** An optional that is often narrowed from the start, by its initial value. */
  optional(type) {
    const { scope } = this;
    const present = value(scope, type, 0);
    const initial = scope.random.chance(0.5) ? present : `${condition(scope, 0)} ? ${present} : undefined`;
    return this.declare('let', initial, `${type} | undefined`);
  }

  /** The call of a new closure that runs `body`. */
  closure(result, body) {
    return `${this.declare('const', `(): ${result} => { ${body} }`)}()`;
  }

  /** A condition that has the hazard's effect, in a closure or in place. */
  trigger({ change, test }) {
    const { scope } = this;
    return scope.random.chance(0.7) ? this.closure('bool', `${change}; return ${condition(scope, 0)};`) : test;
  }
}

function effectBesideRead(block) {
  const { scope } = block;
  const { random } = scope;
  const newObject = () => block.object(random.pick(SPREADABLE));
  const underOldName = (holder) => replaceObject(scope, holder, block.declare('const', holder.text));
  const throughSharing = ({ text, type }) => {
    const shared = block.declare('const', `${condition(scope, 0)} ? ${text} : ${block.object(type).text}`);
    const steps = stepsToNumber(scope, type);
    return { ...writeNumber(scope, shared + steps, { text, type }), seen: text + steps };
  };
  const optional = (type) => writeOptional(scope, block.optional(type), type);
  const found = random.oneOf(
    [2, () => existingHazard(scope)],
    [1, () => writePart(scope, newObject())],
    [1, () => replaceObject(scope, newObject())],
    [3, () => underOldName(newObject())],
    [4, () => optional(random.pick(['f32', 'f32', 'Pt', NUMS]))],
    [scope.dares() && 2, () => throughSharing(newObject())],
  );
  return `emit(${beside(scope, { ...found, test: block.trigger(found) })}); emit(${found.seen});`;
}

/** A test that would narrow an optional, had its other side not written it. */
function narrowingPastWrite(block) {
  const { scope } = block;
  const type = scope.random.pick(['f32', 'f32', 'Pt']);
  const held = block.optional(type);
  const found = writeOptional(scope, held, type);
  const tested = type === 'Pt' ? `${held}?.x` : held;
  // Giving back the old value makes the two sides equal.
  const take = () => block.closure('f32', `const was = ${tested} ?? 0.5; ${found.change}; return was;`);
  const show = `emit(${found.seen});`;
  return scope.random.oneOf(
    [3, () => `if (${tested} === ${take()}) ${show}`],
    [1, () => `if (${tested} !== ${take()}) emit(0); else ${show}`],
    [1, () => `if (${take()} === ${tested}) ${show}`],
    [1, () => `emit(${tested} === ${take()} ? ${found.seen} : 0);`],
    [1, () => `if (${held} !== undefined && ${block.trigger(found)}) ${show}`],
  );
}

/** A test of one element, and then a read of another by the same spelling. */
function narrowingPastNewIndex(block) {
  const { scope } = block;
  const { random } = scope;
  const segments = readable(scope, SEGS, 0) ?? block.object(SEGS).text;
  const at = block.declare('let', random.between(0, LENGTH - 1), random.chance(0.5) && 'i32');
  const tag = `${segments}[${at}].tag`;
  const change = `${at} = (${at} + 1) % ${LENGTH}`;
  const move = block.trigger({ change, test: `(${change}) > 0` });
  return `${tag} = ${bounded(scope, 0)}; ${random.pick([
    `if (${tag} !== undefined) { ${change}; emit(${tag} ?? 0); }`,
    `if (${tag} !== undefined) emit((${move} ? 1 : 2) + (${tag} ?? 0));`,
    `if (${tag} !== undefined && ${move}) emit(${tag} ?? 0);`,
  ])}`;
}

/** The target's object is found before the right side replaces it, so the new object is not written. */
function assignmentPastReplacement(block) {
  const { scope } = block;
  const { text } = block.object('Seg');
  const change = `${text} = ${fresh(scope, 'Seg', 0)}`;
  const right = scope.random.chance(0.5) ? block.closure('f32', `${change}; return 7;`) : `(${change}).w`;
  return `emit(${text}.tag ??= ${right}); emit(${text}.tag ?? -1);`;
}

/** Each element is read just before it is assigned, so it sees the earlier assignments. */
function patternIntoSource(block) {
  const { scope } = block;
  const numbers = readable(scope, NUMS, 0) ?? block.object(NUMS).text;
  const targets = scope.random.several(2, LENGTH, () => `${numbers}[${index(scope, 0)}]`);
  return `[${targets.join(', ')}] = ${numbers}; emit(weigh(0, ...${numbers}));`;
}

/** `x = f() ?? y`, where the compiler has `f` store into `x`. `f` may also read and write `x`, and `y` may be `x`. */
function searchIntoTarget(block) {
  const { scope } = block;
  const { random } = scope;
  const point = () => fresh(scope, 'Pt', 0);
  const held = block.optional('Pt');
  const target = random.oneOf(
    [3, () => held],
    [1, () => block.object('Pt').text],
    [1, () => `${block.object(PTS).text}[${index(scope, 0)}]`],
  );
  const read = (axis) => (target === held ? `(${held}?.${axis} ?? -1)` : `${target}.${axis}`);
  const swapped = `{ x: ${read('y')}, y: ${read('x')} + 1 }`;
  const search = (found) => {
    const change = random.chance(0.4) ? `${target} = ${point()};` : '';
    return block.closure('Pt | undefined', random.pick([
      `${change} return ${condition(scope, 0)} ? ${found} : undefined;`,
      `if (${condition(scope, 0)}) return undefined; ${change} return ${found};`,
      `${change} for (let n = 0; n < 2; n++) if (${condition(scope, 0)}) return ${found};`,
    ]));
  };
  const call = search(random.chance(0.3) ? search(swapped) : swapped);
  return `${target} = ${call} ?? ${random.chance(0.6) ? target : swapped}; emit(${read('x')}); emit(${read('y')});`;
}

export function orderedStatement(scope) {
  const block = new Block(scope);
  const last = scope.random.oneOf(
    [10, () => effectBesideRead(block)],
    [2, () => narrowingPastWrite(block)],
    [1, () => narrowingPastNewIndex(block)],
    // The rules on objects may refuse this one.
    [scope.dares() && 15, () => assignmentPastReplacement(block)],
    [1, () => patternIntoSource(block)],
    [2, () => searchIntoTarget(block)],
  );
  return braces('', [...block.lines, last]);
}
