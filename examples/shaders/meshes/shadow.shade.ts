import { type Instance, type Vertex, scene } from "./scene.shade.ts";

export const fromSun = vertex((vertex: Vertex, instance: Instance) => scene.sun * instance.place(vertex));
