// Each pixel is numbered 10 y + x.
// pixel 0 0: 1 10 11 11
// pixel 3 0: 2 13 12 13
// pixel 2 3: 33 22 23 33
export const fs = fragment((at: builtin<"position">) => {
  const own = 10 * floor(at.y) + floor(at.x);
  return vec4(quadSwapX(own), quadSwapY(own), quadSwapDiagonal(own), quadBroadcast(own, 3));
});
