// What WebGPU and WebGL2 both offer the preview.
import type { CompileOptions } from "naga-ts";
import type { Scene } from "./scene.ts";
import type { Inputs } from "./uniforms.ts";

export interface Frame {
  inputs: Inputs;
  /** Whose calls of `console` to read back. */
  log: [x: number, y: number] | "all" | "none";
}

export interface Program {
  /** Fills the canvas. Resolves once the GPU is done, to the words of the log if that was asked for. */
  draw(frame: Frame): Promise<Uint32Array | undefined>;
  dispose(): void;
}

export interface Backend {
  name: "WebGPU" | "WebGL2";
  canvas: HTMLCanvasElement;
  /** How a scene must be compiled. */
  options: CompileOptions;
  /** After this resolves, the backend is of no more use. */
  lost: Promise<unknown>;
  load(scene: Scene): Promise<Program>;
}
