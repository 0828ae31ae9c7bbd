// Builds and serves the playground, and uses it as a person would.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { build } from "vite";
import { launch, serve } from "../../test/browser.mjs";

const PATIENCE_MS = 60_000;

/** Waits until `get` gives `expected`, or text that matches it. */
export async function eventually(get, expected) {
  const fits = (value) => (expected instanceof RegExp ? expected.test(value) : isDeepStrictEqual(value, expected));
  const end = Date.now() + PATIENCE_MS;
  let value;
  while (!fits((value = await get()))) {
    if (Date.now() > end) assert.deepEqual(value, expected);
    await sleep(50);
  }
}

export async function start() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "playground-"));
  const root = path.dirname(import.meta.dirname);
  // Served from a subfolder, as on a project's site.
  await build({ root, logLevel: "warn", build: { outDir: path.join(folder, "play"), emptyOutDir: true } });
  const [server, browser] = await Promise.all([serve(folder), launch()]);
  return {
    url: `${server.url}play/`,
    /** Someone with empty storage. */
    newUser: () => browser.createBrowserContext(),
    async close() {
      await browser.close();
      server.close();
      fs.rmSync(folder, { recursive: true });
    },
  };
}

/** Scripts to run before the page's own. */
export const browsers = {
  WebGPU: () => {
    const { requestDevice } = GPUAdapter.prototype;
    GPUAdapter.prototype.requestDevice = async function (descriptor) {
      const device = await requestDevice.call(this, descriptor);
      window.loseDevice = () => device.destroy();
      return device;
    };
  },
  WebGL2: () => {
    delete Navigator.prototype.gpu;
    window.loseDevice = () =>
      document.querySelector("canvas").getContext("webgl2").getExtension("WEBGL_lose_context").loseContext();
  },
  withNoGpu: () => {
    delete Navigator.prototype.gpu;
    HTMLCanvasElement.prototype.getContext = () => null;
  },
};

export class Tab {
  /** What the page threw and did not catch. */
  errors = [];

  /** The clock starts paused, since the user prefers no motion. */
  static async open(user, url, ...scripts) {
    const tab = new Tab();
    const page = (tab.page = await user.newPage());
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => tab.errors.push(error.message));
    await page.setViewport({ width: 1000, height: 640 });
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    await Promise.all(scripts.map((script) => page.evaluateOnNewDocument(script)));
    await page.goto(url);
    await tab.#checked();
    return tab;
  }

  async reload() {
    await this.page.reload();
    await this.#checked();
  }

  #checked() {
    return this.page.waitForSelector("#status:not([data-state=busy])");
  }

  /** The text of each visible match, a line each. */
  text(selector) {
    const join = (all) => all.flatMap((each) => (each.checkVisibility() ? [each.textContent] : [])).join("\n");
    return this.page.$$eval(selector, join);
  }

  shows(selector, expected) {
    return eventually(() => this.text(selector), expected);
  }

  holds(source) {
    return this.shows("#editor .cm-line", source);
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.down(key);
    for (const key of keys.toReversed()) await this.page.keyboard.up(key);
  }

  /** Pastes over the whole file. */
  async write(source) {
    await this.page.focus("#editor .cm-content");
    await this.press(process.platform === "darwin" ? "Meta" : "Control", "a");
    await this.page.keyboard.sendCharacter(source);
  }

  async choose(title) {
    const find = (options, text) => options.find((option) => option.text === text).value;
    await this.page.select("#projects", await this.page.$$eval("#projects option", find, title));
  }

  select(tab) {
    return this.page.click(`[role=tab]::-p-text(${tab})`);
  }

  async share() {
    await this.page.click("#share");
    await eventually(() => this.page.url(), /#code=/);
    return this.page.url();
  }

  async clickPicture(x, y) {
    const box = await (await this.page.$("#picture")).boundingBox();
    await this.page.mouse.click(box.x + x * box.width, box.y + y * box.height);
  }

  /** Waits until the screen has these colours amid the picture's quarters, in reading order. */
  draws(...colours) {
    const quarters = async () => {
      const clip = await (await this.page.$("#picture")).boundingBox();
      const png = await this.page.screenshot({ clip, encoding: "base64", captureBeyondViewport: false });
      return this.page.evaluate(readQuarters, png);
    };
    return eventually(quarters, colours.length === 1 ? Array(4).fill(colours[0]) : colours);
  }
}

async function readQuarters(png) {
  const image = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0))]));
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  return [0, 1, 2, 3].map((quarter) => {
    const [x, y] = [quarter % 2 ? 0.8 : 0.2, quarter > 1 ? 0.8 : 0.2];
    const [r, g, b] = context.getImageData(x * image.width, y * image.height, 1, 1).data;
    return `#${((r << 16) | (g << 8) | b).toString(16).padStart(6, "0")}`;
  });
}
