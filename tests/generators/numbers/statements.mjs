// Writes, results, branches and loops.
import { braces, ifElse } from '../common/text.mjs';
import { callback, declaration } from './declarations.mjs';
import { cell, divisor, element, exact, rough, shift, signed, test, unsigned, whole } from './expressions.mjs';
import { bare, mark } from './marks.mjs';
import { finalResults, result } from './results.mjs';

function place(scope, sort) {
  const list = scope.find((entry) => entry.of === sort && entry.isMutable);
  return scope.random.oneOf(
    [3, () => scope.find((entry) => entry.sort === sort && entry.isMutable)?.text],
    [2, () => element(scope, list)],
    [sort === 'whole' && 2, () => cell(scope, scope.named('grid'))],
  );
}

function wholeWrite(scope) {
  const { random } = scope;
  const target = place(scope, 'whole');
  if (!target) return undefined;
  const write = random.oneOf(
    [3, () => `${target} = ${bare(whole(scope, 2))}`],
    [5, () => `${target} ${random.pick(['+', '+', '-', '-', '*', '&', '|', '^'])}= ${bare(whole(scope, 1))}`],
    [1, () => `${target} %= ${bare(divisor(scope))}`],
    [1, () => `${target} ${random.pick(['<<= 2', '>>= 1', '>>>= 26', '**= 2'])}`],
    [2, () => random.pick([`${target}++`, `${target}--`, `++${target}`])],
  );
  return [`${mark('whole', write)};`];
}

function exactWrite(scope) {
  const { random } = scope;
  const target = place(scope, 'exact');
  if (!target) return undefined;
  const write = random.oneOf(
    [5, () => `${target} ${random.pick(['=', '+=', '+=', '-='])} ${bare(exact(scope, 1))}`],
    [1, () => `${target} *= ${random.pick([0.5, 1.5, -0.25])}`],
    [!target.endsWith(']') && 1, () => `${target} /= ${random.pick([2, 4])}`],
  );
  return [`${mark('exact', write)};`];
}

function wordWrite(scope) {
  const { random } = scope;
  const { text, sort } = scope.find((entry) => entry.sort.endsWith('signed')) ?? {};
  return random.oneOf(
    [sort === 'unsigned' && 1, () => [`${text} = ${bare(unsigned(scope, text))};`]],
    [sort === 'signed' && 3, () => [`${text} = ${bare(signed(scope, text))};`]],
    [sort === 'signed' && 1, () => [`${text} ^= ${text} ${random.pick(['<<', '>>', '>>>'])} ${shift(scope)};`]],
  );
}

/** A step of a linear congruential generator whose product `f32` holds. */
function smallStep(scope) {
  const text = scope.find(({ sort, isMutable }) => sort === 'whole' && isMutable)?.text;
  const [factor, addend, modulus] = scope.random.pick([[75, 74, 65537], [21, 7, 100], [109, 89, 1024]]);
  return text && [`${text} = (${mark('held', `${mark('held', `${text} * ${factor}`)} + ${addend}`)}) % ${modulus};`];
}

function swap(scope) {
  const [one, other] = [0, 1].map(() => scope.find(({ sort, isMutable }) => sort === 'whole' && isMutable)?.text);
  return one !== other && [`[${one}, ${other}] = [${other}, ${bare(whole(scope, 1))}];`];
}

function simple(scope) {
  return scope.random.oneOf(
    [4, () => [result(whole(scope, 2))]],
    [2, () => [result(exact(scope, 2))]],
    [2, () => [result(rough(scope, 1))]],
    [5, () => wholeWrite(scope)],
    [4, () => exactWrite(scope)],
    [4, () => wordWrite(scope)],
    [0.5, () => smallStep(scope)],
    [0.5, () => swap(scope)],
  );
}

function loop(scope, depth) {
  const { random } = scope;
  const [i, list, reach] = [scope.fresh('i'), scope.list(), random.between(1, 2)];
  const [size, last] = [`${list.text}.length`, list.length - 1];
  const over = (head, entry) => braces(`for (${head})`, block(scope.inner({ text: i, ...entry }), depth));
  const count = (start, rest, range) => over(`let ${i} = ${start}; ${i} ${rest}`, { sort: 'whole', range });
  const forEach = () => {
    const { parameters, inner } = callback(scope, list);
    return braces(`${list.text}.forEach((${parameters}) =>`, block(inner, depth), ');');
  };
  return random.oneOf(
    [4, () => count(0, `< ${size}; ${i}++`, [0, last])],
    [1, () => count(1, `< ${size} - 1; ++${i}`, [1, last - 1])],
    [2, () => count(`${size} - 1`, `>= 0; ${i}--`, [0, last])],
    [2, () => count(-reach, `<= ${reach}; ${i}++`, [-reach, reach])],
    [1, () => count(reach, `> -4; ${i} -= 2`, [-3, reach])],
    [1, () => count(0, `< ${size} / 2; ${i}++`, [0, last >> 1])],
    [1, () => count(`${whole(scope, 0)} % 3`, `< 3; ${i} += 1`, [-2, 2])],
    [1, () => count(size, `> 0; ${i} >>= 1`, [1, last + 1])],
    [1, () => over(`let ${i} = -1; ${i} < 1; ${i} += ${random.pick(['0.5', '3 / 4'])}`, { sort: 'exact' })],
    [1, () => over(`const ${i} of ${list.text}`, { sort: list.of, isElement: true })],
    [2, forEach],
  );
}

function selection(scope) {
  const first = scope.random.between(-2, 0);
  const arm = (label) => `${label}: ${simple(scope)[0]}${scope.random.chance(0.8) ? ' break;' : ''}`;
  const labels = [`case ${first}`, `case ${first + scope.random.between(1, 2)}`, 'default'];
  return braces(`switch (${whole(scope, 1)} % 3)`, labels.map(arm));
}

function branch(scope, depth) {
  const arm = () => statement(scope.inner(), depth);
  return ifElse(`(${bare(test(scope, 1))})`, arm(), scope.random.chance(0.3) && arm());
}

function block(scope, depth) {
  const { random } = scope;
  const firstLocal = scope.entries.length;
  const declared = random.chance(0.3) ? declaration(scope) : [];
  const body = random.several(1, 2, () => statement(scope, depth)).flat();
  return [...declared, ...body, ...finalResults(scope.entries.slice(firstLocal))];
}

/** A statement with at most `depth` levels of blocks. */
export function statement(scope, depth) {
  return scope.random.oneOf(
    [depth === 2 ? 5 : 12, () => simple(scope)],
    [depth === 2 ? 5 : depth, () => loop(scope, depth - 1)],
    [depth && 1, () => branch(scope, depth - 1)],
    [depth && 0.7, () => selection(scope)],
  );
}
