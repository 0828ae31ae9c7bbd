// Draws statements, each as a list of lines.
import { braces, ifElse, indent } from '../common/text.mjs';
import { arrayMethod, bounded, condition, index, integer, literal, number, update, value } from './expressions.mjs';
import { callForEffect, callback, define, drawSignature, returned } from './functions.mjs';
import { assignTuple, briefSharing, destructure, dump, rebind, replace, secondName, swap } from './identity.mjs';
import { orderedStatement } from './order.mjs';
import { nameable, readable, writable } from './places.mjs';
import { ELEMENTS, LENGTH, MAYBE_NUM, MAYBE_PT, NUMS, PTS } from './types.mjs';

const DEEPEST = 4;

export const statements = (scope, fewest, most) => scope.random.several(fewest, most, () => statement(scope)).flat();

const block = (scope) => statements(scope.block(), 1, 2);
const line = (text) => text && [`${text};`];

function statement(scope) {
  const { random } = scope;
  // Compound statements thin out with depth, which keeps programs short.
  const room = Math.max(0, DEEPEST - scope.nesting) ** 2 / (scope.inFunction ? 18 : 9);
  return random.oneOf(
    [6, () => line(update(scope, random.between(1, 2)))],
    [1.5, () => line(`emit(${bounded(scope, 2)})`)],
    [0.7, () => show(scope)],
    [2, () => local(scope)],
    [0.5, () => inferredLocal(scope)],
    [scope.inFunction ? 2 : 6, () => orderedStatement(scope)],
    [5, () => line(callForEffect(scope))],
    [1, () => line(iterate(scope))],
    [0.7, () => assignTuple(scope)],
    [1, () => assignOther(scope)],
    [3, () => secondName(scope)],
    [1, () => destructure(scope)],
    [2, () => replace(scope)],
    [0.5, () => rebind(scope)],
    [1.5, () => swap(scope)],
    [scope.loops.length > 0 && 5, () => [`if (${condition(scope, 1)}) ${jump(scope)};`]],
    [scope.result && 1.5, () => [`if (${condition(scope, 1)}) ${exit(scope)};`]],
    [1.5 * room, () => briefSharing(scope)],
    [2 * room, () => ifElse(`(${condition(scope, 2)})`, block(scope), random.chance(0.4) && block(scope))],
    [4 * room, () => loop(scope)],
    [1.2 * room, () => switchStatement(scope)],
    [2 * room, () => narrow(scope)],
    [2.5 * room, () => closure(scope)],
  );
}

export function local(scope, type) {
  const { random } = scope;
  type ??= random.pick(['f32', 'f32', 'i32', 'bool', MAYBE_NUM, MAYBE_PT, random.pick(scope.program.objectTypes)]);
  const initial = value(scope, type, 1);
  const mutable = random.chance(0.7);
  return [`${mutable ? 'let' : 'const'} ${scope.declare('v', type, { mutable })}: ${type} = ${initial};`];
}

/** A number with no annotation, which takes its type from its uses. */
const inferredLocal = (scope) => [`let ${scope.declare('v', 'f32', { mutable: true })} = ${literal(scope)};`];

function show(scope) {
  const found = scope.variable(({ module }) => !module);
  return found && [dump(scope, found.name, found.type)];
}

function assignOther(scope) {
  const type = scope.random.pick(['i32', 'bool', MAYBE_NUM, MAYBE_NUM, MAYBE_PT]);
  const target = writable(scope, type, 1);
  const [present, absent] = type.split(' | ');
  if (!target) return undefined;
  if (absent && scope.random.chance(0.5)) return [`${target} ??= ${value(scope, present, 1)};`];
  return [`${target} = ${value(scope, type, 1)};`];
}

function iterate(scope) {
  const on = (type, spell) => {
    const place = readable(scope, type, 1);
    return place && spell(place);
  };
  return scope.random.oneOf(
    [3, () => arrayMethod(scope, 'forEach', 'void', 1)],
    [1, () => on(PTS, (points) => `visit(${points}, ${callback(scope, ['Pt'], 'void', 1)})`)],
    [1, () => on(NUMS, (numbers) => `visit(${numbers}, ${callback(scope, ['f32'], 'void', 1)})`)],
    [3, () => on('Box<f32>', (box) => `${box}.update(${callback(scope, ['f32'], 'f32', 1)})`)],
  );
}

const exit = (scope) => (scope.result === 'void' ? 'return' : `return ${returned(scope)}`);

function jump(scope) {
  const word = scope.random.pick(['break', 'continue']);
  if (scope.random.chance(0.5)) return word;
  const target = scope.random.pick(scope.loops);
  target.used = true;
  return `${word} ${target.label}`;
}

