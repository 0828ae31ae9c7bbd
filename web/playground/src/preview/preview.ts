// Keeps the picture up to date, one frame at a time, and outlives the device.
import type { Compiled, CompileOptions, Log } from "naga-ts";
import { ask } from "../compiler/client.ts";
import { messageOf } from "../dom.ts";
import { latest } from "../latest.ts";
import * as storage from "../storage.ts";
import type { Backend, Frame, Program } from "./backend.ts";
import { Controls } from "./controls.ts";
import { Pace } from "./pace.ts";
import { checkRefusals, type Scene, sceneOf } from "./scene.ts";
import * as stage from "./stage.ts";
import { openWebGl } from "./webgl.ts";
import { openWebGpu } from "./webgpu.ts";

/** In storage during a shader's first frame, and after a lost device. The same shader may hang the next page too. */
const UNFINISHED = "drawing";
const LOG_EVERY_MS = 200;
const WIDEST = 4096;

interface Host {
  compile(options: CompileOptions): Promise<Compiled>;
  isConsoleOpen(): boolean;
  onLog(about: string, log?: Log): void;
}

export class Preview {
  readonly #host: Host;
  readonly #controls: Controls;
  readonly #wake = latest(
    () => this.#step(),
    (error) => this.#fail(error),
  );
  #backend: Backend | undefined;
  #shown: { scene: Scene; program: Program } | undefined;
  #pace = new Pace();
  #hasNewSource = false;
  #hasNewInputs = false;
  /** Nothing is drawn until the user asks, since the same shader would do the same again. */
  #isHalted = false;
  #loggedAt = 0;
  #restarts = 0;

  constructor(host: Host) {
    this.#host = host;
    this.#controls = new Controls(stage.picture, (isHover) => {
      if (!isHover || this.#shown?.scene.inputs.has("pointer")) this.redraw();
    });
    new ResizeObserver(() => this.redraw()).observe(stage.picture);
    stage.retry.addEventListener("click", () => this.restart());
    if (storage.read(UNFINISHED)) this.#halt("The last picture never finished, so the preview is stopped.");
  }

  /** Draws the source as it is by then. While that has errors, the last picture stays. */
  update(): void {
    this.#hasNewSource = true;
    this.#wake();
  }

  /** As `update`, with nothing kept from the last shader. */
  restart(): void {
    storage.remove(UNFINISHED);
    this.#isHalted = false;
    this.#restarts++;
    this.#pace = new Pace();
    this.#controls.rewind();
    this.#drop();
    stage.showObstacle("Compiling…");
    this.update();
  }

  redraw(): void {
    this.#hasNewInputs = true;
    this.#wake();
  }

  async #step(): Promise<void> {
    if (this.#isHalted) return;
    const backend = (this.#backend ??= await this.#open());
    if (this.#hasNewSource) return this.#load(backend);
    const isAnimated = this.#controls.isPlaying && this.#shown?.scene.inputs.has("time");
    const scale = isAnimated || this.#hasNewInputs ? this.#pace.moving : this.#pace.sharper;
    if (!this.#shown || scale === undefined) return;
    await new Promise(requestAnimationFrame);
    const started = performance.now();
    const drawn = this.#controls.wantsFullSize ? 1 : scale;
    const pace = this.#pace;
    await this.#draw(backend, drawn, !isAnimated || started - this.#loggedAt > LOG_EVERY_MS);
    pace.record(drawn, performance.now() - started);
    this.#wake();
  }

  async #open(): Promise<Backend> {
    const backend = (await openWebGpu().catch(() => undefined)) ?? openWebGl();
    if (!backend) throw new Error("This browser has neither WebGPU nor WebGL2, so there is no picture.");
    stage.showCanvas(backend.canvas);
    void backend.lost.then(() => {
      this.#backend = undefined;
      storage.write(UNFINISHED, "yes");
      return this.#halt("The GPU was lost, perhaps to a loop that never ends. Your source is safe.");
    });
    return backend;
  }

  async #load(backend: Backend): Promise<void> {
    this.#hasNewSource = false;
    const restarts = this.#restarts;
    const compiled = await this.#host.compile(backend.options);
    if (!compiled.reflection) {
      if (!this.#shown) throw new Error("The picture appears once the source has no errors.");
      return this.#wake();
    }
    const scene = sceneOf(compiled, compiled.reflection);
    checkRefusals(scene);
    const program = await backend.load(scene);
    if (this.#isHalted || restarts !== this.#restarts) return program.dispose();
    this.#drop();
    this.#shown = { scene, program };
    stage.showScene(scene);
    // A driver may finish compiling in the first frame, so that one is not timed.
    storage.write(UNFINISHED, "yes");
    await this.#draw(backend, this.#pace.moving, true).finally(() => this.#isHalted || storage.remove(UNFINISHED));
    if (this.#shown) stage.showObstacle();
    this.redraw();
  }

  async #draw({ name, canvas, options }: Backend, scale: number, mayLog: boolean): Promise<void> {
    if (!this.#shown) return;
    const { scene, program } = this.#shown;
    const { time, pointer, probe, logsEveryPixel } = this.#controls;
    this.#hasNewInputs = false;

    const pixels = (length: number) => Math.min(WIDEST, Math.ceil(length * devicePixelRatio * scale) || 1);
    const [width, height] = [pixels(stage.picture.clientWidth), pixels(stage.picture.clientHeight)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });

    const logs = scene.bindings.some(({ kind }) => kind === "log");
    const isHeard = logs && this.#host.isConsoleOpen();
    const index = (share: number, count: number) => Math.min(count - 1, Math.floor(share * count));
    const pixel: Frame["log"] = logsEveryPixel ? "all" : [index(probe[0], width), index(probe[1], height)];
    stage.showProbe(isHeard && !logsEveryPixel ? probe : undefined);

    const inputs: Frame["inputs"] = { time: [time], pointer, resolution: [width, height] };
    const words = await program.draw({ inputs, log: isHeard && mayLog ? pixel : "none" });
    stage.showFrame(name, inputs.resolution, time);
    if (words) {
      this.#loggedAt = performance.now();
      const about = logsEveryPixel ? "One frame." : "One pixel. Click the picture to pick another.";
      this.#host.onLog(about, await ask("decodeLog", { console: scene.reflection.console }, words));
    } else if (!logs) {
      this.#host.onLog(options.console ? "The fragment entry does not call console.log." : "Logging needs WebGPU.");
    }
  }

  #drop(): void {
    this.#shown?.program.dispose();
    this.#shown = undefined;
  }

  #fail(error: unknown): void {
    if (this.#isHalted) return;
    this.#drop();
    this.#host.onLog("Nothing is drawn, so nothing logs.");
    stage.showObstacle(messageOf(error));
  }

  #halt(reason: string): void {
    this.#isHalted = true;
    this.#drop();
    stage.showObstacle(reason, true);
  }
}
