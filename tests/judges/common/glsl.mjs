// What llvmpipe and WebGL2 share: GLSL ES has one file for each entry, and is bound by name.
import { NotRun } from './program.mjs';

const EXTENSIONS = { vertex: 'vert', fragment: 'frag', compute: 'comp' };

/** Builds one entry. Row 0 of the framebuffer is the top one, as on the other targets. */
export function buildGlsl(program, { name, stage }) {
  if (!(stage in EXTENSIONS)) throw new NotRun(`GLSL ES has no ${stage} stage`);
  const file = `${name}.${EXTENSIONS[stage]}`;
  const text = program.build(file, '--entry', name, ...(stage === 'vertex' ? ['--flip-y'] : []));
  return { file, text, version: Number(text.match(/^#version (\d+)/)[1]) };
}

/** The harness's screen triangle. GL ES links only shaders of one version. */
export const screenShader = (version) => `#version ${version} es
${version > 300 ? 'layout(location = 0) ' : ''}smooth out vec2 _vs2fs_location0;
void main() {
  vec2 uv = vec2((gl_VertexID << 1) & 2, gl_VertexID & 2);
  _vs2fs_location0 = uv;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}
`;

/** The entry's resources under their GLSL names, each texture joined with its sampler. */
export function glslResources(program) {
  const { blocks, textures } = program.reflection.targets.glsl[program.entry.name];
  const byName = new Map(program.resources().map((resource) => [resource.name, resource]));
  return [
    ...Object.entries(blocks).map(([buffer, name]) => ({ ...byName.get(buffer), name })),
    ...Object.entries(textures).map(([name, [texture, sampler]]) => ({
      ...byName.get(texture),
      name,
      repeats: byName.get(sampler)?.repeats,
    })),
  ];
}
