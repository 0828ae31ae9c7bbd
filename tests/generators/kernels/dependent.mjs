// Ways for trips to depend on each other, each a small step away from a loop that is parallel.
import { Span } from './spans.mjs';

const INTEGERS = ['i32', 'u32'];

/** A flaw whose `draw` is given the loop, its counter and a new array to write. */
const withOutput = (draw, options) => ({
  header: 'indexed',
  draw: (loop) => draw(loop, loop.i, loop.output()),
  ...options,
});

/** The same, with a span of a constant width. */
const withSpan = (draw) =>
  withOutput((loop, _, out) => {
    const width = loop.random.between(1, 3);
    const span = new Span(loop, width);
    return [...span.lines, ...draw(loop, (k) => `${out}[${span.at(k)}]`, width)];
  });

const withCells = (draw) => ({
  header: 'indexed',
  draw: (loop) => draw(loop, loop.i, loop.kernel.array('cells', loop.kernel.cell)),
});

const withVariable = (draw, header) => ({ header, draw: (loop) => draw(loop, loop.variable()) });
const withBins = (draw) =>
  withOutput((loop, i, bins) => draw(loop, () => `${bins}[${loop.key()}]`, bins, i), { data: INTEGERS });
const withList = (draw) => ({
  header: 'indexed',
  draw(loop) {
    const list = loop.list();
    Object.assign(loop.kernel.parameters.at(-1), { isRead: true, least: 1 });
    return draw(loop, list);
  },
});

/** A store at an index that is not the trip's own. */
const collides = (index) => withOutput((loop, i, out) => [`${out}[${index(loop, i)}] = ${loop.value()};`]);

/** A `for` that counts up by one, so that it ends whatever its body adds to the counter. */
const simple = (loop) => loop.count({ text: loop.kernel.size }, true);

const SPANS = {
  'a constant one past the span': withSpan((loop, at, width) => [`${at(0)} = ${loop.value()};`, `${at(width)} = 1;`]),
  'a read one past the span': withSpan((loop, at, width) => [`${at(0)} = ${at(width)} + ${loop.value()};`]),
  'a read one before the span': withSpan((loop, at, width) => [`${at(width)} = ${at(0)} + ${loop.value()};`]),
  'an inner counter that reaches the stride': withSpan((loop, at, width) =>
    loop.inner(width, (k) => [`${at(k)} = ${loop.value()};`], { test: '<=' }),
  ),
  'an inner counter with a bound past the stride': withSpan((loop, at, width) =>
    loop.inner(loop.kernel.between('wide', width + 1, width + 2), (k) => [`${at(k)} = ${loop.value()};`]),
  ),
  'an inner counter that the body moves': withSpan((loop, at, width) =>
    loop.inner(width, (k) => [`${at(k)} = 1;`, `${k} += ${width};`, `${at(k)} = ${loop.value()};`]),
  ),
  'an inner counter and a constant': withSpan((loop, at, width) =>
    loop.inner(width, (k) => [`${at(k)} = ${at(`${k} + 1`)} + ${loop.value()};`]),
  ),
  'two inner counters': withSpan((loop, at, width) =>
    loop.inner(width, (k) => loop.inner(2, (j) => [`${at(`${k} + ${j}`)} = ${loop.value()};`])),
  ),
  'an inner counter that is read after its loop': withSpan((loop, at, width) => {
    const k = loop.kernel.fresh('k');
    return [`let ${k} = 0;`, `for (; ${k} < ${width}; ${k}++) ${at(k)} += 1;`, `${at(k)} = ${loop.value()};`];
  }),
  'an inner counter that starts at the stride': withOutput((loop, i, out) => {
    const [width, k] = [loop.kernel.between('width', 1, 3), loop.kernel.fresh('k')];
    return [
      `${out}[${i} * ${width}] += 1;`,
      `for (let ${k} = ${width}; ${k} > 0; ${k}--) ${out}[${i} * ${width} + ${k}] = ${loop.value()};`,
    ];
  }),
  'a constant that a stride may not exceed': withOutput((loop, i, out) => {
    const width = loop.kernel.between('width', 1, 1);
    return [`${out}[${width} * ${i}] = ${loop.value()};`, `${out}[${width} * ${i} + 1] = 2;`];
  }),
  'a stride and an inner bound that differ': withOutput((loop, i, out) => {
    const [width, wide] = [loop.kernel.between('width', 1, 2), loop.kernel.between('wide', 3, 4)];
    return loop.inner(wide, (k) => [`${out}[${i} * ${width} + ${k}] = ${loop.value()};`]);
  }),
  'two strides': withOutput((loop, i, out) => [`${out}[${i}] = ${loop.value()};`, `${out}[2 * ${i}] += 1;`]),
  'two strides from parameters': withOutput((loop, i, out) => [
    `${out}[${i} * ${loop.kernel.between('width', 1, 1)}] = ${out}[${i} * ${loop.kernel.between('wide', 2, 3)}] + 1;`,
  ]),
  'two bases': withOutput((loop, i, out) => [
    `${out}[${loop.kernel.between('offset', 1, 3)} + ${i}] = ${out}[${i} + ${loop.kernel.between('offset', 0, 0)}] + 1;`,
  ]),
  'two directions': withOutput((loop, i, out) => [
    `${out}[${i}] = ${out}[${loop.before('last', loop.bound)} - ${i}] + 1;`,
  ]),
  'a base that differs by trip': collides((loop, i) => `${i} + ${loop.key()}`),
  'a stride that differs by trip': collides((loop, i) => `${i} * ${loop.key()}`),
  'a halved counter': collides((loop, i) =>
    loop.random.pick([`${i} >> 1`, `Math.floor(${i} / 2)`, `${i} & ~1`, `${i} | 1`]),
  ),
  'a counter that wraps': collides((loop, i) => loop.random.pick([`${i} % 3`, `${i} & 7`, `min(${i}, 2)`])),
  'a stride that cancels': collides((loop, i) =>
    loop.random.pick([`${i} - ${i}`, `0 * ${i} + 1`, `2 * ${i} - ${i} - ${i} + 2`]),
  ),
  'a fixed element': collides((loop) => loop.kernel.between('offset', 0, 3)),
  'a choice of indices': collides((loop, i) => `${loop.test()} ? ${i} + 1 : ${i}`),
  'a scatter that stores': collides((loop) => loop.key()),
  'an index in a variable': withOutput((loop, i, out) => {
    const j = loop.kernel.fresh('j');
    return [`let ${j} = ${i};`, `if (${loop.test()}) ${j}++;`, `${out}[${j}] = ${loop.value()};`];
  }),
  'a name that hides the counter': withOutput((loop, i, out) => {
    const outer = loop.kernel.fresh('outer');
    return [`const ${outer} = ${loop.value()};`, `for (let ${i} = 0; ${i} < 2; ${i}++) ${out}[${i}] = ${outer};`];
  }),
  'a base that the loop moves': withOutput((loop, i, out) => {
    const base = loop.before('base', 400, { keyword: 'let', type: loop.kernel.index });
    return [`${out}[${base} + ${i}] = ${loop.value()};`, `if (${loop.test()}) ${base} -= 1;`];
  }),
};

