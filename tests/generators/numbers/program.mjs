// A whole program: its module constants and its entry.
import { braces } from '../common/text.mjs';
import { declaration, wordDeclaration } from './declarations.mjs';
import { literal } from './expressions.mjs';
import { finalResults } from './results.mjs';
import { SHORTEST, Scope } from './scope.mjs';
import { statement } from './statements.mjs';

const GENERICS = {
  choose: 'function choose<T>(first: boolean, a: T, b: T) { return first ? a : b; }',
  square: 'function square<T extends number>(x: T) { return x * x; }',
  gap: 'function gap<T extends number>(a: T, b: T) { return a > b ? a - b : b - a; }',
};

function constants(scope) {
  const { random } = scope;
  const lines = [`const ${scope.add('SIZE', 'whole')} = ${random.between(2, 9)};`];
  if (random.chance(0.4)) {
    const value = random.pick(['-SIZE', 'SIZE - 12', 'SIZE * SIZE', '1 << SIZE', 'Math.floor(-SIZE / 2)']);
    lines.push(`const ${scope.add('OFFSET', 'whole')} = ${value};`);
  }
  if (random.chance(0.2)) lines.push(`const ${scope.add('STEP', 'exact')} = SIZE / 4;`);
  if (random.chance(0.4)) {
    const values = random.several(SHORTEST, SHORTEST + 2, () => literal(scope));
    lines.push(`const ${scope.add('TABLE', 'list', { of: 'whole', length: values.length })} = [${values.join(', ')}];`);
  }
  if (random.chance(0.3)) {
    lines.push(`enum Level { Low = ${random.between(-3, 1)}, High = ${random.pick([3, 5, '1 << 2'])} }`);
    for (const member of ['Level.Low', 'Level.High']) scope.add(member, 'whole');
  }
  return lines;
}

/** The lines of a program, with marks. It reads a buffer `xs` of `length` floats. */
export function drawProgram(random, length) {
  const scope = new Scope(random, [{ text: 'xs', sort: 'list', of: 'exact', length }]);
  const head = constants(scope);
  const firstLocal = scope.entries.length;
  // Most start from the buffer, which no compiler can fold.
  const start = random.pick(['xs.length - 7', 'xs.length', 'Math.floor(xs[0])', 'xs[1] | 0', literal(scope)]);
  const body = ['let at = 0;', `let ${scope.add('n', 'whole', { isMutable: true })} = ${start};`];
  for (let round = 0; round < 2; round++) {
    if (random.chance(0.35)) body.push(...wordDeclaration(scope));
    body.push(...random.several(1, 2, () => declaration(scope)).flat());
    body.push(...random.several(1, 2, () => statement(scope, 2)).flat());
  }
  body.push(...finalResults(scope.entries.slice(firstLocal)));
  return [
    'declare const out: storage<f32[], "read_write">;',
    'declare const xs: storage<f32[]>;',
    ...head,
    ...[...scope.shared.generics].map((name) => GENERICS[name]),
    '@compute([1])',
    ...braces('export function main()', body),
  ];
}
