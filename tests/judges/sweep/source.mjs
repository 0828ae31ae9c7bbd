// Packs forms into programs, and writes each as a case.
import { fromWord, isFloat, madeOf, nameOf, scalarsOf, sizeOf, times, vectorOf } from './types.mjs';

/** Each form is computed this many times: in a loop of one invocation, or once in each pixel of 4x4. */
export const ROWS = 16;
/** The numbers that a row can give: its share of `out`, or eight targets. */
export const SLOTS = { compute: 64, fragment: 32 };
/** The uniform `given` has 4,096 bytes. A column of it is a `vec4u` for each row. */
const MOST_COLUMNS = 16;
const MOST_RESOURCES = 6;
const MOST_COMPILED_ONLY = 64;
/** The picture that every bound texture holds, as 4x4 texels of four bytes. */
export const TEXELS = times(64, (i) => (i * 37 + 11) % 256);

const unique = (list, keyOf = String) => [...new Map(list.map((item) => [keyOf(item), item])).values()];
export const resourcesOf = (forms) => unique(forms.flatMap((form) => form.resources), ({ name }) => name);
export const isImmediate = ({ type }) => type.startsWith('immediate');

/** The scalar type of each number of a form's results. */
export const scalarTypesOf = (form) => form.results.flatMap(({ type }) => times(sizeOf(type), () => type.scalar));
/** A target holds floats, so an integer goes there in two halves. */
export const slotsFor = (scalar, stage) => (stage === 'fragment' && !isFloat(scalar) && scalar !== 'bool' ? 2 : 1);

function columnsOf({ type, words }) {
  const part = (row, c) => (type.columns > 1 ? row.slice(c * type.lanes, (c + 1) * type.lanes) : row);
  return times(type.columns, (c) => words.flatMap((row) => times(4, (lane) => part(row, c)[lane] ?? 0)).join(' '));
}
const allColumns = (forms) => unique(forms.flatMap(({ inputs }) => inputs.flatMap(columnsOf)));
export const givenWords = (forms) => allColumns(forms).flatMap((column) => column.split(' '));

function fits(forms, stage) {
  const resources = resourcesOf(forms);
  const slots = forms.flatMap(scalarTypesOf).reduce((sum, scalar) => sum + slotsFor(scalar, stage), 0);
  return (
    (forms[0].isCompiledOnly ? forms.length <= MOST_COMPILED_ONLY : slots <= SLOTS[stage]) &&
    resources.length <= MOST_RESOURCES &&
    resources.filter(isImmediate).length <= 1 &&
    allColumns(forms).length <= MOST_COLUMNS
  );
}

/** Fills programs in order. Forms that need different things of a judge are kept apart. */
export function pack(forms, stage) {
  const [programs, open] = [[], new Map()];
  for (const form of forms) {
    const kind = String([form.features, form.family, Boolean(form.isCompiledOnly)]);
    if (open.has(kind) && fits([...open.get(kind), form], stage)) {
      open.get(kind).push(form);
    } else {
      programs.push([form]);
      open.set(kind, programs.at(-1));
    }
  }
  return programs;
}

function readInput(input, columns) {
  const { scalar, lanes } = input.type;
  const vector = vectorOf(scalar, lanes);
  const parts = columnsOf(input).map((column) => {
    const bits = `given[${ROWS * columns.indexOf(column)} + row].${'xyzw'.slice(0, lanes)}`;
    if (scalar === 'u32') return bits;
    if (scalar === 'bool') return `${bits} !== 0`;
    if (scalar === 'f16') return `${nameOf(vector)}(bitcast<${nameOf(madeOf(vector, 'f32'))}>(${bits}))`;
    return `bitcast<${nameOf(vector)}>(${bits})`;
  });
  return `const ${input.name} = ${parts.length > 1 ? `${nameOf(input.type)}(${parts.join(', ')})` : parts[0]};`;
}

/** What goes into the slots of one scalar: its bits, or in a fragment floats. */
function encode(value, scalar, stage) {
  const bits = isFloat(scalar) ? `bitcast<u32>(f32(${value}))` : `u32(${value})`;
  if (stage === 'compute') return [bits];
  return slotsFor(scalar, stage) === 2 ? [`f32(${bits} >> 16)`, `f32(${bits} & 0xffff)`] : [`f32(${value})`];
}

/** A block for each form. `store(slot, value)` gives a statement. */
function blocks(forms, stage, store, isOracle) {
  const columns = allColumns(forms);
  let slot = 0;
  return forms.flatMap(({ name, inputs, body, results }) => {
    const stores = results.flatMap(({ type, value, reference }, i) => [
      `const result${i}: ${nameOf(type)} = ${(isOracle && reference) || value};`,
      ...scalarsOf(`result${i}`, type)
        .flatMap((scalar) => encode(scalar, type.scalar, stage))
        .map((encoded) => store(slot++, encoded)),
    ]);
    const lines = [...inputs.map((input) => readInput(input, columns)), ...body, ...stores];
    return [`{ /* ${name} */`, ...lines.map((line) => `  ${line}`), '}'].map((line) => `  ${line}`);
  });
}

