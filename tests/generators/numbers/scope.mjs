// What an expression may name. Each entry has its `text` and a `sort`, which says where its value may go:
//
// whole     A small whole number, the same in an integer and in `f32`. It goes anywhere.
// exact     A small multiple of 1/256, which may be a float. It is no index.
// signed    A word: any `i32`. Its halves are written out, so it always has an integer use.
// unsigned  The same, from 0 to 2^32 - 1.
// rough     A number that `f32` rounds. It is only scaled, or added where nothing cancels.
// maybe     A whole number or `undefined`.
// list      A list of `length` elements, whose sort is `of`.
// grid      A list of two lists of whole numbers.
//
// `isMutable` marks what may be written, `isElement` what a list holds, and `range` the bounds of a counter.

/** No list is shorter, so `n & 3` is always an index. */
export const SHORTEST = 4;

export class Scope {
  constructor(random, entries = [], shared = { names: 0, generics: new Set() }) {
    Object.assign(this, { random, entries, shared });
  }

  /** A scope for a block or a callback, with these further entries. */
  inner(...entries) {
    return new Scope(this.random, [...this.entries, ...entries], this.shared);
  }

  /** A scope for the operands of `/`, which may be refused on a list's element. */
  withoutElements() {
    const kept = this.entries.filter((entry) => !entry.isElement && entry.of !== 'whole' && entry.sort !== 'grid');
    return new Scope(this.random, kept, this.shared);
  }

  fresh(stem) {
    return `${stem}${this.shared.names++}`;
  }

  add(text, sort, more) {
    this.entries.push({ text, sort, ...more });
    return text;
  }

  /** Notes that the program needs the generic function `name`. */
  generic(name) {
    this.shared.generics.add(name);
    return name;
  }

  /** An entry that passes `test`. Later ones are likelier, so that one name serves in several roles. */
  find(test) {
    const found = this.entries.filter(test);
    return found[Math.floor(this.random.next() ** 0.5 * found.length)];
  }

  named(...sorts) {
    return this.find((entry) => sorts.includes(entry.sort))?.text;
  }

  list(of) {
    return this.find((entry) => entry.sort === 'list' && (!of || entry.of === of));
  }
}
