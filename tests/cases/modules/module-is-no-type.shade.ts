// A module's name is refused as a type, also where the parameter is never read.
import * as shapes from "./_shapes.shade.ts";

export function ignore(extent: shapes) {} //~ error
