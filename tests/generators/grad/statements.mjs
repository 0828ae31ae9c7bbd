// Statements, and the bodies of functions. Only a statement has an effect, so the order within one does not matter.
import { braces, ifElse } from '../common/text.mjs';
import { partsOf, scalarsIn } from './case.mjs';
import { VALUES } from './expressions.mjs';
import { objectStatement } from './objects.mjs';

const OBJECTS = ['Probe', 'Rig', 'array<f32, 3>', 'array<Probe, 2>'];

function declaration(scope) {
  const { random } = scope;
  const type = random.pick(random.chance(0.7) ? VALUES : OBJECTS);
  const [value, isLet] = [scope.value(type), VALUES.includes(type) && random.chance(0.75)];
  return [`${isLet ? 'let' : 'const'} ${scope.declare(type, isLet || OBJECTS.includes(type))}: ${type} = ${value};`];
}

function assignment(scope) {
  const { random } = scope;
  const type = random.pick(VALUES);
  const place = scope.place(type, { toWrite: true });
  if (!place) return undefined;
  const lines = random.oneOf(
    [4, () => [`${place} ${random.pick(['=', '+=', '-=', '*='])} ${scope.value(type)};`]],
    [1, () => [`${place} = ${place} * ${place};`]],
    [1, () => [`${place} /= 1.5 + ${scope.value('f32', 1)} ** 2;`]],
    [type === 'vec3' && 2, () => [`${place}.zx ${random.pick(['=', '*='])} ${place}.xy + ${scope.value('vec2', 1)};`]],
  );
  return [...lines, ...scope.keep(lines[0].split(' ')[0])];
}

function loop(scope, depth) {
  const { random } = scope;
  const inner = scope.inner({ isInLoop: true });
  const list = random.pick(scope.variables.filter(({ type }) => type.startsWith('array')));
  return random.oneOf(
    [
      3,
      () => {
        const i = inner.declare('f32', false, 'n');
        return braces(`for (let ${i} = 0; ${i} < ${random.between(2, 3)}; ${i}++)`, block(inner, depth));
      },
    ],
    // The count of trips follows a value.
    [
      2,
      () => {
        const [start, step] = [`sin(${scope.value('f32', 1)})`, `1.1 + cos(${scope.value('f32', 0)}) / 2`];
        const t = inner.declare('f32', false, 't');
        return braces(`for (let ${t}: f32 = ${start}; ${t} < 1.3; ${t} += ${step})`, block(inner, depth));
      },
    ],
    [
      list && 3,
      () => {
        const [[, type]] = partsOf(list.type);
        const item = inner.declare(type, list.isWritable && type === 'Probe');
        return braces(`for (const ${item} of ${list.name})`, block(inner, depth));
      },
    ],
  );
}

function choice(scope, depth) {
  const arm = (label, end) => [`${label}:`, ...braces('', block(scope.inner(), depth)), ...end];
  const mayFall = () => (scope.random.chance(0.7) ? ['break;'] : []);
  const selector = `i32(abs(${scope.place('f32') ?? scope.literal()}) * 2) % 3`;
  return braces(`switch (${selector})`, [
    ...arm('case 0', mayFall()),
    ...arm('case 1', mayFall()),
    ...arm('default', []),
  ]);
}

function closure(scope, depth) {
  const { random } = scope;
  const [name, type] = [scope.fresh('local'), random.pick(VALUES)];
  if (random.chance(0.5)) {
    const result = random.pick(VALUES);
    const inner = scope.pure(result);
    const lines = braces(
      `const ${name} = (${inner.declare(type, true)}: ${type}): ${result} =>`,
      body(inner, depth, 1),
      ';',
    );
    scope.functions.push({ call: name, parameters: [type], result });
    return lines;
  }
  // This one writes what it captures.
  const inner = scope.inner({ result: undefined, isInLoop: false });
  const lines = braces(`const ${name} = (${inner.declare(type, false)}: ${type}) =>`, block(inner, 0), ';');
  const write = (at) => [`${name}(${at.value(type, 1)});`];
  scope.effects.push({ write });
  return [...lines, ...write(scope)];
}

function optional(scope, depth) {
  const { random } = scope;
  const [name, type] = [scope.fresh('maybe'), random.pick(['f32', 'vec3', 'Probe'])];
  const first = `const ${name}: ${type} | undefined = ${scope.condition()} ? ${scope.value(type, 1)} : undefined;`;
  const inner = scope.inner();
  inner.variables.push({ name, type });
  const present = braces(`if (${name} !== undefined)`, block(inner, depth));
  const [read, result] = type === 'Probe' ? [`${name}?.mass`, 'f32'] : [name, type];
  const fallback = scope.value(result, 0);
  return [first, ...present, `const ${scope.declare(result, false)} = ${read} ?? ${fallback};`];
}

function statement(scope, depth) {
  const { random } = scope;
  const inner = () => block(scope.inner(), depth - 1);
  return random.oneOf(
    [3, () => declaration(scope)],
    [6, () => assignment(scope)],
    [4, () => random.pick(scope.effects)?.write(scope)],
    [3, () => objectStatement(scope)],
    [scope.result && 0.5, () => [`if (${scope.condition()}) return ${scope.value(scope.result)};`]],
    [scope.isInLoop && 1.5, () => [`if (${scope.condition()}) ${random.pick(['break', 'continue'])};`]],
    [depth > 0 && 2, () => ifElse(`(${scope.condition()})`, inner(), random.chance(0.5) && inner())],
    [depth > 0 && 2, () => loop(scope, depth - 1)],
    [depth > 0 && 1, () => choice(scope, depth - 1)],
    [depth > 0 && 1.5, () => closure(scope, depth - 1)],
    [depth > 0 && 1, () => optional(scope, depth - 1)],
  );
}

/** It ends with a write where it can, so that its work shows. */
export function block(scope, depth) {
  return [...scope.random.several(0, 2, () => statement(scope, depth)).flat(), ...(assignment(scope) ?? [])];
}

/** Statements, and a `return` of the scope's `result` to which each new variable adds something. */
export function body(scope, depth, length) {
  const { random, result } = scope;
  const known = scope.variables.length;
  const lines = [...declaration(scope), ...random.several(length >> 1, length, () => statement(scope, depth)).flat()];
  const terms = scope.variables.slice(known).map(({ name, type }) => random.pick(scalarsIn(name, type)));
  return [...lines, `return ${scope.value(result)} * (0.4 + sin(${terms.join(' + ')}));`];
}
