export enum Quality { Low, High }

export const SKINNED: define<bool> = false;
export const MSAA: define<bool> = false;
export const TINTED: define<bool> = true;
export const QUALITY: define<Quality> = Quality.High;
export const FORMAT: define<"rgba8unorm" | "r32uint"> = "rgba8unorm";
