// Loads the WebAssembly, calls it, and replaces it when a call ends in a trap.
import instantiate, * as wasm from "../wasm/naga_ts.js";
import { call } from "./host.js";
import type { Diagnostic, Options } from "./types.js";

/** Memory never shrinks, so an instance that a large program has grown past this is replaced too. */
const MOST_KEPT_BYTES = 256 << 20;

let loading: Promise<void> | undefined;
let isLoaded = false;

/**
 * Loads the compiler. Await it once, before any other call.
 *
 * @param from Where the WebAssembly is, if not beside this package's code.
 */
export function init(from?: URL | string | Response | BufferSource | WebAssembly.Module): Promise<void> {
  const load = async () => {
    await instantiate({ module_or_path: from ?? (await ownFile()) });
    isLoaded = true;
  };
  return (loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  }));
}

async function ownFile(): Promise<URL | Uint8Array> {
  const url = new URL("../wasm/naga_ts_bg.wasm", import.meta.url);
  // Node's `fetch` reads no files. A bundler would follow an `import`.
  const files = url.protocol === "file:" ? globalThis.process?.getBuiltinModule?.("node:fs/promises") : undefined;
  return files ? files.readFile(url) : url;
}

/** Gives what `work` answers in JSON, or else what `fallback` makes of a trap. */
export function ask<T>(options: Options, work: () => string, fallback: (trap: Diagnostic) => T): T {
  if (!isLoaded) throw new Error("naga-ts is not loaded: `await init()` first");
  if (call.isActive) throw new Error("a loader cannot call naga-ts");
  Object.assign(call, { options, isActive: true, panic: undefined, thrown: undefined });
  let answer: { value: T } | { mistake: string };
  try {
    answer = JSON.parse(work()) as typeof answer;
    if (wasm.memory_bytes() > MOST_KEPT_BYTES) wasm.__wbg_reset_state();
  } catch (error) {
    // No frame was unwound, so the stack pointer and the heap are past use.
    wasm.__wbg_reset_state();
    const trap = error === call.thrown ? undefined : describe(error, options.path ?? "shader.ts");
    if (!trap) throw error;
    return fallback(trap);
  } finally {
    Object.assign(call, { options: {}, isActive: false });
  }
  if ("mistake" in answer) throw new TypeError(answer.mistake);
  return answer.value;
}

function describe(error: unknown, file: string): Diagnostic | undefined {
  const diagnostic = (code: string, message: string, help: string): Diagnostic => {
    const place = { file, start: 0, end: 0, line: 1, column: 1 };
    const rendered = `error[${code}]: ${message}\n  ┌─ ${file}\n  = help: ${help}\n`;
    return { ...place, severity: "error", code, message, help, labels: [], fix: null, rendered };
  };
  // Firefox has an error of its own for this.
  if (error instanceof RangeError || (error instanceof Error && error.name === "InternalError")) {
    const help = "split long expressions into constants, or compile with the `naga-ts` command, whose stack grows";
    return diagnostic("TS8101", "this program nests too deeply for the stack of this JavaScript engine", help);
  }
  if (!(error instanceof WebAssembly.RuntimeError)) return undefined;
  const help = "unless memory ran out, this is a bug in naga-ts; please report it with this source";
  return diagnostic("TS8122", `the compiler stopped: ${call.panic ?? error.message}`, help);
}
