// Vectors, matrices and operators in Node's doubles. Nothing here knows a derivative.
import { Random } from '../common/random.mjs';

/** Thrown where `f32` need not agree with doubles: near a kink, outside a domain, or at a great size. */
export const UNFIT = Symbol('unfit');

const KINK = 2e-3;
const LARGEST = 1e3;
/** Some eight times the rounding of an `f32`, since a GPU's functions are off by more than one. */
const NOISE = 1e-6;

let noise;

/** From here on each result is off by a seeded little, as if rounded. With no seed it is left alone. */
export function disturb(seed) {
  noise = seed === undefined ? undefined : new Random(seed);
}

export function rounded(x) {
  if (!(Math.abs(x) <= LARGEST)) throw UNFIT;
  const error = noise ? NOISE * (2 * noise.next() - 1) : 0;
  return Number.isInteger(x) ? x : x * (1 + error);
}

/** Gives `a`, if it is clear of `b`. Two whole numbers are exact, so they may meet. */
export function apart(a, b) {
  const areWhole = Number.isInteger(a) && Number.isInteger(b);
  if (!areWhole && Math.abs(a - b) < KINK * Math.max(1, Math.abs(a))) throw UNFIT;
  return a;
}

export const offWhole = (x) => apart(x, Math.round(x));

/** A vector of lanes, or a matrix of columns. It never changes, which makes it a value. */
export class Lanes {
  constructor(parts) {
    this.parts = parts;
    Object.assign(this, parts);
  }
}

const LETTERS = 'xyzw';
for (let names = ['']; names[0].length < 4;) {
  names = names.flatMap((name) => [...LETTERS].map((letter) => name + letter));
  for (const name of names) {
    Object.defineProperty(Lanes.prototype, name, {
      get() {
        const parts = [...name].map((letter) => this.parts[LETTERS.indexOf(letter)]);
        return parts.length === 1 ? parts[0] : new Lanes(parts);
      },
    });
  }
}

/** `value` with another lane, swizzle or column at `key`. */
export function replaced(value, key, part) {
  const places = typeof key === 'number' ? [key] : [...key].map((letter) => LETTERS.indexOf(letter));
  const parts = [...value.parts];
  places.forEach((place, index) => (parts[place] = places.length === 1 ? part : part.parts[index]));
  return new Lanes(parts);
}

/** Makes a function of scalars work lane by lane. A scalar beside a vector serves each lane. */
export const eachLane =
  (work) =>
  (...values) => {
    const wide = values.find((value) => value instanceof Lanes);
    if (!wide) return work(...values);
    const lane = (index) => values.map((value) => (value instanceof Lanes ? value.parts[index] : value));
    return new Lanes(wide.parts.map((_, index) => eachLane(work)(...lane(index))));
  };

export const smooth = (work) => eachLane((...lanes) => rounded(work(...lanes)));

export const [add, subtract, times, divide] = [(a, b) => a + b, (a, b) => a - b, (a, b) => a * b, (a, b) => a / b].map(
  smooth,
);
export const negate = eachLane((x) => -x);
export const dot = (a, b) => times(a, b).parts.reduce((sum, term) => add(sum, term));
export const transpose = (m) => new Lanes(m[0].parts.map((_, row) => new Lanes(m.parts.map((column) => column[row]))));

const isMatrix = (value) => value instanceof Lanes && value[0] instanceof Lanes;

function product(a, b) {
  if (!(a instanceof Lanes && b instanceof Lanes)) return times(a, b);
  if (isMatrix(b)) return new Lanes(b.parts.map((column) => product(a, column)).map((x) => (isMatrix(a) ? x : sum(x))));
  return isMatrix(a) ? new Lanes(transpose(a).parts.map((row) => dot(row, b))) : times(a, b);
}

const sum = (vector) => vector.parts.reduce((total, term) => add(total, term));
const ordered = (test) => eachLane((a, b) => test(apart(a, b), b));

export const OPERATORS = {
  '+': add,
  '-': subtract,
  '*': product,
  '/': divide,
  '%': smooth((a, b) => {
    if (!Number.isInteger(a) || !Number.isInteger(b)) offWhole(a / b);
    return a % b;
  }),
  '**': smooth((a, b) => a ** b),
  '<': ordered((a, b) => a < b),
  '<=': ordered((a, b) => a <= b),
  '>': ordered((a, b) => a > b),
  '>=': ordered((a, b) => a >= b),
};

/** The scalars of a value or an object, in order. */
export const scalarsOf = (value) =>
  typeof value === 'number' ? [value] : Object.values(value instanceof Lanes ? value.parts : value).flatMap(scalarsOf);

/** Something of the shape of `like`, whose scalars `next` gives in order. */
export function shaped(like, next) {
  if (typeof like === 'number') return next(like);
  if (like instanceof Lanes) return new Lanes(shaped(like.parts, next));
  if (Array.isArray(like)) return like.map((part) => shaped(part, next));
  return Object.fromEntries(Object.entries(like).map(([name, part]) => [name, shaped(part, next)]));
}
