// String enums are tags, a member may have several, and a narrowed tag is its own key.
// out: 3 7 5 20
declare const out: storage<f32[], "read_write">;

interface Disc { kind: "disc"; r: f32 }
interface Box { kind: "box"; w: f32; d: f32 }
type Shape = Disc | Box;

const size = (s: Shape) => (s.kind === "disc" ? s.r : s.w * s.d);

enum Tool { Pen = "pen", Brush = "brush", Eraser = "eraser" }
type Stroke = { tool: Tool.Pen | Tool.Brush; width: f32 } | { tool: Tool.Eraser; area: f32 };

function amount(s: Stroke) {
  if (s.tool === Tool.Pen || s.tool === Tool.Brush) return s.width;
  return s.area;
}

const grown = (s: Shape): Shape => (s.kind === "disc" ? { kind: s.kind, r: 5 } : s);
const COST = { disc: 10, box: 20 } as const;

@compute([1])
export function main() {
  const strokes: Stroke[] = [{ tool: Tool.Brush, width: 3 }, { tool: Tool.Eraser, area: 7 }];
  strokes.forEach((stroke, i) => { out[i] = amount(stroke); });
  const shapes: Shape[] = [{ kind: "disc", r: 1 }, { kind: "box", w: 1, d: 1 }];
  out[2] = size(grown(shapes[out[63]]));
  out[3] = COST[shapes[out[63] + 1].kind];
}
