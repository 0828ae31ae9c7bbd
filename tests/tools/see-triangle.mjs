// Runs a command under `xvfb-run --server-args="-screen 0 640x480x24 -fbdir FOLDER"`, until the tutorial's triangle
// is on the screen. Usage: node see-triangle.mjs FOLDER COMMAND...
import { spawn } from "node:child_process";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const [folder, command, ...rest] = process.argv.slice(2);

/** The pixels that are not black, from the XWD file in which Xvfb keeps its screen. */
function litPixels() {
  const file = fs.readFileSync(`${folder}/Xvfb_screen0`);
  const [header, width, height, stride, colors] = [0, 4, 5, 12, 19].map((field) => file.readUInt32BE(4 * field));
  const pixels = [];
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const at = header + 12 * colors + y * stride + 4 * x;
      const [blue, green, red] = file.subarray(at, at + 3);
      if (red + green + blue > 0) pixels.push({ x, y, red, green, blue });
    }
  }
  return pixels;
}

/** Whether they have its area, with red at the top, green on the right and blue on the left. */
function isTriangle(pixels) {
  const area = (3 * Math.sqrt(3) * (0.8 * 240) ** 2) / 4;
  if (Math.abs(pixels.length / area - 1) > 0.02) return false;
  const most = (measure) => pixels.reduce((a, b) => (measure(a) >= measure(b) ? a : b));
  const corners = { red: most(({ y }) => -y), green: most(({ x }) => x), blue: most(({ x }) => -x) };
  return Object.entries(corners).every(([own, pixel]) =>
    Object.keys(corners).every((channel) => (channel === own ? pixel[channel] > 240 : pixel[channel] < 50)),
  );
}

const child = spawn(command, rest, { stdio: "inherit" });
const isRunning = () => child.exitCode === null && child.signalCode === null;
const deadline = Date.now() + 60_000;
// Seeing it twice shows that the program outlives its first frame.
let sightings = 0;
while (sightings < 2 && isRunning() && Date.now() < deadline) {
  if (isTriangle(litPixels())) sightings++;
  await sleep(250);
}
if (sightings < 2 || !isRunning()) {
  console.error(isRunning() ? "no triangle was on the screen within a minute" : "the program ended by itself");
  process.exitCode = 1;
}
child.kill();
