// Expressions of each sort in `scope.mjs`. Each is fit to be an operand, so an operator comes in parentheses.
import { bare, mark } from './marks.mjs';

const ROUNDINGS = ['floor', 'floor', 'ceil', 'trunc', 'round'];
const COMPARISONS = ['<', '<=', '>', '>=', '===', '!=='];
// The greatest, times any word, is below 2^53.
const MULTIPLIERS = [31, 33, 65599, 69069, 1664525];
const LARGE = ['73856093', '19349663', '0x85ebca6b', '0x9e3779b9', '2654435761', '16777619', '0x7fffffff'];

const binary = (left, operator, right) => `(${left} ${operator} ${right})`;
const checked = (check, left, operator, right) => `(${mark(check, `${left} ${operator} ${right}`)})`;
const guarded = (text) => (text.startsWith('-') ? `(${text})` : text);
const choice = (condition, yes, no) => `(${bare(condition)} ? ${yes} : ${no})`;
export const call = (name, ...operands) => `${name}(${operands.map(bare).join(', ')})`;

export const literal = ({ random }) => String(random.chance(0.3) ? random.between(-9, -1) : random.between(0, 12));
export const word = (scope) => scope.named('signed', 'unsigned');
export const shift = ({ random }) => String(random.between(1, 31));

export function index(scope, { text, length }, depth) {
  const { random } = scope;
  const [size, any] = [`${text}.length`, () => whole(scope, depth)];
  const counter = scope.find(({ range }) => range && range[1] - range[0] < length);
  const variable = scope.named('whole');
  const offset = (by) => (by === 0 ? counter.text : `${counter.text} ${by < 0 ? '-' : '+'} ${Math.abs(by)}`);
  return random.oneOf(
    [counter && 12, () => offset(random.between(-counter.range[0], length - 1 - counter.range[1]))],
    [variable && 1, () => mark(`index ${length}`, variable)],
    [2, () => String(random.between(0, length - 1))],
    [3, () => `${any()} & 3`],
    [2, () => `${call('Math.abs', any())} % ${size}`],
    [1, () => `(${any()} % ${length} + ${length}) % ${length}`],
    [1, () => call('Math.min', call('Math.max', any(), '0'), `${size} - 1`)],
    [1, () => random.pick([`${size} - 1`, `${size} >> 1`, `Math.floor(${size} / 3)`])],
    [1, () => word(scope) && `${word(scope)} >>> 30`],
  );
}

export const element = (scope, list, depth = 0) => list && `${list.text}[${index(scope, list, depth)}]`;

export const cell = (scope, grid) => grid && `${grid}[${whole(scope, 0)} & 1][${whole(scope, 0)} & 1]`;

export function divisor(scope) {
  const { random } = scope;
  const variable = scope.named('whole');
  return random.oneOf(
    [6, () => String(random.pick([2, 2, 3, 4, 5, 7, 10, -2, -3, -4]))],
    [2, () => `${scope.list().text}.length`],
    [variable && 2, () => mark('divisor', variable)],
    [1, () => `(${call('Math.abs', whole(scope, 0))} + 1)`],
    [1, () => binary(whole(scope, 0), '|', 1)],
  );
}

function quotient(outer, depth) {
  const scope = outer.withoutElements();
  return binary(whole(scope, depth), '/', divisor(scope));
}

/** A whole number from a word. */
function narrowed(scope, from) {
  const { random } = scope;
  return random.oneOf(
    [2, () => binary(from, '&', random.pick([7, 15, '0xff']))],
    [2, () => binary(from, random.pick(['>>', '>>>']), random.between(24, 31))],
    [1, () => binary(binary(from, '>>>', 8), '%', divisor(scope))],
    [1, () => call('Math.clz32', from)],
  );
}

