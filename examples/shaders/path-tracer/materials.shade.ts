import type { Random } from "./random.shade";

const GLASS_INDEX = 1.5;

export interface Bounce {
  direction: vec3;
  /** The share of each colour that survives. */
  tint: vec3;
  /** Whether the surface spreads light evenly, rather than as a mirror or a lens does. */
  diffuse: boolean;
}

const sharp = (direction: vec3, tint = vec3(1)): Bounce => ({ direction, tint, diffuse: false });

/** Which material a ray meets is known only at run time, so its kind is data, not a subclass. */
export class Material {
  constructor(
    readonly kind: "matte" | "lacquer" | "metal" | "glass",
    readonly color: vec3,
    readonly roughness = 0,
  ) {}

  /** Where a ray goes next, or `undefined` if the surface absorbs it. */
  scatter(incoming: vec3, outward: vec3, random: Random): Bounce | undefined {
    const entering = dot(incoming, outward) < 0;
    const normal = entering ? outward : -outward;
    const mirrored = reflect(incoming, normal);
    const jitter = random.onSphere();
    // Schlick's approximation: a clear surface reflects more at a grazing angle.
    const glints = random.next() < 0.04 + 0.96 * (1 + dot(incoming, normal)) ** 5;

    switch (this.kind) {
      case "metal": {
        const direction = normalize(mirrored + jitter * this.roughness);
        return dot(direction, normal) > 0 ? sharp(direction, this.color) : undefined;
      }
      case "glass": {
        // `refract` gives zero when the ray cannot get out.
        const bent = refract(incoming, normal, entering ? 1 / GLASS_INDEX : GLASS_INDEX);
        if (glints || dot(bent, bent) === 0) return sharp(mirrored);
        return sharp(bent, this.color);
      }
      case "lacquer":
        if (glints) return sharp(mirrored);
        break;
    }
    // Just short of a unit step, so that the sum is never zero.
    return { direction: normalize(normal + jitter * 0.999), tint: this.color, diffuse: true };
  }
}
