// `import type` binds no value.
import type { twice } from "./_tally.shade";

export function run(): f32 {
  return twice(1); //~ error
}
