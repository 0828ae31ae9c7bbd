// An imported variable cannot be assigned: JavaScript throws.
import { count } from "./_tally.shade";
import * as counter from "./_tally.shade";

export function reset() {
  count = 1; //~ error TS8005
  counter.count = 2; //~ error TS8005
}
