import { Material } from "./materials.shade";
import type { Ray } from "./ray.shade";
import { Box, type Hit, type Shape, Sphere } from "./shapes.shade";

const FAR = 1000;

/** Compiled once for each kind of shape, so every call of `hit` is a direct one. */
function nearest<S extends Shape>(shapes: S[], ray: Ray, best?: Hit): Hit | undefined {
  for (const shape of shapes) best = shape.hit(ray, best?.distance ?? FAR) ?? best;
  return best;
}

export class Scene {
  readonly spheres = [
    new Sphere(vec3(0.1, 1.75, -0.9), 0.85, new Material("metal", vec3(0.95, 0.68, 0.3), 0.06)),
    new Sphere(vec3(1.6, 0.62, 0.6), 0.62, new Material("glass", vec3(0.93, 0.99, 0.98))),
    new Sphere(vec3(-1.3, 0.95, 0.3), 0.55, new Material("lacquer", vec3(0.75, 0.04, 0.03))),
    new Sphere(vec3(0.2, 0.36, 1.6), 0.36, new Material("lacquer", vec3(0.02, 0.1, 0.5))),
    new Sphere(vec3(1.5, 0.22, 2.2), 0.22, new Material("metal", vec3(0.9), 0.02)),
  ];

  readonly boxes = [
    new Box(vec3(0, -1, 0), vec3(40, 1, 40), new Material("matte", vec3(0.6, 0.5, 0.42))),
    new Box(vec3(0, 3, -3.5), vec3(40, 3, 0.5), new Material("matte", vec3(0.03, 0.2, 0.25))),
    new Box(vec3(0.1, 0.45, -0.9), vec3(0.8, 0.45, 0.8), new Material("matte", vec3(0.8))),
    new Box(vec3(-1.3, 0.2, 0.3), vec3(0.6, 0.2, 0.6), new Material("matte", vec3(0.8))),
  ];

  hit(ray: Ray): Hit | undefined {
    return nearest(this.boxes, ray, nearest(this.spheres, ray));
  }
}
