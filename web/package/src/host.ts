// What the WebAssembly imports. `instance.ts` sets it up for each call.
import type { Options } from "./types.js";

interface Call {
  options: Options;
  isActive: boolean;
  /** What Rust said before it trapped. */
  panic?: string;
  /** What the caller's loader threw, which is no trap. */
  thrown?: unknown;
}

export const call: Call = { options: {}, isActive: false };

function fromCaller<T>(get: () => T): T {
  try {
    return get();
  } catch (error) {
    call.thrown = error;
    throw error;
  }
}

export function read(path: string): string | undefined {
  const { files, loader } = call.options;
  const text: unknown = fromCaller(() => (files && Object.hasOwn(files, path) ? files[path] : loader?.read(path)));
  if (text === undefined || typeof text === "string") return text;
  throw new TypeError(`the text of ${path} is no string`);
}

export function canonical(path: string): string {
  return fromCaller(() => String(call.options.loader?.canonical?.(path) ?? path));
}

export function panicked(message: string): void {
  call.panic = message;
}
