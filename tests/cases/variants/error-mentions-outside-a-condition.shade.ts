import { FORMAT, MSAA, SKINNED } from "./_features.shade";

interface Vertex { position: vec3; joints: when<SKINNED, vec4u> }
declare const bones: when<SKINNED, storage<mat4[]>>;
declare const depth: when<MSAA, texture_depth_multisampled_2d, texture_depth_2d>;
declare const target: texture_storage_2d<FORMAT, "write">;
declare const other: when<MSAA, texture_3e<f32>, texture_2d<f32>>; //~ error TS8002
const SPEED: define<vec2> = vec2(1); //~ error TS8002
let count = 0;
const pass = (joints: when<SKINNED, u32>) => 1;

export function mistakes(v: Vertex, list: array<when<SKINNED, f32>, 2>) { //~ error TS8129
  const bone = bones[0]; //~ error TS8129
  const joints = v.joints; //~ error TS8129
  const alias = depth;
  const samples = textureNumSamples(alias); //~ error TS8117
  textureStore(target, vec2u(0), vec4u(0)); //~ error TS8041
  pass(u32(count++)); //~ error TS8129
  if (SKINNED) {
    bones.forEach((each) => each * scael); //~ error TS8022
    const typo = v.jionts; //~ error TS8022
  }
}
