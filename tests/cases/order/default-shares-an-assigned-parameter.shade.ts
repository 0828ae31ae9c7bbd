// The default and the body share `gain`, so an assignment in one would have to show in the other.
function boost(gain: f32, read: () => f32 = () => gain) {
  gain *= 2;
  return read();
}

export const f = (x: f32) => boost(x); //~ error TS8020
