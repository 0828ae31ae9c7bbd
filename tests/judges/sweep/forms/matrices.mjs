// A matrix of each shape, in each container and each kind of memory, read and written in each way.
// Every number is small and whole, and a matrix is boiled down to one weighted sum, so all results are exact.
import { FLOATS, matricesOf, nameOf, scalarOf, times, vectorOf } from '../types.mjs';

/** Functions that make a matrix or one of its columns from a seed, and that weigh them. */
function helpersOf(matrix) {
  const { scalar, lanes, columns } = matrix;
  const [M, column] = [nameOf(matrix), nameOf(vectorOf(scalar, lanes))];
  const counting = (type) => `${type}(${times(lanes, (lane) => lane + 1).join(', ')})`;
  const weighed = times(columns, (c) => `weigh_${column}(m[${c}]) * ${2 * c + 1}`).join(' + ');
  return [
    `function make_${column}(seed: u32): ${column} { return ${counting(column)} + ${scalar}(seed); }`,
    `function weigh_${column}(v: ${column}): f32 { return dot(vec${lanes}(v), ${counting(`vec${lanes}`)}); }`,
    `function make_${M}(seed: u32): ${M} { return ${M}(${times(columns, (c) => `make_${column}(seed + ${4 * c})`)}); }`,
    `function weigh_${M}(m: ${M}): f32 { return ${weighed}; }`,
  ];
}

// A container has an `id` for its helpers, a `type`, and `path(index)`, which leads to a matrix in it.
const alone = (matrix) => ({
  id: nameOf(matrix),
  type: nameOf(matrix),
  title: nameOf(matrix),
  path: () => '',
  declarations: helpersOf(matrix),
});

function inStruct(inner) {
  const id = `S_${inner.id}`;
  return {
    id,
    type: id,
    title: `{ ${inner.title} }`,
    path: (index) => `.held${inner.path(index)}`,
    hasArray: inner.hasArray,
    declarations: [
      ...inner.declarations,
      `interface ${id} { before: f32; held: ${inner.type}; after: f32 }`,
      `function make_${id}(seed: u32): ${id} { return { before: 5, held: make_${inner.id}(seed), after: f32(seed) }; }`,
      `function weigh_${id}(s: ${id}): f32 { return s.before + 2 * weigh_${inner.id}(s.held) + 3 * s.after; }`,
    ],
  };
}

function inArray(inner) {
  const [id, type] = [`A_${inner.id}`, `array<${inner.type}, 2>`];
  return {
    id,
    type,
    title: `${inner.title}[2]`,
    path: (index) => `[${index}]${inner.path(index)}`,
    hasArray: true,
    declarations: [
      ...inner.declarations,
      `function make_${id}(seed: u32): ${type} { return [make_${inner.id}(seed), make_${inner.id}(seed + 20)]; }`,
      `function weigh_${id}(a: ${type}): f32 { return weigh_${inner.id}(a[0]) + 3 * weigh_${inner.id}(a[1]); }`,
    ],
  };
}

const containersOf = (one) => [one, inStruct(one), inArray(one), inStruct(inArray(one)), inArray(inStruct(one))];

/** Each way is a list of steps: a label, a statement or none, and a number that shows its effect. */
function waysOf(matrix, container, held) {
  const { scalar, lanes, columns } = matrix;
  const [M, column] = [nameOf(matrix), nameOf(vectorOf(scalar, lanes))];
  const places = (index, c, r) => {
    const whole = `${held}${container.path(index)}`;
    return [whole, `${whole}[${c}]`, `${whole}[${c}][${r}]`];
  };
  const constant = places(1, columns - 1, lanes - 1);
  const runTime = places('(row ^ (row >> 2)) & 1', `(row & 3) % ${columns}`, `(row >> 2) % ${lanes}`);
  const all = `weigh_${container.id}(${held})`;
  const reads = ([whole, part, element], how) => [
    [`the matrix ${how}`, '', `weigh_${M}(${whole})`],
    [`a column ${how}`, '', `weigh_${column}(${part})`],
    [`an element ${how}`, '', `f32(${element})`],
  ];
  const writes = ([whole, part, element]) => [
    ['the matrix', `${whole} = make_${M}(row + 3);`, all],
    ['a column', `${part} = make_${column}(row + 50);`, all],
    ['an element', `${element} += 9;`, all],
  ];
  const factor = `${nameOf(vectorOf(scalar, columns))}(${[1, 2, 0, 3].slice(0, columns)})`;
  return {
    read: [
      ['all of it', '', all],
      ['a product', '', `weigh_${column}(${runTime[0]} * ${factor})`],
      ...reads(constant, 'at a constant index'),
      ...reads(runTime, 'at a run-time index'),
    ],
    'written at constant indices': writes(constant),
    'written at run-time indices': writes(runTime),
  };
}

