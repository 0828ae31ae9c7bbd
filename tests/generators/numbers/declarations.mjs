// Statements that bring a name into scope. Each draws its value first, so that no name is in its own initializer.
import { braces } from '../common/text.mjs';
import { call, exact, literal, rough, signed, test, unsigned, whole } from './expressions.mjs';
import { bare, mark } from './marks.mjs';
import { SHORTEST } from './scope.mjs';

const DRAW = { whole, exact, rough };
const STEMS = { whole: 'n', exact: 'f', rough: 'r', signed: 'hash', unsigned: 'seed', maybe: 'maybe', grid: 'grid' };

function define(scope, keyword, sort, value) {
  const name = scope.add(scope.fresh(STEMS[sort]), sort, { isMutable: keyword === 'let' });
  return [`${keyword} ${name} = ${bare(value)};`];
}

function defineList(scope, of, length, value) {
  return [`const ${scope.add(scope.fresh('list'), 'list', { of, length, isMutable: true })} = ${value};`];
}

/** The parameters of a callback over `list`, and the scope of its body. */
export function callback(scope, list) {
  const [value, at] = [scope.fresh('v'), scope.fresh('k')];
  const inner = scope.inner(
    { text: value, sort: list.of, isElement: true },
    { text: at, sort: 'whole', range: [0, list.length - 1] },
  );
  return { parameters: `${value}, ${at}`, inner };
}

function reduction(scope) {
  const { random } = scope;
  const list = scope.list();
  const { parameters, inner } = callback(scope, list);
  const step = mark(list.of, `sum ${random.pick(['+', '-'])} ${DRAW[list.of](inner, 1)}`);
  return define(scope, 'const', list.of, `${list.text}.reduce((sum, ${parameters}) => ${step}, ${literal(scope)})`);
}

function mapping(scope) {
  const list = scope.find((entry) => entry.sort === 'list' && entry.text !== 'xs');
  if (!list) return undefined;
  const { parameters, inner } = callback(scope, list);
  const of = scope.random.pick(['whole', 'whole', 'exact']);
  return defineList(scope, of, list.length, `${list.text}.map((${parameters}) => ${bare(DRAW[of](inner, 1))})`);
}

function closure(scope) {
  const sort = scope.random.pick(['whole', 'whole', 'exact']);
  const [name, value] = [scope.fresh('get'), bare(DRAW[sort](scope, 2))];
  scope.add(`${name}()`, sort);
  return scope.random.chance(0.7)
    ? [`const ${name} = () => ${value};`]
    : [`function ${name}() { return ${value}; }`];
}

/** A closure that steps a word, and gives some of its bits. */
function roller(scope) {
  const state = scope.find(({ sort, isMutable }) => sort === 'unsigned' && isMutable)?.text;
  if (!state) return undefined;
  const [name, step] = [scope.fresh('roll'), bare(unsigned(scope, state))];
  scope.add(`${name}()`, 'whole');
  return braces(`const ${name} = () =>`, [`${state} = ${step};`, `return ${state} >>> 28;`], ';');
}

function record(scope) {
  const second = scope.random.pick(['whole', 'exact']);
  const value = `{ x: ${bare(whole(scope, 1))}, y: ${bare(DRAW[second](scope, 0))} }`;
  const name = scope.fresh('p');
  scope.add(`${name}.x`, 'whole', { isMutable: true });
  scope.add(`${name}.y`, second, { isMutable: true });
  return [`const ${name} = ${value};`];
}

function pattern(scope) {
  const { random } = scope;
  const [first, second] = [scope.fresh('a'), scope.fresh('b')];
  const [one, other] = [bare(whole(scope, 1)), bare(whole(scope, 0))];
  const [list, point] = [scope.list('whole'), scope.find(({ text }) => text.endsWith('.x'))];
  const [isElement, binding] = random.oneOf(
    [2, () => [true, `[${first}, ${second}] = [${one}, ${other}]`]],
    [2, () => [false, `{ ${first}, y: ${second} } = { ${first}: ${one}, y: ${other} }`]],
    [list && 2, () => [true, `[${first}, , ${second}] = ${list.text}`]],
    [point && 4, () => [false, `{ x: ${first} } = ${point.text.slice(0, -2)}, ${second} = ${other}`]],
  );
  const isMutable = random.chance(0.3);
  for (const name of [first, second]) scope.add(name, 'whole', { isMutable, isElement });
  return [`${isMutable ? 'let' : 'const'} ${binding};`];
}

export function declaration(scope) {
  const { random } = scope;
  const wholes = (length) => `[${random.several(length, length, () => bare(whole(scope, 0))).join(', ')}]`;
  const length = random.between(SHORTEST, SHORTEST + 1);
  return random.oneOf(
    [4, () => define(scope, 'let', 'whole', whole(scope, random.between(0, 2)))],
    [3, () => define(scope, 'const', 'whole', whole(scope, 2))],
    // These two start whole, and may be given a fraction later.
    [2, () => define(scope, 'let', 'exact', mark('exact', whole(scope, 0)))],
    [0.5, () => defineList(scope, 'exact', length, wholes(length))],
    [1, () => define(scope, 'const', 'exact', exact(scope, 1))],
    [1, () => define(scope, 'const', 'rough', rough(scope, 1))],
    [1, () => define(scope, 'const', 'maybe', `${bare(test(scope, 0))} ? ${whole(scope, 1)} : undefined`)],
    [2, () => defineList(scope, 'whole', length, wholes(length))],
    [1, () => define(scope, 'const', 'grid', `[${wholes(2)}, ${wholes(2)}]`)],
    [1.5, () => reduction(scope)],
    [1.5, () => mapping(scope)],
    [2, () => closure(scope)],
    [2, () => roller(scope)],
    [1.5, () => record(scope)],
    [1.5, () => pattern(scope)],
  );
}

/** A word, which may reach its name through a list, a field or a generic. */
export function wordDeclaration(scope) {
  const { random } = scope;
  const sort = random.pick(['signed', 'unsigned']);
  const draw = () => bare((sort === 'signed' ? signed : unsigned)(scope));
  const starts = sort === 'signed' ? [7, 5381, 123456789, -1640531527] : [1, 12345, 2166136261, '0x9e3779b9'];
  const start = () => String(random.pick(starts));
  const value = random.oneOf(
    [5, start],
    [4, draw],
    [1, () => `[${draw()}, ${start()}][${whole(scope, 0)} & 1]`],
    [1, () => `{ bits: ${draw()} }.bits`],
    [1, () => call(scope.generic('choose'), test(scope, 0), draw(), start())],
  );
  return define(scope, 'let', sort, value);
}
