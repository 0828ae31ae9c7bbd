// The types that programs use, each known by its spelling, and the parts that lead from one to another.

/** Every array has this length, so any index fits any array. */
export const LENGTH = 3;
/** A step into an array, which is spelled with a newly drawn index at each use. */
export const INDEX = Symbol('index');

export const NUMS = `array<f32, ${LENGTH}>`;
export const PTS = `array<Pt, ${LENGTH}>`;
export const SEGS = `array<Seg, ${LENGTH}>`;
export const GRID = `array<${NUMS}, ${LENGTH}>`;
export const ACCS = `array<Acc, ${LENGTH}>`;
export const PAIR = '[f32, Pt]';
export const MAYBE_NUM = 'f32 | undefined';
export const MAYBE_PT = 'Pt | undefined';
export const CALLBACK = '(v: f32) => f32';

export const PLAIN_OBJECTS = ['Pt', 'Pt', 'Pt', 'Seg', NUMS, NUMS, PTS, PTS, SEGS, GRID, PAIR, 'Box<f32>', 'Box<Pt>'];
export const ELEMENTS = { [NUMS]: 'f32', [PTS]: 'Pt', [SEGS]: 'Seg', [GRID]: NUMS, [ACCS]: 'Acc' };

const PARTS = {
  Pt: [['.x', 'f32'], ['.y', 'f32']],
  Seg: [['.at', 'Pt'], ['.ns', NUMS], ['.w', 'f32'], ['.tag', MAYBE_NUM]],
  Acc: [['.n', 'f32'], ['.p', 'Pt']],
  Sub: [['.n', 'f32'], ['.p', 'Pt'], ['.extra', 'f32']],
  [PAIR]: [['[0]', 'f32'], ['[1]', 'Pt']],
  'Box<f32>': [['.item', 'f32']],
  'Box<Pt>': [['.item', 'Pt']],
  ...Object.fromEntries(Object.entries(ELEMENTS).map(([array, element]) => [array, [[INDEX, element]]])),
};

export const isObject = (type) => type in PARTS;
export const partsOf = (type) => PARTS[type] ?? [];

/** Every list of steps that leads from a value of type `from` to a part of type `to`. */
export function routes(from, to) {
  if (from === to) return [[]];
  return partsOf(from).flatMap(([step, part]) => routes(part, to).map((rest) => [step, ...rest]));
}
