const cosine: override<f32> = 2;
const angle: override<f32> = cosine <= 1 ? acos(cosine) : 0; //~ error

export const read = () => angle;
