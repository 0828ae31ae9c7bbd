// Every texture call on every type of texture. The judges bind only a `texture_2d<f32>`, so the rest only compile.
import { ROWS } from '../source.mjs';
import { INTEGERS, nameOf, scalarOf, times, vectorOf } from '../types.mjs';

const WIDTHS = { '1d': 1, '2d': 2, '2d_array': 2, '3d': 3, cube: 3, cube_array: 3 };
const CORE_FORMATS = [
  ...['rg32', 'rgba16', 'rgba32'].flatMap((size) => ['uint', 'sint', 'float'].map((kind) => size + kind)),
  ...['unorm', 'snorm', 'uint', 'sint'].map((kind) => `rgba8${kind}`),
];
const OTHER_FORMATS = [
  ...['r8', 'rg8', 'r16', 'rg16'].flatMap((size) => ['unorm', 'snorm', 'uint', 'sint'].map((kind) => size + kind)),
  ...['r16float', 'rg16float', 'rgba16unorm', 'rgba16snorm', 'rgb10a2uint', 'rgb10a2unorm', 'rg11b10ufloat'],
];

function textureTypes() {
  const texture = (type, shape, scalar, more) => ({ type, shape, scalar, ...more });
  const storage = (shape, format, access) => {
    const scalar = format.endsWith('uint') ? 'u32' : format.endsWith('sint') ? 'i32' : 'f32';
    return texture(`texture_storage_${shape}<"${format}", "${access}">`, shape, scalar, { access });
  };
  const accesses = (shape, format, list) => list.map((access) => storage(shape, format, access));
  return [
    ...['f32', ...INTEGERS].flatMap((scalar) => [
      ...Object.keys(WIDTHS).map((shape) => texture(`texture_${shape}<${scalar}>`, shape, scalar, { hasLevels: true })),
      texture(`texture_multisampled_2d<${scalar}>`, '2d', scalar, { hasSamples: true }),
    ]),
    ...['2d', '2d_array', 'cube', 'cube_array'].map((shape) =>
      texture(`texture_depth_${shape}`, shape, 'f32', { hasLevels: true, isDepth: true }),
    ),
    texture('texture_depth_multisampled_2d', '2d', 'f32', { hasSamples: true, isDepth: true }),
    ...['1d', '2d', '2d_array', '3d'].flatMap((shape) =>
      ['r32float', 'r32uint', 'r32sint'].flatMap((format) => accesses(shape, format, ['read', 'write', 'read_write'])),
    ),
    ...[...CORE_FORMATS, ...OTHER_FORMATS].flatMap((format) => accesses('2d', format, ['read', 'write'])),
    storage('2d', 'bgra8unorm', 'write'),
    ...['2d', '2d_array', '3d'].flatMap((shape) => ['r32uint', 'r32sint'].map((each) => storage(shape, each, 'atomic'))),
  ];
}

/** Each call as `[function, arguments, result]`. An argument is a key of `argumentsFor`, and `?` marks an option. */
function callsOn({ shape, scalar, access, hasLevels, hasSamples, isDepth }) {
  const [isCube, isArray] = [shape.startsWith('cube'), shape.endsWith('array')];
  const [word, four] = [scalarOf('u32'), vectorOf(scalar, 4)];
  const texel = isDepth ? scalarOf('f32') : four;
  const layer = isArray ? 'layer' : '';
  const offset = isCube || shape === '1d' ? '' : 'offset?';
  const sample = (more, sampler = 'sampler', at = 'centre') => `texture ${sampler} ${at} ${layer} ${more} ${offset}`;
  const filters = hasLevels && scalar === 'f32';
  const hasSlopes = filters && !isDepth && shape !== '1d';
  const compares = hasLevels && isDepth;
  const gathers = hasLevels && shape !== '1d' && shape !== '3d';
  const which = hasLevels ? 'level' : hasSamples ? 'sample' : '';
  const calls = [
    [true, 'Dimensions', `texture ${hasLevels ? 'level?' : ''}`, vectorOf('u32', isCube ? 2 : WIDTHS[shape])],
    [isArray, 'NumLayers', 'texture', word],
    [hasLevels, 'NumLevels', 'texture', word],
    [hasSamples, 'NumSamples', 'texture', word],
    [!isCube && access !== 'write', 'Load', `texture place ${layer} ${which}`, texel],
    [access?.includes('write'), 'Store', `texture place ${layer} texel`],
    ...['Add', 'Min', 'Max', 'And', 'Or', 'Xor'].map((name) => [
      access === 'atomic',
      `Atomic${name}`,
      `texture place ${layer} operand`,
    ]),
    [filters, 'Sample', sample(''), texel],
    [filters, 'SampleLevel', sample(isDepth ? 'level' : 'lod'), texel],
    [hasSlopes, 'SampleBias', sample('bias'), texel],
    [hasSlopes, 'SampleGrad', sample('slope slope'), texel],
    [hasSlopes && shape === '2d', 'SampleBaseClampToEdge', 'texture sampler centre', texel],
    [compares, 'SampleCompare', sample('depth', 'comparison'), texel],
    [compares, 'SampleCompareLevel', sample('depth', 'comparison'), texel],
    [gathers, 'Gather', `${isDepth ? '' : 'channel'} ${sample('', 'sampler', 'corner')}`, four],
    [compares, 'GatherCompare', sample('depth', 'comparison', 'corner'), four],
  ];
  return calls.flatMap(([applies, name, list, result]) => {
    const words = list.split(' ').filter(Boolean);
    const lists = [words.filter((each) => !each.endsWith('?')), words.map((each) => each.replace('?', ''))];
    return applies ? lists.slice(0, list.includes('?') ? 2 : 1).map((each) => [`texture${name}`, each, result]) : [];
  });
}

