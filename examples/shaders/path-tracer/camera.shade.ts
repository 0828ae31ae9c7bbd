import type { Random } from "./random.shade";
import { Ray } from "./ray.shade";

/** A thin lens: what is as far away as `target` is sharp, and the rest blurs. */
export class Camera {
  private readonly right: vec3;
  private readonly up: vec3;

  constructor(
    private readonly eye: vec3,
    private readonly target: vec3,
    /** The width of the view at `target`. */
    private readonly width: number,
    private readonly aperture = 0,
  ) {
    const forward = normalize(target - eye);
    this.right = normalize(cross(forward, vec3(0, 1, 0)));
    this.up = cross(this.right, forward);
  }

  rayThrough(uv: vec2, random: Random): Ray {
    const origin = this.eye + this.across(random.inDisk() * this.aperture);
    const focus = this.target + this.across(vec2(uv.x - 0.5, 0.5 - uv.y) * this.width);
    return new Ray(origin, normalize(focus - origin));
  }

  private across(offset: vec2): vec3 {
    return this.right * offset.x + this.up * offset.y;
  }
}