// Only its header writes a loop's counter, so every loop ends.
function loop(outer) {
  const { random } = outer;
  const target = { label: outer.newName('loop'), used: false };
  const scope = outer.block({ loops: [...outer.loops, target] });
  const body = () => statements(scope, 1, 3);
  const label = () => (target.used ? `${target.label}: ` : '');
  const also = () => (random.chance(0.4) ? ` && ${condition(outer, 1)}` : '');
  const counted = (head) => {
    const name = scope.declare('j', 'i32', { inRange: true });
    const lines = body();
    return braces(`${label()}for (${head(name)})`, lines);
  };
  const withCounter = (spell) => {
    const name = scope.declare('n', 'i32');
    return [`let ${name}: i32 = 0;`, ...spell(name, body())];
  };
  const overElements = () => {
    const type = random.pick([PTS, NUMS, ...scope.program.objectTypes.filter((name) => name in ELEMENTS)]);
    const array = nameable(outer, type, 1);
    if (!array) return undefined;
    const name = scope.declare('e', ELEMENTS[type], { owner: array.owner });
    const lines = body();
    return braces(`${label()}for (const ${name} of ${array.text})`, lines);
  };
  return random.oneOf(
    [2, () => counted((i) => `let ${i} = 0; ${i} < ${LENGTH}${also()}; ${i}++`)],
    [1, () => counted((i) => `let ${i}: i32 = ${index(outer, 1)}; ${i} >= 0; ${i}--`)],
    [1, () => counted((i) => `let ${i} = 0; ${i} <= pick[${random.between(0, 3)}]; ${i}++, ${update(outer, 1)}`)],
    [3, overElements],
    [1, () => withCounter((n, lines) => braces(`${label()}while (${n}++ < ${LENGTH}${also()})`, lines))],
    [1, () => withCounter((n, lines) => braces(`${label()}do`, lines, ` while (++${n} < ${LENGTH}${also()});`))],
    [0.7, () => withCounter((n, lines) => {
      const head = random.pick(['while (true)', 'for (;;)']);
      return braces(label() + head, [`if (++${n} > ${LENGTH}) break;`, ...lines]);
    })],
  );
}

function switchStatement(scope) {
  const { random } = scope;
  const selector = `${integer(scope, 1)} % 4`;
  const labels = random.several(2, 3, (at) => `case ${at}:`);
  if (random.chance(0.7)) labels.splice(random.between(0, labels.length), 0, 'default:');
  const clauses = labels.flatMap((label) => {
    if (random.chance(0.15)) return [label];
    const lines = statements(scope.block({ nesting: scope.nesting + 2 }), 1, 1);
    const end = random.oneOf(
      [3, () => ['break;']],
      [2, () => []],
      [1, () => [`if (${condition(scope, 1)}) break;`]],
      [scope.loops.length > 0 && 1, () => [`${jump(scope)};`]],
    );
    const all = [...lines, ...end];
    return lines.length === 1 ? [`${label} { ${all.join(' ')} }`] : braces(label, all);
  });
  return [`switch (${selector}) {`, ...indent(clauses), '}'];
}

function narrow(outer) {
  const { random } = outer;
  const found = outer.variable(({ type }) => type === MAYBE_NUM || type === MAYBE_PT);
  if (!found) return undefined;
  const present = { name: found.name, type: found.type.split(' ')[0], narrowed: found.mutable, owner: found };
  const others = outer.variables.filter((variable) => variable !== found);
  const scope = outer.block({ variables: [...others, present] });
  const test = random.pick(['!== undefined', '!= null']);
  const also = random.chance(0.3) ? ` && ${number(scope, 0)} < ${number(scope, 1)}` : '';
  const lines = [...statements(scope, 1, 2), dump(scope, present.name, present.type)];
  const otherwise = random.chance(0.3) && block(outer.block({ variables: others }));
  return ifElse(`(${found.name} ${test}${also})`, lines, otherwise);
}

function closure(scope) {
  const signature = drawSignature(scope, scope.newName('fn'));
  const { name } = signature;
  // A `function` has its own `this`.
  const arrow = scope.variables.some(({ receiver }) => receiver) || scope.random.chance(0.75);
  const lines = arrow
    ? define(scope, signature, (rest) => `const ${name} = ${rest} =>`, ';')
    : define(scope, signature, (rest) => `function ${name}${rest}`);
  scope.functions.push(signature);
  return [...lines, ...(line(callForEffect(scope)) ?? [])];
}
