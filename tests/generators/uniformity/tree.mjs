// Draws a program as a tree of statements, which `print.mjs` spells in both languages.
import { call, collective, condition, number, place, text } from './expressions.mjs';
import { STAGES } from './stages.mjs';

const DEEPEST = 3;

const inner = (scope, changes) =>
  ({ ...scope, variables: [...scope.variables], nesting: scope.nesting + 1, ...changes });
const newName = (scope, stem) => `${stem}${scope.counter.next++}`;

function declare(scope, shape, mutable) {
  const values = Array.from({ length: shape === 'scalar' ? 1 : 2 }, () => number(scope, shape === 'scalar' ? 1 : 0));
  const variable = { name: newName(scope, 'v'), shape, mutable };
  scope.variables.push(variable);
  return { kind: 'declare', variable, values };
}

function assignment(scope) {
  const { random } = scope;
  const variable = random.pick(scope.variables.filter(({ mutable }) => mutable));
  if (!variable) return undefined;
  if (variable.shape !== 'scalar' && random.chance(0.3)) {
    return { kind: 'replace', variable, values: [number(scope, 0), number(scope, 0)] };
  }
  const target = place(scope, variable);
  return { kind: 'simple', code: text`${target} ${random.pick(['=', '=', '=', '+='])} ${number(scope, 1)}` };
}

function demand(scope) {
  const { random, stage } = scope;
  if (stage.barriers.length > 0 && random.chance(0.6)) return { kind: 'simple', code: random.pick(stage.barriers) };
  return { kind: 'simple', code: text`sink[0] = ${collective(scope)}` };
}

// WGSL has no `?:`, so one stands only where its twin can be a statement.
function choice(scope) {
  const { random } = scope;
  const arm = () => (random.chance(0.3) ? collective(scope) : number(scope, 1));
  const node = { kind: 'choice', test: condition(scope, 0), arms: [arm(), arm()] };
  node.variable = { name: newName(scope, 'v'), shape: 'scalar' };
  scope.variables.push(node.variable);
  return node;
}

function jump(scope) {
  return scope.random.oneOf(
    [scope.breakable && 3, () => ({ kind: 'simple', code: 'break' })],
    [scope.inLoop && 3, () => ({ kind: 'simple', code: 'continue' })],
    [1.5, () => exit(scope)],
  );
}

const exit = (scope) => ({ kind: 'return', value: scope.returns && number(scope, 1) });

function block(scope, jumpChance) {
  const body = scope.random.several(1, 2, () => statement(scope));
  return scope.random.chance(jumpChance) ? [...body, jump(scope)] : body;
}

function branch(scope) {
  const test = condition(scope, 1);
  const yes = block(inner(scope), 0.25);
  // Both arms seldom jump, since that leaves the code after them unreachable.
  const no = scope.random.chance(0.4) && block(inner(scope), 0.1);
  return { kind: 'if', test, yes, no };
}

function loop(outer) {
  const { random } = outer;
  const scope = inner(outer, { breakable: true, inLoop: true });
  const form = random.pick(['for', 'for', 'while', 'do', 'forever']);
  if (form === 'for') {
    const [start, bound, step] = [number(outer, 0), number(outer, 1), random.chance(0.6) ? '1.' : number(outer, 1)];
    const counter = { name: newName(scope, 'j'), shape: 'scalar', mutable: true };
    scope.variables.push(counter);
    return { kind: form, name: counter.name, start, bound, step, body: block(scope, 0.07) };
  }
  const test = condition(outer, 1);
  const body = block(scope, form === 'forever' ? 0 : 0.07);
  if (form !== 'forever') return { kind: form, test, body };
  const leave = random.chance(0.8) ? { kind: 'simple', code: 'break' } : exit(outer);
  body.splice(random.between(0, body.length), 0, { kind: 'if', test, yes: [leave] });
  return { kind: form, body };
}

