// The export would be the first object, which the variable stops naming.
import first from "./_default-object.shade";

export const read = () => first[0];
