// The builtins that need memory or neighbours: atomics, barriers, `arrayLength` and derivatives.
import { EXACT } from '../accuracy.mjs';
import { INTEGERS, NUMBERS, WIDE, nameOf, scalarOf, shapesOf, times } from '../types.mjs';
import { SMALL } from '../values.mjs';
import { TABLE } from './builtins.mjs';
import { formsOf } from './call.mjs';

const [FLAG, WORD] = [scalarOf('bool'), scalarOf('u32')];
const namesFrom = (pattern) => TABLE.map(({ name }) => name).filter((name) => pattern.test(name));

/** Edge values named `a`, `b` and so on. */
const inputsOf = (...parameters) =>
  formsOf([{ title: 'effect', write: () => '', parameters, result: parameters[0], rule: EXACT }])[0].inputs;
const smallInputsOf = (...parameters) =>
  formsOf([{ title: 'effect', write: () => '', parameters, result: FLAG, rule: { values: () => SMALL } }])[0].inputs;

function atomicForm(name, scalar, memory) {
  const [type, place] = [scalarOf(scalar), `${memory}_${scalar}`];
  const after = { label: 'afterwards', type, value: `atomicLoad(${place})` };
  const special = {
    atomicLoad: { body: [], results: [after] },
    atomicStore: { body: [`atomicStore(${place}, b);`], results: [after] },
    // It may fail for no reason, so only what follows from its own report is compared.
    atomicCompareExchangeWeak: {
      body: [`const old = ${name}(${place}, b, ~a);`],
      results: [
        { label: '.old_value', type, value: 'old.old_value' },
        { label: '.exchanged', type: FLAG, value: 'a === b || !old.exchanged' },
        { label: 'afterwards', type: FLAG, value: `${after.value} === (old.exchanged ? ~a : a)` },
      ],
    },
  };
  const { body, results } = special[name] ?? { body: [], results: [{ type, value: `${name}(${place}, b)` }, after] };
  return {
    name: `${name}(${memory} ${scalar})`,
    stages: ['compute'],
    feature: INTEGERS.includes(scalar) ? undefined : 'atomics',
    inputs: (scalar === 'f32' ? smallInputsOf : inputsOf)(type, type),
    ...(memory === 'storage'
      ? { resources: [{ name: place, type: `storage<atomic<${scalar}>, "read_write">` }] }
      : { declarations: [`let ${place}: workgroup<atomic<${scalar}>>;`] }),
    body: [`atomicStore(${place}, a);`, ...body],
    results,
  };
}

const atomics = () =>
  namesFrom(/^atomic/).flatMap((name) =>
    INTEGERS.flatMap((scalar) => [
      atomicForm(name, scalar, 'workgroup'),
      atomicForm(name, scalar, 'storage'),
      { ...atomicForm(name, scalar, 'storage'), stages: ['fragment'], isCompiledOnly: true },
    ]),
  );

const otherAtomics = () => [
  ...namesFrom(/^atomic/).flatMap((name) =>
    ['i64', 'u64'].flatMap((scalar) => ['workgroup', 'storage'].map((memory) => atomicForm(name, scalar, memory))),
  ),
  ...namesFrom(/^atomic(Load|Store|Add|Sub|Exchange)$/).map((name) => atomicForm(name, 'f32', 'storage')),
];

/** In a draw a row is a pixel, so its neighbours' rows differ from it in two bits. */
const QUAD_ROWS = {
  'quadSwapX(#)': 'row ^ 1',
  'quadSwapY(#)': 'row ^ 4',
  'quadSwapDiagonal(#)': 'row ^ 5',
  'quadBroadcast(#, 2)': '(row & 10) | 4',
};
const quads = () =>
  Object.entries(QUAD_ROWS).flatMap(([call, other]) =>
    [...NUMBERS, ...WIDE].flatMap(shapesOf).flatMap((type) => {
      const of = (row) => `${nameOf(type)}(${type.scalar}(${row}))`;
      const results = [{ type, value: call.replace('#', of('row')), reference: of(other) }];
      const form = { name: call.replace('#', nameOf(type)), feature: 'subgroup', results };
      const compiled = { ...form, stages: ['compute'], isCompiledOnly: true };
      return WIDE.includes(type.scalar) ? [compiled] : [compiled, { ...form, stages: ['fragment'] }];
    }),
  );

const barriers = () =>
  namesFrom(/Barrier$/).map((name) => ({
    name: `${name}()`,
    stages: ['compute'],
    feature: name.startsWith('subgroup') ? 'subgroup' : undefined,
    body: [`${name}();`],
    results: [{ type: WORD, value: 'row' }],
  }));

const uniformLoads = () =>
  [...NUMBERS, 'bool'].flatMap(shapesOf).map((type) => ({
    name: `workgroupUniformLoad(${nameOf(type)})`,
    stages: ['compute'],
    inputs: inputsOf(type),
    declarations: [`let shared_${nameOf(type)}: workgroup<${nameOf(type)}>;`],
    body: [`shared_${nameOf(type)} = a;`],
    results: [{ type, value: `workgroupUniformLoad(shared_${nameOf(type)})` }],
  }));

const lengths = () =>
  ['f32', 'vec3', 'mat3x2'].flatMap((element) => {
    const declarations = [`interface Tail_${element} { first: vec4; rest: ${element}[] }`];
    const lengthOf = (name, type, path) => ({
      name: `arrayLength(${type}${path})`,
      stages: ['compute'],
      declarations,
      resources: [{ name, type: `storage<${type}>` }],
      results: [{ type: WORD, value: `arrayLength(${name}${path})` }],
    });
    return [lengthOf(`list_${element}`, `${element}[]`, ''), lengthOf(`tail_${element}`, `Tail_${element}`, '.rest')];
  });

/** A row is a pixel, so `row` rises by 1 in x and by 4 in y. The executor gives a plain call no neighbours. */
const derivatives = () =>
  namesFrom(/^(dpd|fwidth)/).flatMap((name) =>
    shapesOf('f32').map((type) => {
      const slope = `${nameOf(type)}(${times(type.lanes, (lane) => [0.5, -2, 3, 0][lane].toFixed(1))})`;
      const reference = { dpdx: slope, dpdy: `4 * ${slope}`, fwid: `5 * abs(${slope})` }[name.slice(0, 4)];
      return {
        name: `${name}(${nameOf(type)})`,
        stages: ['fragment'],
        results: [{ type, value: `${name}(${slope} * f32(row))`, reference }],
      };
    }),
  );

export const effectForms = () =>
  [atomics, otherAtomics, quads, barriers, uniformLoads, lengths, derivatives].flatMap((make) => make());
