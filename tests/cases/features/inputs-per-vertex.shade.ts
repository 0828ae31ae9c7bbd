// Lavapipe has none, so this is only judged.
export const fs = fragment((ids: location<0, array<f32, 3>, { interpolate: "per_vertex" }>) => vec4(ids[0], ids[1], ids[2], 1));
