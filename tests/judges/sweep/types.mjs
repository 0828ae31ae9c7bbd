// Scalars, vectors and matrices: how they are written, and how their numbers become words.
export const scalarOf = (scalar) => ({ scalar, lanes: 1, columns: 1 });
export const vectorOf = (scalar, lanes) => ({ scalar, lanes, columns: 1 });
export const matrixOf = (scalar, columns, lanes) => ({ scalar, lanes, columns });
export const madeOf = (type, scalar) => ({ ...type, scalar });

export const SIZES = [2, 3, 4];
export const FLOATS = ['f32', 'f16'];
export const INTEGERS = ['i32', 'u32'];
export const NUMBERS = [...FLOATS, ...INTEGERS];
export const WIDE = ['i64', 'u64', 'i16', 'u16'];
export const isWide = (scalar) => WIDE.includes(scalar);
export const widthOf = (scalar) => Number(scalar.slice(1));
export const isFloat = (scalar) => FLOATS.includes(scalar);
/** The other widths multiply the forms, so they get one size of vector. */
export const shapesOf = (scalar) => (isWide(scalar) ? [1, 3] : [1, ...SIZES]).map((lanes) => vectorOf(scalar, lanes));
export const matricesOf = (scalar) => SIZES.flatMap((c) => SIZES.map((rows) => matrixOf(scalar, c, rows)));
export const sizeOf = ({ lanes, columns }) => lanes * columns;
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

const SUFFIXES = { f32: '', f16: 'h', i32: 'i', u32: 'u', bool: 'b' };

export function nameOf({ scalar, lanes, columns }) {
  if (columns > 1) return `mat${columns}x${lanes}${SUFFIXES[scalar]}`;
  if (lanes > 1 && isWide(scalar)) return `vec${lanes}<${scalar}>`;
  return lanes > 1 ? `vec${lanes}${SUFFIXES[scalar]}` : scalar;
}

/** An expression for each scalar of `value`, column by column. */
export function scalarsOf(value, { lanes, columns }) {
  const parts = columns > 1 ? times(columns, (c) => `${value}[${c}]`) : [value];
  return lanes > 1 ? parts.flatMap((part) => times(lanes, (lane) => `${part}.${'xyzw'[lane]}`)) : parts;
}

/** The bits after the point, the least normal number and the greatest number. */
export const FORMATS = {
  f32: { digits: 23, least: 2 ** -126, greatest: (2 - 2 ** -23) * 2 ** 127 },
  f16: { digits: 10, least: 2 ** -14, greatest: 65504 },
};

/** The distance from `x` to the next float away from zero. */
export function ulpOf(scalar, x) {
  const { digits, least } = FORMATS[scalar];
  return 2 ** (Math.floor(Math.log2(Math.max(Math.abs(x), least))) - digits);
}

export const nearest = (scalar, x) => Math.round(x / ulpOf(scalar, x)) * ulpOf(scalar, x) + 0;

/** A word holds an `f16` as an `f32`, and a `bool` as 0 or 1. The other widths stay as they are, for forms/widths.mjs. */
const arrayFor = (scalar) => (isFloat(scalar) ? Float32Array : scalar === 'i32' ? Int32Array : Uint32Array);
export const toWord = (scalar, value) =>
  isWide(scalar) ? value : new Uint32Array(arrayFor(scalar).of(value).buffer)[0];
export const fromWord = (scalar, word) => new (arrayFor(scalar))(Uint32Array.of(word).buffer)[0];
