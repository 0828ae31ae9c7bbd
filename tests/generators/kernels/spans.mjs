// Indices of the form `stride * i + base + k`, in their many spellings.

function shuffled(random, items) {
  const left = [...items];
  return items.map(() => left.splice(random.between(0, left.length - 1), 1)[0]);
}

export class Span {
  /** Declarations that the trip must make before it uses an index. */
  lines = [];
  #terms;

  /** `stride` is a number, or the name of a parameter. */
  constructor(loop, stride) {
    const { kernel, random, i } = loop;
    this.loop = loop;
    const named = (stem, text) => (random.chance(0.25) ? loop.before(stem, text) : text);
    const factor = stride === 1 ? undefined : named('stride', stride);
    const product = random.oneOf(
      [4, () => (factor ? shuffled(random, [factor, i]).join(' * ') : i)],
      [factor && 1, () => `(${i} + 1) * ${factor}`],
      [stride === 2 && 1, () => `${i} + ${i}`],
    );
    const base = random.oneOf(
      [4, () => []],
      [1, () => [named('base', random.between(1, 4))]],
      [2, () => [named('base', kernel.between('offset', 0, 5))]],
      [1, () => [named('base', `${kernel.between('offset', 0, 3)} * 2`), 1]],
    );
    this.#terms = shuffled(random, [product, ...base]);
    if (random.chance(0.3)) {
      const name = kernel.fresh('start');
      this.lines.push(`const ${name} = ${this.#terms.splice(0, random.between(1, 2), name).join(' + ')};`);
    }
  }

  /** The index of element `k` of the trip's span. */
  at(k = 0) {
    return shuffled(this.loop.random, k === 0 ? this.#terms : [...this.#terms, k]).join(' + ');
  }
}
