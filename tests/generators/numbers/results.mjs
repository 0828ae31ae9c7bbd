// Statements that write to `out`, in order.
import { bare } from './marks.mjs';

export const result = (value) => `out[at++] = ${bare(value)};`;

function show({ text, sort }) {
  if (sort.endsWith('signed')) return `${result(`${text} & 0xffff`)} ${result(`${text} >>> 16`)}`;
  if (sort === 'grid') return `for (const row of ${text}) for (const value of row) ${result('value')}`;
  if (sort === 'list') return `for (const value of ${text}) ${result('value')}`;
  return result(sort === 'maybe' ? `${text} ?? -1` : text);
}

/** Shows each of a block's own entries at its end, so that none goes unchecked. */
export const finalResults = (entries) => entries.map(show);
