// Particles carried along a swirling field: one entry moves them, and two draw them.

/** The compute entry moves these in place, and the vertex entry reads them as instances. */
export class Particle {
  position: location<0, vec2>;
  velocity: location<1, vec2>;

  push(force: vec2, seconds: f32) {
    this.velocity = mix(this.velocity, force, saturate(seconds * 45));
    this.position += this.velocity * seconds;
  }
}

interface Step {
  /** The length of one step. */
  seconds: f32;
  /** The centre and the spin of each vortex. */
  vortices: array<vec3, 3>;
}

declare const step: uniform<Step>;
declare const particles: storage<Particle[], "read_write">;

/** Half the width of a particle, in clip space. */
const size: override<f32> = 0.004;

export const advance = compute([64], (id: builtin<"global_invocation_id">) => {
  if (id.x >= particles.length) return;
  const particle = particles[id.x];
  const pull = (vortex: vec3) => {
    const away = particle.position - vortex.xy;
    return (vec2(-away.y, away.x) * vortex.z) / (dot(away, away) + 0.02);
  };
  const force = step.vortices.reduce((sum, vortex) => sum + pull(vortex), vec2(0));
  particle.push(force, step.seconds);
});

interface Spark {
  position: builtin<"position">;
  offset: vec2;
  color: vec3;
}

export const place = vertex((vertex: builtin<"vertex_index">, particle: Particle): Spark => {
  const offset = vec2(f32(vertex & 1), f32(vertex >> 1)) * 2 - 1;
  const heat = saturate(length(particle.velocity) * 2.2 - 0.4);
  const color = mix(vec3(0.03, 0.12, 0.3), vec3(0.3, 0.12, 0.03), heat);
  return { position: vec4(particle.position + offset * size, 0, 1), offset, color };
});

export const glow = fragment((spark: Spark) => {
  return vec4(spark.color * saturate(1 - dot(spark.offset, spark.offset)), 0);
});