function switchStatement(scope) {
  const { random } = scope;
  const selector = text`i32(${number(scope, 1)})`;
  const labels = [...random.pick([[[0]], [[0], [1]], [[0, 2], [1]]]), ...(random.chance(0.7) ? [[]] : [])];
  const clauses = labels.map((values) => ({ values, body: block(inner(scope, { breakable: true }), 0.2) }));
  return { kind: 'switch', selector, clauses };
}

function statement(scope) {
  const { random, stage } = scope;
  const room = (DEEPEST - scope.nesting) / DEEPEST;
  const simple = (code) => code && { kind: 'simple', code };
  return random.oneOf(
    [5, () => assignment(scope)],
    [1, () => declare(scope, 'scalar', random.chance(0.5))],
    [0.8, () => choice(scope)],
    [scope.demandWeight, () => demand(scope)],
    [0.5, () => simple(text`${random.pick(stage.targets)} = ${number(scope, 1)}`)],
    [2.5, () => simple(call(scope, 1, false))],
    [scope.inLoop ? 3 : 0.7, () => ({ kind: 'if', test: condition(scope, 1), yes: [jump(scope)] })],
    [stage === STAGES.fragment && 0.6, () => ({ kind: 'if', test: condition(scope, 0), yes: [simple('discard')] })],
    [4 * room, () => branch(scope)],
    [4 * room, () => loop(scope)],
    [1.5 * room, () => switchStatement(scope)],
  );
}

function locals(scope, fewest, most) {
  const shapes = ['scalar', 'scalar', 'scalar', 'scalar', 'vector', 'array', 'struct'];
  return scope.random.several(fewest, most, () => declare(scope, scope.random.pick(shapes), true));
}

function helper(module) {
  const { random } = module;
  const parameters = random.several(0, 3, () => {
    const pointer = random.chance(0.4);
    return { name: newName(module, 'p'), shape: 'scalar', pointer, mutable: pointer };
  });
  const returns = random.chance(0.65);
  const scope = { ...module, variables: [...parameters], returns, nesting: 1, demandWeight: random.pick([0, 0, 3]) };
  const body = [...locals(scope, 0, 1), ...random.several(1, 3, () => statement(scope))];
  return { name: newName(module, 'helper'), parameters, returns, body: returns ? [...body, exit(scope)] : body };
}

// Only helpers that the entry reaches are kept, since a `discard` may stand nowhere else.
function reached(functions, body) {
  const calls = (caller, { name }) => JSON.stringify(caller).includes(`"${name}"`);
  return functions.reduceRight((kept, helper) => (calls([body, kept], helper) ? [helper, ...kept] : kept), []);
}

export function drawTree(random) {
  const stageName = random.pick(Object.keys(STAGES));
  const stage = STAGES[stageName];
  const module = {
    random,
    stage,
    counter: { next: 0 },
    // Few varying sources and few demands, so that the verdict tends to hang on a single path between them.
    varyingShare: random.pick([0.03, 0.08, 0.2]),
    subgroups: random.chance(0.25),
    functions: [],
    inputs: [],
    lent: [],
  };
  random.several(0, 3, () => module.functions.push(helper(module)));

  const inputs = [...stage.uniformInputs, ...stage.varyingInputs].filter(() => random.chance(0.5));
  const returns = stageName === 'fragment';
  const scope = { ...module, inputs, variables: [], returns, nesting: 0, demandWeight: 1.5 };
  const body = [...locals(scope, 2, 3), ...random.several(2, 4, () => statement(scope))];
  // The last demand shows whether the flow, or some variable, is still uniform at the end.
  const last = demand(scope);
  const probe = () => text`${place(scope, random.pick(scope.variables))} > 0.5`;
  body.push(random.chance(0.7) ? { kind: 'if', test: probe(), yes: [last] } : last);
  if (returns) body.push(exit(scope));
  return { stageName, stage, functions: reached(module.functions, body), inputs, body };
}
