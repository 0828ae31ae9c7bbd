// Every operator and conversion, at each type that it takes.
import { EXACT, ON_MATRICES, isPlainFloat, likeJavaScript } from '../accuracy.mjs';
import { FLOATS, INTEGERS, NUMBERS, SIZES, isFloat, madeOf, matricesOf, matrixOf, nameOf } from '../types.mjs';
import { WIDE, fromWord, scalarOf, shapesOf, vectorOf, widthOf } from '../types.mjs';
import { EDGES, bitCounts, fitted } from '../values.mjs';
import { formsOf } from './call.mjs';

const SCALARS = [...NUMBERS, 'bool'];
const ARITHMETIC = {
  '+': { bounds: (is, a, b) => is.add(a, b) },
  '-': { bounds: (is, a, b) => is.sub(a, b) },
  '*': { bounds: (is, a, b) => is.mul(a, b) },
  '/': { bounds: (is, a, b) => is.div(a, b) },
  '%': { bounds: (is, a, b) => is.rounded(a % b) },
  '**': likeJavaScript(Math.pow),
};
const SHIFT = { values: (scalar, at) => (at === 0 ? EDGES[scalar] : bitCounts(scalar)) };

const prefix = (operator, type, result = type) => ({
  title: operator,
  write: (a) => `${operator}${a}`,
  parameters: [type],
  result,
  rule: EXACT,
});
const infix = (operator, parameters, result, rule = EXACT) => ({
  title: operator,
  write: (a, b) => `${a} ${operator} ${b}`,
  parameters,
  result,
  rule,
});

/** Two of each shape, and a scalar on either side of a vector. */
function operandsOf(scalar) {
  const [one, three] = [scalarOf(scalar), vectorOf(scalar, 3)];
  return [...shapesOf(scalar).map((type) => [type, type]), [three, one], [one, three]];
}
const wider = ([a, b]) => (a.lanes > b.lanes ? a : b);
const laneByLane = (operator, scalars, rule, resultOf = wider) =>
  scalars.flatMap(operandsOf).map((pair) => infix(operator, pair, resultOf(pair), rule));
const comparison = (operator, scalars) => laneByLane(operator, scalars, EXACT, (pair) => madeOf(wider(pair), 'bool'));

const shifts = (operator) =>
  INTEGERS.flatMap(shapesOf).flatMap((type) => {
    const result = operator === '>>>' ? madeOf(type, 'u32') : type;
    return INTEGERS.map((amount) => infix(operator, [type, madeOf(type, amount)], result, SHIFT));
  });

/** A constant on the right takes other paths, in our lowering and in a driver's. */
function besideConstants(operator, scalar, constants) {
  const type = scalarOf(scalar);
  return constants.map((constant) => {
    const rule = ARITHMETIC[operator] ?? EXACT;
    return {
      title: operator,
      write: (a) => `(${a} ${operator} ${constant})`,
      parameters: [type],
      result: type,
      rule: { bounds: rule.bounds && ((is, a) => rule.bounds(is, a, constant)) },
    };
  });
}

