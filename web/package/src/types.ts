// What the compiler takes and gives. Offsets and columns count UTF-16 code units, as JavaScript's strings do.
import type { BindGroupLayout, VertexLayout } from "./descriptors.js";
import type { Level, Origin, Reflection, Stage } from "./reflection.js";

/** Supplies the files that a program imports. Paths use `/`. */
export interface Loader {
  /** The text of a source file or of a `package.json`, or `undefined` if there is none. */
  read(path: string): string | undefined;
  /** The one path by which a file is known, however links led to it. */
  canonical?(path: string): string;
}

/** A number, a `bool`, a key, or the name of an enum's member. */
export type Define = number | boolean | string;

/** What makes a source a program. */
export interface Options {
  /** The source's name, for messages and relative imports. By default `shader.ts`. */
  path?: string;
  /** The text of each file that it may import, by a path with no leading `./`. */
  files?: Readonly<Record<string, string>>;
  /** Reads what `files` lacks. With neither, nothing can be imported. */
  loader?: Loader;
  defines?: Readonly<Record<string, Define>>;
  /** Whether calls of `console` are recorded, for `decodeLog`. */
  console?: boolean;
}

export type Target = "wgsl" | "msl" | "hlsl" | "glsl" | "spirv";

export interface CompileOptions extends Options {
  /** By default WGSL alone. */
  targets?: readonly Target[];
  /** Write only this entry, and what it uses. */
  entry?: string;
  /** Values for overrides, by name. Only WGSL keeps overrides open. */
  overrides?: Readonly<Record<string, number | boolean>>;
  /** In GLSL and SPIR-V, negate the `y` of the position that a vertex entry returns. */
  flipY?: boolean;
}

/** A range of one file. */
export interface Place {
  file: string;
  start: number;
  end: number;
  /** Of `start`, from 1. */
  line: number;
  /** Of `start`, from 1. */
  column: number;
}

export interface Diagnostic extends Place {
  severity: "error" | "warning";
  /** Such as `TS8004`. */
  code: string;
  message: string;
  help: string | null;
  /** Other places that take part. */
  labels: (Place & { message: string })[];
  /** The edit that `help` describes, where there is just one. */
  fix: (Place & { replacement: string }) | null;
  /** All of it with its source lines, as the command line prints it. */
  rendered: string;
}

/** Why a target cannot express a program that compiles. */
export interface Refusal {
  target: Target;
  /** For GLSL, which is written one entry at a time. */
  entry: string | null;
  diagnostics: Diagnostic[];
}

export interface Compiled {
  /** Whether there is no error and no refusal, so that everything that was asked for is here. */
  ok: boolean;
  /** The program's errors and warnings. */
  diagnostics: Diagnostic[];
  /** A target that refuses is left out, and the others stay. */
  refusals: Refusal[];
  /** The paths of the source and of what it imports. */
  files: string[];
  /** This and all below are absent if the program has an error. */
  reflection?: Reflection;
  /** From group 0 to the last one declared. */
  bindGroupLayouts?: BindGroupLayout[];
  /** The buffers of each vertex entry, by its name. */
  vertexLayouts?: Record<string, VertexLayout[]>;
  wgsl?: Wgsl;
  msl?: Msl;
  hlsl?: Hlsl;
  /** By the name of the entry. */
  glsl?: Record<string, Glsl>;
  spirv?: Uint32Array<ArrayBuffer>;
}

/** WGSL for a browser. */
export interface Wgsl {
  source: string;
  /** The new name of each entry, override or export that could not keep its own. */
  renamed: Record<string, string>;
}

/** `docs/targets.md` says how to bind by this, by `Hlsl` and by `Glsl`. */
export interface Msl {
  source: string;
  version: [number, number];
  entries: Record<string, MslEntry>;
  sizes: string[];
}

export interface MslEntry {
  name: string;
  workgroup_size: [number, number, number];
  slots: Record<string, MslSlot>;
  external_textures?: Record<string, ExternalTexture<MslSlot>>;
  sizes_buffer: number | null;
  first_free_buffer: number;
  threadgroup_memory: { name: string; index: number; length: number }[];
}

export type MslSlot = { buffer: number } | { texture: number } | { sampler: number };

export interface Hlsl {
  source: string;
  shader_model: string;
  entries: Record<string, string>;
  registers: Record<string, Register>;
  external_textures?: Record<string, ExternalTexture<Register>>;
  samplers: Record<string, [Register, number]>;
  sampler_heaps: [Register, Register] | null;
  special_constants: Register | null;
}

export interface Register {
  class: string;
  index: number;
  space: number;
}

export interface ExternalTexture<Slot> {
  planes: [Slot, Slot, Slot];
  params: Slot;
}

/** One entry in GLSL ES. WebGL2 takes version 300. */
export interface Glsl {
  source: string;
  stage: Stage;
  version: 300 | 310 | 320;
  /** The name of each buffer's block, by the buffer's name. */
  blocks: Record<string, string>;
  /** Each sampler or image uniform, with the texture and the sampler that it combines. */
  textures: Record<string, [string, string | null]>;
  /** The binding of each storage buffer and storage texture. */
  bindings: Record<string, number>;
}

/** A name, and what it means. */
export interface Name {
  name: string;
  kind: "variable" | "constant" | "function" | "method" | "field" | "type" | "namespace";
  /** Its declaration with the inferred types, or each form of a builtin. */
  signatures: string[];
  /** For a function, the parameters of each signature. */
  parameters: string[][];
  /** In Markdown. */
  doc: string | null;
}

/** The word from `start` to `end`, and what it means. */
export interface Hover extends Name {
  start: number;
  end: number;
  /** Its name in its declaration, unless it is built in. */
  definition: Place | null;
}

/** What could replace the word from `start` to `end`, the nearest first. */
export interface Completions {
  start: number;
  end: number;
  candidates: Name[];
}

/** The function that is being called, and the index of the argument that is being written. */
export interface Signature extends Name {
  argument: number;
}

export interface Converted {
  /** Absent if there is an error. */
  typescript?: string;
  /** These point into the WGSL, with each line ended by `\n`. */
  diagnostics: Diagnostic[];
}

export interface Log {
  /** By invocation, and within one in program order. */
  events: LogEvent[];
  /** How many calls found the buffer full. */
  dropped: number;
}

export interface LogEvent {
  level: Level;
  origin: Origin;
  /** A `global_invocation_id`, or a pixel as `[x, y, 0]`. */
  invocation: [number, number, number];
  /** The text with the values in it. */
  message: string;
}
