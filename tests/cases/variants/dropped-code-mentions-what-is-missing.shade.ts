// Each way of dropping code may mention a field, a parameter or a resource that this variant lacks.
// out: 1 2 3 4 5 6 7 8 9
// bind 2 f32: 9
import { MSAA, Quality, QUALITY, SKINNED, TINTED } from "./_features.shade";

interface Vertex { position: f32; joint: when<SKINNED, u32>; tint: when<TINTED, f32, vec4> }

declare const out: storage<f32[], "read_write">;
declare const bones: when<SKINNED, storage<mat4[]>>;
declare const last: storage<f32>;

function skin(v: Vertex): f32 {
  return bones[v.joint][0].x + bones.reduce((sum, bone) => sum + bone[0].x, 0);
}

function place(position: f32, joint: when<SKINNED, u32>, scale = 1): f32 {
  if (!SKINNED) return position * scale;
  return bones[joint][0].x;
}

function tone({ tint, joint }: Vertex) {
  if (!TINTED) return tint.rgb;
  return SKINNED ? f32(joint) : tint;
}

@compute([1])
export function main() {
  const v: Vertex = { position: 1, joint: 7, tint: 3 };
  out[0] = SKINNED ? skin(v) : v.position;
  out[1] = place(v.position, v.joint, 2);
  out[2] = tone(v);
  out[3] = SKINNED && v.joint > 0 ? 0 : 4;
  out[4] = out[0] > 0 && SKINNED && v.joint > 0 ? bones[0][0].x : 5;
  if (!SKINNED || v.joint > 0) out[5] = 6;
  switch (QUALITY) {
    case Quality.Low:
      out[6] = bones[0][0].x;
      break;
    default:
      out[6] = 7;
  }
  const copy: Vertex = { position: 8, joint: v.joint + 1, tint: 0 };
  out[7] = copy.position;
  while (MSAA) out[8] = skin(copy);
  out[8] = last;
}
