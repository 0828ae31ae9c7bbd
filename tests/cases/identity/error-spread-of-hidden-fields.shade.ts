// JavaScript spreads every field that an object has, whatever its type shows.
interface Base { x: f32 }
interface Wide extends Base { y: f32 }
class Secret { x = 1.; private y = 5.; }
function widen(base: Base): Wide {
  return { y: 0., ...base }; //~ error
}
function overwritten(base: Base): Wide {
  return { ...base, y: 0. };
}
export function viewed(wide: Wide): f32 {
  return widen(wide).y + overwritten(wide).y;
}
export function hidden(): Wide {
  return { y: 0., ...new Secret() }; //~ error
}
