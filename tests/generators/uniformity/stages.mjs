// What each stage offers: its declarations, its sources of values, and the calls that need uniform control flow.
// Declarations come as `[TypeScript, WGSL]`; a source or a call is spelled the same in both.

const SHARED = [
  ['interface Knobs { a: f32; b: f32; c: f32; d: f32 }', 'struct Knobs { a: f32, b: f32, c: f32, d: f32 }'],
  ['declare const knobs: uniform<Knobs>;', '@group(0) @binding(0) var<uniform> knobs: Knobs;'],
  ['declare const table: storage<array<f32>>;', '@group(0) @binding(1) var<storage> table: array<f32>;'],
  [
    'declare const sink: storage<array<f32>, "read_write">;',
    '@group(0) @binding(2) var<storage, read_write> sink: array<f32>;',
  ],
  ['const gain: override<f32> = 2.;', 'override gain: f32 = 2.;'],
  ['let mine: f32 = 1.;', 'var<private> mine: f32 = 1.;'],
];
const UNIFORM = ['knobs.a', 'knobs.b', 'knobs.c', 'knobs.d', 'table[0]', 'gain'];
const VARYING = ['sink[1]', 'mine'];

const input = (attribute, name, type, ...sources) => ({ attribute, name, type, sources });
const builtin = (name, ...rest) => input(`builtin("${name}")`, ...rest);

const SUBGROUP_CALLS = [
  (x) => `subgroupAdd(${x})`,
  (x) => `subgroupMax(${x})`,
  (x) => `subgroupBroadcastFirst(${x})`,
  (x) => `subgroupInclusiveAdd(${x})`,
  (x) => `f32(subgroupBallot(${x} > knobs.a).x)`,
];

export const STAGES = {
  compute: {
    declarations: [
      ...SHARED,
      ['let tile: workgroup<array<f32, 4>>;', 'var<workgroup> tile: array<f32, 4>;'],
      ['let flag: workgroup<f32>;', 'var<workgroup> flag: f32;'],
    ],
    uniform: UNIFORM,
    varying: [...VARYING, 'tile[0]', 'flag'],
    targets: ['sink[0]', 'mine', 'flag', 'tile[1]'],
    uniformInputs: [
      builtin('workgroup_id', 'group', 'vec3u', 'f32(group.x)'),
      builtin('num_workgroups', 'groups', 'vec3u', 'f32(groups.y)'),
      builtin('subgroup_size', 'lanes', 'u32', 'f32(lanes)'),
    ],
    varyingInputs: [
      builtin('local_invocation_index', 'local', 'u32', 'f32(local)'),
      builtin('global_invocation_id', 'id', 'vec3u', 'f32(id.x)'),
      builtin('subgroup_invocation_id', 'lane', 'u32', 'f32(lane)'),
    ],
    barriers: ['workgroupBarrier()', 'workgroupBarrier()', 'storageBarrier()', 'textureBarrier()'],
    stageCalls: [],
    subgroupCalls: SUBGROUP_CALLS,
  },
  fragment: {
    declarations: [
      ...SHARED,
      ['declare const image: texture_2d<f32>;', '@group(0) @binding(3) var image: texture_2d<f32>;'],
      ['declare const nearest: sampler;', '@group(0) @binding(4) var nearest: sampler;'],
    ],
    uniform: [...UNIFORM, 'f32(textureDimensions(image).x)', 'textureSampleLevel(image, nearest, vec2f(0.5), 0.).x'],
    varying: VARYING,
    targets: ['sink[0]', 'mine'],
    uniformInputs: [],
    varyingInputs: [
      builtin('position', 'position', 'vec4f', 'position.x'),
      builtin('subgroup_size', 'lanes', 'u32', 'f32(lanes)'),
      input('location(0)', 'uv', 'vec2f', 'uv.x', 'uv.y'),
    ],
    barriers: [],
    stageCalls: [
      (x) => `dpdx(${x})`,
      (x) => `dpdyFine(${x})`,
      (x) => `fwidth(${x})`,
      (x) => `textureSample(image, nearest, vec2f(${x})).x`,
      (x) => `textureSampleBias(image, nearest, vec2f(0.5), ${x}).y`,
    ],
    subgroupCalls: SUBGROUP_CALLS,
  },
};
