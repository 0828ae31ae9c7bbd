// A file makes kernels of the algorithms that it re-exports. `generated algorithms` calls them all.
// call sum: {"x":[1,2,3.5]}
// result: 6.5
// call argMaxAxis: {"out":[9,9],"x":[1,8,5,2,5,3],"axis":3,"inner":2}
// after: {"out":[1,0]}
// call inclusiveScan: {"out":[0,0,0,0],"x":[3,1,4,1],"sums":[0]}
// after: {"out":[3,4,8,9]}
// call compact: {"out":[9,9,9],"x":[1.5,2.5,3.5],"flags":[1,0,1],"offsets":[0,1,1]}
// after: {"out":[1.5,3.5,0]}
// call histogram: {"bins":[0,0],"x":[0,0.25,0.5,1,-3],"lo":0,"hi":1}
// after: {"bins":[3,2]}
// call maxAll: {"x":[]}
// unmet: `x` has a length of 0
// call fillWords: {"out":[7],"seed":0}
// after: {"out":[0]}
export { argMaxAxis, compact, histogram, inclusiveScan, maxAll, sum } from 'typeshade/algorithms';
export { fillWords } from 'typeshade/random';
