import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { deflateSync } from "node:zlib";
import { browsers, eventually, start, Tab } from "./driver.mjs";

const site = await start();
after(() => site.close());

const [BLACK, RED, GREEN, BLUE, YELLOW] = ["#000000", "#ff0000", "#00ff00", "#0000ff", "#ffff00"];
const QUARTERS = [BLACK, RED, GREEN, YELLOW];

const painting = (colour, above = "") =>
  `${above}\nexport const paint = fragment((uv: location<0, vec2>) => {\n  return ${colour};\n});`;
const BY_UV = painting("vec4(step(vec2(0.5), uv), 0, 1)");
const ALL_BLUE = painting("vec4(0, 0, 1, 1)");

const linkTo = (project) => `${site.url}#code=${deflateSync(JSON.stringify(project)).toString("base64url")}`;

/** Opens a tab for a new user, and fails the test if the page throws. */
async function visit(t, url = site.url, ...scripts) {
  const user = await site.newUser();
  const tab = await Tab.open(user, url, ...(scripts.length ? scripts : [browsers.withNoGpu]));
  t.after(async () => {
    await user.close();
    assert.deepEqual(tab.errors, []);
  });
  return tab;
}

const visitSource = (t, text, ...scripts) =>
  visit(t, linkTo({ title: "Test", files: [{ name: "test.shade.ts", text }] }), ...scripts);

for (const backend of ["WebGPU", "WebGL2"]) {
  describe(`on ${backend}`, () => {
    test("draws, shows an error at its line, and recovers", async (t) => {
      const tab = await visitSource(t, BY_UV, browsers[backend]);
      await tab.draws(...QUARTERS);
      await tab.shows("#backend", new RegExp(`^${backend}`));

      await tab.write(painting("/* 🌊 */ vec4(0, 0, saturat(2), 1)"));
      await tab.shows("#status", /^Line 3: unknown function saturat$/);
      await tab.shows("#editor .cm-line:nth-child(3) .cm-lintRange-error", "saturat");
      await tab.select("Problems");
      await tab.shows("#problems .place", "test.shade.ts:3:30");
      await tab.draws(...QUARTERS);

      await tab.page.hover(".cm-lintRange-error");
      await tab.page.locator(".cm-diagnosticAction").click();
      await tab.shows("#status", "No problems");
      await tab.draws(BLUE);
    });

    test("gives time, pointer, resolution, a texture and the shader's own vertices", async (t) => {
      const inputs = "declare const u: uniform<{ gain: f32; pointer: vec2; time: f32; resolution: vec2u }>;";
      const colour = "vec4(step(vec2(0.6), u.pointer), step(0.2, u.time) + u.gain, 1)";
      const tab = await visitSource(t, painting(colour, inputs), browsers[backend]);
      await tab.draws(BLACK);
      await tab.shows("#unfilled", "Not set: gain");
      await tab.clickPicture(0.9, 0.1);
      await tab.draws(RED);
      await tab.page.click("#play");
      await tab.draws("#ff00ff");

      await tab.write(`${inputs}
        export const fs = fragment((p: builtin<"position">) => vec4(step(vec2(0.5), p.xy / vec2(u.resolution)), 0, 1));`);
      await tab.draws(...QUARTERS);

      const texture = "declare const image: texture_2d<f32>; declare const smooth: sampler;";
      await tab.write(painting("textureSampleLevel(image, smooth, (step(vec2(0.5), uv) + 0.5) / 8, 0)", texture));
      await tab.draws("#404040", "#ffffff", "#ffffff", "#404040");

      await tab.write(`
        export const vs = vertex((i: builtin<"vertex_index">) =>
          vec4([vec2(-1, 1), vec2(-1, -0.5), vec2(0.5, 1)][i], 0, 1));
        export const filter = fragment(() => vec4(0, 1, 0, 1));`);
      await tab.draws(GREEN, BLACK, BLACK, BLACK);
    });

    test("keeps the work when the device is lost", async (t) => {
      const tab = await visitSource(t, BY_UV, browsers[backend]);
      await tab.write(ALL_BLUE);
      await tab.draws(BLUE);
      await tab.page.evaluate(() => window.loseDevice());
      await tab.shows("#obstacle-text", /GPU was lost/);
      await tab.holds(ALL_BLUE);

      await tab.write(BY_UV);
      await tab.page.click("#retry");
      await tab.draws(...QUARTERS);

      await tab.page.evaluate(() => window.loseDevice());
      await tab.shows("#obstacle-text", /GPU was lost/);
      await tab.reload();
      await tab.holds(BY_UV);
      await tab.shows("#retry", "Draw again");
    });
  });
}

