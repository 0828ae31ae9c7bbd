// The types of these programs, and the text round one that makes it a case.
import { braces, joinLines } from '../common/text.mjs';

const count = (length, each) => Array.from({ length }, (_, index) => each(index));

export const STRUCTS = { Probe: { mass: 'f32', at: 'vec3' }, Rig: { turn: 'mat2', arms: 'array<vec2, 2>' } };

/** The parts of a type, each as the text that selects it and its type. A scalar has none. */
export function partsOf(type) {
  let m;
  if (STRUCTS[type]) return Object.entries(STRUCTS[type]).map(([name, part]) => [`.${name}`, part]);
  if ((m = type.match(/^vec(\d)$/))) return count(m[1], (lane) => [`.${'xyzw'[lane]}`, 'f32']);
  if ((m = type.match(/^mat(\d)(?:x(\d))?$/))) return count(m[1], (column) => [`[${column}]`, `vec${m[2] ?? m[1]}`]);
  if ((m = type.match(/^array<(.*), (\d)>$/))) return count(m[2], (index) => [`[${index}]`, m[1]]);
  return [];
}

/** A `type`, made of the parts that `part` gives for their types. */
export function compose(type, part) {
  const parts = partsOf(type).map(([path, inner]) => (STRUCTS[type] ? `${path.slice(1)}: ` : '') + part(inner));
  if (STRUCTS[type]) return `{ ${parts.join(', ')} }`;
  return type.startsWith('array') ? `[${parts.join(', ')}]` : `${type}(${parts.join(', ')})`;
}

/** A `type` that is read from the inputs, so that nothing is folded. */
export const input = (type) => (type === 'f32' ? 'next()' : compose(type, input));

export const scalarsIn = (text, type) =>
  type === 'f32' ? [text] : partsOf(type).flatMap(([path, part]) => scalarsIn(text + path, part));

export const putAll = (name, type) =>
  scalarsIn(name, type)
    .map((scalar) => `put(${scalar});`)
    .join(' ');

/** Never whole, and the same in `f32`. */
export const drawInput = (random) => Math.fround(random.between(-2200, 2200) / 1000 + 0.0003);

/** `runs` are calls of functions in `lines`, each as its `name`, `inputs` and `outputs`. */
export function caseOf(lines, runs) {
  const shown = (outputs) => outputs.map((x) => Number(x.toFixed(7))).join(' ');
  return joinLines([
    ...runs.flatMap(({ inputs, outputs }) => [`// bind 1 f32: ${inputs.join(' ')}`, `// out: ${shown(outputs)}`]),
    'declare const out: storage<f32[], "read_write">;',
    'declare const given: storage<f32[]>;',
    'let taken: u32 = 0;',
    'let written: u32 = 0;',
    'const next = (): f32 => given[taken++];',
    ...braces('function put(x: f32)', ['out[written++] = x;']),
    ...lines,
    ...braces(
      'export const main = compute([1], () =>',
      runs.map(({ name }) => `${name}();`),
      ');',
    ),
  ]);
}
