// The writes that a parallel loop may make. Each gives lines for the body, or nothing if it does not apply.
import { braces } from '../common/text.mjs';
import { Span } from './spans.mjs';

/** A span, and the means to write in it: `each(lines)` repeats `lines(here, there)` for two indices within it. */
function drawSpan(loop) {
  const { kernel, random } = loop;
  const width = random.pick([1, 1, 2, 3, 4]);
  const stride = random.chance(0.3) ? kernel.between('width', 1, 3) : width;
  const span = new Span(loop, stride);
  const constant = () => span.at(stride === width ? random.between(0, width - 1) : 0);
  const throughout = (lines) => {
    loop.hasSpanOfAnySize ||= stride !== width;
    return loop.inner(stride, (k) => lines(span.at(k), random.pick([constant(), span.at(k)])));
  };
  const each = (lines) =>
    random.oneOf(
      [2, () => random.several(1, stride === width ? 2 : 1, () => lines(constant(), constant())).flat()],
      [stride !== 1 && 2, () => throughout(lines)],
      [stride === 4 && 1, () => loop.inner(2, (k) => lines(span.at(k), span.at(3)), { first: 1, test: '<=' })],
    );
  return { declarations: span.lines, each };
}

function storeNumbers(loop) {
  if (!loop.i) return undefined;
  const { kernel, random } = loop;
  const { data, index } = kernel;
  const out = loop.output();
  const { declarations, each } = drawSpan(loop);
  const throughCallee = (here) => {
    const put = loop.callee('put', `to: ${data}[], at: ${index}, value: ${data}`, ['to[at] += value;']);
    return [`${put}(${out}, ${here}, ${loop.value()});`];
  };
  const readByCallee = (here, there) => {
    const get = loop.callee('get', `from: ${data}[], at: ${index}`, ['return from[at];'], data);
    return [`${out}[${here}] = ${get}(${out}, ${there}) + ${loop.value()};`];
  };
  const throughClosure = (here) => {
    const put = kernel.fresh('put');
    return [`const ${put} = (value: ${data}) => { ${out}[${here}] = value; };`, `${put}(${loop.value()});`];
  };
  const write = (here, there) =>
    random.oneOf(
      [4, () => [`${out}[${here}] = ${loop.value()};`]],
      [2, () => [`${out}[${here}] ${random.pick(['+=', '*='])} ${loop.value()};`]],
      [2, () => [`${out}[${here}] = ${out}[${there}] + ${loop.value()};`]],
      [1, () => [`if (${out}[${there}] > 3) ${out}[${here}]++;`]],
      [1, () => throughCallee(here)],
      [1, () => readByCallee(here, there)],
      [1, () => throughClosure(here)],
    );
  return [...declarations, ...loop.maybe(each(write))];
}

/** The callee is given the counter, and makes the indices itself. */
function storeInCallee(loop) {
  if (!loop.i) return undefined;
  const { data, index } = loop.kernel;
  const lines = ['const first = 2 * at;', 'to[first] = value;', 'to[1 + first] += to[first];'];
  const pair = loop.callee('pair', `to: ${data}[], at: ${index}, value: ${data}`, lines);
  return [`${pair}(${loop.output()}, ${loop.i}, ${loop.value()});`];
}

function storeBackwards(loop) {
  if (!loop.i) return undefined;
  return [`${loop.output()}[${loop.before('last', loop.bound)} - ${loop.i}] += ${loop.value()};`];
}

function writeCell(loop, cell, other = cell) {
  const { kernel, random } = loop;
  const name = kernel.fresh('own');
  const raise = () => loop.callee('raise', `cell: ${kernel.cell}, by: ${kernel.data}`, ['cell.a += by + cell.b;']);
  return random.oneOf(
    [2, () => [`${cell}.a = ${other}.total + ${loop.value()};`]],
    [2, () => [`${cell}.bump(${loop.value()});`]],
    [1, () => [`${cell}.turn(${loop.value()});`]],
    [2, () => [`const ${name} = ${cell};`, `${name}.bump(${loop.value()});`, `${name}.a += ${name}.b;`]],
    [1, () => [`${raise()}(${cell}, ${loop.value()});`]],
    [cell !== 'cell' && 1, () => [`${cell} = new ${kernel.cell}(${loop.value()}, ${other}.a);`]],
  );
}

function storeCells(loop) {
  if (loop.hasCell) return loop.maybe(writeCell(loop, 'cell'));
  if (!loop.i) return undefined;
  const cells = loop.kernel.array('cells', loop.kernel.cell);
  const { declarations, each } = drawSpan(loop);
  return [...declarations, ...each((here, there) => writeCell(loop, `${cells}[${here}]`, `${cells}[${there}]`))];
}

/** A lane of a vector, or any element of a fixed array. */
function storeParts(loop) {
  if (!loop.i) return undefined;
  const { kernel, random } = loop;
  const isVector = random.chance(0.5);
  const vector = { i32: 'vec3i', u32: 'vec3u', f32: 'vec3' }[kernel.data];
  const parts = kernel.array('parts', isVector ? vector : `array<${kernel.data}, 3>`);
  const part = () => (isVector ? `.${random.pick(['x', 'y', 'z'])}` : `[${loop.key()} % 3]`);
  const { declarations, each } = drawSpan(loop);
  const write = (here, there) => [`${parts}[${here}]${part()} = ${parts}[${there}]${part()} + ${loop.value()};`];
  return [...declarations, ...each(write)];
}