export function whole(scope, depth) {
  const { random } = scope;
  if (depth === 0) {
    return random.oneOf(
      [12, () => scope.named('whole')],
      [3, () => literal(scope)],
      [1, () => `${scope.list().text}.length`],
      [1, () => scope.named('maybe') && binary(scope.named('maybe'), '??', literal(scope))],
    );
  }
  const [deep, leaf] = [() => whole(scope, depth - 1), () => whole(scope, 0)];
  const [list, rounding] = [scope.list('whole'), () => `Math.${random.pick(ROUNDINGS)}`];
  return random.oneOf(
    [3, leaf],
    [7, () => checked('whole', deep(), random.pick(['+', '-', '-', '*']), leaf())],
    [2, () => checked('whole', leaf(), random.pick(['+', '-', '*']), deep())],
    [3, () => binary(deep(), '%', divisor(scope))],
    [1, () => checked('whole', guarded(deep()), '**', random.pick([2, 2, 3, `(${leaf()} & 3)`]))],
    [2, () => `(${random.pick(['-', '-', '~'])}${guarded(deep())})`],
    [3, () => checked('whole', deep(), random.pick(['&', '|', '^']), leaf())],
    [2, () => checked('whole', deep(), random.pick(['<<', '>>']), random.pick([1, 2, 3, `(${leaf()} & 3)`]))],
    [1, () => binary(deep(), '>>>', random.between(24, 31))],
    [4, () => call(rounding(), quotient(scope, depth - 1))],
    [1, () => binary(quotient(scope, depth - 1), '|', 0)],
    [2, () => call(rounding(), exact(scope, depth - 1))],
    [1, () => binary(exact(scope, depth - 1), '|', 0)],
    [3, () => call(random.pick(['Math.min', 'Math.max']), deep(), leaf())],
    [1, () => call('Math.abs', deep())],
    [0.5, () => mark('whole', call('Math.imul', deep(), leaf()))],
    [0.5, () => call('Math.clz32', deep())],
    [2, () => choice(test(scope, 0), deep(), leaf())],
    [0.5, () => call(scope.generic('choose'), test(scope, 0), deep(), leaf())],
    [0.5, () => mark('whole', call(scope.generic('square'), deep()))],
    [0.5, () => call(scope.generic('gap'), deep(), leaf())],
    [list && 4, () => element(scope, list, depth - 1)],
    [list && 1, () => call(`${list.text}.${random.pick(['indexOf', 'lastIndexOf'])}`, deep())],
    [0.5, () => `xs.findIndex((x) => x > ${leaf()})`],
    [3, () => cell(scope, scope.named('grid'))],
    [word(scope) && 3, () => narrowed(scope, random.chance(0.7) ? word(scope) : signed(scope))],
    [word(scope) && 1, () => binary(word(scope), '%', divisor(scope))],
  );
}

export function exact(scope, depth) {
  const { random } = scope;
  const fraction = () => String(random.pick([0.5, 0.25, 1.5, -0.5, 2.75, -1.25]));
  const halved = (draw) => checked('exact', draw(scope.withoutElements()), '/', random.pick([2, 2, 4, 8, -2]));
  if (depth === 0) {
    return random.oneOf(
      [5, () => scope.named('exact')],
      [2, () => element(scope, scope.list('exact'))],
      [2, () => halved((inner) => whole(inner, 0))],
      [1, () => checked('exact', whole(scope, 0), '*', fraction())],
      [1, fraction],
    );
  }
  const deep = () => exact(scope, depth - 1);
  const leaf = () => (random.chance(0.6) ? mark('exact', whole(scope, 0)) : exact(scope, 0));
  return random.oneOf(
    [2, deep],
    [4, () => checked('exact', deep(), random.pick(['+', '-', '*']), leaf())],
    [3, () => checked('exact', whole(scope, depth), random.pick(['+', '-', '*']), fraction())],
    [3, () => halved((inner) => whole(inner, depth))],
    [1, () => binary(deep(), '%', random.pick([1, 2, 3, -2, 1.5]))],
    [1, () => call(random.pick(['Math.min', 'Math.max']), deep(), leaf())],
    [1, () => call('Math.abs', deep())],
    [1, () => call('Math.sign', random.chance(0.7) ? whole(scope, depth - 1) : deep())],
    [1, () => choice(test(scope, 0), leaf(), deep())],
  );
}

