// In the page: compiles WGSL on WebGPU, and runs it if it is given an entry.
const SIDE = 4;
const ROW_BYTES = 256;
const BUFFER_TYPES = { out: 'storage', storage: 'storage', 'read-only': 'read-only-storage', uniform: 'uniform' };
const SCREEN = `
  struct V { @builtin(position) position: vec4f, @location(0) uv: vec2f }
  @vertex fn vs(@builtin(vertex_index) i: u32) -> V {
    let uv = vec2f(f32((i << 1) & 2), f32(i & 2));
    return V(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0.5, 1), uv);
  }`;

const featureFor = (extension) => (extension === 'f16' ? 'shader-f16' : extension.replaceAll('_', '-'));
let device;

async function openDevice() {
  const adapter = await navigator.gpu.requestAdapter();
  const opened = await adapter.requestDevice({
    requiredFeatures: [...adapter.features],
    requiredLimits: { maxColorAttachmentBytesPerSample: adapter.limits.maxColorAttachmentBytesPerSample },
  });
  opened.lost.then(() => (device = undefined));
  return opened;
}

/** Throws the first validation error of `work`. */
async function guarded(work) {
  device.pushErrorScope('validation');
  const result = work();
  const error = await device.popErrorScope();
  if (error) throw new Error(error.message);
  return result;
}

/** Gives the resource's part of a layout entry, and what to bind there. */
function makeResource({ kind, words, width, repeats }) {
  if (kind === 'sampler') {
    const mode = repeats ? 'repeat' : 'clamp-to-edge';
    return [{ sampler: {} }, device.createSampler({ addressModeU: mode, addressModeV: mode })];
  }
  if (kind === 'texture') {
    const size = [width, words.length / width];
    const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
    const texture = device.createTexture({ size, format: 'rgba8unorm', usage });
    device.queue.writeTexture({ texture }, Uint32Array.from(words), { bytesPerRow: width * 4 }, size);
    return [{ texture: {} }, texture.createView()];
  }
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST } = GPUBufferUsage;
  const buffer = device.createBuffer({ size: words.length * 4, usage: STORAGE | UNIFORM | COPY_SRC | COPY_DST });
  device.queue.writeBuffer(buffer, 0, Uint32Array.from(words));
  return [{ buffer: { type: BUFFER_TYPES[kind] } }, { buffer }];
}

function bind({ resources, draw }) {
  const { VERTEX, FRAGMENT, COMPUTE } = GPUShaderStage;
  const [slots, entries] = [[], []];
  let out;
  for (const given of resources) {
    const [slot, resource] = makeResource(given);
    // A vertex entry may not even see what can be written.
    const visibility = !draw ? COMPUTE : slot.buffer?.type === 'storage' ? FRAGMENT : VERTEX | FRAGMENT;
    slots.push({ binding: given.binding, visibility, ...slot });
    entries.push({ binding: given.binding, resource });
    if (given.kind === 'out') out = resource.buffer;
  }
  const layout = device.createBindGroupLayout({ entries: slots });
  return {
    out,
    group: device.createBindGroup({ layout, entries }),
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
  };
}

function encodeDraw(encoder, module, { entry, constants, draw }, { layout, group }) {
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const attachment = (format) => device.createTexture({ size: [SIDE, SIDE], format, usage });
  const colors = Array.from({ length: draw.targetCount }, () => attachment('rgba32float'));
  const depth = draw.hasDepth ? attachment('depth32float') : undefined;
  const pipeline = device.createRenderPipeline({
    layout,
    vertex: { module: draw.hasVertexEntry ? module : device.createShaderModule({ code: SCREEN }), entryPoint: 'vs' },
    fragment: { module, entryPoint: entry, constants, targets: colors.map(({ format }) => ({ format })) },
    depthStencil: depth && { format: depth.format, depthWriteEnabled: true, depthCompare: 'always' },
  });
  const clear = { loadOp: 'clear', storeOp: 'store', clearValue: [-1, -1, -1, -1] };
  const clearDepth = { depthLoadOp: 'clear', depthStoreOp: 'store', depthClearValue: 1 };
  const pass = encoder.beginRenderPass({
    colorAttachments: colors.map((texture) => ({ view: texture.createView(), ...clear })),
    depthStencilAttachment: depth && { view: depth.createView(), ...clearDepth },
  });
  pass.setPipeline(pipeline);
  pass.setBindGroup(0, group);
  pass.draw(3);
  pass.end();
  return { colors, depths: depth ? [depth] : [] };
}

function encodeDispatch(encoder, module, { entry, constants, groups }, { layout, group }) {
  const pass = encoder.beginComputePass();
  pass.setPipeline(device.createComputePipeline({ layout, compute: { module, entryPoint: entry, constants } }));
  pass.setBindGroup(0, group);
  pass.dispatchWorkgroups(...groups);
  pass.end();
  return { colors: [], depths: [] };
}

/** Submits the job. Gives buffers to read back, each with the number of words that count in each of its rows. */
function submit(module, job) {
  const encoder = device.createCommandEncoder();
  const bound = bind(job);
  const { colors, depths } = (job.draw ? encodeDraw : encodeDispatch)(encoder, module, job, bound);
  const staging = (size) => device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const copyPicture = (channels) => (texture) => {
    const buffer = staging(ROW_BYTES * SIDE);
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: ROW_BYTES }, [SIDE, SIDE]);
    return { buffer, rowWords: channels * SIDE };
  };
  const copies = { out: [], pixels: colors.map(copyPicture(4)), depths: depths.map(copyPicture(1)) };
  if (bound.out) {
    const buffer = staging(bound.out.size);
    encoder.copyBufferToBuffer(bound.out, 0, buffer, 0, buffer.size);
    copies.out.push({ buffer, rowWords: ROW_BYTES / 4 });
  }
  device.queue.submit([encoder.finish()]);
  return copies;
}

/** Returns bits, since NaN would not survive the way back. */
async function readBack(copies) {
  const words = [];
  for (const { buffer, rowWords } of copies) {
    await buffer.mapAsync(GPUMapMode.READ);
    words.push(...new Uint32Array(buffer.getMappedRange()).filter((_, i) => i % (ROW_BYTES / 4) < rowWords));
    buffer.destroy();
  }
  return words;
}

export async function run(job) {
  device ??= await openDevice();
  const needed = [...job.wgsl.matchAll(/^enable (\w+);/gm)].map(([, extension]) => featureFor(extension));
  const lacks = needed.find((feature) => !device.features.has(feature));
  if (lacks) return { lacks };
  const module = await guarded(() => device.createShaderModule({ code: job.wgsl }));
  if (!job.entry) return {};
  const { out, pixels, depths } = await guarded(() => submit(module, job));
  return { out: await readBack(out), pixels: await readBack(pixels), depths: await readBack(depths) };
}
