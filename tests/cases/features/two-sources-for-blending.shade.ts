// With no blend state, the target gets the first.
// cpu: may refuse
// pixel 1 1: 1 2 3 4
class Sources {
  @location(0) @blend_src(0) colour: vec4;
  @location(0) @blend_src(1) weight: vec4;
}

export const fs = fragment((): Sources => ({ colour: vec4(1, 2, 3, 4), weight: vec4(0.5) }));
