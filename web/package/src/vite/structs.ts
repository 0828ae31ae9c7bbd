// Which structs a host fills, and how each lies in its buffer.
import type { Entry, Reflection, Struct, Type, VertexLayout } from "../index.js";

export interface HostStruct extends Struct {
  /** The resources, immediates and vertex entries that take it in this layout. */
  holders: Set<string>;
}

export interface HostData {
  /** By the index that a `Type` gives. */
  structs: Map<number, HostStruct>;
  vertexLayouts: Record<string, VertexLayout[]>;
}

/** A vertex struct is packed, unless it also lies in a buffer. Then it keeps that layout, so one buffer can be both. */
export function hostData(reflection: Reflection, packed: Record<string, VertexLayout[]>): HostData {
  const structs = new Map<number, HostStruct>();
  const reach = (type: Type, holder: string): void => {
    if (type.kind === "array") reach(type.element, holder);
    if (type.kind !== "struct") return;
    const struct = structs.get(type.index) ?? { ...reflection.structs[type.index]!, holders: new Set<string>() };
    if (struct.holders.has(holder)) return;
    structs.set(type.index, struct);
    struct.holders.add(holder);
    for (const field of struct.fields) reach(field.type, holder);
  };
  const { console: log } = reflection;
  for (const resource of reflection.resources) {
    const isLog = resource.group === log?.group && resource.binding === log.binding;
    if (resource.kind === "buffer" && !isLog) reach(resource.type, resource.name);
  }
  for (const { type, name } of reflection.immediates) reach(type, name);

  const vertexBuffer = (entry: Entry, layout: VertexLayout): VertexLayout => {
    const ports = layout.attributes.map((each) => entry.inputs.find((port) => port.location === each.shaderLocation)!);
    const parent = ports[0]?.parent ?? null;
    if (parent === null) return layout;
    const fieldOf = ({ fields }: Struct, index: number) => fields.find(({ name }) => name === ports[index]?.name)!;
    const declared = reflection.structs[parent]!;
    const fields = layout.attributes.map(({ offset }, index) => ({ ...fieldOf(declared, index), offset }));
    const struct = structs.get(parent) ?? { ...declared, size: layout.arrayStride, fields, holders: new Set<string>() };
    structs.set(parent, struct);
    struct.holders.add(entry.name);
    const attributes = layout.attributes.map((each, index) => ({ ...each, offset: fieldOf(struct, index).offset }));
    return { arrayStride: struct.size, attributes };
  };
  const entries = reflection.entries.filter((entry) => entry.stage === "vertex");
  const buffers = (entry: Entry) => packed[entry.name]!.map((layout) => vertexBuffer(entry, layout));
  return { vertexLayouts: Object.fromEntries(entries.map((entry) => [entry.name, buffers(entry)])), structs };
}
