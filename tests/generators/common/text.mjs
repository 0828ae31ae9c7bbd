// Source text is built as lists of lines.

export const indent = (lines) => lines.map((line) => `  ${line}`);

export const braces = (head, lines, tail = '') => [`${head} {`.trimStart(), ...indent(lines), `}${tail}`];

export const ifElse = (test, yes, no) =>
  no ? [`if ${test} {`, ...indent(yes), ...braces('} else', no)] : braces(`if ${test}`, yes);

export const joinLines = (lines) => `${lines.join('\n')}\n`;