function onScalarsAndVectors() {
  const [flag, single] = [scalarOf('bool'), scalarOf('f32')];
  const masks = (operator) => shapesOf('bool').slice(1).map((type) => infix(operator, [type, type], type));
  const choice = (type) => ({
    title: '?:',
    write: (a, b, c) => `${a} ? ${b} : ${c}`,
    parameters: [flag, type, type],
    result: type,
    rule: EXACT,
  });
  return [
    ...Object.entries(ARITHMETIC).map(([operator, rule]) => laneByLane(operator, NUMBERS, rule)),
    ...['&', '|'].map((operator) => [...laneByLane(operator, INTEGERS), ...masks(operator)]),
    laneByLane('^', INTEGERS),
    ...['<<', '>>', '>>>'].map(shifts),
    ...['<', '<=', '>', '>='].map((operator) => comparison(operator, NUMBERS)),
    ...['===', '!=='].map((operator) => comparison(operator, SCALARS)),
    ...['&&', '||'].map((operator) => [flag, single].map((type) => infix(operator, [type, type], type))),
    [...FLOATS, 'i32'].flatMap(shapesOf).map((type) => prefix('-', type)),
    [...INTEGERS.flatMap(shapesOf).map((type) => prefix('~', type)), prefix('~', single, scalarOf('i32'))],
    [...shapesOf('bool').map((type) => prefix('!', type)), ...NUMBERS.map((n) => prefix('!', scalarOf(n), flag))],
    [prefix('+', flag, single)],
    SCALARS.flatMap(shapesOf).map(choice),
    // JavaScript's bit operators take floats too.
    ...['&', '|', '^', '<<', '>>'].map((operator) => [infix(operator, [single, single], scalarOf('i32'))]),
    [infix('>>>', [single, single], scalarOf('u32'))],
    ...['/', '%', '**'].flatMap((operator) => [
      besideConstants(operator, 'f32', [2, 3, -1, 0.5]),
      besideConstants(operator, 'i32', [2, 3, -1, -8]),
      besideConstants(operator, 'u32', [2, 3, 4294967295]),
    ]),
    ...['<<', '>>'].flatMap((operator) => INTEGERS.map((scalar) => besideConstants(operator, scalar, [0, 1, 31]))),
  ];
}

/** C++ and HLSL work on 16 bits in 32, so some results are also the operand of what would show that. */
function onOtherWidths(scalar) {
  const [shapes, one] = [shapesOf(scalar), scalarOf(scalar)];
  const nested = (write, result = one) => [{ title: 'nested', write, parameters: [one, one], result, rule: EXACT }];
  const shift = (operator) =>
    shapes.flatMap((type) => ['u32', scalar].map((by) => infix(operator, [type, madeOf(type, by)], type, SHIFT)));
  return [
    ...['+', '-', '*', '/', '%', '&', '|', '^'].map((operator) => laneByLane(operator, [scalar])),
    ...['<<', '>>'].map(shift),
    ...['<', '<=', '>', '>=', '===', '!=='].map((operator) => comparison(operator, [scalar])),
    ...(scalar[0] === 'i' ? ['~', '-'] : ['~']).map((operator) => shapes.map((type) => prefix(operator, type))),
    ...['/', '%'].map((operator) => besideConstants(operator, scalar, scalar[0] === 'i' ? [2, 3, -1] : [2, 3])),
    ...['<<', '>>'].map((operator) => besideConstants(operator, scalar, [1, widthOf(scalar) - 1])),
    ...['+', '-', '*'].flatMap((operator) => [
      nested((a, b) => `(${a} ${operator} ${b}) < ${a}`, scalarOf('bool')),
      nested((a, b) => `(${a} ${operator} ${b}) >> 1`),
      nested((a, b) => `(${a} ${operator} ${b}) / ${b}`),
      nested((a, b) => `max(${a} ${operator} ${b}, ${b})`),
      nested((a, b) => `vec2<${scalar}>(${a} ${operator} ${b}, ${b})`, vectorOf(scalar, 2)),
    ]),
    nested((a, b) => `~${a} === ${b}`, scalarOf('bool')),
    nested((a, b) => `(${a} << 9 >> 9) + ${b}`),
  ];
}

function onMatrices(scalar) {
  const [all, one] = [matricesOf(scalar), scalarOf(scalar)];
  const times = (parameters, result) => infix('*', parameters, result, ON_MATRICES);
  const quotient = { ...ON_MATRICES, takes: (_, m, [divisor]) => divisor !== 0, ulps: 4 };
  return [
    ...['+', '-'].map((operator) => all.map((m) => infix(operator, [m, m], m, ON_MATRICES))),
    all.map((m) => ({ ...prefix('-', m), rule: ON_MATRICES })),
    all.map((m) => infix('/', [m, one], m, quotient)),
    all.flatMap((m) => {
      const [column, row] = [vectorOf(scalar, m.lanes), vectorOf(scalar, m.columns)];
      const products = SIZES.map((n) => times([m, matrixOf(scalar, n, m.columns)], matrixOf(scalar, n, m.lanes)));
      return [times([m, one], m), times([one, m], m), times([m, row], column), times([column, m], row), ...products];
    }),
  ];
}

