// Draws a scene's GLSL ES on WebGL2. Row 0 is the top one, as on WebGPU, so the page shows the canvas flipped.
import type { Entry, Glsl } from "naga-ts";
import type { Backend, Program } from "./backend.ts";
import { CHECKERBOARD, type Scene } from "./scene.ts";
import { fill } from "./uniforms.ts";

type Gl = WebGL2RenderingContext;

const SCREEN = `#version 300 es
smooth out vec2 _vs2fs_location0;
void main() {
  _vs2fs_location0 = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(_vs2fs_location0 * 2.0 - 1.0, 0.0, 1.0);
}`;

export function openWebGl(): Backend | undefined {
  const canvas = document.createElement("canvas");
  const gl = canvas.getContext("webgl2", { alpha: false, antialias: false, depth: false });
  if (!gl) return undefined;
  canvas.className = "flipped";
  gl.frontFace(gl.CW); // The flip turns the winding over.

  // GL takes a flat varying from the last vertex, so vertex 0 goes last.
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, Uint8Array.of(1, 2, 0), gl.STATIC_DRAW);

  // Every sampler uniform reads unit 0 until it is told otherwise.
  const { side, bytes } = CHECKERBOARD;
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, side, side);
  gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);

  const lost = new Promise((resolve) => canvas.addEventListener("webglcontextlost", resolve));
  return {
    name: "WebGL2",
    canvas,
    options: { targets: ["glsl"], flipY: true },
    lost,
    load: (scene) => load(gl, scene),
  };
}

async function load(gl: Gl, { compiled, vertex, fragment, bindings }: Scene): Promise<Program> {
  const glslOf = ({ name }: Entry): Glsl => {
    const glsl = compiled.glsl?.[name];
    if (glsl?.version !== 300) throw new Error(`\`${name}\` needs more than WebGL2 has. Try a browser with WebGPU.`);
    return glsl;
  };
  const stages = [glslOf(fragment), ...(vertex ? [glslOf(vertex)] : [])];
  const program = await link(gl, vertex ? glslOf(vertex).source : SCREEN, glslOf(fragment).source);

  const buffers = bindings
    .filter((binding) => binding.kind === "buffer")
    .map((binding) => ({ binding, buffer: gl.createBuffer() }));
  for (const [name, block] of stages.flatMap(({ blocks }) => Object.entries(blocks))) {
    const index = gl.getUniformBlockIndex(program, block);
    const slot = buffers.findIndex(({ binding }) => binding.name === name);
    if (index !== gl.INVALID_INDEX && slot >= 0) gl.uniformBlockBinding(program, index, slot);
  }
  return {
    async draw({ inputs }) {
      buffers.forEach(({ binding, buffer }, slot) => {
        gl.bindBufferBase(gl.UNIFORM_BUFFER, slot, buffer);
        gl.bufferData(gl.UNIFORM_BUFFER, fill(binding, inputs), gl.DYNAMIC_DRAW);
      });
      gl.useProgram(program);
      gl.viewport(0, 0, ...inputs.resolution);
      gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_BYTE, 0);
      await finished(gl);
      const error = gl.getError();
      if (error) throw new Error(`WebGL2 refused to draw, with error ${error}.`);
      return undefined;
    },
    dispose() {
      gl.deleteProgram(program);
      for (const { buffer } of buffers) gl.deleteBuffer(buffer);
    },
  };
}

async function link(gl: Gl, vertex: string, fragment: string): Promise<WebGLProgram> {
  const program = gl.createProgram();
  const shaders = [vertex, fragment].flatMap((source, index) => {
    const shader = gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER);
    if (!shader) return [];
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return [shader];
  });
  gl.linkProgram(program);
  // To ask for the status before it is known would stall the editor.
  const parallel = gl.getExtension("KHR_parallel_shader_compile");
  if (parallel) await until(gl, () => gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR) === true);
  else await finished(gl);

  const isLinked = gl.getProgramParameter(program, gl.LINK_STATUS) === true;
  const logs = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
  for (const shader of shaders) gl.deleteShader(shader);
  if (isLinked) return program;
  gl.deleteProgram(program);
  throw new Error(logs.join("\n").trim());
}

async function finished(gl: Gl): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
  if (!fence) return;
  gl.flush();
  await until(gl, () => gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.SIGNALED);
  gl.deleteSync(fence);
}

/** WebGL has no events for the GPU's progress. */
function until(gl: Gl, isDone: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    const poll = () => (gl.isContextLost() || isDone() ? resolve() : setTimeout(poll, 2));
    poll();
  });
}
