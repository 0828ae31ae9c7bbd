// Writes values into buffers. This is the only code of the package that a bundle gets, so it imports none.
import type { Field, Scalar, Type } from "../reflection.js";

/** What a writer needs of a struct. */
export interface Layout {
  name: string;
  size: number;
  fields: Pick<Field, "name" | "offset" | "type">[];
}

type Layouts = Readonly<Record<number, Layout>>;

/** The bytes of a struct whose runtime array, if it ends in one, has `count` elements. */
export function sizeOf({ size, fields }: Layout, count: number): number {
  const last = fields.at(-1);
  if (last?.type.kind !== "array" || last.type.length !== null) return size;
  return Math.max(size, last.offset + count * last.type.stride);
}

/** Writes `value` as the struct at `index` of `layouts`. Padding keeps its bytes. */
export function write(
  layouts: Layouts,
  index: number,
  target: ArrayBufferLike | ArrayBufferView,
  value: unknown,
  byteOffset: number,
): void {
  const layout = layouts[index]!;
  const view = ArrayBuffer.isView(target)
    ? new DataView(target.buffer, target.byteOffset, target.byteLength)
    : new DataView(target);
  const last = part(value, layout.fields.at(-1)!.name);
  const size = sizeOf(layout, Number(part(last, "length") ?? 0));
  if (!Number.isInteger(byteOffset) || byteOffset < 0 || byteOffset + size > view.byteLength) {
    throw new RangeError(`${layout.name} takes ${size} bytes, which ${view.byteLength} lack at offset ${byteOffset}`);
  }

  const put = (type: Type, at: number, given: unknown, field: string): void => {
    if (type.kind === "scalar") return putScalar(view, type.scalar, at, given, field);
    if (type.kind === "struct") {
      const { fields } = layouts[type.index]!;
      for (const each of fields) put(each.type, at + each.offset, part(given, each.name), each.name);
      return;
    }
    const length = part(given, "length");
    const expected = type.kind === "matrix" ? type.columns * type.rows : type.length;
    if (typeof length !== "number" || length !== (expected ?? length)) {
      throw new TypeError(`\`${field}\` must be a list of ${expected ?? "any number of"} elements`);
    }
    for (let i = 0; i < length; i++) {
      if (type.kind === "array") {
        put(type.element, at + i * type.stride, part(given, i), field);
      } else {
        const [row, column] =
          type.kind === "matrix" ? [i % type.rows, Math.floor(i / type.rows) * type.stride] : [i, 0];
        putScalar(view, type.scalar, at + column + row * BYTES[type.scalar], part(given, i), field);
      }
    }
  };
  put({ kind: "struct", name: layout.name, index }, byteOffset, value, layout.name);
}

const BYTES = { bool: 4, i32: 4, u32: 4, f32: 4, f16: 2, i16: 2, u16: 2, i64: 8, u64: 8, f64: 8 };

function part(value: unknown, key: string | number): unknown {
  return (value as Record<string | number, unknown> | undefined)?.[key];
}

function putScalar(view: DataView, scalar: Scalar, at: number, value: unknown, field: string): void {
  if (scalar === "i64" || scalar === "u64") {
    if (typeof value !== "bigint") throw new TypeError(`\`${field}\` must hold a bigint`);
    return view.setBigUint64(at, value, true);
  }
  if (typeof value !== "number") throw new TypeError(`\`${field}\` must hold a number`);
  if (scalar === "f32") view.setFloat32(at, value, true);
  else if (scalar === "f64") view.setFloat64(at, value, true);
  else if (BYTES[scalar] === 4) view.setUint32(at, value, true);
  else view.setUint16(at, scalar === "f16" ? halfBits(value) : value, true);
}

/** The nearest `f16`, with ties to even. Not every engine has `setFloat16`. */
function halfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const [sign, size] = [value < 0 || Object.is(value, -0) ? 0x8000 : 0, Math.abs(value)];
  if (size >= 65520) return sign | 0x7c00;
  const exponent = Math.max(Math.floor(Math.log2(size)), -14);
  const steps = size * 2 ** (10 - exponent);
  const rounded = steps % 1 === 0.5 ? 2 * Math.round(steps / 2) : Math.round(steps);
  return sign | (((exponent + 14) << 10) + rounded);
}
