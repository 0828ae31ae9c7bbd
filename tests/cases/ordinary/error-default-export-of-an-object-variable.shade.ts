// The export would be the first object, which the variable stops naming.
// or refused, at a line of its library.
import first from "./_default-object.shade";

export const read = () => first[0];
