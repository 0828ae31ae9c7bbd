import { defineConfig } from "vite";

export default defineConfig({
  // The built folder works under any path.
  base: "./",
  worker: { format: "es" },
  build: { chunkSizeWarningLimit: 700 },
  server: { fs: { allow: ["..", "../../examples/shaders"] } },
});
