// The two entries disagree at location 0, and are no pair.
"enable separate_stages";

interface Varyings { clip: builtin<"position">; uv: location<0, vec2> }

export const vs = vertex((): Varyings => ({ clip: vec4(1), uv: vec2(0) }));
export const fs = fragment((colour: location<0, vec4>) => colour);
