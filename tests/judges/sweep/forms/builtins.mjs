// Reads docs/builtins.md, and calls each function that only computes at each type that its row gives.
import fs from 'node:fs';
import { RULES } from '../accuracy.mjs';
import { SIZES, madeOf, matricesOf, matrixOf, scalarOf, shapesOf, vectorOf } from '../types.mjs';
import { formsOf } from './call.mjs';

const PAGE = fs.readFileSync(new URL('../../../../docs/builtins.md', import.meta.url), 'utf8');

/** The words of "`T` is ... of f32". */
const SHAPES = {
  'a scalar or vector': shapesOf,
  'a scalar': (scalar) => [scalarOf(scalar)],
  'a vector': (scalar) => shapesOf(scalar).slice(1),
  'a scalar, or two or three lanes,': (scalar) => shapesOf(scalar).slice(0, 3),
  'three lanes': (scalar) => [vectorOf(scalar, 3)],
  'a matrix': matricesOf,
  'a square matrix': (scalar) => SIZES.map((side) => matrixOf(scalar, side, side)),
};

/** A double's builtins are our own routines in `u32`, whose bits `tests/cases/f64` gives. */
const isSwept = (scalar) => scalar !== 'f64';

function readTable() {
  const rows = [...PAGE.matchAll(/^\| `([\w.]+)\((.*?)\)(?:: (.*?))?` \| (.*) \|$/gm)];
  if (rows.length !== PAGE.match(/^\| `/gm).length) throw new Error('the sweep cannot read a row of docs/builtins.md');
  const table = rows.map(([, name, parameters, result, meaning]) => {
    const [, shape, scalars] = meaning.match(/`T` is (.*) of (\w+(?:(?:,| or) \w+)*)\.$/) ?? [];
    return {
      name,
      ruleName: name,
      parameters: parameters.split(/(?:^|, )(?:\.\.\.)?\w+: /).slice(1),
      result,
      types: shape ? scalars.split(/, | or /).filter(isSwept).flatMap(SHAPES[shape]) : [scalarOf('u32')],
    };
  });
  // These are other names for a row, so one type shows that they reach it.
  const aliases = [...PAGE.match(/`Math` has (.*)/)[1].matchAll(/`([a-z]\w*)`/g)].map(([, name]) => {
    const row = table.find((each) => each.name === name);
    return { ...row, name: `Math.${name}`, types: row.types.slice(0, 1) };
  });
  return [...table, ...aliases];
}

export const TABLE = readTable();

/** The type that `text` names in a row, given that row's `T`. */
function resolve(text, T) {
  if (text === 'T') return T;
  if (text === 'Lane<T>') return scalarOf(T.scalar);
  if (text === 'Transposed<T>') return matrixOf(T.scalar, T.lanes, T.columns);
  const [, scalar] = text.match(/^Lanes<T, (\w+)>$/) ?? [];
  if (scalar) return madeOf(T, scalar);
  const [, lanes, suffix] = text.match(/^vec(\d)([iu]?)$/) ?? [];
  return lanes ? vectorOf(`${suffix || 'f'}32`, Number(lanes)) : scalarOf(text);
}

/** The first choice for every parameter, then each other choice alone, at the sizes where it differs. */
function parameterLists(row, T) {
  const choices = row.parameters.map((text) => text.replace(/^\((.*)\)\[\]$/, '$1').split(' \\| '));
  const first = choices.map(([text]) => resolve(text, T));
  const others = choices.flatMap(([, text], at) => (text ? [first.with(at, resolve(text, T))] : []));
  const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const isSplat = (list) => list.some((type, at) => type.lanes < first[at].lanes);
  return [first, ...others.filter((list) => !same(list, first) && (T.lanes === 3 || !isSplat(list)))];
}

function callsOf(row) {
  return row.types.flatMap((T) => {
    const fields = [...row.result.matchAll(/(\w+): ([^;]+?)(?:;| })/g)].map(([, key, text]) => [key, resolve(text, T)]);
    const result = row.name === 'Math.fround' ? madeOf(T, 'f32') : (fields[0]?.[1] ?? resolve(row.result, T));
    return parameterLists(row, T).map((parameters) => ({
      title: row.name,
      write: (...args) => `${row.name}(${args.join(', ')})`,
      parameters,
      result,
      fields: fields.length ? Object.fromEntries(fields) : undefined,
      rule: RULES[row.ruleName],
    }));
  });
}

/** A fragment's subgroup has other invocations in it, so there the call is only compiled. */
const inSubgroups = (forms) => [
  ...forms.map((form) => ({ ...form, feature: 'subgroup', stages: ['compute'] })),
  { ...forms[0], feature: 'subgroup', stages: ['fragment'], isCompiledOnly: true },
];

export function builtinForms() {
  return TABLE.filter(({ ruleName }) => ruleName in RULES).flatMap((row) => {
    const forms = formsOf(callsOf(row));
    return row.name.startsWith('subgroup') ? inSubgroups(forms) : forms;
  });
}
