// Runs a program in Node, and judges whether a GPU must agree with it.
import { withCalls, withoutMarks } from './marks.mjs';

const MOST_VALUES = 48;
const UNFIT = Symbol('unfit');

// `whole` and `exact` leave `f32` some spare bits, so that a driver may regroup or fuse their sums and products.
const CHECKS = {
  whole: (value) => Number.isInteger(value) && Math.abs(value) <= 2 ** 20,
  exact: (value) => Number.isInteger(value * 2 ** 8) && Math.abs(value) <= 2 ** 12,
  // Any whole number that `f32` holds.
  held: (value) => Number.isInteger(value) && Math.abs(value) <= 2 ** 24,
  // On its way to a bit operator.
  wide: Number.isSafeInteger,
  rough: (value) => Math.abs(value) < 1e30,
  divisor: (value) => value !== 0,
  index: (value, length) => Number.isInteger(value) && value >= 0 && value < length,
};

/** Erases the few pieces of TypeScript that these programs use. */
const toJavaScript = (text) =>
  text
    .replace(/^(declare|@compute).*|^export |<T( extends number)?>|: (T|boolean)\b/gm, '')
    .replace(/^enum (\w+) (.*)/gm, (_, name, members) => `const ${name} = ${members.replaceAll(' =', ':')};`);

function run(text, xs, check) {
  const out = [];
  new Function('out', 'xs', '$', `'use strict';\n${toJavaScript(text)}\nmain();`)(out, xs, check);
  return out;
}

function passesChecks(marked, xs) {
  const sites = [];
  const text = withCalls(marked, (check) => {
    const [name, length] = check.split(' ');
    // A constant index or divisor is judged when compiling, so one that never runs could be refused.
    sites.push({ holds: CHECKS[name], length: Number(length), isDue: name === 'index' || name === 'divisor' });
    return `$(${sites.length - 1}, `;
  });
  const check = (at, value) => {
    const site = sites[at];
    if (!site.holds(value, site.length)) throw UNFIT;
    site.isDue = false;
    return value;
  };
  try {
    const { length } = run(text, xs, check);
    return length >= 3 && length <= MOST_VALUES && !sites.some((site) => site.isDue);
  } catch (error) {
    if (error === UNFIT) return false;
    throw error;
  }
}

/** What the text without its marks leaves in `out`, or undefined if the program is unfit as a case. */
export const evaluate = (marked, xs) => (passesChecks(marked, xs) ? run(withoutMarks(marked), xs) : undefined);
