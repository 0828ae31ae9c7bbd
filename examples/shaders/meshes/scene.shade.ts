// What the shadow pass and the lit pass share. In Rust, each of these is one type for both.

export interface Scene {
  camera: mat4;
  /** From the world to the shadow map. */
  sun: mat4;
  eye: vec3;
  toSun: vec3;
}

@group(0) @binding(0) export declare const scene: uniform<Scene>;

export class Vertex {
  @location(0) position: vec3;
  @location(1) normal: vec3;
  @location(2) uv: vec2;
}

/** One copy of a mesh. */
export class Instance {
  @location(3) center: vec3;
  @location(4) scale: f32;
  @location(5) color: vec4;
  @location(6) roughness: f32;
  @location(7) metallic: f32;

  place(vertex: Vertex): vec4 {
    return vec4(this.center + vertex.position * this.scale, 1);
  }
}
