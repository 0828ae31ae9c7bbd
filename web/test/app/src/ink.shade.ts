export const INK = vec3(0.2, 0.4, 0.6);
