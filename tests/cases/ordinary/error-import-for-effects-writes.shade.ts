// A file that is imported only for its effects has one on a constant that the shader reads.
// or refused, at a line of its library.
import { WEIGHTS } from "./_weights.shade";
import "./_patch.shade";

export const first = () => WEIGHTS[0];