const FIRST_BINDING = 2; // After `out` and `given`.

function declarations(forms) {
  const declare = (resource, i) => {
    const type = isImmediate(resource) ? resource.type : `binding<${FIRST_BINDING + i}, ${resource.type}>`;
    return `declare const ${resource.name}: ${type};`;
  };
  const count = ROWS * allColumns(forms).length;
  return [
    ...(count ? [`declare const given: binding<1, uniform<array<vec4u, ${count}>>>;`] : []),
    ...resourcesOf(forms).map(declare),
    ...unique(forms.flatMap((form) => form.declarations)),
  ];
}

/** The count of rows is not a constant, so that no compiler unrolls a run-time index away. */
const computeEntry = (forms) => [
  'declare const out: binding<0, storage<u32[], "read_write">>;',
  'export const main = compute([1], (groups: builtin<"num_workgroups">) => {',
  `for (let row: u32 = 0; row < groups.x * ${ROWS}; row++) {`,
  ...blocks(forms, 'compute', (slot, value) => `out[row * ${SLOTS.compute} + ${slot}] = ${value};`),
  '}',
  '});',
];

/** Forms that are only compiled may have more results than there are slots, so each slot is a sum. */
function fragmentEntry(forms) {
  const targets = times(SLOTS.fragment / 4, (i) => `target${i}`);
  const assign = forms[0].isCompiledOnly ? '+=' : '=';
  const store = (slot, value) => `${targets[(slot >> 2) % targets.length]}.${'xyzw'[slot % 4]} ${assign} ${value};`;
  return [
    `interface Targets { ${targets.map((target) => `${target}: vec4`).join('; ')} }`,
    'export const fs = fragment((at: builtin<"position">): Targets => {',
    '  const row = u32(at.y) * 4 + u32(at.x);',
    `  let ${targets.map((target) => `${target} = vec4()`).join(', ')};`,
    ...blocks(forms, 'fragment', store),
    `  return { ${targets.join(', ')} };`,
    '});',
  ];
}

function dataDirectives(forms) {
  const given = givenWords(forms);
  const directive = (resource, i) => {
    if (resource.type === 'sampler') return `// sampler ${FIRST_BINDING + i} repeat`;
    if (resource.type.startsWith('texture')) return `// texture ${FIRST_BINDING + i} 4x4: ${TEXELS.join(' ')}`;
    return `// ${isImmediate(resource) ? 'immediate' : `bind ${FIRST_BINDING + i}`} u32: ${resource.words.join(' ')}`;
  };
  return [...(given.length ? [`// bind 1 u32: ${given.join(' ')}`] : []), ...resourcesOf(forms).map(directive)];
}

function resultDirectives(forms, stage) {
  const types = forms.flatMap(scalarTypesOf);
  return times(ROWS, (row) => {
    const words = forms.flatMap(({ expected }) => expected[row]);
    if (stage === 'compute') return `// out u32: ${times(SLOTS.compute, (slot) => words[slot] ?? 0).join(' ')}`;
    const floats = words.flatMap((word, i) =>
      slotsFor(types[i], stage) === 2 ? [word >>> 16, word & 0xffff] : [fromWord(types[i], word)],
    );
    return times(SLOTS.fragment / 4, (target) => {
      const values = times(4, (lane) => floats[4 * target + lane] ?? 0);
      return `// pixel ${row % 4} ${row >> 2} target ${target}: ${values.join(' ')}`;
    });
  }).flat();
}

export function caseSource(forms, stage) {
  const entry = (stage === 'compute' ? computeEntry : fragmentEntry)(forms);
  const directives = forms[0].isCompiledOnly ? [] : [...dataDirectives(forms), ...resultDirectives(forms, stage)];
  return [...declarations(forms), ...entry, ...directives, ''].join('\n');
}

/** The same forms in a function for `naga-ts run`, which returns what a compute entry would leave in `out`. */
export const oracleSource = (forms) =>
  [
    ...declarations(forms),
    `export function expected(): array<u32, ${ROWS * SLOTS.compute}> {`,
    `const out = array<u32, ${ROWS * SLOTS.compute}>();`,
    `for (let row: u32 = 0; row < ${ROWS}; row++) {`,
    ...blocks(forms, 'compute', (slot, value) => `out[row * ${SLOTS.compute} + ${slot}] = ${value};`, true),
    '}',
    'return out;',
    '}',
  ].join('\n');
