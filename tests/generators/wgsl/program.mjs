// A whole program: its declarations, in any order, and a function that runs it.
import { braces } from '../common/text.mjs';
import { any, constant, DECLARED_CONSTANTS } from './expressions.mjs';
import { OBJECTS, Scope, STRUCTS } from './scope.mjs';
import { note, someType, statements } from './statements.mjs';

/** How many results a program has. */
export const WORDS = 4;

/** Each of the module's names ends in `suffix`. */
export function program(random, suffix) {
  const module = new Scope(random);
  const fields = (struct) => Object.entries(struct).map(([name, type]) => `${name}: ${type},`);
  const items = [
    ...DECLARED_CONSTANTS.map((line) => [line]),
    ...Object.entries(STRUCTS).map(([name, struct]) => braces(`struct ${name}`, fields(struct))),
    [`var<private> results$: vec${WORDS}u;`],
    braces('fn note$(word: u32)', ['results$ = vec4(results$.yzw, (results$.x ^ word) * 16777619 + 1);']),
  ];
  // Between them these have a part of every type.
  const globals = [['Outer$', 'private'], ['array<Inner$, 2>', 'private'], ['vec2i', 'private'], [random.pick(OBJECTS), 'workgroup']];
  globals.forEach(([type, space], index) => {
    const { name } = module.declare({ name: `g${index}$`, type, root: {}, space });
    items.push([`var<${space}> ${name}: ${type}${space === 'private' ? ` = ${constant(random, type)}` : ''};`]);
  });
  random.several(1, 3, (index) => items.push(helper(module, `f${index}$`)));
  const body = statements(module.inner({ depth: 0, budget: { calls: 4, loops: 2 } }), 5, 9);
  const shown = module.own.flatMap(({ name, type }) => note(name, type));
  items.push(braces('fn run$() -> vec4u', [...body, ...shown, 'return results$;']));
  const shuffled = items.map((lines) => [random.next(), lines]).sort(([a], [b]) => a - b);
  return shuffled.flatMap(([, lines]) => lines).map((line) => line.replaceAll('$', suffix));
}

function helper(module, name) {
  const { random } = module;
  const result = random.chance(0.8) ? someType(random) : undefined;
  const scope = module.inner({ depth: 1, result, budget: { calls: 1, loops: 1 } });
  const parameters = random.several(1, 3, () => {
    const pointer = random.chance(0.4) ? { isPointer: true, root: {}, space: 'function' } : {};
    return scope.declare({ name: scope.freeName(), type: result && random.chance(0.4) ? result : someType(random), ...pointer });
  });
  const list = parameters.map(({ name, type, isPointer }) => `${name}: ${isPointer ? `ptr<function, ${type}>` : type}`);
  const body = [...statements(scope, 0, 3), ...(result ? [`return ${any(scope, result, 1)};`] : [])];
  module.functions = [...module.functions, { name, result, parameters }];
  return braces(`fn ${name}(${list.join(', ')})${result ? ` -> ${result}` : ''}`, body);
}

/** `lines`, and an entry that stores the results of the program with each suffix. */
export function withEntry(lines, suffixes) {
  const stores = suffixes.map((suffix, index) => `out[${index}] = run${suffix}();`);
  const out = '@group(0) @binding(0) var<storage, read_write> out: array<vec4u>;';
  return [out, ...lines, ...braces('@compute @workgroup_size(1) fn main()', stores)];
}
