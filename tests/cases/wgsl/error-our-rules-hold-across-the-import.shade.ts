import { clip, grow, precise_sum, spin } from "./_stages.wgsl";
import { shrink } from "./_stages.wgsl"; //~ error

export const main = compute([1], () => {
  clip(0.25);
  clip(vec2(1)); //~ error
  grow(1); //~ error
  precise_sum(1);
  spin(1);
});
