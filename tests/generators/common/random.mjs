// A seeded source of choices, so that a seed names the same case on every machine.

export class Random {
  #state;

  constructor(seed) {
    this.#state = scramble(seed);
  }

  /** A number in [0, 1). */
  next() {
    this.#state = (this.#state + 0x9e3779b9) >>> 0;
    return scramble(this.#state) / 2 ** 32;
  }

  /** A whole number from `low` to `high`, both included. */
  between(low, high) {
    return low + Math.floor(this.next() * (high - low + 1));
  }

  chance(probability) {
    return this.next() < probability;
  }

  /** One of `items`, or undefined if there is none. */
  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /** The results of calling `make` from `low` to `high` times. */
  several(low, high, make) {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  /**
   * Runs one of the `[weight, make]` options. A weight may be a falsy guard. An option that finds it does not apply
   * gives a falsy result, and another is drawn; the result is undefined if none applies.
   */
  oneOf(...options) {
    const left = options.filter(([weight]) => weight);
    while (left.length > 0) {
      let mark = this.next() * left.reduce((sum, [weight]) => sum + weight, 0);
      const [[, make]] = left.splice(left.findIndex(([weight]) => (mark -= weight) < 0), 1);
      const result = make();
      if (result) return result;
    }
    return undefined;
  }
}

// Wellons's lowbias32, which makes neighbouring seeds unrelated.
function scramble(word) {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return (word ^ (word >>> 16)) >>> 0;
}
