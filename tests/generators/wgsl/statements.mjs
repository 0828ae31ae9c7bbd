// Statements. Every loop counts its trips in a variable that nothing else writes.
import { braces, ifElse, indent } from '../common/text.mjs';
import { any, call, constant, place, running } from './expressions.mjs';
import { ELEMENTS, OBJECTS, STRUCTS, VALUES } from './scope.mjs';

const DEPTH = 2;
const isWritable = ({ root }) => root;

export const someType = (random) => random.pick(random.chance(0.6) ? OBJECTS : VALUES);

/** Statements that put each number in `text` into the results. */
export function note(text, type) {
  if (STRUCTS[type]) return Object.entries(STRUCTS[type]).flatMap(([name, part]) => note(`${text}.${name}`, part));
  return ELEMENTS[type] ? [0, 1].flatMap((index) => note(`${text}[${index}]`, ELEMENTS[type])) : [`note$(u32(${text}));`];
}

/** A block, which ends by showing some of its variables. */
export function statements(scope, least, most) {
  const lines = scope.random.several(least, most, () => statement(scope)).flat();
  const shown = scope.own.filter(() => scope.random.chance(0.6));
  return [...lines, ...shown.flatMap(({ name, type, isPointer }) => sample(scope, isPointer ? `(*${name})` : name, type))];
}

function sample({ random }, text, type) {
  const lines = note(text, type);
  return lines.filter(() => random.chance(4 / lines.length));
}

function statement(scope) {
  const { random } = scope;
  const nests = scope.depth < 3;
  const block = (settings) => statements(scope.inner(settings), 1, 3);
  return random.oneOf(
    [5, () => declaration(scope)],
    [6, () => assignment(scope)?.map((text) => `${text};`)],
    [2, () => {
      const text = call(scope, () => true, DEPTH);
      return text && [`${text};`];
    }],
    [1, () => [`note$(${any(scope, 'u32', DEPTH + 1)});`]],
    [0.3, () => [`_ = ${running(scope, someType(random), 1)};`]],
    [scope.isInLoop && 2, () => [`if ${running(scope, 'bool', 1)} { ${random.pick(['continue', 'continue', 'break'])}; }`]],
    [scope.result && !scope.isContinuing && 0.5, () => [`if ${running(scope, 'bool', 1)} { return ${any(scope, scope.result, 1)}; }`]],
    [nests && 1, () => ifElse(running(scope, 'bool', DEPTH), block(), random.chance(0.5) && block())],
    [nests && 0.5, () => braces('', block())],
    [nests && 0.7, () => choice(scope)],
    [nests && !scope.isContinuing && scope.budget.loops > 0 && 2, () => repetition(scope)],
  );
}

function declaration(scope) {
  const { random } = scope;
  const [name, type] = [scope.freeName(), someType(random)];
  const declared = (text, variable) => scope.declare({ name, type, ...variable }) && [text];
  const own = { root: {}, space: 'function' };
  return name && random.oneOf(
    [3, () => declared(`let ${name} = ${running(scope, type, DEPTH)};`)],
    [3, () => declared(`var ${name} = ${running(scope, type, DEPTH)};`, own)],
    [1, () => declared(`var ${name}: ${type} = ${constant(random, type)};`, own)],
    // In `continuing`, Dawn wrongly lets such a variable keep its value from the trip before.
    [!scope.isContinuing && 1, () => declared(`var ${name}: ${type};`, own)],
    [1, () => declared(`var ${name} = ${random.pick(['7', '-9 / 2', 'WHOLE$'])};`, { ...own, type: 'i32' })],
    [2, () => {
      const { text, isLane, root, space } = place(scope, type, isWritable) ?? {};
      return text && !isLane && declared(`let ${name} = &${text};`, { isPointer: true, root, space });
    }],
  );
}

/** Without its semicolon. */
function assignment(scope) {
  const { random } = scope;
  const type = random.pick([someType(random), 'i32', 'u32']);
  const text = place(scope, type, isWritable)?.text;
  const isInteger = type === 'i32' || type === 'u32';
  return text && [random.oneOf(
    [3, () => `${text} = ${any(scope, type, DEPTH)}`],
    [isInteger && 2, () => `${text} ${random.pick(['+', '-', '*', '^', '|', '&'])}= ${any(scope, type, 1)}`],
    [isInteger && 1, () => `${text} ${random.pick(['/= 2', '%= 7 / 2', '<<= 3', '>>= 1u'])}`],
    [isInteger && 1, () => `(${text})${random.pick(['++', '--'])}`],
    [type === 'bool' && 3, () => `${text} ${random.pick(['&', '|'])}= ${any(scope, type, DEPTH)}`],
  )];
}

function choice(scope) {
  const { random } = scope;
  const labels = random.pick([['0', '1, 2', 'default'], ['default', '7 / 2'], ['1, default', '0', 'HALVED$ - 1']]);
  const subject = `(${running(scope, random.pick(['i32', 'u32']), 1)}) % 4`;
  const clause = (label) => {
    const inner = scope.inner();
    const exit = !scope.isContinuing && random.chance(0.3) ? [`if ${running(inner, 'bool', 1)} { break; }`] : [];
    return braces(label === 'default' ? 'default:' : `case ${label}:`, [...exit, ...statements(inner, 0, 2)]);
  };
  return braces(`switch ${subject}`, labels.flatMap(clause));
}

function repetition(scope) {
  const { random } = scope;
  const [counter, trips] = [`i${scope.budget.loops--}`, random.between(2, 3)];
  const around = scope.inner();
  around.declare({ name: counter, type: 'u32' });
  const body = around.inner({ depth: around.depth, isInLoop: true });
  const looped = (lines) => [`var ${counter} = 0u;`, ...lines];
  return random.oneOf(
    [2, () => braces(`for (var ${counter} = 0u; ${counter} < ${trips}; ${counter}++)`, statements(body, 2, 4))],
    [1, () => looped(braces(`while ${counter} < ${trips}`, [`${counter}++;`, ...statements(body, 2, 4)]))],
    [4, () => {
      // A `continue` may not pass over a declaration that `continuing` uses.
      const start = random.several(0, 2, () => declaration(body) ?? []).flat();
      const continuing = body.inner({ isInLoop: false, isContinuing: true });
      const rest = braces('', statements(body.inner({ depth: body.depth }), 1, 4));
      const steps = random.oneOf([1, () => []], [1, () => (assignment(continuing) ?? []).map((text) => `${text};`)], [2, () => statements(continuing, 1, 2)]);
      const exitsLast = random.chance(0.5);
      const exit = `break if ${counter} >= ${trips}${random.chance(0.5) ? ` || (${running(continuing, 'bool', 1)})` : ''};`;
      const last = braces('continuing', [...steps, `${counter}++;`, ...(exitsLast ? [exit] : [])]);
      const first = exitsLast ? [] : [`if ${counter} >= ${trips} { break; }`];
      return looped(['loop {', ...indent([...first, ...start, ...rest, ...last]), '}']);
    }],
  );
}
