// The uniform takes binding 1, since the WGSL has 0.
// bind 1 f32: 0.5
// texture 2 2x1: 255 0 0 255 0 255 0 255
// sampler 3
// pixel 0 0: 2 0 0 2
// pixel 2 0: 0 2 0 2
// pixel 3 0: -1 -1 -1 -1
import { masked, type Varyings } from "./_screen.wgsl";
export { vs } from "./_screen.wgsl";

declare const scale: uniform<f32>;

export const fs = fragment(({ clip, shade }: Varyings) => masked(clip.xy / 4) * f32(shade) * scale);
