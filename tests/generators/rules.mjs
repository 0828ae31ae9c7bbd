// Writes a case for each builtin that takes a float, and for each operator: its derivatives by central differences in
// Node, or else the mark of its refusal. A builtin that is new to `reference` stops this until it has a meaning here.
// Usage: node rules.mjs SEED OUT_DIR <REFERENCE, where the reference is the text of docs/builtins.md.
import fs from 'node:fs';
import path from 'node:path';
import { Random } from './common/random.mjs';
import { braces, joinLines } from './common/text.mjs';
import { caseOf, drawInput, input, partsOf, putAll, scalarsIn } from './grad/case.mjs';
import { load } from './grad/evaluate.mjs';

const POINTS = 3;
const MOST_DRAWS = 200000;
const SHAPES = [
  [/a scalar or vector of f32/, ['f32', 'vec2', 'vec4']],
  [/a scalar of f32/, ['f32']],
  [/a vector of f32/, ['vec2', 'vec3']],
  [/3 lanes|three/, ['vec3']],
  [/a square matrix/, ['mat2', 'mat3', 'mat4']],
  [/a matrix/, ['mat2', 'mat3x2']],
];

/** These have no derivative, so an active argument is refused. */
const REFUSED = /^(dpd|fwidth|subgroup|quad|pack|bitcast$|random$)/;
/** These work on memory, and have their refusals in `tests/cases/grad`. */
const ELSEWHERE = /^(texture|atomic|rayQuery)/;

/** The ways to give a parameter, each as the type of a float or the text of something else. */
function argumentsFor(type, shape) {
  const lanes = (suffix, lane) =>
    shape === 'f32' ? lane(0) : `${shape}${suffix}(${partsOf(shape).map((_, at) => lane(at))})`;
  if (type === 'Lanes<T, i32>') return [{ text: lanes('i', (at) => 2 - at) }];
  if (type.startsWith('bool')) return [{ text: `${input(shape)} > 0` }, { text: 'next() > 0' }];
  if (type.includes('u32')) return [{ text: '1' }];
  return type.split(' | ').map((each) => ({ type: { T: shape, 'Lane<T>': 'f32' }[each] ?? each }));
}

/** The ways to make floats of a call, each as its text and its type. */
function resultsOf(call, type, shape) {
  if (type === 'bool') return [[`(${call} ? p0 : p0 * p0)`, shape]];
  if (type === 'T' || type === 'Lane<T>') return [[call, type === 'T' ? shape : 'f32']];
  if (type.startsWith('{')) return [...type.matchAll(/(\w+): T/g)].map(([, field]) => [`${call}.${field}`, shape]);
  return [[call, shape.replace(/(\d)x(\d)/, '$2x$1')]];
}

/** A form is an expression of `p0`, `p1` and so on, with those parameters and its type. */
function formsOf({ name, parameters, result, meaning }) {
  const [, shapes] = SHAPES.find(([pattern]) => pattern.test(meaning)) ?? [];
  if (!shapes) throw new Error(`what can \`T\` be in ${name}? ${meaning}`);
  return shapes.flatMap((shape) => {
    const ways = parameters.map((type) => argumentsFor(type, shape));
    const usual = ways.map(([first]) => first);
    // Each parameter in turn takes its other way, such as a scalar beside vectors.
    const others = ways.flatMap(([, other], at) =>
      other && shape === 'vec2' && ways[1] ? [usual.with(at, other)] : [],
    );
    return [usual, ...others].flatMap((given) =>
      resultsOf(`${name}(${given.map((_, at) => `p${at}`).join(', ')})`, result, shape).map((each) => [given, ...each]),
    );
  });
}

/** Takes the derivative by each float parameter alone, and by all at once, in each way that `grad` can be called. */
function linesOf(name, [given, text, type]) {
  const lines = given.map((each, at) => `const p${at} = ${each.text ?? input(each.type)};`);
  const floats = given.flatMap(({ type }, at) => (type ? [[`p${at}`, type]] : []));
  const show = (call, type) => lines.push(`{ const r = ${call}; ${putAll('r', type)} }`);
  const weighed = scalarsIn('y', type)
    .map((lane, at) => `${lane} * ${(at % 3) - 0.75}`)
    .join(' + ');
  for (const [p, shape] of floats) {
    lines.push(`const d${p} = ${input(shape)};`);
    show(`grad((${p}: ${shape}) => ${text}, ${p}, d${p})`, type);
    show(`grad((${p}: ${shape}) => { const y = ${text}; return ${weighed}; }, ${p})`, shape);
  }
  const moved = floats.map(([p]) => `${p} + d${p} * t`).join(', ');
  lines.push(`const all = (${floats.map((each) => each.join(': ')).join(', ')}) => ${text};`);
  show(`grad((t: f32) => all(${moved}), 0)`, type);
  return braces(`function ${name}()`, lines);
}

