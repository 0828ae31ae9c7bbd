// A path tracer: each pixel averages many random paths from the camera to the sky.
import { Camera } from "./camera.shade";
import { Lamp, sky } from "./light.shade";
import { Random } from "./random.shade";
import { Ray } from "./ray.shade";
import { Scene } from "./scene.shade";

/** Paths per pixel. Four times as many halve the noise; the picture in the docs took 1024. */
const samples: override<u32> = 128;

const MAX_BOUNCES = 8;

function trace(scene: Scene, ray: Ray, random: Random): vec3 {
  let light = vec3(0);
  let tint = vec3(1);
  let lampCounted = false;
  for (let i = 0; i < MAX_BOUNCES; i++) {
    const hit = scene.hit(ray);
    if (!hit) {
      const lamp = lampCounted ? vec3(0) : Lamp.seenAlong(ray.direction);
      return light + tint * (sky(ray.direction) + lamp);
    }
    const bounce = hit.material.scatter(ray.direction, hit.normal, random);
    if (!bounce) break;

    ray = new Ray(ray.at(hit.distance), bounce.direction);
    tint *= bounce.tint;
    if (bounce.diffuse) light += tint * Lamp.sample(scene, ray.origin, hit.normal, random);
    lampCounted = bounce.diffuse;
  }
  return light;
}

export const fs = fragment((position: builtin<"position">, uv: location<0, vec2>) => {
  const scene = new Scene();
  const camera = new Camera(vec3(3.2, 3, 9), vec3(0.3, 0.95, 0.3), 4.9, 0.1);
  const random = new Random(vec2u(position.xy));
  const pixel = fwidth(uv);

  let total = vec3(0);
  for (let i = 0; i < samples; i++) {
    const jitter = vec2(random.next(), random.next()) - 0.5;
    total += trace(scene, camera.rayThrough(uv + jitter * pixel, random), random);
  }
  // `tanh` rolls highlights off instead of clipping them.
  return vec4(pow(tanh(total / f32(samples)), 1 / 2.2), 1);
});
