// The compiler's calls, in Node.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { check, compile, complete, convert, declarations, decodeLog, hover, init, signature } from "naga-ts";
import { memory_bytes } from "../package/wasm/naga_ts.js";

const RED = "export const paint = fragment(() => vec4(1, 0, 0, 1));";
const messages = (diagnostics) => diagnostics.map(({ message }) => message);

test("a call says to load first, and a failed load can be tried again", async () => {
  assert.throws(() => compile(RED), /await init/);
  await assert.rejects(init(new Uint8Array(8)), WebAssembly.CompileError);
  await init();
  assert.ok(compile(RED).ok);
  assert.ok(memory_bytes() < 32 << 20);
});

test("writes each target", () => {
  const { ok, wgsl, msl, hlsl, glsl, spirv } = compile(RED, { targets: ["wgsl", "msl", "hlsl", "glsl", "spirv"] });
  assert.ok(ok);
  assert.match(wgsl.source, /@fragment\s+fn paint/);
  assert.match(msl.source, /fragment \w+ paint/);
  assert.match(hlsl.source, /SV_Target0/);
  assert.match(glsl.paint.source, /^#version 300 es/);
  assert.deepEqual(spirv.subarray(0, 1), Uint32Array.of(0x07230203));
});

test("every example compiles, with its imports", () => {
  const folder = path.join(import.meta.dirname, "../../examples/shaders");
  const loader = { read: (file) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined) };
  const names = fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".shade.ts"));
  assert.ok(names.length > 10);
  for (const file of names.map((name) => path.join(folder, name))) {
    const { diagnostics, spirv } = compile(loader.read(file), { path: file, loader, targets: ["spirv"] });
    assert.deepEqual(messages(diagnostics.filter(({ severity }) => severity === "error")), [], file);
    assert.ok(spirv, file);
  }
});

test("a target that refuses leaves the others", () => {
  const source = "declare const h: uniform<f16>; export const paint = fragment(() => vec4(f32(h)));";
  const { ok, refusals, wgsl, glsl } = compile(source, { targets: ["glsl", "wgsl"] });
  const [{ target, entry, diagnostics }] = refusals;
  assert.deepEqual([ok, glsl, target, entry, diagnostics[0].code], [false, {}, "glsl", "paint", "TS8015"]);
  assert.match(wgsl.source, /enable f16/);
});

test("places count UTF-16, in the file that has the mistake", () => {
  const library = "// é\n/* 😀 */ export const half = lerp(0, 1, 0.5);";
  const source = 'import { half } from "./library"; export const f = (x: f32) => x * half;';
  const [{ file, start, end, line, column, fix, code }] = check(source, { files: { "library.ts": library } });
  assert.deepEqual([file, library.slice(start, end), line, column, code], ["library.ts", "lerp", 2, 30, "TS8004"]);
  const mended = library.slice(0, fix.start) + fix.replacement + library.slice(fix.end);
  assert.deepEqual(compile(source, { files: { "library.ts": mended } }).files, ["shader.ts", "library.ts"]);
  assert.equal(check("/* \ud800 */ nothing;")[0].start, 8);
});

test("takes defines, overrides and an entry", () => {
  const source = `const MODE: define<"dim" | "lit"> = "dim";
    const gain: override<f32> = 1;
    export const one = fragment(() => vec4(MODE === "lit" ? 77 : 11, gain, 0, 1));
    export const other = fragment(() => vec4(0));`;
  const { glsl } = compile(source, {
    defines: { MODE: "lit" },
    overrides: { gain: 55 },
    entry: "one",
    targets: ["glsl"],
  });
  assert.deepEqual(Object.keys(glsl), ["one"]);
  assert.match(glsl.one.source, /77\.0[^]*55\.0|55\.0[^]*77\.0/);
  assert.match(compile(source, { entry: "none", targets: ["glsl"] }).refusals[0].diagnostics[0].message, /`none`/);
});

