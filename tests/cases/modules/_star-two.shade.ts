export const n = 2.; export { same } from "./_star-one.shade";
