import type { Material } from "./materials.shade";
import type { Ray } from "./ray.shade";

/** Nearer hits are ignored, or rounding would let a ray hit the surface it is leaving. */
const NEAR = 0.002;

export interface Hit {
  distance: number;
  normal: vec3;
  material: Material;
}

export abstract class Shape {
  constructor(
    readonly center: vec3,
    readonly material: Material,
  ) {}

  /** Where a ray enters and leaves the shape, given its origin relative to `center`. */
  protected abstract span(origin: vec3, direction: vec3): [number, number] | undefined;

  protected abstract normalAt(offset: vec3): vec3;

  hit(ray: Ray, limit: number): Hit | undefined {
    const span = this.span(ray.origin - this.center, ray.direction);
    if (!span) return undefined;
    const [enter, leave] = span;
    const distance = enter > NEAR ? enter : leave;
    if (distance <= NEAR || distance >= limit) return undefined;
    const normal = this.normalAt(ray.at(distance) - this.center);
    return { distance, normal, material: this.material };
  }
}

export class Sphere extends Shape {
  constructor(
    center: vec3,
    readonly radius: number,
    material: Material,
  ) {
    super(center, material);
  }

  protected override span(origin: vec3, direction: vec3): [number, number] | undefined {
    const middle = -dot(origin, direction);
    const squared = middle ** 2 - dot(origin, origin) + this.radius ** 2;
    if (squared < 0) return undefined;
    const half = Math.sqrt(squared);
    return [middle - half, middle + half];
  }

  protected override normalAt(offset: vec3): vec3 {
    return normalize(offset);
  }
}

export class Box extends Shape {
  constructor(
    center: vec3,
    readonly halfSize: vec3,
    material: Material,
  ) {
    super(center, material);
  }

  protected override span(origin: vec3, direction: vec3): [number, number] | undefined {
    const middle = -origin / direction;
    const half = this.halfSize / abs(direction);
    const near = middle - half;
    const far = middle + half;
    const enter = Math.max(near.x, near.y, near.z);
    const leave = Math.min(far.x, far.y, far.z);
    return enter <= leave ? [enter, leave] : undefined;
  }

  protected override normalAt(offset: vec3): vec3 {
    const gap = abs(offset) - this.halfSize;
    return normalize(sign(offset) * step(Math.max(gap.x, gap.y, gap.z), gap));
  }
}