export function rough(scope, depth) {
  const { random } = scope;
  const deep = () => rough(scope, depth - 1);
  return random.oneOf(
    [3, () => scope.named('rough')],
    [5, () => quotient(scope, depth)],
    [1, () => binary(exact(scope, 0), '/', divisor(scope.withoutElements()))],
    [1, () => binary(whole(scope, depth), '*', random.pick([0.1, 0.3, '1e-2']))],
    [word(scope) && 2, () => `((${word(scope)} >>> 0) / 4294967296)`],
    [word(scope) && 1, () => binary(word(scope), '*', random.pick([word(scope), whole(scope, 0)]))],
    [depth && 1, () => checked('rough', deep(), '*', whole(scope, 0))],
    [depth && 1, () => checked('rough', call('Math.abs', deep()), '+', call('Math.abs', whole(scope, 0)))],
  );
}

/** A sum or a product that may pass 32 bits, for a bit operator to take. */
function wide(scope, from) {
  const { random } = scope;
  const product = () => `${from} * ${random.pick(MULTIPLIERS)}`;
  return random.oneOf(
    [4, () => checked('wide', product(), random.pick(['+', '+', '-']), random.pick([whole(scope, 0), 1013904223]))],
    [1, () => checked('wide', from, random.pick(['+', '-']), word(scope) ?? random.pick(LARGE))],
    [1, () => checked('wide', `(${from} << 5) - ${from}`, '+', whole(scope, 0))],
    [1, () => checked('wide', `(${from} & 1023)`, '*', random.pick(LARGE))],
  );
}

export function signed(scope, from = word(scope) ?? whole(scope, 0)) {
  const { random } = scope;
  return random.oneOf(
    [4, () => binary(wide(scope, from), '|', 0)],
    [1, () => binary(wide(scope, from), '&', '0x7fffffff')],
    [2, () => binary(wide(scope, from), '^', whole(scope, 0))],
    [3, () => call('Math.imul', binary(from, '^', whole(scope, 0)), random.pick(LARGE))],
    [2, () => binary(from, '^', binary(from, random.pick(['<<', '>>', '>>>']), shift(scope)))],
    [1, () => binary(from, random.pick(['^', '|', '&']), random.pick(LARGE))],
    [1, () => binary(from, '<<', random.pick([shift(scope), `(${whole(scope, 0)} & 31)`]))],
    [1, () => `((${from} << 13) | (${from} >>> 19))`],
    [1, () => `(~${guarded(from)})`],
    [word(scope) && 1, () => `(${call(`Math.${random.pick(ROUNDINGS)}`, `${word(scope)} / 7`)} | 0)`],
  );
}

export function unsigned(scope, from = word(scope) ?? whole(scope, 0)) {
  const { random } = scope;
  const operand = random.oneOf([3, () => wide(scope, from)], [2, () => signed(scope, from)], [1, () => from]);
  return binary(operand, '>>>', random.pick([0, 0, 0, 1]));
}

export function test(scope, depth) {
  const { random } = scope;
  const compare = (left, right) => binary(left, random.pick(COMPARISONS), right);
  return random.oneOf(
    [6, () => compare(whole(scope, depth), whole(scope, 0))],
    [2, () => compare(exact(scope, depth), whole(scope, 0))],
    [1, () => binary(binary(whole(scope, 0), '%', 2), random.pick(['===', '!==']), random.between(-1, 1))],
    [word(scope) && 1, () => compare(word(scope), random.pick([word(scope), whole(scope, 0)]))],
    [depth && 1, () => binary(test(scope, 0), random.pick(['&&', '||']), test(scope, 0))],
  );
}
