export class Ray {
  /** `direction` has unit length, so distances along the ray are distances in the scene. */
  constructor(
    readonly origin: vec3,
    readonly direction: vec3,
  ) {}

  at(distance: number): vec3 {
    return this.origin + this.direction * distance;
  }
}
