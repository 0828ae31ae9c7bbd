// One top-level loop: its header, and the expressions that its body can use.
import { braces } from '../common/text.mjs';

export class Loop {
  /** The counter, if there is one, and the element of a `for...of` or a `forEach`. */
  i;
  item;
  /** No counter is above this. */
  bound;
  /** What ends a trip. */
  skip = 'continue';
  /** With both, the pass that counts pushes has no room for a copy of the span, and the loop may be serial. */
  pushes = false;
  hasSpanOfAnySize = false;
  #head;
  #tail = '';
  /** What to tell the kernel once the loop is over. */
  #later = [];

  /** `header` is `indexed` for one with a counter, `counted` for a `for` with one, or a function that draws its own. */
  constructor(kernel, header) {
    const { random } = kernel;
    this.kernel = kernel;
    this.random = random;
    if (typeof header === 'function') header(this);
    else {
      random.oneOf(
        [12, () => this.count(this.#drawBound())],
        [header !== 'counted' && 2, () => this.#forEach()],
        [!header && 2, () => this.walk(kernel.source, 'source')],
        [!header && 1, () => this.walk(kernel.array('cells', kernel.cell, { length: (size) => size }), 'cells')],
        [!header && kernel.lists.length && 4, () => this.walk(this.#readList(), 'source')],
      );
    }
  }

  /** A list that is read must have room for all that is pushed. */
  #readList() {
    const name = this.random.pick(this.kernel.lists);
    this.kernel.parameters.find((parameter) => parameter.name === name).isRead = true;
    return name;
  }

  #drawBound() {
    const { kernel, random } = this;
    const bound = random.oneOf(
      [6, () => ({ text: `${kernel.source}.length`, isPlain: true })],
      [4, () => ({ text: kernel.size })],
      [1, () => ({ text: `${random.between(1, 70)}`, isPlain: true })],
      [1, () => ({ text: `${kernel.size} + ${kernel.between('extra', 0, 3)}` })],
      [1, () => ({ text: `min(${kernel.size}, 100)` })],
      // Only the GPU knows these.
      [2, () => ({ text: `${kernel.array('sizes', kernel.index, { item: (size) => size })}[0]` })],
      [kernel.counts.length && 12, () => ({ text: random.pick(kernel.counts) })],
      [kernel.lists.length && 4, () => ({ text: `${random.pick(kernel.lists)}.length`, isPlain: true })],
    );
    return random.chance(0.25) ? { ...bound, text: this.before('end', bound.text) } : bound;
  }

  /** Makes it a `for` with a counter. `isSimple` makes that go up from zero by one. */
  count({ text: bound, isPlain }, isSimple = false) {
    const { kernel, random } = this;
    const i = (this.i = random.pick(['i', 'i', 'row', 'at']));
    const isDeclared = random.chance(0.5);
    const isSigned = kernel.index === 'i32' || (isPlain && !isDeclared);
    const start = (first) => `let ${i}${isDeclared ? `: ${kernel.index}` : ''} = ${first}`;
    const up = () => random.pick([`${i}++`, `${i}++`, `++${i}`, `${i} += 1`, `${i} = ${i} + 1`]);
    const down = () => random.pick([`${i}--`, `--${i}`, `${i} -= 1`]);
    const step = random.between(2, 3);
    const below = () => random.pick([`${i} < ${bound}`, `${i} < ${bound}`, `${i} <= ${bound}`, `${bound} > ${i}`]);
    const first = () => (random.chance(0.3) ? kernel.between('first', 0, 3) : random.between(0, 2));
    const parts = random.oneOf(
      [5, () => [start(0), `${i} < ${bound}`, up()]],
      [!isSimple && 2, () => [start(first()), below(), up()]],
      [!isSimple && 2, () => [start(first()), below(), `${i} += ${step}`]],
      [!isSimple && 1, () => [start(bound), random.pick([`${i} > 0`, `${i} >= 1`, `0 < ${i}`]), down()]],
      [
        !isSimple && isSigned && 2,
        () => [start(`${bound} - 1`), `${i} >= 0`, random.pick([down(), `${i} -= ${step}`])],
      ],
    );
    this.bound = bound;
    this.#head = `for (${parts.join('; ')})`;
    return this;
  }

  /** Makes it a `for...of`, over numbers that it only reads, or over cells that it may write. */
  walk(array, sort) {
    this.item = sort === 'cells' ? 'cell.b' : 'x';
    this.hasCell = sort === 'cells';
    this.array = array;
    this.#head = `for (const ${this.hasCell ? 'cell' : 'x'} of ${array})`;
    return this;
  }

  #forEach() {
    [this.i, this.item, this.skip, this.bound] = ['i', 'x', 'return', `${this.kernel.source}.length`];
    [this.#head, this.#tail] = [`${this.kernel.source}.forEach((x, i) =>`, ');'];
    return this;
  }

  /** Declares a name before the loop. */
  before(stem, value, { keyword = 'const', type } = {}) {
    const name = this.kernel.fresh(stem);
    this.kernel.body.push(`${keyword} ${name}${type ? `: ${type}` : ''} = ${value};`);
    return name;
  }

  /** A variable for the loop to change, whose last value the kernel hands back. */
  variable(first = this.random.between(0, 5)) {
    const name = this.before('v', first, { keyword: 'let', type: this.kernel.data });
    this.kernel.show(name);
    this.leave('values', name);
    return name;
  }

  /** An array of numbers for the loop to write. */
  output(stem = 'out') {
    return this.leave('arrays', this.kernel.array(stem));
  }

  list() {
    return this.leave('lists', this.kernel.array('list', this.kernel.data, { isList: true }));
  }

  /** Offers something to the later loops. */
  leave(sort, name) {
    this.#later.push(() => this.kernel[sort].push(name));
    return name;
  }

  /** A small index that differs from trip to trip, and repeats. */
  key() {
    const { kernel, random, i } = this;
    return random.oneOf(
      [i && 3, () => `${kernel.keys}[${i}]`],
      [i && 1, () => `${kernel.index}(${i} % 5)`],
      [this.item && 2, () => `${kernel.index}(min(max(${this.item}, 0), 9))`],
    );
  }

  test() {
    const { random, i } = this;
    return random.oneOf(
      [2, () => `${this.#varying()} > ${random.between(2, 6)}`],
      [1, () => `${this.key()} < ${random.between(2, 6)}`],
      [i && 1, () => `${i} % 3 === 1`],
    );
  }

  #varying() {
    const { kernel, random, i } = this;
    return random.oneOf(
      [this.item && 4, () => this.item],
      [i && 3, () => `${kernel.table}[${random.pick([i, i, `${i} + 1`, `2 * ${i}`])}]`],
      [1, () => `${kernel.table}[${this.key()}]`],
      [i && 1, () => `${kernel.data}(${i})`],
      [kernel.arrays.length && 4, () => `${random.pick(kernel.arrays)}[${i ? `${i} + 1` : this.key()}]`],
    );
  }

  /** A number of the data's type, which reads nothing that this loop writes. */
  value() {
    const { kernel, random } = this;
    const fixed = () => (kernel.values.length ? `min(${random.pick(kernel.values)}, 50)` : kernel.gain);
    return random.oneOf(
      [3, () => this.#varying()],
      [2, () => `${this.#varying()} + ${fixed()}`],
      [1, () => `${this.#varying()} * ${random.between(2, 3)}`],
      [kernel.data !== 'u32' && 1, () => `${this.#varying()} - ${random.between(1, 5)}`],
      [1, () => `max(${this.#varying()}, ${fixed()})`],
    );
  }

  /** `lines`, or the same under a test. */
  maybe(lines) {
    return this.random.chance(0.3) ? braces(`if (${this.test()})`, lines) : lines;
  }

  /** A loop within the trip. `body` is given its counter. */
  inner(end, body, { first = 0, test = '<' } = {}) {
    const k = this.kernel.fresh('k');
    const type = this.random.chance(0.5) ? `: ${this.kernel.index}` : '';
    return braces(`for (let ${k}${type} = ${first}; ${k} ${test} ${end}; ${k}++)`, body(k));
  }

  /** Declares a function beside the kernel. */
  callee(stem, parameters, lines, result) {
    const name = this.kernel.moduleName(stem);
    this.kernel.beside.push(...braces(`function ${name}(${parameters})${result ? `: ${result}` : ''}`, lines));
    return name;
  }

  finish(lines) {
    this.kernel.body.push(...braces(this.#head, lines, this.#tail));
    this.kernel.loops += 1;
    this.kernel.mayBeSerial ||= this.pushes && this.hasSpanOfAnySize;
    for (const tell of this.#later) tell();
  }
}