test("answers an editor", () => {
  const source = "/* 😀 */ /** The way. */ const way = vec2(1); export const f = () => mix(way.x, 1, 0.5);";
  const at = source.lastIndexOf("way");
  const { start, end, doc, definition } = hover(source, at + 1);
  assert.deepEqual([start, end, doc, definition.start], [at, at + 3, "The way.", source.indexOf("way =")]);
  assert.ok(complete(source, at + 4).candidates.some(({ name }) => name === "xy"));
  const call = signature(source, source.indexOf("0.5"));
  assert.deepEqual([call.name, call.argument], ["mix", 2]);
  assert.equal(hover(source, 1e12), null);
  assert.match(declarations(), /declare function mix/);
});

test("converts WGSL", () => {
  const { typescript } = convert("@fragment fn red() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }");
  assert.equal(compile(typescript).reflection.entries[0].name, "red");
  assert.equal(convert("\nfn (").diagnostics[0].line, 2);
});

test("decodes a log", () => {
  const source = "export const go = compute([1], () => { console.warn('fast:', f32(1)); });";
  const { reflection } = compile(source, { console: true });
  const { events, dropped } = decodeLog(reflection, Uint32Array.of(5, 2, 0, 0, 0, 0, 1, 17, 0, 0, 0x3fc00000));
  const [{ level, invocation, message }] = events;
  assert.deepEqual([level, invocation, message, dropped], ["warn", [17, 0, 0], "fast: 1.5", 2]);
});

test("a mistake in a call throws, and harms no later call", () => {
  const importing = (read) => () => check('import "./other";', { loader: { read } });
  const mine = new RangeError("mine");
  const mistakes = [
    [() => compile(undefined), /expected a string/],
    [() => compile(RED, { targets: ["cuda"] }), /unknown variant `cuda`/],
    [() => compile(RED, { target: "wgsl" }), /unknown field `target`/],
    [() => compile(RED, { defines: { A: NaN } }), /a define is a finite number/],
    [() => hover(RED, -1), /no offset/],
    [importing(() => 7), /no string/],
    [importing(() => check(RED)), /a loader cannot call/],
    [importing(() => assert.fail(mine)), mine],
  ];
  for (const [mistake, error] of mistakes) {
    assert.throws(mistake, error);
    assert.ok(compile(RED).ok);
  }
});

const CHAINS = {
  sum: (tokens) => `export const f = (x: f32) => x${" + x".repeat(tokens / 2)};`,
  swizzle: (tokens) => `export const f = (x: vec2) => x${".yx".repeat(tokens / 2)};`,
  choice: (tokens) => `export const f = (x: f32, b: boolean) => ${"b ? x : ".repeat(tokens / 4)}x;`,
};
for (const [name, chain] of Object.entries(CHAINS)) {
  test(`a long ${name} compiles up to the limit, and past it is refused at its line`, () => {
    const { diagnostics, refusals } = compile(chain(580), { targets: ["wgsl", "msl", "hlsl", "spirv"] });
    assert.deepEqual([...diagnostics, ...refusals], []);
    const [{ code, message, line }] = check(`\n${chain(2000)}`);
    assert.deepEqual([code, message, line], ["TS8101", "this chain is longer than 600 tokens", 2]);
  });
}

test("a program that outruns the engine's stack is refused, and the next one compiles", () => {
  // Each function is within the limits. Its result's type comes from the next, at the bottom of a long sum.
  const link = (_, i) => `function f${i}(x: f32) { return f${i + 1}(x)${" + x".repeat(250)}; }`;
  const source = `export ${Array.from({ length: 100 }, link).join("\n")} function f100(x: f32) { return x; }`;
  const expected = compile(RED);
  for (let round = 0; round < 3; round++) {
    const { ok, diagnostics } = compile(source);
    assert.deepEqual([ok, diagnostics[0].code], [false, "TS8101"]);
    assert.match(diagnostics[0].message, /stack of this JavaScript engine/);
    assert.deepEqual(compile(RED), expected);
  }
});
