// Writes a shader with each operation on `f64`, seeded operands for it, and the bits that Node gives for them.
// Usage: node doubles.mjs FIRST_SEED COUNT OUT_DIR
//
// `operands` has two doubles for each row. `results` has a low and a high bound for each operation in each row, and
// only those of `sin` and `cos` differ.
import { writeCases } from './common/command.mjs';
import { joinLines } from './common/text.mjs';
import { drawOperands } from './doubles/operands.mjs';
import { boundsOfWaves } from './doubles/waves.mjs';

/** As in `tests/harness/doubles.rs`. */
const ROWS = 8192;

const saturated = (x, least, most) => Math.min(Math.max(Math.trunc(x), least), most) || 0;
const toEven = (x) => (Math.abs(x % 1) === 0.5 ? 2 * Math.round(x / 2) : Math.round(x));
const floatOfBits = (word) => new Float32Array(Uint32Array.of(word).buffer)[0];

/** Node runs the shader's own text for these. */
const PLAIN = [
  ...['+', '-', '*', '/', '%'].map((operator) => `a ${operator} b`),
  '-a',
  ...['sqrt', 'abs', 'sign', 'floor', 'ceil', 'trunc', 'round'].map((name) => `Math.${name}(a)`),
  ...['min', 'max'].map((name) => `Math.${name}(a, b)`),
  ...['<', '<=', '>', '>=', '===', '!=='].map((operator) => `a ${operator} b ? 1 : 0`),
  // Each of these two rounds, where a fused or regrouped one would not.
  'a * b - a * b * 0.75',
  'b - (a + b - a)',
];

/** `word` is the low word of `a`. */
const OPERATIONS = [
  ...PLAIN.map((text) => [text, new Function('a', 'b', `return ${text};`)]),
  ['round(a)', toEven],
  ['fract(a)', (a) => a - Math.floor(a)],
  ['f64(f32(a))', Math.fround],
  ['f64(i32(a))', (a) => saturated(a, -(2 ** 31), 2 ** 31 - 1)],
  ['f64(u32(a))', (a) => saturated(a, 0, 2 ** 32 - 1)],
  ['f64(word)', (a, b, word) => word],
  ['f64(i32(word))', (a, b, word) => word | 0],
  ['f64(bitcast<f32>(word))', (a, b, word) => floatOfBits(word)],
];
const TEXTS = [...OPERATIONS.map(([text]) => text), 'sin(a)', 'cos(a)'];

const SHADER = joinLines([
  'declare const out: storage<array<f64>, "read_write">;',
  'declare const operands: storage<array<f64>>;',
  '@compute([64])',
  'export function main(@builtin("global_invocation_id") id: vec3u) {',
  '  const a = operands[2 * id.x];',
  '  const b = operands[2 * id.x + 1];',
  '  const word = bitcast<vec2u>(a).x;',
  `  const row = ${TEXTS.length} * id.x;`,
  ...TEXTS.map((text, index) => `  out[row + ${index}] = ${text};`),
  '}',
]);

function boundsOfRow(a, b, word) {
  const exact = OPERATIONS.map(([, compute]) => compute(a, b, word));
  return [...exact.flatMap((value) => [value, value]), ...boundsOfWaves(a)];
}

await writeCases('doubles', (random) => {
  const operands = drawOperands(random, ROWS);
  const words = new Uint32Array(operands.buffer);
  const bounds = (_, row) => boundsOfRow(operands[2 * row], operands[2 * row + 1], words[4 * row]);
  return { 'shade.ts': SHADER, operands, results: Float64Array.from(Array.from({ length: ROWS }, bounds).flat()) };
});
