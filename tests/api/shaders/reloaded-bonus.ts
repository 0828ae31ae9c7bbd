export const BONUS = 0;
