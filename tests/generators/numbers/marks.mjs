// A mark around an expression names a check of `evaluate.mjs` that its value must pass. The case holds no marks.

export const mark = (check, text) => `«${check}:${text}»`;

export const withoutMarks = (text) => text.replace(/«[^:]*:|»/g, '');

/** Makes each mark a call. `open` gives the text before the last argument, from the name of the check. */
export const withCalls = (text, open) => text.replace(/«([^:]*):/g, (_, check) => open(check)).replaceAll('»', ')');

/** Drops the parentheses around a whole expression, for a position that needs none. */
export function bare(text) {
  let depth = 0;
  for (let at = 0; at < text.length; at++) {
    if (text[at] === '(') depth++;
    else if (text[at] === ')') depth--;
    if (depth === 0) return at > 0 && at === text.length - 1 ? text.slice(1, -1) : text;
  }
  return text;
}
