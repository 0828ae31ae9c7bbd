// Lavapipe has none, so this is only judged.
export const fs = fragment((weights: builtin<"barycentric">) => vec4(weights, 1));
