// Group 0, which is set once a pass.

export interface View {
  /** From the world to the target of this pass. */
  camera: mat4;
  /** From the world to the shadow map. */
  sun: mat4;
  eye: vec3;
  toSun: vec3;
}

export declare const view: group<0, binding<0, uniform<View>>>;