function ruleCase(random, form) {
  const lines = linesOf('form', form);
  const [run, runs] = [load(joinLines(lines)), []];
  // Narrow domains, such as that of `acosh` in four lanes, are met by drawing near one centre.
  for (let draw = 0; draw < MOST_DRAWS && runs.length < POINTS; draw++) {
    const centre = draw % 2 && drawInput(random);
    const found = run('form', () => Math.fround(centre ? centre + drawInput(random) / 4 : drawInput(random)));
    if (found) runs.push({ name: 'form', ...found });
  }
  if (runs.length < POINTS) throw new Error(`no point suits ${form[1]}`);
  return caseOf(lines, runs);
}

function refusalCase({ name, parameters }) {
  const given = parameters.map((type) => (type.includes('u32') ? '1' : type.startsWith('vec') ? `${type}(x)` : 'x'));
  const call = `${name === 'bitcast' ? 'bitcast<u32>' : name}(${given.join(', ')})`;
  return `export const slope = (at: f32): f32 => grad((x) => x * f32(${call}), at); //~ error TS8127\n`;
}

function rowsOf(reference) {
  const rows = [...reference.matchAll(/^\| `([\w.]+)\((.*?)\)(?:: (.*?))?` \| (.*) \|$/gm)].map((match) => {
    const [, name, list, result, meaning] = match.map((text) => text?.replaceAll('\\|', '|'));
    const typeOf = (parameter) => parameter.replace(/^.*?: /, '').replace(/^\(?(.*?)\)?\[\]$/, '$1');
    return { name, parameters: list.split(/, (?=[.\w]+\??: )/).map(typeOf), result, meaning };
  });
  if (rows.length !== reference.match(/^\| `/gm).length) throw new Error('a row of the reference cannot be read');
  const shared = [...reference.match(/`Math` has (.*)/)[1].matchAll(/`([a-z]\w*)`/g)].map(([, name]) => name);
  const ofMath = rows.filter(({ name }) => shared.includes(name)).map((row) => ({ ...row, name: `Math.${row.name}` }));
  const takesFloat = ({ parameters, meaning }) =>
    /`T` is .*\bf32\b/.test(meaning) || parameters.some((type) => /^(f32|vec\d)$/.test(type));
  return [...rows, ...ofMath].filter((row) => takesFloat(row) && !ELSEWHERE.test(row.name) && row.name !== 'grad');
}

function operatorForms() {
  const form = (text, result, ...types) => [types.map((type) => ({ type })), text, result];
  const binary = (operator, a, b, result) => form(`p0 ${operator} p1`, result, a, b);
  const pairs = [
    ['f32', 'f32', 'f32'],
    ['vec3', 'vec3', 'vec3'],
    ['vec2', 'f32', 'vec2'],
    ['f32', 'vec2', 'vec2'],
  ];
  return [
    ...['+', '-', '*', '/', '%', '**'].flatMap((operator) => pairs.map((pair) => binary(operator, ...pair))),
    ...['f32', 'vec3', 'mat2'].map((type) => form('-p0', type, type)),
    ...[0, 1, 2, 3, 7, -1, -2, 0.5, 1.5].flatMap((n) => ['f32', 'vec2'].map((type) => form(`p0 ** ${n}`, type, type))),
    ...['2 ** p0', 'Math.pow(p0, 3)', 'p0 % 0.7', 'p0 * f32(i32(p0))'].map((text) => form(text, 'f32', 'f32')),
    ...['+', '-'].map((operator) => binary(operator, 'mat3x2', 'mat3x2', 'mat3x2')),
    ...['*', '/'].map((operator) => binary(operator, 'mat2', 'f32', 'mat2')),
    binary('*', 'f32', 'mat2', 'mat2'),
    binary('*', 'mat3x2', 'vec3', 'vec2'),
    binary('*', 'vec2', 'mat3x2', 'vec3'),
    binary('*', 'mat3x2', 'mat2x3', 'mat2'),
  ];
}

const [seed, folder] = process.argv.slice(2);
const random = new Random(Number(seed));
let written = 0;
const write = (name, text) => fs.writeFileSync(path.join(folder, `${name}-${written++}.shade.ts`), text);
fs.mkdirSync(folder, { recursive: true });
for (const row of rowsOf(fs.readFileSync(0, 'utf8'))) {
  if (REFUSED.test(row.name)) write(row.name, refusalCase(row));
  else formsOf(row).forEach((form) => write(row.name, ruleCase(random, form)));
}
operatorForms().forEach((form) => write('operator', ruleCase(random, form)));
