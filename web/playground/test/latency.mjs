// Prints the milliseconds from a key going down to its diagnostics being in the page, for each example.
// Each key leaves the program valid, so the whole compiler runs. There is no preview, since with no GPU it would
// take the compiler's cores. A busy machine stretches those times, so the last column is the CPU time that a key costs
// all the page's threads, painting included.
import { setTimeout as sleep } from "node:timers/promises";
import { browsers, start, Tab } from "./driver.mjs";

const KEYS = 40;
const BETWEEN_KEYS_MS = 120;

function listen() {
  let pressedAt;
  addEventListener("keydown", (event) => (pressedAt = event.timeStamp), true);
  new PerformanceObserver((list) => {
    for (const { startTime, duration } of list.getEntries()) window.times?.push(startTime + duration - pressedAt);
  }).observe({ type: "measure" });
}

const site = await start();
try {
  const tab = await Tab.open(await site.newUser(), site.url, browsers.withNoGpu, listen);
  const session = await tab.page.browser().target().createCDPSession();
  async function cpuSeconds() {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);
  }
  const rows = {};
  for (const title of await tab.page.$$eval("#projects option", (options) => options.map(({ text }) => text))) {
    await tab.choose(title);
    await tab.page.focus("#editor .cm-content");
    await sleep(1000);
    await tab.page.evaluate(() => (window.times = []));
    const before = await cpuSeconds();
    for (let key = 1; key <= KEYS; key++) {
      await tab.press(key % 2 ? "Space" : "Backspace");
      await sleep(BETWEEN_KEYS_MS);
      await tab.page.waitForFunction((count) => window.times.length >= count, { polling: 50 }, key);
    }
    const cpu = Math.round((((await cpuSeconds()) - before) * 1000) / KEYS);
    const times = (await tab.page.evaluate(() => window.times)).toSorted((a, b) => a - b).map(Math.round);
    rows[title] = { median: times[KEYS / 2], "9 in 10": times[KEYS * 0.9 - 1], slowest: times.at(-1), cpu };
  }
  console.table(rows);
} finally {
  await site.close();
}
