// 2,000 steps of one multiply-add, each of which waits for the last.
type Real = f64;

declare const xs: storage<array<Real>, "read_write">;
declare const terms: storage<{ factor: Real; addend: Real }>;

export const main = compute([64], (id: builtin<"global_invocation_id">) => {
  const { factor, addend } = terms;
  let x = xs[id.x];
  for (let step: u32 = 0; step < 2000; step++) x = x * factor + addend;
  xs[id.x] = x;
});
