// The packed tarball, installed in a fresh Vite app.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, serve } from "./browser.mjs";

const web = path.dirname(import.meta.dirname);
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "naga-ts-vite-")));
const app = path.join(scratch, "app");
const inApp = (file) => path.join(app, file);
const read = (file) => fs.readFileSync(inApp(file), "utf8");
const run = (command, ...words) => execFileSync(command, words, { cwd: app, encoding: "utf8", stdio: "pipe" });

const pixelsWith = (ink) => `7 9 0 255 204 153 51 153 255 102 0 204 10 20 30 0 255 51 ${ink} 102 102 102`;
const PIXELS = pixelsWith("51 102 153");

let browser, vite;

before(async () => {
  fs.cpSync(path.join(web, "test/app"), app, { recursive: true });
  fs.writeFileSync(inApp("package.json"), '{ "type": "module" }');
  const [{ filename }] = JSON.parse(run("npm", "pack", "--json", path.join(web, "package")));
  const { devDependencies } = JSON.parse(fs.readFileSync(path.join(web, "package.json")));
  const tools = ["vite", "typescript", "@webgpu/types"].map((name) => `${name}@${devDependencies[name]}`);
  run("npm", "install", "--prefer-offline", "--no-audit", `./${filename}`, ...tools);
  vite = await import(pathToFileURL(inApp("node_modules/vite/dist/node/index.js")));
  browser = await launch();
});

after(async () => {
  await browser?.close();
  fs.rmSync(scratch, { recursive: true });
});

async function open(t, url) {
  const page = await browser.newPage();
  t.after(() => page.close());
  page.on("pageerror", (error) => t.diagnostic(error.message));
  await page.goto(url);
  return page;
}

/** Waits for `probe` to give a text that matches, through any reloads. */
async function until(page, probe, pattern) {
  let seen;
  for (const end = Date.now() + 60_000; Date.now() < end; await new Promise((done) => setTimeout(done, 100))) {
    seen = await page.evaluate(probe).catch(() => seen);
    if (pattern.test(seen)) return seen;
  }
  assert.fail(`expected ${pattern}, and last saw ${seen}`);
}
const output = () => document.querySelector("output").textContent;
const overlay = () => document.querySelector("vite-error-overlay")?.shadowRoot.querySelector(".window").innerText;
const shows = (page, pixels) => until(page, output, new RegExp(`^${pixels}$`));

/** Replaces a file until the test ends. */
function edit(t, file, text) {
  const old = read(file);
  t.after(() => fs.writeFileSync(inApp(file), old));
  fs.writeFileSync(inApp(file), text);
}

async function build(config = {}) {
  const warnings = [];
  const customLogger = { ...vite.createLogger("silent"), warn: (message) => warnings.push(message) };
  await vite.build({ root: app, logLevel: "warn", customLogger, ...config });
  return warnings.join("\n");
}

describe("a build", () => {
  before(async () => assert.equal(await build(), ""));

  test("passes strict tsc", () => {
    assert.match(read("src/glow.d.shader.ts"), /What a frame needs\. \*\/\nexport interface Scene/);
    fs.writeFileSync(inApp("src/variants.d.ts"), "export {};");
    assert.doesNotThrow(
      () => run("node_modules/.bin/tsc"),
      (error) => assert.fail(error.stdout),
    );
  });

  test("holds WGSL, and no compiler or path", () => {
    const [script, ...others] = fs.readdirSync(inApp("dist/assets"));
    const code = read(`dist/assets/${script}`);
    assert.deepEqual(others, []);
    assert.match(code, /@fragment/);
    assert.ok(code.length < 20_000 && !code.includes("WebAssembly") && !code.includes(scratch));
  });

  test("draws what the host wrote, and takes defines from the options and the query", async (t) => {
    const server = await serve(inApp("dist"));
    t.after(server.close);
    const page = await open(t, server.url);
    await shows(page, PIXELS);
    const { plain, raised, text } = await page.evaluate(() => window.variants);
    assert.match(plain, /\b1(\.0)?f/);
    assert.match(raised, /\b7(\.0)?f/);
    assert.equal(text, read("src/plain.shade.ts"));
  });

  test("fails at the line of a mistake in an import", async (t) => {
    edit(t, "src/ink.shade.ts", "\nexport const INK = lerp(vec3(0), vec3(1), 0.5);");
    await assert.rejects(build(), /ink\.shade\.ts:2:20[^]*unknown function `lerp`/);
  });

  test("refuses a define of a query that the shader lacks, and warns of an option that all lack", async (t) => {
    edit(t, "vite.config.js", read("vite.config.js").replace("GAIN", "GIAN"));
    assert.match(await build(), /no shader has a define called `GIAN`/);
    edit(t, "src/variants.js", 'import "./plain.shade.ts?LEVLE=7";');
    await assert.rejects(build(), /`LEVLE` cannot be defined/);
  });

  test("keeps declarations that it did not write", async (t) => {
    edit(t, "src/glow.d.shader.ts", "// Mine.");
    assert.match(await build(), /is left as it is/);
    assert.equal(read("src/glow.d.shader.ts"), "// Mine.");
  });

  test("can hold the compiler", async (t) => {
    await build({ build: { outDir: "dist-compiler", rolldownOptions: { input: inApp("compiler.html") } } });
    const server = await serve(inApp("dist-compiler"));
    t.after(server.close);
    await until(await open(t, `${server.url}compiler.html`), output, /fn twice/);
  });
});

