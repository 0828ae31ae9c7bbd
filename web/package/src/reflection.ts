// The JSON of `naga-ts reflect`. The Rust module `reflect` documents each key.

export interface Reflection {
  entries: Entry[];
  /** The plan of each kernel, as `docs/kernels.md` describes it. */
  kernels: ({ name: string; group: number } & Record<string, unknown>)[];
  resources: Resource[];
  immediates: { name: string; doc: string | null; type: Type; size: number }[];
  overrides: Override[];
  structs: Struct[];
  features: string[];
  limits: Record<string, number>;
  console: Console | null;
}

export interface Origin {
  file: string;
  line: number;
  /** In characters, from 1. */
  column: number;
}

interface Declaration {
  name: string;
  doc: string | null;
  origin: Origin;
}

export type Stage = "vertex" | "fragment" | "compute" | "task" | "mesh";

/** A number, the name of an override, or a formula. */
export type Extent = number | string | { overrides: string[]; default: number | null };

export interface Entry extends Declaration {
  stage: Stage;
  workgroup_size: [Extent, Extent, Extent] | null;
  inputs: Port[];
  outputs: Port[];
  /** The names of the resources and immediates that it uses. */
  uses: string[];
  fragment: Record<"discard" | "late_depth_test" | "per_sample", Origin | null> | null;
  early_depth_test: "force" | "greater_equal" | "less_equal" | "unchanged" | null;
  mesh: { topology: "points" | "lines" | "triangles"; max_vertices: number; max_primitives: number } | null;
  payload: { name: string; origin: Origin; type: Type; size: number } | null;
}

/** An input or an output. It has `builtin`, or else `location` and the keys after it. */
export interface Port {
  name: string | null;
  /** The struct that it is a field of, as an index into `structs`. */
  parent: number | null;
  origin: Origin;
  type: Type;
  builtin?: string | null;
  location?: number;
  interpolation?: string | null;
  sampling?: string | null;
  blend_src?: number | null;
  per_primitive?: boolean;
}

export type Resource = Declaration &
  ResourceKind & {
    group: number;
    binding: number;
    count: number | null;
    unsized: boolean;
    stages: Stage[];
    visibility: Stage[];
    features: string[];
    optional: boolean;
  };

export type ResourceKind =
  | { kind: "buffer"; usage: "uniform" | "read" | "read_write"; type: Type; size: number }
  | { kind: "texture"; dimension: Dimension; texel: Texel; multisampled: boolean; sampled: boolean }
  | { kind: "storage_texture"; dimension: Dimension; format: string; read: boolean; write: boolean; atomic: boolean }
  | { kind: "sampler"; comparison: boolean; filtering: boolean }
  | { kind: "external_texture" }
  | { kind: "acceleration_structure"; vertex_return: boolean };

export type Dimension = "1d" | "2d" | "2d_array" | "3d" | "cube" | "cube_array";
export type Texel = "f32" | "i32" | "u32" | "depth";
export type Scalar = "bool" | "i32" | "u32" | "f32" | "f16" | "i16" | "u16" | "i64" | "u64" | "f64";

export type Type =
  | { kind: "scalar"; scalar: Scalar }
  | { kind: "vector"; scalar: Scalar; length: number }
  | { kind: "matrix"; scalar: Scalar; columns: number; rows: number; stride: number }
  | { kind: "array"; element: Type; length: number | null; stride: number }
  | { kind: "struct"; name: string; index: number };

export interface Struct extends Declaration {
  /** A runtime array counts as one element. */
  size: number;
  fields: Field[];
}

export interface Field {
  name: string;
  doc: string | null;
  offset: number;
  size: number;
  type: Type;
}

export interface Override {
  name: string;
  doc: string | null;
  type: Scalar;
  default: number;
  id: number | null;
  required: boolean;
  derived_from: string[];
}

export type Level = "log" | "info" | "debug" | "warn" | "error";

/** The slot of the buffer that a shader logs to, and each call that does. */
export interface Console {
  group: number;
  binding: number;
  sites: { origin: Origin; level: Level; is_table: boolean; pieces: unknown[] }[];
}
