class Base {
  x = 1.;
  ping(): f32 { return this.pong(); }
  pong(): f32 { return this.ping(); } //~ error TS8031
  static make(): Base { return new this(); } //~ error TS8035
}
class Derived extends Base { y = 2.; }
export const enter = (): f32 => new Derived().pong() + Derived.make().x;
export const clone = (): f32 => structuredClone(new Derived()).x; //~ error TS8035
