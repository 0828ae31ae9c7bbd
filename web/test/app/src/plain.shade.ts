const LEVEL = 1;
export const paint = fragment(() => vec4(LEVEL));