const shapesFor = (from, to) => shapesOf(WIDE.includes(to) ? to : from).map((type) => madeOf(type, from));

/** Each two types of one size that are not both made of 32-bit scalars. */
function acrossWidths() {
  const types = [...NUMBERS, ...WIDE].flatMap((scalar) => [1, ...SIZES].map((lanes) => vectorOf(scalar, lanes)));
  const bits = ({ scalar, lanes }) => widthOf(scalar) * lanes;
  const isNew = (pair) => pair.some(({ scalar }) => widthOf(scalar) !== 32) && bits(pair[0]) === bits(pair[1]);
  return types.flatMap((from) => types.filter((to) => to !== from).map((to) => [from, to])).filter(isNew);
}

/** A float must not come out subnormal or infinite. Every 16 bits of these are a plain half of any float. */
function keepsPlainBits(from, to) {
  if (!isFloat(to.scalar)) return { isWhole: true };
  const patterns = {
    f16: [1, -2.5, 100, 0.375],
    f32: [0x3c004200, 0xc1005640, 0x4a00b800].map((word) => fromWord('f32', word)),
  }[from.scalar];
  const integers = [0x3c004200c1005640n, 0x4a00b8003555bc01n, 0xc2c84e20d1004501n];
  return { isWhole: true, values: (scalar) => patterns ?? integers.map((bits) => fitted(scalar, bits)) };
}

function conversions() {
  const convert = (callee, from, result, rule) => ({
    title: 'conversion',
    write: (a) => `${callee}(${a})`,
    parameters: [from],
    result,
    rule,
  });
  const between = (scalars, make) =>
    scalars.map((to) =>
      scalars.filter((from) => from !== to).flatMap((from) => shapesFor(from, to)).map((from) => make(from, madeOf(from, to))),
    );
  const rounds = { bounds: (is, x) => is.rounded(x) };
  const ENDS = { f16: [32768, -40000, 65504], f32: [32767.5, -32769, 65535.5, 2 ** 63, -(2 ** 63), 2 ** 64] };
  const nearEnds = { values: (scalar) => [...(ENDS[scalar] ?? []), ...EDGES[scalar]] };
  const keepsBits = (to) => (isFloat(to.scalar) ? { takes: (_, word) => isPlainFloat(word) } : EXACT);
  const vectors = SCALARS.flatMap((scalar) => shapesOf(scalar).slice(1));
  const square = (side) => matrixOf('f32', side, side);
  return [
    ...between([...SCALARS, ...WIDE], (from, to) =>
      convert(nameOf(to), from, to, WIDE.includes(to.scalar) ? nearEnds : rounds),
    ),
    ...between(['f32', ...INTEGERS], (from, to) => convert(`bitcast<${nameOf(to)}>`, from, to, keepsBits(to))),
    ...acrossWidths().map(([from, to]) => [convert(`bitcast<${nameOf(to)}>`, from, to, keepsPlainBits(from, to))]),
    vectors.map((to) => convert(nameOf(to), scalarOf(to.scalar), to, EXACT)),
    [[4, 3], [4, 2], [3, 2]].map(([from, to]) => convert(`mat${to}`, square(from), square(to), ON_MATRICES)),
  ];
}

export const operatorForms = () =>
  [...onScalarsAndVectors(), ...WIDE.flatMap(onOtherWidths), ...FLOATS.flatMap(onMatrices), ...conversions()].flatMap(
    formsOf,
  );
