// Writes functions whose `// out:` lines are their derivatives, by central differences in Node's doubles.
// Beside each case, a `.cost.ts` exports the same function as `value` and one derivative of it as `forward`.
// Usage: node derivatives.mjs FIRST_SEED COUNT OUT_DIR
import { writeCases } from './common/command.mjs';
import { braces, joinLines } from './common/text.mjs';
import { STRUCTS, caseOf, drawInput, input, putAll } from './grad/case.mjs';
import { declarations } from './grad/declarations.mjs';
import { load } from './grad/evaluate.mjs';
import { Scope, VALUES } from './grad/expressions.mjs';
import { body } from './grad/statements.mjs';

const POINTS = 3;
const [MOST_PROGRAMS, MOST_POINTS] = [200, 30];
const WIDE = ['vec2', 'vec3', 'vec3', 'mat2', 'Probe', 'Rig', 'array<f32, 3>', 'array<Probe, 2>'];

const INTERFACES = Object.entries(STRUCTS).map(
  ([name, fields]) =>
    `interface ${name} { ${Object.entries(fields)
      .map((field) => field.join(': '))
      .join('; ')} }`,
);

function drawProgram(random) {
  const [x, result, isAlong] = random.pick([
    ['f32', random.pick(VALUES), false],
    [random.pick(WIDE), 'f32', false],
    [random.pick(['f32', ...WIDE]), random.pick(VALUES), true],
  ]);
  const scope = new Scope(random);
  const top = [...INTERFACES, ...declarations(scope).flat()];
  const inner = scope.pure(result);
  // `k` and `u` are captured, and so constants.
  inner.variables.push({ name: 'k', type: 'f32' }, { name: 'u', type: 'vec3' });
  inner.variables.push({ name: 'q', type: x, isWritable: VALUES.includes(x) });
  const f = braces(`const f = (q: ${x}): ${result} =>`, body(inner, 2, 6), ';');
  const inputs = [
    ['k', 'f32'],
    ['u', 'vec3'],
    ['x', x],
    ['direction', x],
  ];
  const run = braces('function run()', [
    ...inputs.map(([name, type]) => `const ${name}: ${type} = ${input(type)};`),
    ...f,
    `const slope = grad(f, x${isAlong ? ', direction' : ''});`,
    putAll('slope', isAlong || x === 'f32' ? result : x),
  ]);
  const exported = (name, call) =>
    braces(`export function ${name}(${inputs.map((each) => each.join(': ')).join(', ')})`, [...f, `return ${call};`]);
  return [
    [...top, ...run],
    [...top, ...exported('value', 'f(x)'), ...exported('forward', 'grad(f, x, direction)')],
  ];
}

await writeCases('derivative', (random) => {
  for (let program = 0; program < MOST_PROGRAMS; program++) {
    const [lines, costed] = drawProgram(random);
    const [run, runs] = [load(joinLines(lines)), []];
    for (let point = 0; point < MOST_POINTS && runs.length < POINTS; point++) {
      const found = run('run', () => drawInput(random));
      if (found) runs.push({ name: 'run', ...found });
    }
    // A function that is flat would pass with no derivative at all.
    if (runs.length === POINTS && runs.some(({ outputs }) => outputs.some((slope) => Math.abs(slope) > 0.01))) {
      return { 'shade.ts': caseOf(lines, runs), 'cost.ts': joinLines(costed) };
    }
  }
  throw new Error(`none of ${MOST_PROGRAMS} programs is usable`);
});
