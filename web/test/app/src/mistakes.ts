// Only `tsc` reads this. It fails if the types let one of these through.
import { check, compile } from "naga-ts";
import { bindGroupLayouts, entries, writeLight } from "./glow.shader";

const bytes = new ArrayBuffer(32);
// @ts-expect-error A field is missing.
writeLight(bytes, { power: 1 });
// @ts-expect-error A vector is too short.
writeLight(bytes, { power: 1, color: [1, 1] });
// @ts-expect-error There is no such entry.
void entries.paint;
// @ts-expect-error There is no such group.
void bindGroupLayouts[2];
// @ts-expect-error There is no such target.
compile("", { targets: ["cuda"] });
// @ts-expect-error A line is a number.
check("")[0]?.line.trim();
