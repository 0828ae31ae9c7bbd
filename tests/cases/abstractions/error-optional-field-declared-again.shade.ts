// With `useDefineForClassFields` the second declaration clears the field; without, it does not.
class Lit { glow?: f32 = 1.; }
class Plain extends Lit {
  glow?: f32; //~ error TS8035
}
class Dark extends Lit { glow?: f32 = undefined; }
