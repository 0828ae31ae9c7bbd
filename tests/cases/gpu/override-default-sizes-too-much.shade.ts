// An array that an override sizes must be within the limit at the override's default.
const LANES: override<u32> = 4294967295;
let board: workgroup<array<u32, LANES>>; //~ error TS8101

@compute([1])
export function main() {
  board[0] = 1;
}
