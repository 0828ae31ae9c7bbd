// out: 206 12 80 3 -1 2 5 2.5 10 1 -204.5 -206
export { main } from "./_control.wgsl";