const NEIGHBOURS = {
  'a neighbour in a test': withOutput((loop, i, out) => [`if (${out}[${i}] > 4) ${out}[${i} + 1] = ${loop.value()};`]),
  'a neighbour in an index': withOutput((loop, i, out) => [
    `${out}[${i} + 1] = ${loop.kernel.table}[${loop.kernel.index}(min(max(${out}[${i}], 0), 9))];`,
  ]),
  'a neighbour as an inner bound': withOutput((loop, i, out) =>
    loop.inner(`${loop.kernel.index}(min(max(${out}[${i}], 0), 3))`, () => [`${out}[${i} + 1] += 1;`]),
  ),
  'a read of the first element': withOutput((loop, i, out) => [
    `${out}[${i}] += ${out}[${loop.random.between(0, 2)}];`,
  ]),
  'a read at a key': withOutput((loop, i, out) => [`${out}[${i}] = ${out}[${loop.key()}] + 1;`]),
  'a neighbour through a callee': withOutput((loop, i, out) => {
    const { data, index } = loop.kernel;
    const before = loop.callee('before', `from: ${data}[], at: ${index}`, ['return from[at - 1];'], data);
    return [`${out}[${i} + 1] = ${before}(${out}, ${i} + 1) + ${loop.value()};`];
  }),
  'a callee that moves its index': withOutput((loop, i, out) => {
    const { data, index } = loop.kernel;
    const put = loop.callee('put', `to: ${data}[], at: ${index}, value: ${data}`, [
      'to[at] += 1;',
      'at++;',
      'to[at] = value;',
    ]);
    return [`${put}(${out}, ${i}, ${loop.value()});`];
  }),
  'one callee at two indices': withOutput((loop, i, out) => {
    const { data, index } = loop.kernel;
    const put = loop.callee('put', `to: ${data}[], at: ${index}, value: ${data}`, ['to[at] = value;']);
    return [`${put}(${out}, ${i}, ${loop.value()});`, `${put}(${out}, ${i} + 1, 3);`];
  }),
  'a neighbour through a closure': withOutput((loop, i, out) => {
    const get = loop.before('get', `(at: ${loop.kernel.index}) => ${out}[at]`);
    return [`${out}[${i} + 1] = ${get}(${i}) + ${loop.value()};`];
  }),
  'a neighbour through another name of the array': withOutput((loop, i, out) => [
    `${out}[${i} + 1] = ${loop.before('same', out)}[${i}] + ${loop.value()};`,
  ]),
  'a neighbour through a name': withCells((loop, i, cells) => {
    const next = loop.kernel.fresh('next');
    return [`const ${next} = ${cells}[${i} + 1];`, `${next}.a = ${cells}[${i}].a + 1;`];
  }),
  'a neighbour as the argument of a method': withCells((_, i, cells) => [`${cells}[${i} + 1].follow(${cells}[${i}]);`]),
  'a neighbour through a getter': withCells((_, i, cells) => [`${cells}[${i} + 1].a = ${cells}[${i}].total;`]),
  'a method on a neighbour': withCells((loop, i, cells) => [
    `${cells}[${i}].bump(${cells}[${i} + 1].turn(${loop.value()}));`,
  ]),
  'an element that is named before the loop': withCells((loop, i, cells) => [
    `${cells}[${i}].a += ${loop.before('head', `${cells}[1]`)}.a;`,
  ]),
  'a walk that reads its array': {
    header: (loop) => loop.walk(loop.kernel.array('cells', loop.kernel.cell, { length: (size) => size }), 'cells'),
    draw: (loop) => [`cell.a += ${loop.array}[0].a + 1;`],
  },
  'a walk that writes ahead': {
    header: (loop) => loop.walk(loop.kernel.array('out', loop.kernel.data, { length: (size) => size }), 'source'),
    draw: (loop) => [`${loop.array}[${loop.array}.length - 1] += 1;`, `${loop.variable()} += x;`],
  },
};

