export { half } from "./_mistaken.wgsl";
export { half as other } from "./_invalid.wgsl";
export { one } from "./_preprocessed.wgsl";
export { absent } from "./_absent.wgsl"; //~ error
