export const n = 1.; export const same = 3.;