/** Each kind of memory says how `held` is declared. Buffers are filled by the oracle, in reflection's layout. */
const MEMORIES = {
  uniform: (held, type) => ({ resources: [{ name: held, type: `uniform<${type}>` }] }),
  immediate: (held, type) => ({ resources: [{ name: held, type: `immediate<${type}>` }], family: 'immediates' }),
  'read-only storage': (held, type) => ({ resources: [{ name: held, type: `storage<${type}>` }], stages: ['compute'] }),
  storage: (held, type, start) => ({
    resources: [{ name: held, type: `storage<${type}, "read_write">` }],
    isHeavy: true,
    stages: ['compute'],
    first: `${held} = ${start};`,
  }),
  workgroup: (held, type, start) => ({
    variable: `let ${held}: workgroup<${type}>;`,
    isHeavy: true,
    stages: ['compute'],
    first: `${held} = ${start};`,
  }),
  private: (held, type, start) => ({ variable: `let ${held}: ${type};`, first: `${held} = ${start};` }),
  local: (held, type, start) => ({ first: `let ${held}: ${type} = ${start};` }),
  parameter: (held, type, start) => ({ first: `let ${held}: ${type} = ${start};`, isPassed: true }),
};

function formsOf(matrix, container, memory) {
  const held = `${memory.replace(/\W/g, '_')}_${container.id}`;
  const { first, variable, isPassed, ...rest } = MEMORIES[memory](held, container.type, `make_${container.id}(row)`);
  const ways = Object.entries(waysOf(matrix, container, held)).slice(0, first ? undefined : 1);
  return ways.map(([way, steps], index) => {
    const declarations = [...container.declarations, ...(variable ? [variable] : [])];
    let body = steps.map(([, statement, value], i) => `${statement} const step${i} = ${value};`.trim());
    let results = steps.map(([label], i) => ({ label, type: scalarOf('f32'), value: `step${i}` }));
    if (isPassed) {
      const [callee, names] = [`use${index}_${container.id}`, results.map(({ value }) => value).join(', ')];
      const head = `function ${callee}(${held}: ${container.type}, row: u32): array<f32, ${steps.length}> {`;
      declarations.push([head, ...body, `return [${names}];`].join('\n  ') + '\n}');
      body = [`const [${names}] = ${callee}(${held}, row);`];
      results = [...results, { ...results[0], label: "the caller's", value: `weigh_${container.id}(${held})` }];
    }
    const name = `${memory} ${container.title} ${way}`;
    const hasHalves = matrix.scalar === 'f16';
    return { name, ...rest, hasHalves, declarations, body: [first ?? [], body].flat(), results };
  });
}

/** Only a buffer's layout depends on the scalar, so elsewhere one container will do for `f16`. */
function isSwept(scalar, memory, { hasArray, id }) {
  if (memory === 'immediate') return !hasArray;
  return scalar === 'f32' || memory === 'uniform' || memory.endsWith('storage') || id.startsWith('S_A_');
}

export function matrixForms() {
  return FLOATS.flatMap((scalar) =>
    Object.keys(MEMORIES).flatMap((memory) =>
      matricesOf(scalar).flatMap((matrix) =>
        containersOf(alone(matrix))
          .filter((container) => isSwept(scalar, memory, container))
          .flatMap((container) => formsOf(matrix, container, memory)),
      ),
    ),
  );
}