const REDUCTIONS = {
  'a running sum': withVariable(
    (loop, v) => [`${v} += ${loop.value()};`, `${loop.output()}[${loop.i}] = ${v};`],
    'indexed',
  ),
  'the value of an increment': withVariable((loop, v) => [`${loop.output()}[${loop.i}] = ${v}++;`], 'indexed'),
  'the value of an assignment': withVariable((loop, v) => [`${loop.variable()} += ${v} += 1;`]),
  'a sum that tests itself': withVariable((loop, v) => [`if (${v} < 20) ${v} += ${loop.value()};`]),
  'a sum in its own operand': withVariable((loop, v) => [`${v} += min(${v}, 2) + ${loop.value()};`]),
  'a sum that a closure reads': withVariable((loop, v) => [
    `${v} += ${loop.value()};`,
    `${loop.variable()} += min(${loop.before('peek', `() => ${v}`)}(), 30);`,
  ]),
  'a sum and a maximum': withVariable((loop, v) => [`${v} += 1;`, `${v} = max(${v}, ${loop.value()} + 9);`]),
  'a minimum and a maximum': withVariable((loop, v) => [
    `if (${loop.test()}) ${v} = min(${v}, ${loop.value()});`,
    `else ${v} = max(${v}, ${loop.value()});`,
  ]),
  'two operators in one statement': withVariable((loop, v) => [
    `${v} = min(${v} + ${loop.value()}, 25 + ${loop.value()});`,
  ]),
  'two bit operators': {
    ...withVariable((loop, v) => [`${v} ^= ${loop.value()};`, `${v} |= ${loop.value()} & 2;`]),
    data: INTEGERS,
  },
  'a difference the wrong way round': {
    ...withVariable((loop, v) => [`${v} = ${loop.value()} - ${v};`]),
    data: ['i32', 'f32'],
  },
  'a sum that is reset': withVariable((loop, v) => [`if (${loop.test()}) ${v} = 0;`, `${v} += ${loop.value()};`]),
  'the last value': withVariable((loop, v) => [`if (${loop.test()}) ${v} = ${loop.value()};`]),
  'two variables that feed each other': withVariable((loop, v) => {
    const w = loop.variable();
    return [`${v} = ${w} + 1;`, `${w} = max(${v}, ${loop.value()});`];
  }),
  'an object from before the loop': {
    draw(loop) {
      const state = loop.before('state', `new ${loop.kernel.cell}(1, 2)`);
      loop.kernel.show(`${state}.a`);
      return [`${state}.turn(${loop.value()});`];
    },
  },
  'a fixed array from before the loop': withOutput((loop, i, out) => {
    const seen = loop.before('seen', '[0, 0, 0]', { type: `array<${loop.kernel.data}, 3>` });
    return [`${seen}[${loop.key()} % 3] += 1;`, `${out}[${i}] = ${seen}[0];`];
  }),
  'a module variable': withOutput((loop, i, out) => {
    const { kernel } = loop;
    const state = kernel.moduleName('state');
    kernel.beside.push(`let ${state}: ${kernel.data} = 1;`);
    const next = loop.callee('next', '', [`${state} += 2;`, `return ${state};`], kernel.data);
    if (loop.random.chance(0.5)) kernel.show(state);
    return [`${out}[${i}] = ${loop.random.pick([`${next}()`, `${state}++`])};`];
  }),
};

