// What the shadow pass and the lit pass share. In Rust, each of these is one type for both.

export interface Scene {
  camera: mat4;
  /** From the world to the shadow map. */
  sun: mat4;
  eye: vec3;
  toSun: vec3;
}

export declare const scene: group<0, binding<0, uniform<Scene>>>;

export interface Vertex {
  position: location<0, vec3>;
  normal: location<1, vec3>;
  uv: location<2, vec2>;
}

/** One copy of a mesh. */
export class Instance {
  center: location<3, vec3>;
  scale: location<4, f32>;
  color: location<5, vec4>;
  roughness: location<6, f32>;
  metallic: location<7, f32>;

  place(vertex: Vertex): vec4 {
    return vec4(this.center + vertex.position * this.scale, 1);
  }
}
