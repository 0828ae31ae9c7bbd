let count = 0;

export const FIRST = count++; //~ error TS8014
export const SECOND = count++; //~ error TS8014
export const issued = () => count;
