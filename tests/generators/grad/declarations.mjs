// What stands at the top of a program. Each adds to the scope the ways to use it.
import { braces } from '../common/text.mjs';
import { VALUES } from './expressions.mjs';
import { block, body } from './statements.mjs';

const parameterList = (scope, types) => types.map((type) => `${scope.declare(type, VALUES.includes(type))}: ${type}`);

function helper(scope) {
  const { random } = scope;
  const [name, result] = [scope.fresh('helper'), random.pick(VALUES)];
  const parameters = random.several(1, 3, () => random.pick([...VALUES, 'Probe', 'array<f32, 3>']));
  const inner = scope.pure(result);
  const lines = braces(
    `function ${name}(${parameterList(inner, parameters).join(', ')}): ${result}`,
    body(inner, 1, 2),
  );
  scope.functions.push({ call: name, parameters, result });
  return lines;
}

/** A function that writes its argument: an `inout` value, or an object. */
function writer(scope) {
  const [name, type] = [scope.fresh('change'), scope.random.pick(['f32', 'vec3', 'mat2', 'Probe', 'array<f32, 3>'])];
  const inner = scope.pure();
  const [by, target] = [inner.declare('f32', false), inner.declare(type, true, 'target')];
  const declared = VALUES.includes(type) ? `inout<${type}>` : type;
  const lines = braces(`function ${name}(${by}: f32, ${target}: ${declared})`, block(inner, 1));
  const write = (at) => {
    const place = at.place(type, { toWrite: true, whole: true });
    return place && [`${name}(${at.value('f32', 1)}, ${place});`, ...at.keep(place)];
  };
  scope.effects.push({ write, isGlobal: true });
  return lines;
}

/** A function that may find nothing. */
function finder(scope) {
  const [name, inner] = [scope.fresh('find'), scope.pure()];
  const head = `function ${name}(${parameterList(inner, ['vec3', 'f32']).join(', ')}): Probe | undefined`;
  const lines = braces(head, [`if (${inner.condition()}) return undefined;`, `return ${inner.value('Probe')};`]);
  for (const [field, result] of [
    ['mass', 'f32'],
    ['at', 'vec3'],
  ]) {
    const make = (at, depth) => at.fill(`(${name}(<vec3>, #)`, result, depth) + `?.${field} ?? ${at.value(result, 0)})`;
    scope.makers.push({ result, make });
  }
  return lines;
}

/** A function that takes a callback, and the array methods that do. */
function callbacks(scope) {
  const name = scope.fresh('twice');
  const callback = (at, depth, count) => {
    const inner = at.pure('f32');
    const names = Array.from({ length: count }, () => inner.declare('f32', false));
    return `(${names.join(', ')}) => ${names[0]} * ${inner.value('f32', depth + 1)}`;
  };
  const list = (at) => at.place('array<f32, 3>') ?? `[${at.place('f32') ?? 0.5}, ${at.fill('#, #', 'f32', 0)}]`;
  const ways = [
    (at, depth) => `${name}(${callback(at, depth - 1, 1)}, ${at.value('f32', depth)})`,
    (at, depth) => `${list(at)}.map(${callback(at, depth - 1, 1)})[${at.index(3)}]`,
    (at, depth) => `${list(at)}.reduce(${callback(at, depth - 1, 2)}, ${at.value('f32', 0)})`,
  ];
  scope.makers.push(...ways.map((make) => ({ result: 'f32', make })));
  return [`const ${name} = (g: (x: f32) => f32, x: f32): f32 => g(sin(g(x)));`];
}

/** A class and one that extends it, with a getter, a method that writes, and one that is overridden. */
function classes(scope) {
  const [base, derived] = [scope.fresh('Body'), scope.fresh('Heavy')];
  const fields = (owner, isWritable) => [
    { name: `${owner}.charge`, type: 'f32', isWritable },
    { name: `${owner}.speed`, type: 'vec3', isWritable },
  ];
  const method = (head, result, types, lines) => {
    const inner = scope.pure(result);
    inner.variables.push(...fields('this', !result));
    return braces(`${head}(${parameterList(inner, types).join(', ')})${result ? `: ${result}` : ''}`, lines(inner));
  };
  const lines = [
    ...braces(`class ${base}`, [
      'constructor(public charge: f32, public speed: vec3) {}',
      ...method('pull', 'vec3', ['f32'], (inner) => body(inner, 1, 1)),
      ...method('get energy', 'f32', [], (inner) => [`return dot(this.pull(0.3), ${inner.value('vec3', 1)});`]),
      ...method('push', undefined, ['vec3'], (inner) => [...block(inner, 1), 'return this;']),
    ]),
    ...braces(`class ${derived} extends ${base}`, [
      ...method('pull', 'vec3', ['f32'], (inner) => [inner.fill('return super.pull(#) * sin(#);', 'f32', 1)]),
    ]),
  ];
  const create = (at) => at.fill(`new ${at.random.pick([base, derived])}(#, <vec3>)`, 'f32', 1);
  const write = (at) => {
    const name = at.fresh('body');
    const again = (where) => (where.random.chance(0.3) ? `.push(${where.value('vec3', 0)})` : '');
    const push = (where) => [`${name}.push(${where.value('vec3', 1)})${again(where)};`];
    const statements = [`const ${name} = ${create(at)};`, ...push(at)];
    at.variables.push(...fields(name, true));
    at.effects.push({ write: push });
    at.functions.push({ call: `${name}.pull`, parameters: ['f32'], result: 'vec3' });
    at.makers.push({ result: 'f32', make: () => `${name}.energy` });
    return statements;
  };
  scope.effects.push({ write, isGlobal: true });
  return lines;
}

export const declarations = (scope) =>
  scope.random.several(1, 4, () =>
    scope.random.pick([helper, helper, writer, writer, finder, callbacks, classes])(scope),
  );
