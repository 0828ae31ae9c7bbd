// The repository's example shaders that need nothing but what the preview gives.
import ripples from "../../examples/ripples.shade.ts?raw";
import type { File, Project } from "./project.ts";

const TEXTS = import.meta.glob<string>(
  ["./{raymarch,stained-glass,mandelbrot,deep-zoom,histogram,palette}.shade.ts", "./{clouds,path-tracer}/*"],
  { base: "../../../../examples/shaders", query: "?raw", import: "default", eager: true },
);

/** A `main.shade.ts` comes with the rest of its folder. */
function example(title: string, path: string): Project {
  const read = (key: string): File => ({ name: key.slice(key.lastIndexOf("/") + 1), text: TEXTS[key] ?? "" });
  const main = `./${path}`;
  const folder = main.replace(/main\.shade\.ts$/, "");
  const imports = Object.keys(TEXTS).filter((key) => key !== main && key.startsWith(folder));
  return { title, files: [read(main), ...imports.map(read)] };
}

export const EXAMPLES: readonly [Project, ...Project[]] = [
  { title: "Ripples", files: [{ name: "ripples.shade.ts", text: ripples }] },
  example("Raymarch", "raymarch.shade.ts"),
  example("Stained glass", "stained-glass.shade.ts"),
  example("Mandelbrot", "mandelbrot.shade.ts"),
  example("Deep zoom, in doubles", "deep-zoom.shade.ts"),
  example("Clouds, with WGSL", "clouds/main.shade.ts"),
  example("Path tracer", "path-tracer/main.shade.ts"),
  example("Histogram, in compute", "histogram.shade.ts"),
  example("Palette, in kernels", "palette.shade.ts"),
];
