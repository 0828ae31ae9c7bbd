// The names that naga-ts gives every shader. `naga-ts init` wrote this file.
//
// TypeScript has no operators on vectors, so here every numeric type is a `number`, and a
// `number` has every swizzle. `naga-ts check` and `naga-ts lsp` know the real types.

type Swizzle<L extends string> = `${L}${L | ""}${L | ""}${L | ""}`;
interface Number extends Record<Swizzle<"x" | "y" | "z" | "w"> | Swizzle<"r" | "g" | "b" | "a">, any> {
  [index: number]: any;
}

type T = any;
type Place = any;
type Lane<_> = any;
type Lanes<_, __> = any;
type Transposed<_> = any;

type array<Element, Length = unknown> = Element[];
type binding_array<Element, Length = unknown> = Element[];
type atomic<Integer> = Integer;
type uniform<Value> = Value;
type storage<Value, Access extends "read" | "read_write" = "read"> = Value;
type immediate<Value> = Value;
type override<Value, Options = unknown> = Value;
// With its own type, TypeScript would narrow a define to its default.
type define<Value> = any;
type when<Condition, Value, Otherwise = Value> = Value & Otherwise;
type coherent<Buffer> = Buffer;
type volatile<Buffer> = Buffer;
type task_payload<Value> = Value;
type workgroup<Value> = Value;
type builtin<Name extends string, Value = unknown, Options = unknown> = any;
type location<Index extends number, Value, Options = unknown> = Value;
type group<Index extends number, Resource> = Resource;
type binding<Index extends number, Resource> = Resource;
type inout<Value> = Value;
type out<Value> = Value;
interface sampler {}
interface sampler_comparison {}
interface acceleration_structure<Flag = unknown> {}
type ray_query<Flag = unknown> = any;

declare function array<Element = any, Length = unknown>(...elements: Element[]): Element[];
declare function fill<Element, Length = unknown>(value: Element): Element[];
declare function sum<Element>(elements: readonly Element[]): Element;
declare function none<Element>(elements: readonly Element[], test: (element: Element, index: number) => boolean): boolean;
declare function zip<A, B, R>(as: readonly A[], bs: readonly B[], combine: (a: A, b: B) => R): R[];
declare function clone<Value>(value: Value): Value;
declare function structuredClone<Value>(value: Value): Value;
declare function uniform<Value>(...slot: any[]): Value;
declare function storage<Value, Access = "read">(...slot: any[]): Value;
declare function const_assert(condition: unknown, why?: string): void;
declare function grad<X>(f: (x: X) => unknown, x: X, direction?: X): any;
declare function RayDesc(flags: u32, cull_mask: u32, tmin: f32, tmax: f32, origin: vec3, dir: vec3): RayDesc;
declare function traceRay(
  scene: acceleration_structure,
  origin: vec3,
  dir: vec3,
  options?: Partial<Pick<RayDesc, "tmin" | "tmax" | "flags" | "cull_mask">>,
  accept?: (candidate: RayIntersection) => bool,
): RayIntersection | undefined;
interface Console {
  log(...values: any[]): void;
  info(...values: any[]): void;
  debug(...values: any[]): void;
  warn(...values: any[]): void;
  error(...values: any[]): void;
  table(value: any): void;
  assert(condition?: any, ...values: any[]): void;
}
declare var console: Console;
declare const discard: () => void;
declare let _: unknown;

declare function vertex(...entry: any[]): any;
declare function fragment(...entry: any[]): any;
declare function compute(...sizeAndEntry: any[]): any;
declare function task(...sizeAndEntry: any[]): any;
declare function mesh(...sizeAndEntry: any[]): any;
declare function builtin(name: string): any;
declare function location(index: number): any;
declare function interpolate(kind: string, sampling?: string): any;
declare function blend_src(index: 0 | 1): any;
declare function group(index: number): any;
declare function binding(index: number): any;
declare function align(bytes: number): any;
declare function size(bytes: number): any;
declare function diagnostic(severity: string, rule: string): any;
declare const invariant: any;
declare const inout: any;
declare const out: any;

/** Values from WGSL are taken on trust. For its types, run `naga-ts declare`. */
declare module "*.wgsl";

