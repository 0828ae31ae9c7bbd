// Statements that move objects about, where a derivative must follow an object and not its name.
import { braces } from '../common/text.mjs';

const named = (scope, type, isWritable) =>
  scope.random.pick(scope.variables.filter((each) => each.type === type && (each.isWritable || !isWritable)));

/** A second name for an element, through which it is then read and written. */
function naming(scope) {
  const list = named(scope, 'array<Probe, 2>');
  const element = list && `${list.name}[${scope.index(2)}]`;
  return list && [`const ${scope.declare('Probe', list.isWritable)} = ${element};`];
}

/** The old name keeps the old object. */
function replacing(scope) {
  const [list, old] = [scope.fresh('list'), scope.fresh('old')];
  const lines = [
    `const ${list}: array<Probe, 2> = ${scope.value('array<Probe, 2>')};`,
    `const ${old} = ${list}[0];`,
    ...scope.random.pick([
      [`${list}[0] = ${scope.value('Probe', 1)};`],
      [`${list}[0] = ${list}[1];`, `${list}[1] = ${old};`],
      [`${list}.reverse();`],
    ]),
  ];
  scope.variables.push({ name: list, type: 'array<Probe, 2>' }, { name: old, type: 'Probe' });
  return lines;
}

function rebinding(scope) {
  const [first, second, test] = [scope.value('Probe', 1), scope.value('Probe'), scope.condition()];
  const name = scope.declare('Probe', true);
  return [`let ${name}: Probe = ${first};`, `if (${test}) ${name} = ${second};`];
}

function copying(scope) {
  const [probe, list, mass] = [named(scope, 'Probe'), named(scope, 'array<f32, 3>'), scope.value('f32', 1)];
  return scope.random.oneOf(
    [probe && 1, () => [`const ${scope.declare('Probe', true)}: Probe = { ...${probe.name}, mass: ${mass} };`]],
    [probe && 1, () => [`const { at: ${scope.declare('vec3')}, mass: ${scope.declare('f32')} } = ${probe.name};`]],
    [list && 1, () => [`const ${scope.declare('array<f32, 3>', true)} = [...${list.name}];`]],
    [
      list && 1,
      () => [`const ${scope.declare('array<f32, 3>', true)} = ${list.name}.toSorted((a, b) => (a < b ? -1 : 1));`],
    ],
  );
}

/** The nearest of some candidates, as a ray tracer finds it. */
function search(scope) {
  const [best, inner] = [scope.fresh('best'), scope.inner()];
  const [i, found] = [inner.declare('f32', false, 'n'), scope.fresh('found')];
  const fallback = scope.value('vec3', 0);
  return [
    `let ${best}: Probe | undefined = undefined;`,
    ...braces(`for (let ${i} = 0; ${i} < 3; ${i}++)`, [
      `const ${found}: Probe = { mass: sin(${i} + ${inner.value('f32', 1)}), at: ${inner.value('vec3', 1)} };`,
      `if (${found}.mass < (${best}?.mass ?? 0.8)) ${best} = ${found};`,
    ]),
    `const ${scope.declare('vec3')} = ${best}?.at ?? ${fallback};`,
  ];
}

function union(scope) {
  const shape = scope.fresh('shape');
  const type = '{ kind: "ball"; size: f32 } | { kind: "rod"; size: f32; axis: vec2 }';
  const value = scope.fill('? @ { kind: "ball", size: # } : { kind: "rod", size: #, axis: <vec2> }', 'f32', 1);
  const measure = `${shape}.kind === "rod" ? ${shape}.axis.y * ${shape}.size : ${shape}.size`;
  return [`const ${shape}: ${type} = ${value};`, `const ${scope.declare('f32')} = ${measure};`];
}

const SHAPES = [naming, naming, replacing, rebinding, copying, copying, search, union];

export const objectStatement = (scope) => scope.random.oneOf(...SHAPES.map((each) => [1, () => each(scope)]));
