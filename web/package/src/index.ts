// The compiler, for Node and browsers. A mistake in a shader is a diagnostic. Only a mistake in a call throws.
import * as wasm from "../wasm/naga_ts.js";
import { ask } from "./instance.js";
import type { Reflection } from "./reflection.js";
import type * as T from "./types.js";

export type * from "./descriptors.js";
export { init } from "./instance.js";
export type * from "./reflection.js";
export type * from "./types.js";

/** Compiles `source`, and writes it for each of `options.targets`. */
export function compile(source: string, options: T.CompileOptions = {}): T.Compiled {
  const failed = (trap: T.Diagnostic) => ({ ok: false, diagnostics: [trap], refusals: [], files: [trap.file] });
  const compiled = ask<T.Compiled>(options, () => wasm.compile(text(source), settings(options)), failed);
  if (compiled.spirv) compiled.spirv = Uint32Array.from(compiled.spirv);
  return compiled;
}

/** The errors and warnings of `source`, with nothing written. */
export function check(source: string, options: T.Options = {}): T.Diagnostic[] {
  const work = () => wasm.check(text(source), settings(options));
  return ask(options, work, (trap) => [trap]);
}

/** What the word at `offset` means. */
export function hover(source: string, offset: number, options: T.Options = {}): T.Hover | null {
  return lookUp(wasm.hover, source, offset, options);
}

/** What could be written at `offset`. Its line need not parse yet. */
export function complete(source: string, offset: number, options: T.Options = {}): T.Completions | null {
  return lookUp(wasm.complete, source, offset, options);
}

/** The function whose arguments `offset` is among. */
export function signature(source: string, offset: number, options: T.Options = {}): T.Signature | null {
  return lookUp(wasm.signature, source, offset, options);
}

/** Turns WGSL into TypeScript with the same interface. */
export function convert(wgsl: string, { path = "shader.wgsl" }: { path?: string } = {}): T.Converted {
  const work = () => wasm.convert(text(wgsl), text(path));
  return ask<T.Converted>({ path }, work, (trap) => ({ diagnostics: [trap] }));
}

/** Reads the whole buffer `_console` of a shader that was compiled with `console: true`. It compiles nothing. */
export function decodeLog(reflection: Pick<Reflection, "console">, words: Uint32Array): T.Log {
  if (!reflection.console) return { events: [], dropped: 0 };
  const work = () => wasm.decode_log(JSON.stringify(reflection.console), words);
  return ask<T.Log>({}, work, (trap) => {
    throw new Error(trap.message);
  });
}

/** The text of a `.d.ts` that lets `tsc` and editors read shaders, as `naga-ts init` writes it. */
export function declarations(): string {
  return ask<string>({}, wasm.declarations, (trap) => {
    throw new Error(trap.message);
  });
}

function lookUp<R>(query: typeof wasm.hover, source: string, offset: number, options: T.Options): R | null {
  if (!Number.isInteger(offset) || offset < 0) throw new TypeError(`${offset} is no offset`);
  const work = () => query(text(source), Math.min(offset, source.length), settings(options));
  return ask<R | null>(options, work, () => null);
}

function text(value: unknown): string {
  if (typeof value === "string") return value;
  throw new TypeError(`expected a string, and got ${typeof value}`);
}

/** The files stay here, and are read one by one. */
function settings(options: T.CompileOptions): string {
  return JSON.stringify({ ...options, files: undefined, loader: undefined });
}
