struct Particle { position: vec2f, velocity: vec2f }
struct Step { seconds: f32, vortices: array<vec3f, 3> }

@group(0) @binding(0) var<uniform> settings: Step;
@group(0) @binding(1) var<storage, read_write> particles: array<Particle>;

@compute @workgroup_size(64)
fn advance(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&particles)) { return; }
  var particle = particles[id.x];
  var force = vec2f(0);
  for (var i = 0; i < 3; i++) {
    let vortex = settings.vortices[i];
    let away = particle.position - vortex.xy;
    force += vec2f(-away.y, away.x) * vortex.z / (dot(away, away) + 0.02);
  }
  particle.velocity = mix(particle.velocity, force, saturate(settings.seconds * 45));
  particle.position += particle.velocity * settings.seconds;
  particles[id.x] = particle;
}
