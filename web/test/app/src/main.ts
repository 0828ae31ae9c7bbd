import * as glow from "./glow.shader";
import "./variants.js";

const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
device.pushErrorScope("validation");

function buffer(size: number, usage: number, fill: (bytes: ArrayBuffer) => void): GPUBuffer {
  const made = device.createBuffer({ size, usage, mappedAtCreation: true });
  fill(made.getMappedRange());
  made.unmap();
  return made;
}

const lights: glow.Light[] = [
  { power: 1, color: [1, 1, 1] },
  { power: 2, color: new Float32Array([0.1, 0.3, 0.5]) },
];
const scene = buffer(glow.sizeOfScene, GPUBufferUsage.UNIFORM, (bytes) =>
  glow.writeScene(bytes, { steps: 7, turn: [0, 0, 0, 0, 0, 0, 1, 0.8, 0.6], lights, shift: -9 }),
);
const swatches = buffer(glow.sizeOfSwatches(3), GPUBufferUsage.STORAGE, (bytes) =>
  glow.writeSwatches(bytes, {
    count: 3,
    colors: [
      [1, 1, 1],
      [1, 1, 1],
      [0.4, 0, 0.8],
    ],
  }),
);
const corners = buffer(3 * glow.sizeOfCorner, GPUBufferUsage.VERTEX, (bytes) => {
  const places = [
    [-1, -1],
    [3, -1],
    [-1, 3],
  ] as const;
  places.forEach((at, index) => glow.writeCorner(bytes, { at, tint: [0, 1, 0.2] }, index * glow.sizeOfCorner));
});
const format = "rgba8unorm";
const paper = device.createTexture({
  size: [1],
  format,
  usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
});
device.queue.writeTexture({ texture: paper }, Uint8Array.of(10, 20, 30, 255), {}, [1]);

const module = device.createShaderModule({ code: glow.wgsl });
const bindGroupLayouts = glow.bindGroupLayouts.map((layout) => device.createBindGroupLayout(layout));
const pipeline = device.createRenderPipeline({
  layout: device.createPipelineLayout({ bindGroupLayouts }),
  vertex: { module, entryPoint: glow.entries.place, buffers: glow.vertexLayouts.place },
  fragment: { module, entryPoint: glow.entries.filter, targets: [{ format }] },
});
const groups: GPUBindGroupEntry[][] = [
  [
    { binding: glow.bindings.scene.binding, resource: { buffer: scene } },
    { binding: glow.bindings.swatches.binding, resource: { buffer: swatches } },
  ],
  [
    { binding: glow.bindings.paper.binding, resource: paper.createView() },
    { binding: glow.bindings.smooth.binding, resource: device.createSampler({ magFilter: "linear" }) },
  ],
];

const context = document.querySelector("canvas")!.getContext("webgpu")!;
context.configure({ device, format, usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC });
const texture = context.getCurrentTexture();
const encoder = device.createCommandEncoder();
const pass = encoder.beginRenderPass({
  colorAttachments: [{ view: texture.createView(), loadOp: "clear", storeOp: "store" }],
});
pass.setPipeline(pipeline);
groups.forEach((entries, index) =>
  pass.setBindGroup(index, device.createBindGroup({ layout: bindGroupLayouts[index]!, entries })),
);
pass.setVertexBuffer(0, corners);
pass.draw(3);
pass.end();
const pixels = device.createBuffer({ size: 32, usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ });
encoder.copyTextureToBuffer({ texture }, { buffer: pixels }, [8]);
device.queue.submit([encoder.finish()]);

const error = await device.popErrorScope();
await pixels.mapAsync(GPUMapMode.READ);
const bytes = [...new Uint8Array(pixels.getMappedRange())];
document.querySelector("output")!.textContent = error?.message ?? bytes.filter((_, index) => index % 4 < 3).join(" ");
