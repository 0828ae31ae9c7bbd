import { n } from "./_stars.shade"; //~ error
import { same } from "./_stars.shade";
export const f = (): f32 => n + same;
