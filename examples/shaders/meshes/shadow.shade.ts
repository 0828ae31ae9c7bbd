import { Instance, Vertex, scene } from "./scene.shade.ts";

@vertex
export function fromSun(vertex: Vertex, instance: Instance): vec4 {
  return scene.sun * instance.place(vertex);
}