describe("the dev server", () => {
  async function start(t) {
    const logged = [];
    const note = (message) => logged.push(message);
    const customLogger = { ...vite.createLogger("silent"), warn: note, error: note };
    const server = await vite.createServer({ root: app, customLogger, server: { host: "127.0.0.1", port: 0 } });
    t.after(() => server.close());
    await server.listen();
    return { url: server.resolvedUrls.local[0], logged, server };
  }

  test("reloads on an edit to an import, shows a mistake at its line, and recovers", async (t) => {
    const { url, logged } = await start(t);
    const page = await open(t, url);
    await shows(page, PIXELS);
    assert.deepEqual(logged, []);
    edit(t, "src/ink.shade.ts", "export const INK = vec3(1, 0, 1);");
    await shows(page, pixelsWith("255 0 255"));
    fs.writeFileSync(inApp("src/ink.shade.ts"), "\n\nexport const INK = lerp(vec3(0), vec3(1), 0.5);");
    assert.match(await until(page, overlay, /unknown function `lerp`/), /ink\.shade\.ts:3:20/);
    fs.writeFileSync(inApp("src/ink.shade.ts"), "export const INK = vec3(0, 1, 1);");
    await shows(page, pixelsWith("0 255 255"));
  });

  test("recovers when a shader that never compiled gets its missing import", async (t) => {
    edit(t, "src/ink.shade.ts", 'export { INK } from "./later.shade";');
    const page = await open(t, (await start(t)).url);
    await until(page, overlay, /ink\.shade\.ts:1/);
    fs.writeFileSync(inApp("src/later.shade.ts"), "export const INK = vec3(1, 1, 0);");
    await shows(page, pixelsWith("255 255 0"));
  });

  test("serves the compiler", async (t) => {
    await until(await open(t, `${(await start(t)).url}compiler.html`), output, /fn twice/);
  });

  test("compiles a shader of a package", async (t) => {
    fs.mkdirSync(inApp("node_modules/inks"));
    fs.writeFileSync(inApp("node_modules/inks/package.json"), '{ "name": "inks", "version": "1.0.0" }');
    fs.writeFileSync(inApp("node_modules/inks/red.shade.ts"), "@fragment export function red() { return vec4(1); }");
    edit(t, "src/variants.js", 'import { wgsl } from "inks/red.shade.ts"; window.variants = wgsl;');
    const { url, logged } = await start(t);
    await until(await open(t, url), () => window.variants, /fn red/);
    assert.deepEqual(logged, []);
  });

  test("compiles no file that Vite would not serve", async (t) => {
    const outside = path.join(scratch, "outside.shade.ts");
    fs.writeFileSync(outside, "export const unlisted = (x: f32) => x;");
    const { url } = await start(t);
    for (const address of [`@fs${outside}`, "@id/__x00__naga-ts:@up/outside.shade.js"]) {
      assert.doesNotMatch(await (await fetch(url + address)).text(), /unlisted/);
    }
  });

  test("gives a struct that is both a vertex and an element one layout, and writes every width", async (t) => {
    fs.writeFileSync(
      inApp("src/both.shade.ts"),
      `interface Spark { age: f32; at: vec3 }
       interface Widths { half: vec2h; double: f64 }
       declare const sparks: storage<Spark[], "read_write">;
       declare const widths: storage<Widths>;
       export const age = compute([1], () => { sparks[0].age = f32(widths.half.x) + f32(widths.double); });
       export const place = vertex((spark: Spark) => vec4(spark.at, spark.age));`,
    );
    const both = await (await start(t)).server.ssrLoadModule("/src/both.shade.ts");
    const [{ arrayStride, attributes }] = both.vertexLayouts.place;
    assert.deepEqual([both.sizeOfSpark, arrayStride, ...attributes.map(({ offset }) => offset)], [32, 32, 0, 16]);

    const bytes = Buffer.alloc(20, 0xaa);
    both.writeWidths(bytes.subarray(2), { half: [1 + 3 / 2048, -(2 ** -24)], double: 0.1 }, 2);
    assert.equal(bytes.toString("hex"), "aaaaaaaa023c0180aaaaaaaa9a9999999999b93f");
    assert.throws(() => both.writeSpark(bytes, { age: 1, at: [1, 2, 3] }), /Spark takes 32 bytes/);
    assert.throws(() => both.writeSpark(new ArrayBuffer(32), { age: 1, at: [1, 2] }), /`at` must be a list of 3/);
    assert.throws(() => both.writeSpark(new ArrayBuffer(32), { at: [1, 2, 3] }), /`age` must hold a number/);
  });
});
