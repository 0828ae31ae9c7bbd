// The calls of a ray query. No judge builds a scene, so these only compile.
import { scalarOf } from '../types.mjs';

const [FLOAT, FLAG] = [scalarOf('f32'), scalarOf('bool')];
const RAY = 'RayDesc(row, 0xff, 0, 100, vec3(f32(row)), vec3(0, 0, 1))';

/** Each call, with the type and the rest of its result if it has one. */
const CALLS = [
  ['rayQueryProceed(query)', FLAG, ''],
  ['rayQueryConfirmIntersection(query)'],
  ['rayQueryGenerateIntersection(query, f32(row))'],
  ['rayQueryTerminate(query)'],
  ['rayQueryGetCommittedIntersection(query)', FLOAT, '.object_to_world[row & 3].x'],
  ['rayQueryGetCandidateIntersection(query)', FLOAT, '.barycentrics.y'],
  ['getCommittedHitVertexPositions(query)', FLOAT, '[row & 1].z'],
  ['getCandidateHitVertexPositions(query)', FLOAT, '[2].x'],
  ['traceRay(scene, vec3(f32(row)), vec3(0, 0, 1))', FLOAT, '?.t ?? 0'],
];

export const rayForms = () =>
  CALLS.flatMap(([call, type, rest]) => {
    const needsCorners = call.includes('Positions');
    const [option, scene] = needsCorners ? ['<"vertex_return">', 'corners_scene'] : ['', 'scene'];
    return {
      name: call,
      feature: needsCorners ? ['ray queries', 'vertex positions'] : 'ray queries',
      isCompiledOnly: true,
      resources: [{ name: scene, type: `acceleration_structure${option}` }],
      body: [
        `let query: ray_query${option};`,
        `rayQueryInitialize(query, ${scene}, ${RAY});`,
        'rayQueryProceed(query);',
        ...(type ? [] : [`${call};`]),
      ],
      results: type ? [{ type, value: call + rest }] : [],
    };
  });
