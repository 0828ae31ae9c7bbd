export const WEIGHTS = [1.5, 2.5];
