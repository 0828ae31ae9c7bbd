// The JavaScript that stands for a shader, and its declarations.
import path from "node:path";
import { normalizePath } from "vite";
import type { Compiled, Scalar, Type } from "../index.js";
import { hostData, type HostStruct } from "./structs.js";
import type { Layout } from "./write.js";

/** How that JavaScript imports `write.ts`. */
export const WRITE_MODULE = "virtual:naga-ts/write";

/** Some statements, and the declarations of what they export. */
export interface Generated {
  code: string;
  types: string;
}

/** The types that the declarations mention, which no struct may hide. */
const RESERVED = /^(ArrayLike|ArrayBufferLike|ArrayBufferView|(Float|Int|Uint|BigInt|BigUint)\d+Array)$/;

/** `compiled` has its WGSL. Paths in the module are relative to `root`. */
export function generate(compiled: Compiled, root: string): Generated {
  const [reflection, { source, renamed }] = [compiled.reflection!, compiled.wgsl!];
  const { structs, vertexLayouts } = hostData(reflection, compiled.vertexLayouts!);
  const inWgsl = (name: string) => (Object.hasOwn(renamed, name) ? renamed[name] : name);
  const byName = <T extends { name: string }>(all: T[], value: (each: T) => unknown) =>
    Object.fromEntries(all.map((each) => [each.name, value(each)]));
  const entries = byName(reflection.entries, ({ name }) => inWgsl(name));
  const overrides = byName(reflection.overrides, ({ name, id }) => String(id ?? inWgsl(name)));
  const bindings = byName(reflection.resources, ({ group, binding }) => ({ group, binding }));
  const relative = (key: string, value: unknown) =>
    key === "file" && typeof value === "string" ? normalizePath(path.relative(root, value)) : value;

  const constant = (name: string, doc: string, value: unknown, type = literalType(value)): Generated => ({
    code: `export const ${name} = ${JSON.stringify(value)};\n`,
    types: `${comment(doc)}export declare const ${name}: ${type};\n`,
  });
  const groups = compiled.bindGroupLayouts!;
  const tuple = (all: unknown[], type: string) => `[${all.map(() => `import("naga-ts").${type}`).join(", ")}]`;
  const vertexTypes = Object.entries(vertexLayouts).map(
    ([name, buffers]) => `  readonly ${key(name)}: ${tuple(buffers, "VertexLayout")};\n`,
  );
  const parts = [
    constant("wgsl", "The `code` of a shader module.", source, "string"),
    constant("entries", "The `entryPoint` of each entry.", entries),
    constant("overrides", "The key of each override in a pipeline's `constants`.", overrides),
    constant("bindings", "The slot of each resource.", bindings),
    constant("bindGroupLayouts", "The descriptor of each group's layout.", groups, tuple(groups, "BindGroupLayout")),
    constant("vertexLayouts", "The `buffers` of each vertex entry.", vertexLayouts, `{\n${vertexTypes.join("")}}`),
    constant(
      "reflection",
      "All that a host must match.",
      JSON.parse(JSON.stringify(reflection, relative)),
      'import("naga-ts").Reflection',
    ),
    ...writers(structs),
  ];
  return { code: parts.map(({ code }) => code).join(""), types: parts.map(({ types }) => `\n${types}`).join("") };
}

function writers(structs: Map<number, HostStruct>): Generated[] {
  const names = new Map<number, string>();
  const taken = new Set<string>();
  const layouts: Record<number, Layout> = {};
  for (const [index, { name, size, fields }] of structs) {
    const words = name.match(/[\p{ID_Continue}$]+/gu) ?? [];
    const joined = words.map((word) => word.replace(/^[a-z]/, (first) => first.toUpperCase())).join("");
    const base = /^[\p{ID_Start}$_]/u.test(joined) ? joined : `Struct${joined}`;
    let unique = base;
    for (let count = 2; taken.has(unique) || RESERVED.test(unique); count++) unique = `${base}${count}`;
    taken.add(unique);
    names.set(index, unique);
    layouts[index] = { name, size, fields: fields.map(({ name, offset, type }) => ({ name, offset, type })) };
  }

  const writer = ([index, { doc, fields, size, holders }]: [number, HostStruct]): Generated => {
    const name = names.get(index)!;
    const last = fields.at(-1)!;
    const isOpen = last.type.kind === "array" && last.type.length === null;
    const where = [...holders].map((holder) => `\`${holder}\``).join(", ");
    const members = fields.map(
      (each) => `${comment(each.doc, "  ")}  ${key(each.name)}: ${typeOf(each.type, names)};\n`,
    );
    const code = [
      `export const sizeOf${name} = ${isOpen ? `(count) => sizeOf(layouts[${index}], count)` : size};\n`,
      `export const write${name} = (target, value, byteOffset = 0) =>\n`,
      `  write(layouts, ${index}, target, value, byteOffset);\n`,
    ];
    const types = [
      `${comment(doc)}export interface ${name} {\n${members.join("")}}\n`,
      comment(isOpen ? `Its bytes, with \`count\` elements in \`${last.name}\`.` : "Its bytes, and its stride."),
      `export declare const sizeOf${name}: ${isOpen ? "(count: number) => number" : size};\n`,
      comment(`Writes it as it lies in ${where}.`),
      `export declare function write${name}(\n`,
      `  target: ArrayBufferLike | ArrayBufferView,\n  value: ${name},\n  byteOffset?: number,\n): void;\n`,
    ];
    return { code: code.join(""), types: types.join("") };
  };
  if (structs.size === 0) return [];
  const code = `import { sizeOf, write } from "${WRITE_MODULE}";\nconst layouts = ${JSON.stringify(layouts)};\n`;
  return [
    { code, types: "// Vectors and matrices are flat lists, a matrix column by column.\n" },
    ...[...structs].map(writer),
  ];
}

const TYPED_ARRAYS: Record<Scalar, string> = {
  bool: "Uint32Array",
  i32: "Int32Array",
  u32: "Uint32Array",
  f32: "Float32Array",
  f16: "Float32Array",
  i16: "Int16Array",
  u16: "Uint16Array",
  i64: "BigInt64Array",
  u64: "BigUint64Array",
  f64: "Float64Array",
};

function typeOf(type: Type, names: Map<number, string>): string {
  if (type.kind === "struct") return names.get(type.index)!;
  if (type.kind === "array") return `ArrayLike<${typeOf(type.element, names)}>`;
  const number = type.scalar === "i64" || type.scalar === "u64" ? "bigint" : "number";
  if (type.kind === "scalar") return number;
  const list = type.kind === "matrix" ? `${number}[]` : `[${Array(type.length).fill(number).join(", ")}]`;
  return `readonly ${list} | ${TYPED_ARRAYS[type.scalar]}`;
}

/** The type of plain data that is only read. */
function literalType(value: unknown, indent = ""): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const members = Object.entries(value).map(
    ([name, each]) => `${inner}readonly ${key(name)}: ${literalType(each, inner)};\n`,
  );
  return members.length > 0 ? `{\n${members.join("")}${indent}}` : "{}";
}

function key(name: string): string {
  return /^[a-z_$][\w$]*$/i.test(name) ? name : JSON.stringify(name);
}

function comment(text: string | null, indent = ""): string {
  return text ? `${indent}/** ${text.replaceAll("*/", "*\\/").replaceAll("\n", `\n${indent} * `)} */\n` : "";
}