/** Locals of the body may be written in any way, and an inner loop may break. */
function useLocals(loop) {
  const { kernel } = loop;
  const [sum, bins] = [kernel.fresh('local'), kernel.fresh('bins')];
  const use = loop.i ? `${loop.output()}[${loop.i}] =` : `${loop.variable()} +=`;
  return [
    `let ${sum} = ${loop.value()};`,
    `const ${bins}: array<${kernel.data}, 2> = [1, 2];`,
    ...loop.inner(loop.key(), (k) => [
      `if (${sum} > 20) break;`,
      `${bins}[${k} % 2] += ${sum};`,
      `${sum} = ${sum} * 2 + 1;`,
    ]),
    `${use} ${sum} + ${bins}[1];`,
  ];
}

/** The spellings of one operator that joins a value to `target`. */
function drawOperator(loop, { canMultiply }) {
  const { kernel, random } = loop;
  const value = () => loop.value();
  const operator = (sign, operand) => (target) =>
    random.pick([
      `${target} ${sign}= ${operand()};`,
      `${target} ${sign}= ${operand()};`,
      `${target} = ${target} ${sign} (${operand()});`,
      `${target} = (${operand()}) ${sign} ${target};`,
    ]);
  const factor = () => `${kernel.data}(${loop.key()} === 3 && ${loop.test()} ? 2 : 1)`;
  const extreme = (name) => (target) =>
    `${target} = ${random.pick([name, `Math.${name}`])}(${random.pick([`${target}, ${value()}`, `${value()}, ${target}`])});`;
  return random.oneOf(
    [4, () => operator('+', value)],
    [1, () => (target) => random.pick([`${target}++;`, `++${target};`, `${target} += 2;`])],
    [canMultiply && 1, () => operator('*', factor)],
    [kernel.data !== 'f32' && 2, () => operator(random.pick(['|', '^']), value)],
    [kernel.data !== 'f32' && 1, () => operator('&', () => `${value()} | 5`)],
    [3, () => extreme(random.pick(['min', 'max']))],
  );
}

/** `write()` once, twice, in an inner loop or in a closure. */
function repeated(loop, write) {
  const name = loop.kernel.fresh('note');
  return loop.maybe(
    loop.random.oneOf(
      [5, () => [write()]],
      [1, () => [write(), ...braces(`if (${loop.test()})`, [write()])]],
      [2, () => loop.inner(`${loop.key()} % 3`, () => [write()])],
      [1, () => [`const ${name} = () => { ${write()} };`, `${name}();`]],
    ),
  );
}

function reduce(loop) {
  const variable = loop.variable(loop.random.between(1, 7));
  const join = drawOperator(loop, { canMultiply: true });
  return repeated(loop, () => join(variable));
}

/** A count, which a later loop may take as its bound. */
function count(loop) {
  const { kernel } = loop;
  const found = loop.leave('counts', loop.before('found', 0, { keyword: 'let', type: kernel.index }));
  kernel.show(`${kernel.data}(${found})`);
  return [`if (${loop.test()}) ${found}++;`];
}

function scatter(loop) {
  const { kernel, random } = loop;
  if (kernel.data === 'f32') return undefined;
  const bins = loop.output('bins');
  if (random.chance(0.15)) {
    const parameters = `to: ${kernel.data}[], at: ${kernel.index}, value: ${kernel.data}`;
    return [`${loop.callee('tally', parameters, ['to[at] += value;'])}(${bins}, ${loop.key()}, ${loop.value()});`];
  }
  const join = drawOperator(loop, { canMultiply: false });
  return repeated(loop, () => join(`${bins}[${random.chance(0.1) ? 2 : loop.key()}]`));
}

function push(loop) {
  const { kernel } = loop;
  loop.pushes = true;
  if (loop.random.chance(0.2)) {
    const list = kernel.array('list', kernel.cell, { isList: true });
    return repeated(loop, () => `${list}.push(new ${kernel.cell}(${loop.value()}, 1));`);
  }
  const list = loop.list();
  return repeated(loop, () => `${list}.push(${loop.value()});`);
}

/** What is pushed depends on a write of the same trip, which the counting pass must make and then forget. */
function pushAfterWrite(loop) {
  const own = loop.hasCell ? 'cell.a' : loop.i && `${loop.output()}[${loop.i}]`;
  loop.pushes ||= Boolean(own);
  return own && [`${own} += ${loop.value()};`, `if (${own} > 8) ${loop.list()}.push(${own});`];
}

/** Each with its weight. */
export const EFFECTS = [
  [8, storeNumbers],
  [1, storeInCallee],
  [1, storeBackwards],
  [4, storeCells],
  [2, storeParts],
  [1, useLocals],
  [6, reduce],
  [2, count],
  [4, scatter],
  [3, push],
  [1, pushAfterWrite],
];
