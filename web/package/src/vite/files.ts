// The plugin's use of the disk.
import fs from "node:fs";
import { normalizePath } from "vite";
import type { Loader } from "../index.js";

const HEADER = "// Written by naga-ts/vite from the shader beside it. Do not edit.\n";

/** Reads files, and tells `onRead` of each that it looks for. */
export function diskLoader(onRead: (file: string) => void): Loader {
  const canonical = (file: string) => (fs.existsSync(file) ? normalizePath(fs.realpathSync(file)) : file);
  const read = (file: string) => {
    onRead(canonical(file));
    return readText(file);
  };
  return { read, canonical };
}

/** UTF-8, or UTF-16 after a byte order mark. */
function readText(file: string): string | undefined {
  if (!fs.existsSync(file) || !fs.statSync(file).isFile()) return undefined;
  const bytes = fs.readFileSync(file);
  const mark = bytes.toString("hex", 0, 2);
  return new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8").decode(bytes);
}

/** Writes `NAME.d.shader.ts` beside `NAME.shade.ts`, unless it is up to date or is someone else's. */
export function writeDeclarations(shader: string, types: string, warn: (message: string) => void): void {
  if (shader.includes("/node_modules/")) return;
  const file = shader.replace(/shade\.ts$/, "d.shader.ts");
  const old = readText(file)?.replaceAll("\r\n", "\n");
  if (old === HEADER + types) return;
  if (old && !old.startsWith(HEADER)) return warn(`${file} is left as it is, since naga-ts did not write it`);
  try {
    fs.writeFileSync(file, HEADER + types);
  } catch (error) {
    warn(`cannot write the types of a shader: ${String(error)}`);
  }
}
