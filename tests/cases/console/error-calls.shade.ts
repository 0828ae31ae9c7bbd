// What `console` cannot do is refused, whether or not it records.
declare const counts: storage<array<atomic<u32>>, "read_write">;
declare const weights: storage<f32[]>;
declare const image: texture_2d<f32>;

@compute([1])
export function main(id: builtin<"global_invocation_id">) {
  console.time("main"); //~ error TS8022
  const printer = console; //~ error TS8022
  const nothing = console.log(id); //~ error TS8003
  console.log(weights); //~ error TS8003
  console.log(image); //~ error TS8003
  console.log(counts[0]); //~ error TS8003
  console.log(sin); //~ error TS8003
  console.log("x is " + id.x); //~ error TS8013
  console.table("ids", id); //~ error TS8019
  console.log(array<vec4, 256>()); //~ error TS8101
}