test("does not draw again by itself after a frame that never finished", async (t) => {
  const hang = () => {
    if (!sessionStorage["hung"])
      GPUQueue.prototype.onSubmittedWorkDone = () => new Promise(() => (sessionStorage["hung"] = 1));
  };
  const tab = await visitSource(t, ALL_BLUE, hang);
  await tab.page.waitForFunction(() => sessionStorage["hung"]);
  await tab.reload();
  await tab.shows("#obstacle-text", /never finished/);
  await tab.holds(ALL_BLUE);
  await tab.page.click("#retry");
  await tab.draws(BLUE);
});

test("logs the pixel that was clicked, or every pixel", async (t) => {
  const source = `export const paint = fragment((uv: location<0, vec2>) => {
    console.log("<b>side</b>", step(vec2(0.7), uv));
    return vec4(1);
  });`;
  const tab = await visitSource(t, source, browsers.WebGPU);
  await tab.select("Console");
  await tab.shows("#log .text", /^<b>side<\/b> \D*0, 0\D*$/);
  await tab.clickPicture(0.9, 0.1);
  await tab.shows("#log .text", /^<b>side<\/b> \D*1, 0\D*$/);
  await tab.shows("#log .place", /^test.shade.ts:2 /);
  await tab.page.click("#every-pixel");
  await tab.shows("#log .empty", /^and [\d,]+ more$/);
});

test("draws a shader that logs on WebGL2, and says what it cannot do", async (t) => {
  const source = "export const paint = fragment(() => { console.log(1); return vec4(0, 0, 1, 1); });";
  const tab = await visitSource(t, source, browsers.WebGL2);
  await tab.draws(BLUE);
  await tab.select("Console");
  await tab.shows("#log-note", "Logging needs WebGPU.");
  await tab.write(painting("vec4(xs[0])", "declare const xs: storage<f32[]>;"));
  await tab.shows("#obstacle-text", /needs more than WebGL2/);
  await tab.write("export const go = compute([1], () => {});");
  await tab.shows("#obstacle-text", /^Nothing to draw/);
});

test("converts WGSL, and keeps what it cannot", async (t) => {
  const tab = await visitSource(t, ALL_BLUE, browsers.WebGPU);
  await tab.page.click("#convert");
  await tab.page.keyboard.sendCharacter(`@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f {
    return vec4f(step(vec2f(0.5), uv), 0, 1);`);
  await tab.page.click("#run-converter");
  await tab.shows("#wgsl-errors", /shader\.wgsl:2/);
  await tab.press("Control", "End");
  await tab.page.keyboard.type("}");
  await tab.press("Control", "Enter");
  await tab.holds(/export const main = fragment\(/);
  await tab.draws(...QUARTERS);
});

test("restores a shared link with its imports, and leaves the reader's work alone", async (t) => {
  const author = await visit(t);
  await author.choose("Clouds, with WGSL");
  await author.select("noise.wgsl");
  await author.write("fn blue() -> vec4f { return vec4f(0, 0, 1, 1); }");
  await author.select("main.shade.ts");
  const source = painting("blue()", 'import { blue } from "./noise.wgsl"; // 青');
  await author.write(source);
  const link = await author.share();

  const reader = await visitSource(t, ALL_BLUE, browsers.WebGPU);
  await reader.write(BY_UV);
  await reader.page.goto(link);
  await reader.holds(source);
  await reader.draws(BLUE);
  await reader.reload();
  await reader.holds(source);
  await reader.write(ALL_BLUE);
  await eventually(() => reader.page.url(), site.url);
  await reader.reload();
  await reader.holds(ALL_BLUE);
  await reader.choose("Test");
  await reader.holds(BY_UV);
});

test("says what is wrong with a link", async (t) => {
  const tab = await visit(t);
  await tab.write(BY_UV);
  const links = [
    [(await tab.share()).slice(0, -9), /cut short/],
    [linkTo({ title: "A", files: [{ name: "a.ts" }] }), /no text/],
    [linkTo({ title: " ".repeat(5 << 20) }), /4 MiB/],
  ];
  for (const [link, message] of links) {
    await tab.page.goto(link);
    await tab.shows("#toast", message);
    await tab.holds(BY_UV);
  }
});

test("keeps edits over a reload, another example and a second tab", async (t) => {
  const first = await visit(t);
  await first.write("// one");
  await first.reload();
  await first.holds("// one");
  await first.choose("Ripples");
  await first.holds(/class Drop/);
  await first.choose("Ripples 2");

  const second = await Tab.open(first.page.browserContext(), site.url, browsers.withNoGpu);
  await second.write("// two");
  await second.page.close();
  await first.write("// three");
  await first.shows("#status", "No problems");
  await first.choose("Ripples 2");
  await first.holds("// two");

  first.page.once("dialog", (dialog) => dialog.accept());
  await first.page.click("#delete");
  await first.holds("// three");
});

test("says so when storage is full, and asks before leaving the edits", async (t) => {
  const full = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  };
  const tab = await visit(t, site.url, browsers.withNoGpu, full);
  await tab.write(BY_UV);
  await tab.shows("#toast", /cannot save/);
  tab.page.once("dialog", (dialog) => dialog.dismiss());
  await tab.choose("Raymarch");
  await tab.holds(BY_UV);

  await tab.share();
  tab.page.once("dialog", (dialog) => dialog.accept());
  await tab.reload();
  await tab.holds(BY_UV);
});

