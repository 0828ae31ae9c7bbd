import { hash32, uniform, xorshift32 } from "typeshade/random";

/** A stream of random numbers. Whoever is handed it advances the caller's stream. */
export class Random {
  #state: u32;

  constructor(pixel: vec2u) {
    // Xorshift never leaves zero, so one bit is always set.
    this.#state = hash32(pixel.x + hash32(pixel.y)) | 1;
  }

  /** A number in [0, 1). */
  next(): number {
    this.#state = xorshift32(this.#state);
    return uniform(this.#state);
  }

  onCircle(): vec2 {
    const angle = TAU * this.next();
    return vec2(cos(angle), sin(angle));
  }

  inDisk(): vec2 {
    return this.onCircle() * sqrt(this.next());
  }

  /** A unit vector, evenly spread over the part of the sphere above `lowest` in z. */
  onSphere(lowest = -1): vec3 {
    const z = mix(lowest, 1, this.next());
    return vec3(this.onCircle() * sqrt(1 - z * z), z);
  }
}
