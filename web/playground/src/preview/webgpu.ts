// Draws a scene's WGSL on WebGPU, and reads back its log.
import type { Entry } from "naga-ts";
import type { Backend, Frame, Program } from "./backend.ts";
import { type Binding, CHECKERBOARD, type Scene } from "./scene.ts";
import { fill } from "./uniforms.ts";

const SCREEN = `
struct Corner { @builtin(position) position: vec4f, @location(0) uv: vec2f }
@vertex fn screen(@builtin(vertex_index) index: u32) -> Corner {
  let uv = vec2f(f32(index & 1), f32(index >> 1)) * 2;
  return Corner(vec4f(uv * vec2f(2, -2) + vec2f(-1, 1), 0.5, 1), uv);
}`;

const LOG_BYTES = 64 << 10;

export async function openWebGpu(): Promise<Backend | undefined> {
  const adapter = await navigator.gpu?.requestAdapter();
  const device = await adapter?.requestDevice({ requiredFeatures: [...adapter.features] as GPUFeatureName[] });
  const canvas = document.createElement("canvas");
  const context = device && canvas.getContext("webgpu");
  if (!device || !context) return undefined;
  const gpu = new Gpu(device, context);
  const options = { targets: ["wgsl"], console: true } as const;
  return { name: "WebGPU", canvas, options, lost: device.lost, load: (scene) => gpu.load(scene) };
}

class Gpu {
  readonly #format = navigator.gpu.getPreferredCanvasFormat();
  readonly #device: GPUDevice;
  readonly #context: GPUCanvasContext;
  readonly #checkerboard: GPUTexture;
  readonly #log: GPUBuffer;
  readonly #readback: GPUBuffer;

  constructor(device: GPUDevice, context: GPUCanvasContext) {
    this.#device = device;
    this.#context = context;
    context.configure({ device, format: this.#format, alphaMode: "opaque" });

    const { side, bytes } = CHECKERBOARD;
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    this.#checkerboard = device.createTexture({ size: [side, side], format: "rgba8unorm", usage });
    device.queue.writeTexture({ texture: this.#checkerboard }, bytes, { bytesPerRow: side * 4 }, [side, side]);

    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    this.#log = device.createBuffer({ size: LOG_BYTES, usage: STORAGE | COPY_SRC | COPY_DST });
    this.#readback = device.createBuffer({ size: LOG_BYTES, usage: MAP_READ | COPY_DST });
  }

  load(scene: Scene): Promise<Program> {
    return this.#checked(async () => {
      const device = this.#device;
      const buffers = new Map<Binding & { kind: "buffer" }, GPUBuffer>();
      const groups = (scene.compiled.bindGroupLayouts ?? []).map((declared, index) => {
        const used = scene.bindings.filter(({ group }) => group === index);
        const isUsed = (entry: { binding: number }) => used.some(({ binding }) => binding === entry.binding);
        const layout = device.createBindGroupLayout({ entries: declared.entries.filter(isUsed) });
        const entries = used.map((each) => ({ binding: each.binding, resource: this.#resource(each, buffers) }));
        return { layout, group: device.createBindGroup({ layout, entries }) };
      });
      const layout = device.createPipelineLayout({ bindGroupLayouts: groups.map((each) => each.layout) });
      const pipeline = await this.#createPipeline(scene, layout);
      const record = (pass: GPURenderPassEncoder, { inputs }: Frame) => {
        for (const [binding, buffer] of buffers) device.queue.writeBuffer(buffer, 0, fill(binding, inputs));
        pass.setPipeline(pipeline);
        groups.forEach(({ group }, index) => pass.setBindGroup(index, group));
        pass.draw(3);
      };
      return {
        draw: (frame) => this.#checked(() => this.#draw(frame, record)),
        dispose: () => buffers.forEach((buffer) => buffer.destroy()),
      };
    });
  }

  /** Throws what WebGPU would only print. Its first complaint is the cause of the others. */
  async #checked<T>(work: () => Promise<T>): Promise<T> {
    this.#device.pushErrorScope("validation");
    const result = work();
    const [invalid] = await Promise.all([this.#device.popErrorScope(), result.catch(() => undefined)]);
    if (invalid) throw new Error(invalid.message);
    return result;
  }

  #createPipeline({ compiled: { wgsl }, vertex, fragment }: Scene, layout: GPUPipelineLayout) {
    const device = this.#device;
    const module = device.createShaderModule({ code: wgsl?.source ?? "" });
    const renamed = new Map(Object.entries(wgsl?.renamed ?? {}));
    const stage = ({ name }: Entry) => ({ module, entryPoint: renamed.get(name) ?? name });
    return device.createRenderPipelineAsync({
      layout,
      vertex: vertex ? stage(vertex) : { module: device.createShaderModule({ code: SCREEN }) },
      fragment: { ...stage(fragment), targets: [{ format: this.#format }] },
    });
  }

  #resource(binding: Binding, buffers: Map<Binding, GPUBuffer>): GPUBindingResource {
    switch (binding.kind) {
      case "log":
        return { buffer: this.#log };
      case "texture":
        return this.#checkerboard.createView();
      case "sampler": {
        const filter = binding.filtering ? "linear" : "nearest";
        const repeats = { addressModeU: "repeat", addressModeV: "repeat" } as const;
        return this.#device.createSampler({ ...repeats, minFilter: filter, magFilter: filter });
      }
      case "buffer": {
        const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST;
        const buffer = this.#device.createBuffer({ size: binding.size, usage });
        buffers.set(binding, buffer);
        return { buffer };
      }
    }
  }

  async #draw(frame: Frame, record: (pass: GPURenderPassEncoder, frame: Frame) => void) {
    const { queue } = this.#device;
    const { log } = frame;
    // The log's header, as docs/console.md has it. No pixel has a z of 1.
    const filter = log === "all" ? [0, 0, 0, 0] : log === "none" ? [1, 0, 0, 1] : [1, ...log, 0];
    const words = new Uint32Array(log === "none" ? 6 : LOG_BYTES / 4);
    words.set(filter, 2);
    queue.writeBuffer(this.#log, 0, words);

    const encoder = this.#device.createCommandEncoder();
    const view = this.#context.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({ colorAttachments: [{ view, loadOp: "clear", storeOp: "store" }] });
    record(pass, frame);
    pass.end();
    if (log !== "none") encoder.copyBufferToBuffer(this.#log, 0, this.#readback, 0, LOG_BYTES);
    queue.submit([encoder.finish()]);
    if (log === "none") return queue.onSubmittedWorkDone();

    await this.#readback.mapAsync(GPUMapMode.READ);
    words.set(new Uint32Array(this.#readback.getMappedRange()));
    this.#readback.unmap();
    return words;
  }
}
