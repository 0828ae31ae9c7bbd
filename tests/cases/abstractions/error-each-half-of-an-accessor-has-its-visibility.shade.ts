class Counter {
  #count = 0.;
  private set early(value: f32) { this.#count = value; }
  get early(): f32 { return this.#count; }
  get late(): f32 { return this.#count; }
  protected set late(value: f32) { this.#count = value; }
  bump() { this.early += 1.; this.late++; }
}
export function f(counter: Counter): f32 {
  counter.early = 1.; //~ error TS8035
  counter.late += 1.; //~ error TS8035
  return counter.early + counter.late;
}
