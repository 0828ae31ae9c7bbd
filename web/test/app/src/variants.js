import { wgsl as plain } from "./plain.shade.ts";
import { wgsl as raised } from "./plain.shade.ts?LEVEL=7";
import text from "./plain.shade.ts?raw";

window.variants = { plain, raised, text };
