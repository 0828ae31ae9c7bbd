// Where a shader's defines come from: the plugin's options, and the query of its import.
import { compile, type Compiled, type Define, type Options } from "../index.js";

type Defines = Readonly<Record<string, Define>>;

/** `STEPS=8&SHADOWS&MODE=soft` holds a number, `true` and a key. */
export function definesIn(query: string): Defines {
  const value = (text: string): Define => {
    if (text === "" || text === "true" || text === "false") return text !== "false";
    return Number.isFinite(Number(text)) ? Number(text) : text;
  };
  return Object.fromEntries([...new URLSearchParams(query)].map(([name, text]) => [name, value(text)]));
}

/** Compiles with the defines of `options`, and with those of `shared` that the shader has, which it calls `taken`. */
export function compileVariant(source: string, options: Options, shared: Defines) {
  const compileWith = (names: string[]) => {
    const chosen = Object.entries(shared).filter(([name]) => names.includes(name));
    return compile(source, { ...options, defines: { ...Object.fromEntries(chosen), ...options.defines } });
  };
  const names = Object.keys(shared);
  const compiled = compileWith(names);
  const taken = names.filter((name) => !lacks(compiled, name));
  return { compiled: taken.length < names.length ? compileWith(taken) : compiled, taken };
}

function lacks({ diagnostics }: Compiled, name: string): boolean {
  return diagnostics.some(({ message }) => message === `\`${name}\` cannot be defined`);
}