/** Row by row, a coordinate visits the texels of a 4x4 texture. At a texel's centre, no filter changes the result. */
function argumentsFor({ shape, scalar }, integer) {
  const width = WIDTHS[shape];
  const vector = (of, parts) => `${nameOf(vectorOf(of, width))}(${parts.slice(0, width).join(', ')})`;
  const cell = (of) => vector(of, ['row & 3', 'row >> 2', 'row & 1'].map((part) => `${of}(${part})`));
  return {
    centre: `(${cell('f32')} + 1.5) / 4`,
    corner: `${cell('f32')} / 4`,
    place: cell(integer),
    layer: `${integer}(row & 1)`,
    level: `${integer}(row >> 4)`,
    sample: `${integer}(row & 3)`,
    lod: 'f32(row >> 4)',
    bias: 'f32(row >> 4) - 1',
    slope: `${nameOf(vectorOf('f32', width))}(f32(row) / 256)`,
    depth: 'f32(row) / 16',
    offset: vector('i32', [-1, 2, 7]),
    channel: '2',
    operand: `${scalar}(row)`,
    texel: `${nameOf(vectorOf(scalar, 4))}(${scalar}(row))`,
  };
}

const NEEDS_NEIGHBOURS = ['textureSample', 'textureSampleBias', 'textureSampleCompare'];
const SAMPLERS = { sampler: 'sampler', comparison: 'sampler_comparison' };

function formOf(texture, [name, list, result], integer) {
  const { type } = texture;
  const sampler = list.find((each) => each in SAMPLERS);
  // GLSL joins a texture to one sampler, and a depth texture that is compared has another type.
  const variable = `${type.replace(/\W+/g, '_')}_${sampler ?? 'alone'}`.replace(/_+/g, '_');
  const given = { ...argumentsFor(texture, integer), texture: variable, [sampler]: `the_${sampler}` };
  const call = `${name}(${list.map((each) => given[each]).join(', ')})`;
  const isBound = type === 'texture_2d<f32>';
  const shown = list.map((each) => (each === 'texture' ? type : each)).join(', ');
  return {
    name: `${name}(${shown})${integer === 'u32' ? ' with u32' : ''}`,
    family: `${texture.access === 'atomic' ? 'atomic' : texture.access ? 'storage' : 'other'} textures`,
    isCompiledOnly: !isBound,
    stages: NEEDS_NEIGHBOURS.includes(name) ? ['fragment'] : texture.access ? ['compute'] : undefined,
    resources: [{ name: variable, type }, ...(sampler ? [{ name: given[sampler], type: SAMPLERS[sampler] }] : [])],
    body: result ? [] : [`${call};`],
    results: result ? [{ type: result, value: call }] : [],
    // An eighth of the step between two bytes.
    tolerances: isBound && result.scalar === 'f32' ? times(ROWS, () => [1 / 2048]) : undefined,
  };
}

export function textureForms() {
  return textureTypes().flatMap((texture) =>
    callsOn(texture).flatMap((call) => {
      const takesIntegers = call[1].some((each) => ['place', 'layer', 'level'].includes(each));
      // A format changes nothing about coordinates.
      const integers = takesIntegers && (!texture.access || texture.type.includes('"r32')) ? INTEGERS : ['i32'];
      return integers.map((integer) => formOf(texture, call, integer));
    }),
  );
}