test("keeps names, messages and docs as text", async (t) => {
  const markup = "<img src=x class=planted onerror=window.planted=1>";
  const text = `import { a } from "./missing ${markup}";\n/** ${markup} */\nconst noted = 1;`;
  const tab = await visit(t, linkTo({ title: markup, files: [{ name: `${markup}.ts`, text }] }));
  const literally = new RegExp(markup);
  assert.equal(await tab.page.$eval("#projects", (menu) => menu.selectedOptions[0].text), markup);
  await tab.shows("#files", literally);
  await tab.shows("#status", literally);
  await tab.select("Problems");
  await tab.shows("#problems .text", literally);
  await tab.page.hover(".cm-lintRange-error");
  await tab.shows(".cm-diagnostic", literally);
  assert.equal(await tab.page.$(".planted"), null);

  await tab.write(`/** ${markup} */\nconst noted = 1;\nexport const f = (): f32 => noted`);
  await tab.press("F1");
  await tab.shows(".name p", markup);
  await tab.page.click("#convert");
  await tab.page.keyboard.sendCharacter(markup);
  await tab.press("Control", "Enter");
  await tab.shows("#wgsl-errors", literally);
  assert.deepEqual(await tab.page.evaluate(() => [document.querySelector(".planted"), "planted" in window]), [
    null,
    false,
  ]);
});

test("completes, explains and shows each target, from the keyboard", async (t) => {
  const tab = await visitSource(t, "");
  await tab.write("interface Lamp { wattage: f32 }\nexport const paint = fragment(() => vec4(lamp.wattage));\n");
  await tab.page.keyboard.sendCharacter("declare const lamp: uniform<Lamp>;\nexport const f = () => lamp");
  await tab.page.keyboard.type(".wa");
  await tab.shows(".cm-completionLabel", "wattage");
  await tab.shows(".cm-completionInfo", /f32/);
  await tab.page.click(".cm-completionLabel");
  await tab.shows("#status", "No problems");
  await tab.press("F1");
  await tab.shows(".cm-tooltip-hover", /offset 0, size 4/);

  await tab.press("ArrowLeft");
  await tab.press("Escape");
  const focused = () => tab.page.evaluate(() => document.activeElement.textContent);
  await eventually(() => tab.press("Tab").then(focused), "WGSL");
  for (const expected of [/@fragment|var<uniform>/, /metal_stdlib/, /cbuffer/, /#version 300 es/]) {
    await tab.shows("#target .cm-line", expected);
    await tab.press("ArrowRight");
  }
});

test("goes to a problem and fixes it, from the keyboard", async (t) => {
  const tab = await visitSource(t, painting("vec4(lenght(uv))"));
  await tab.page.focus("#editor .cm-content");
  await tab.press("F8");
  assert.equal(await tab.page.evaluate(() => getSelection().toString()), "lenght");
  await tab.press("Control", "Shift", "KeyM");
  await tab.shows(".cm-panel-lint", /did you mean length/);
  await tab.press("KeyF");
  await tab.holds(painting("vec4(length(uv))"));
});

test("every example compiles, and fits a phone", async (t) => {
  const tab = await visit(t);
  await tab.page.setViewport({ width: 340, height: 700 });
  const titles = await tab.page.$$eval("#projects option", (options) => options.map(({ text }) => text));
  assert.equal(titles.length, 9);
  for (const title of titles) {
    await tab.page.evaluate(() => performance.clearMeasures());
    await tab.choose(title);
    await tab.page.waitForFunction(() => performance.getEntriesByName("diagnostics").length);
    await tab.holds(/\w/);
    await tab.shows("#status", "No problems");
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 340);
  }
});
