// Names are bound in every function of the compiled file, also where no call gives it types.
function twice<T>(x: T) {
  return doubled(x); //~ error TS8004
}

function apply(f: (x: f32) => f32) {
  const y: Real = f(missing); //~ error
}
