// The Vite plugin. It compiles shaders as the bundle is built, so the bundle holds WGSL and no compiler.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { isFileLoadingAllowed, normalizePath, type Plugin, type ResolvedConfig, type ViteDevServer } from "vite";
import { type Define, type Diagnostic, init } from "../index.js";
import { compileVariant, definesIn } from "./defines.js";
import { diskLoader, writeDeclarations } from "./files.js";
import { generate, WRITE_MODULE } from "./module.js";

export interface PluginOptions {
  /** For each shader that declares them. A query, as in `./glow.shade.ts?STEPS=8`, wins over these. */
  defines?: Readonly<Record<string, Define>>;
  /** Whether calls of `console` are recorded. */
  console?: boolean;
}

/** One shader under one set of defines. */
interface Variant {
  file: string;
  query: string;
  /** Whether it was imported as `.shader`. */
  isTyped: boolean;
  /** The files that its last compilation read, or looked for. */
  reads: Set<string>;
  hasFailed: boolean;
}

const SHADER = /^([^\0?]*)\.(shade\.ts|shader)(?:\?(.*))?$/;
const VITES_OWN = /(^|&)(raw|url)(&|$)/;

/** Makes a module of each import of `NAME.shade.ts` or `NAME.shader`. */
export default function shade(options: PluginOptions = {}): Plugin {
  // The ids are virtual, since Vite's other plugins and its scanner would read a `.ts` file as a script.
  const variants = new Map<string, Variant>();
  const untaken = new Set(Object.keys(options.defines ?? {}));
  let config: ResolvedConfig;
  let server: ViteDevServer | undefined;

  return {
    name: "naga-ts",
    enforce: "pre",
    configResolved: (resolved) => void (config = resolved),
    configureServer: (started) => void (server = started),

    async resolveId(source, importer) {
      if (source === WRITE_MODULE) return `\0${WRITE_MODULE}`;
      if (source === `\0${WRITE_MODULE}` || variants.has(source)) return source;
      const [, stem, ending, query = ""] = SHADER.exec(source) ?? [];
      if (stem === undefined || VITES_OWN.test(query)) return null;
      // `?raw` keeps Vite from pre-bundling a shader that lies in a package.
      const found = await this.resolve(`${stem}.shade.ts?raw`, importer);
      if (!found || found.external) return null;
      const file = found.id.replace(/\?.*/, "");
      // What a browser asks for by its address has no importer but the page.
      const isImported = importer !== undefined && !importer.endsWith(".html");
      if (server && !isImported && !isFileLoadingAllowed(this.environment.config, file)) return null;

      const suffix = query && `-${createHash("sha256").update(query).digest("hex").slice(0, 12)}`;
      const name = normalizePath(path.relative(config.root, file)).replaceAll("../", "@up/");
      const id = `\0naga-ts:${name.replace(/shade\.ts$/, `${ending}${suffix}.js`)}`;
      const isTyped = ending === "shader";
      if (!variants.has(id)) variants.set(id, { file, query, isTyped, reads: new Set(), hasFailed: false });
      return id;
    },

    async load(id) {
      if (id === `\0${WRITE_MODULE}`) return fs.readFileSync(new URL("write.js", import.meta.url), "utf8");
      const variant = variants.get(id);
      if (!variant) return null;
      await init();

      const { file, query } = variant;
      Object.assign(variant, { reads: new Set(), hasFailed: true });
      const loader = diskLoader((read) => {
        variant.reads.add(read);
        if (server) server.watcher.add(read);
        else if (fs.existsSync(read)) this.addWatchFile(read);
      });
      const source = loader.read(file) ?? this.error(`cannot read ${file}`);
      const own = { path: file, loader, defines: definesIn(query), console: options.console };
      const { compiled, taken } = compileVariant(source, own, options.defines ?? {});
      for (const name of taken) untaken.delete(name);

      const diagnostics = [...compiled.diagnostics, ...compiled.refusals.flatMap((each) => each.diagnostics)];
      const errors = diagnostics.filter((each) => each.severity === "error");
      for (const each of diagnostics) if (each.severity === "warning") this.warn(each.rendered);
      if (errors[0]) this.error(forOverlay(errors[0], errors));

      const { code, types } = generate(compiled, config.root);
      // A query has no types, since TypeScript cannot resolve it.
      if (variant.isTyped && !query) writeDeclarations(file, types, (message) => this.warn(message));
      variant.hasFailed = false;
      return { code, map: { mappings: "" }, moduleType: "js" };
    },

    generateBundle() {
      for (const name of untaken) this.warn(`no shader has a define called \`${name}\``);
    },

    hotUpdate({ file, modules }) {
      const { moduleGraph, hot } = this.environment;
      const changed = [...variants].filter(([, variant]) => variant.reads.has(file));
      const stale = changed.flatMap(([id]) => moduleGraph.getModuleById(id) ?? []);
      if (!changed.some(([, variant]) => variant.hasFailed)) return [...modules, ...stale];
      // Vite sends no update for a module that has never loaded.
      for (const module of stale) moduleGraph.invalidateModule(module);
      hot.send({ type: "full-reload" });
      return modules;
    },
  };
}

/** Vite shows `frame` under the message, and links to `loc`. */
function forOverlay({ code, message, file, line, column }: Diagnostic, all: Diagnostic[]) {
  const frame = all.map((each) => each.rendered).join("");
  return { message: `${code}: ${message}`, id: file, loc: { file, line, column }, frame, stack: "" };
}
