// wgpu in a browser: the macro's `WEB_WGSL` on the left, and `Shader::create_module` on the right.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { launch, serve } from "./browser.mjs";

test("the Rust example draws both glows", async (t) => {
  const [browser, server] = [await launch(), await serve(path.join(import.meta.dirname, "../example"))];
  t.after(() => (server.close(), browser.close()));
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.waitForSelector("p:not(:empty)", { timeout: 120_000 });
  assert.match(await page.$eval("p", (status) => status.textContent), /^The macro compiled/);

  // From a screenshot, since a canvas that has been presented cannot be read.
  const seen = [];
  for (const canvas of await page.$$("canvas")) {
    const centreAndCorner = async (png) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const context = new OffscreenCanvas(256, 256).getContext("2d");
      context.drawImage(image, 0, 0);
      return [128, 4].map((at) => context.getImageData(at, at, 1, 1).data.join(" "));
    };
    seen.push(...(await page.evaluate(centreAndCorner, await canvas.screenshot({ encoding: "base64" }))));
  }
  assert.deepEqual(seen, ["255 153 51 255", "0 0 0 255", "51 153 255 255", "0 0 0 255"]);
});