const CONTROL = {
  'a bound that shrinks': {
    header: (loop) => loop.count({ text: loop.before('end', loop.kernel.size, { keyword: 'let' }) }, true),
    draw: (loop) => [`${loop.output()}[${loop.i}] = 1;`, `if (${loop.test()}) ${loop.bound} -= 1;`],
  },
  'a bound in an array that the loop writes': {
    header(loop) {
      loop.array = loop.kernel.array('sizes', loop.kernel.index, { item: (size) => size });
      loop.count({ text: `${loop.array}[0]` }, true);
    },
    draw: (loop) => [`${loop.array}[${loop.i}] = 2;`],
  },
  'a counter that the body moves': withOutput(
    (loop, i, out) => [`${out}[${i}] = ${loop.value()};`, `if (${loop.test()}) ${i} += 2;`],
    { header: simple },
  ),
  'a counter that a closure moves': withOutput(
    (loop, i, out) => [`const hop = () => { ${i}++; };`, `${out}[${i}] += 1;`, `if (${loop.test()}) hop();`],
    { header: simple },
  ),
  'a break': withOutput((loop, i, out) => [`if (${loop.test()}) break;`, `${out}[${i}] = 1;`], { header: 'counted' }),
  'a return': withOutput(
    (loop, i, out) => [`${out}[${i}] = 1;`, ...loop.inner(2, () => [`if (${loop.test()}) ${loop.kernel.earlyReturn}`])],
    { header: 'counted' },
  ),
};

const SCATTERS = {
  'a scatter that is read': withBins((loop, bin, _, i) => [`${bin()} += 1;`, `${loop.output()}[${i}] = ${bin()};`]),
  'a scatter that tests itself': withBins((loop, _, bins) => {
    const key = loop.key();
    return [`if (${bins}[${key}] < 12) ${bins}[${key}] += ${loop.value()};`];
  }),
  'the value of a scatter': withBins((loop, bin, _, i) => [`${loop.output()}[${i}] = ${bin()}++;`]),
  'a scatter from another bin': withBins((loop, _, bins) => {
    const key = loop.key();
    return [`${bins}[${key}] = ${bins}[${key} + 1] + 1;`, `${bins}[${key} + 1] += 1;`];
  }),
  'a scatter with two operators': withBins((loop, bin) => [`${bin()} += ${loop.value()};`, `${bin()} ^= 5;`]),
  'a scatter beside a store': withBins((loop, bin, bins, i) => [`${bin()} += 1;`, `${bins}[${i}] = ${loop.value()};`]),
  'a scatter that multiplies': withBins((loop, bin) => [`if (${loop.i} < 9) ${bin()} *= 2;`]),
  'a float scatter': withOutput((loop, _, out) => [`${out}[${loop.key()}] += ${loop.value()};`], { data: ['f32'] }),
};

const LISTS = {
  'the length of a list': withList((loop, list) => [
    `if (${loop.test()}) ${list}.push(${loop.value()});`,
    `${loop.output()}[${loop.i}] = ${loop.kernel.data}(${list}.length);`,
  ]),
  'a list that tests its length': withList((loop, list) => [`if (${list}.length < 6) ${list}.push(${loop.value()});`]),
  'the last item of a list': withList((loop, list) => [`${list}.push(${list}[${list}.length - 1] + ${loop.value()});`]),
  'a list that is written': withList((loop, list) => [
    `${list}.push(${loop.value()});`,
    `${list}[0] = ${loop.value()};`,
  ]),
  'the value of a push': withList((loop, list) => [
    `${loop.output()}[${loop.i}] = ${loop.kernel.data}(${list}.push(${loop.value()}));`,
  ]),
  'a list of work': {
    header(loop) {
      loop.array = loop.kernel.array('list', loop.kernel.data, { isList: true, isRead: true, least: 1 });
      loop.count({ text: `${loop.array}.length`, isPlain: true }, true);
    },
    draw: ({ array, i }) => [`if (${array}[${i}] > 2) ${array}.push(${array}[${i}] - 2);`],
  },
};

/** By name. Each has `draw`, and may ask for a sort of `header` or for some types of `data`. */
export const FLAWS = { ...SPANS, ...NEIGHBOURS, ...REDUCTIONS, ...CONTROL, ...SCATTERS, ...LISTS };
