import shade from "naga-ts/vite";

export default { plugins: [shade({ defines: { GAIN: 0.5 } })] };
