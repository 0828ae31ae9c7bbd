import type { Random } from "./random.shade";
import { Ray } from "./ray.shade";
import type { Scene } from "./scene.shade";

/** A wide, warm disk at infinity, which casts soft shadows. */
export class Lamp {
  static readonly AXIS = normalize(vec3(-0.75, 0.65, 0.3));
  static readonly COLOR = vec3(13, 11, 8.5);
  /** The cosine of the angle from its centre to its rim. */
  static readonly RIM = 0.93;

  static seenAlong(direction: vec3): vec3 {
    return dot(direction, Lamp.AXIS) > Lamp.RIM ? Lamp.COLOR : vec3(0);
  }

  /** Its light on a matte surface. Aiming at it is far less noisy than finding it by chance. */
  static sample(scene: Scene, point: vec3, normal: vec3, random: Random): vec3 {
    const side = normalize(cross(Lamp.AXIS, vec3(0, 1, 0)));
    const direction = mat3(side, cross(Lamp.AXIS, side), Lamp.AXIS) * random.onSphere(Lamp.RIM);
    const facing = dot(normal, direction);
    if (facing <= 0 || scene.hit(new Ray(point, direction))) return vec3(0);
    return Lamp.COLOR * (2 * (1 - Lamp.RIM) * facing);
  }
}

export function sky(direction: vec3): vec3 {
  return mix(vec3(0.1, 0.11, 0.14), vec3(0.25, 0.32, 0.45), abs(direction.y));
}
