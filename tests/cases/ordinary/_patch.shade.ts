import { WEIGHTS } from "./_weights.shade";

function flip(xs: number[]) {
  return xs.reverse(); //~ error TS8014
}

const flipped = flip(WEIGHTS);
