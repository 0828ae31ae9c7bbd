// A default and an enum member see the names after them, which have no value yet.
const late = 5;
enum Size {
  Small = Large, //~ error TS8120
  Large = 2,
}
function sum(early: f32 = late, late: f32 = 1) { //~ error TS8120
  return early + late;
}

export const f = () => sum();
