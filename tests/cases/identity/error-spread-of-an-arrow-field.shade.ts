class Ball { x = 1.; where = (): f32 => this.x; }
interface Point { x: f32 }
export function copy(): f32 {
  const other = { ...new Ball() }; //~ error
  other.x = 5.;
  return other.where();
}
export const fields = (): Point => ({ ...new Ball() });
