// The parts of WebGPU's descriptors that a shader decides. They are spelt out so that the package needs no types of WebGPU.

/** A `GPUBindGroupLayoutDescriptor`. */
export interface BindGroupLayout {
  entries: BindGroupLayoutEntry[];
}

export type ViewDimension = "1d" | "2d" | "2d-array" | "3d" | "cube" | "cube-array";

export interface BindGroupLayoutEntry {
  binding: number;
  visibility: number;
  buffer?: { type: "uniform" | "storage" | "read-only-storage"; minBindingSize: number };
  sampler?: { type: "filtering" | "non-filtering" | "comparison" };
  texture?: {
    sampleType: "float" | "unfilterable-float" | "depth" | "sint" | "uint";
    viewDimension: ViewDimension;
    multisampled: boolean;
  };
  storageTexture?: {
    access: "write-only" | "read-only" | "read-write";
    format: StorageFormat;
    viewDimension: ViewDimension;
  };
  externalTexture?: Record<string, never>;
}

type Channels = "r" | "rg" | "rgba";

export type StorageFormat =
  | `${Channels}${8 | 16}${"unorm" | "snorm" | "uint" | "sint"}`
  | `${Channels}${"16float" | "32float" | "32uint" | "32sint"}`
  | "bgra8unorm"
  | "rgb10a2uint"
  | "rgb10a2unorm"
  | "rg11b10ufloat";

/** A `GPUVertexBufferLayout`: attributes one after another, with no gaps. */
export interface VertexLayout {
  arrayStride: number;
  attributes: { format: VertexFormat; offset: number; shaderLocation: number }[];
}

export type VertexFormat =
  `${"float" | "uint" | "sint"}32${"" | "x2" | "x3" | "x4"}` | `${"float" | "uint" | "sint"}16${"" | "x2" | "x4"}`;
