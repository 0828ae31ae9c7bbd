// The switches. The host compiles `main.shade.ts` once for each setting that it needs.

export const SKINNED: define<bool> = false;
export const NORMAL_MAP: define<bool> = false;
export const SHADOWS: define<"map" | "rays"> = "map";

export const RAYS = SHADOWS === "rays";
