// The edge values of each scalar. The first sixteen that a function takes reach its scalar form too.
import { FORMATS, WIDE, isWide, nearest, widthOf } from './types.mjs';

const [LEAST, GREATEST] = [-(2 ** 31), 2 ** 31 - 1];

function floatEdges(scalar) {
  const { digits, least, greatest } = FORMATS[scalar];
  const step = 2 ** -digits;
  const values = [
    ...[0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.5 - step / 4, 100, -100, 2 ** digits + 1, greatest, -greatest, least],
    ...[1e-3, 1 - step / 2, 1 + step, -1 + step / 2, 3.14, -3.14, 1.57, 0.1, -0.75, 2, 3, -3, 7.25, 8, -27, 10, -10],
    ...[88, -87, 127, -1.5, 1000, -1e-7, 1e-20, 1e10, -1e10, 1e20, 2 ** 31, -(2 ** 31), 2 ** 32, 2 ** (digits + 1)],
  ];
  const fits = (x) => x === 0 || (Math.abs(x) >= least && Math.abs(x) <= greatest);
  return values.filter(fits).map((x) => nearest(scalar, x));
}

const WORDS = [
  ...[0, 1, -1, LEAST, GREATEST, 2, -2, 7, -7, 0x80, 0xff, 0x8000, 0x10000, 0x1000001, 0x12345678, 0x80808080],
  ...[LEAST + 1, 31, 32, 127, -128, -129, 256, 0xffff, 0x7fff, 0x7f7f7f7f, 0x80008000, 0x3c00c000, 0x40000000, 3],
];

/** The low bits of an integer, as a `scalar`. Those of 64 and 16 bits are `bigint`s. */
export function fitted(scalar, integer) {
  const value = (scalar[0] === 'i' ? BigInt.asIntN : BigInt.asUintN)(widthOf(scalar), BigInt(integer));
  return isWide(scalar) ? value : Number(value);
}

/** The least and the greatest signed number of a width. */
const endsOf = (scalar) => [-(1n << BigInt(widthOf(scalar) - 1)), (1n << BigInt(widthOf(scalar) - 1)) - 1n];

function wideEdges(scalar) {
  const half = 1n << BigInt(widthOf(scalar) / 2);
  const [least, greatest] = endsOf(scalar);
  const values = [0, 1, -1, least, greatest, 2, -7, half, half - 1n, half / 2n, -half, 0x123456789abcdef0n, least + 1n];
  return [...values, 0xfedcba9876548321n, half + 1n, 255, 7, -2, 2 ** 24 + 1, 2049].map((each) => fitted(scalar, each));
}

export const EDGES = {
  f32: floatEdges('f32'),
  f16: floatEdges('f16'),
  i32: WORDS.map((word) => fitted('i32', word)),
  u32: WORDS.map((word) => fitted('u32', word)),
  bool: [0, 1],
  ...Object.fromEntries(WIDE.map((scalar) => [scalar, wideEdges(scalar)])),
};

const INTEGER_PAIRS = [
  ...[[LEAST, -1], [7, 0], [LEAST, 0], [0, 0], [-7, 2], [7, -2], [-7, -2], [GREATEST, 1], [LEAST, 1]],
  ...[[GREATEST, GREATEST], [LEAST, LEAST], [LEAST, GREATEST], [-1, 3]],
];
const FLOAT_PAIRS = [[0, 0], [1, 1], [-2.5, 2], [2.5, -2], [-3, -3], [0, 2], [2, 0], [0, -1], [-1, 0], [-2, 3]];

/** Pairs that a random draw might miss. */
export function edgePairs([first, second]) {
  if (first === 'bool') return [[0, 0], [0, 1], [1, 0], [1, 1]];
  if (first in FORMATS) return FLOAT_PAIRS;
  const atWidth = (scalar, x) => fitted(scalar, endsOf(scalar)[[LEAST, GREATEST].indexOf(x)] ?? x);
  return INTEGER_PAIRS.map(([a, b]) => [atWidth(first, a), atWidth(second, b)]);
}

/** Amounts of a shift, and offsets and counts of a bit field. */
export const bitCounts = (scalar) => [0, 1, 5, 8, 16, 31, 32, 33, 63, -1].map((word) => fitted(scalar, word));

/** Every sum and product that a matrix makes of these is exact, in `f16` too. */
export const SMALL = [-2, -1, 0, 1, 2, 3];

/** A function that picks from a list. Its choices follow from `seed` alone. */
export function picker(seed) {
  let state = [...seed].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 7);
  return (list) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return list[Math.floor((state / 2 ** 32) * list.length)];
  };
}
