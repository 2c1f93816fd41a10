// Builds everything into dist/: the WebAssembly module, the kernel's programs, the extension and its views.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { build, type BuildOptions, type BuildResult, type Plugin } from "esbuild";
import { glob, globSync } from "tinyglobby";
import { MOST_PAGES, STATIC_PAGES } from "./kernel/memory/linear-memory.ts";

const require = createRequire(import.meta.url);

const FOR_NODE: BuildOptions = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };
const FOR_VIEWS: BuildOptions = { bundle: true, target: "es2023", loader: { ".css": "text" }, logLevel: "warning" };

/** Large packages that the kernel loads on first use. Each becomes one file, so a release needs no other package. */
const LOADED_LATE = ["typescript", "apache-arrow", "parquet-wasm/node", "elkjs", "@foxglove/wasm-zstd"];

/** Skips a slow step if its target was made from the same text. File times will not do: a checkout changes them. */
async function unlessFresh(target: string, sources: string[], make: () => Promise<unknown>): Promise<void> {
  const hash = createHash("sha1").update(make.toString());
  for (const source of sources.toSorted()) hash.update(source).update(readFileSync(source));
  const digest = hash.digest("hex");
  const stamp = `.cache/stamps/${encodeURIComponent(target)}`;
  if (existsSync(target) && existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, digest);
}

/** Records the files that went into the bundle, for `notices.ts`. */
async function bundle(name: string, options: BuildOptions): Promise<BuildResult> {
  const result = await build({ ...options, metafile: true });
  const record = `.cache/bundles/${encodeURIComponent(name)}.json`;
  writeFileSync(record, JSON.stringify(Object.keys(result.metafile.inputs)));
  return result;
}

const manifestOf = (name: string): string => `node_modules/${/^(@[^/]+\/)?[^/]+/.exec(name)?.[0]}/package.json`;

/** The roots and all that they import. AssemblyScript leaves the extension out of a specifier. */
function assemblySources(roots: readonly string[]): Set<string> {
  const sources = new Set(roots);
  for (const source of sources) {
    for (const [, specifier] of readFileSync(source, "utf8").matchAll(/(?:from|import) "(\.[^"]+)"/g)) {
      sources.add(join(dirname(source), `${specifier}.ts`));
    }
  }
  return sources;
}

/** Links the one WebAssembly module, which exports what each `assembly/NAME.wasm.ts` does, and declares its types. */
function buildAssembly(): Promise<void> {
  const [target, roots] = ["dist/compute.wasm", globSync("kernel/**/assembly/*.wasm.ts").sort()];
  const sources = [...assemblySources(roots), "kernel/memory/linear-memory.ts", manifestOf("assemblyscript")];
  return unlessFresh(target, sources, async () => {
    const flags = [
      ...["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd,threads", "--use", "abort=", "--debug"],
      ...["--sharedMemory", "--importMemory", "--zeroFilledMemory", "--exportTable", "--bindings", "raw"],
      ...["--initialMemory", String(STATIC_PAGES), "--maximumMemory", String(MOST_PAGES)],
    ];
    // Without source maps on, asc starts a second process to turn them on.
    const asc = ["--enable-source-maps", require.resolve("assemblyscript/bin/asc.js")];
    await promisify(execFile)(process.execPath, [...asc, ...roots, "--outFile", target, ...flags]);
    // Of the bindings, only compute.d.ts is wanted.
    rmSync("dist/compute.js");
    // It gives every class the same name, so their fields would clash. We pass only their addresses.
    const declared = readFileSync("dist/compute.d.ts", "utf8");
    writeFileSync("dist/compute.d.ts", declared.replaceAll(/^(declare interface __Record.*\{)[^}]*/gm, "$1"));
  });
}

function buildPackage(name: string): Promise<void> {
  const outfile = `dist/node_modules/${name}/index.js`;
  return unlessFresh(outfile, [manifestOf(name)], async () => {
    const entry = require.resolve(name);
    await bundle(name, {
      ...FOR_NODE,
      entryPoints: [entry],
      outfile,
      minify: true,
      external: ["web-worker", "*.wasm"],
    });
    for (const wasm of globSync("*.wasm", { cwd: dirname(entry) })) {
      cpSync(`${dirname(entry)}/${wasm}`, `${dirname(outfile)}/${wasm}`);
    }
  });
}

/** As CommonJS, it can be loaded again after it has been dropped. */
function buildBlosc(): Promise<void> {
  const outfile = "dist/blosc.cjs";
  return unlessFresh(outfile, [manifestOf("numcodecs")], () =>
    bundle("blosc", { ...FOR_NODE, entryPoints: ["numcodecs/blosc"], outfile, minify: true }),
  );
}

/** piscina starts `worker.js` beside itself. On a worker, that file and the package share the state in two modules. */
function buildPiscina(): Promise<void> {
  const outdir = "dist/node_modules/piscina";
  return unlessFresh(`${outdir}/index.js`, [manifestOf("piscina")], () => {
    const source = (name: string): string => join(dirname(require.resolve("piscina")), name);
    const shared = ["common", "symbols"];
    const keepShared: Plugin = {
      name: "keep-shared",
      setup: (bundler) =>
        bundler.onResolve({ filter: /^\./ }, ({ resolveDir, path }) => {
          const name = shared.find((name) => source(name) === join(resolveDir, path));
          return name === undefined ? undefined : { path: `./${name}.js`, external: true };
        }),
    };
    const entryPoints = [
      { in: source("main.js"), out: "index" },
      ...["worker", ...shared].map((name) => ({ in: source(`${name}.js`), out: name })),
    ];
    return bundle("piscina", { ...FOR_NODE, entryPoints, outdir, external: ["@napi-rs/nice"], plugins: [keepShared] });
  });
}

function buildSignatures(): Promise<void> {
  const target = "dist/signatures.json";
  const sources = globSync("kernel/**/*.ts", { ignore: "**/assembly" });
  return unlessFresh(target, [...sources, "signatures.ts"], async () => {
    const { writeSignatures } = await import("./signatures.ts");
    writeSignatures(target, sources);
  });
}

/** The programs share chunks, so a script run by the CLI and the CLI itself see one copy of the library. */
async function buildKernel(): Promise<void> {
  rmSync("dist/chunks", { recursive: true, force: true });
  const { outputFiles = [] } = await bundle("kernel", {
    ...FOR_NODE,
    write: false,
    entryPoints: globSync("kernel/entry/{library,cli,kernel,pipe,worker,sidecar}.ts"),
    outdir: "dist",
    format: "esm",
    splitting: true,
    // zarrita would load these for the codecs that ours replace.
    external: ["numcodecs/*"],
    chunkNames: "chunks/[name]-[hash]",
    // The SDK's notice that its later versions need a later Node does not concern users, who get this one.
    define: { "process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED": '"true"' },
    banner: { js: 'import { createRequire as __req } from "node:module"; const require = __req(import.meta.url);' },
  });
  mkdirSync("dist/chunks", { recursive: true });
  for (const { path, text } of outputFiles) {
    writeFileSync(path, restoreClassNames(text), { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
  // piscina loads a thread's program with `require`. Node aborts the whole process if a thread is ended while that
  // links an ES module, as at an early exit. An `import()` is safe to end.
  writeFileSync("dist/worker.cjs", 'module.exports = import("./worker.js").then((program) => program.default);\n');
}

/**
 * esbuild writes a class that refers to itself as `var A = class _A {}`, and messages would show that name. Its own
 * remedy, `keepNames`, costs a call for each closure that is made.
 */
function restoreClassNames(code: string): string {
  return code.replace(/^var (\w+) = class (_\w+) .*\{$[^]*?^\};$/gm, (definition, name: string, alias: string) =>
    definition.replace(new RegExp(`\\b${alias}\\b`, "g"), name),
  );
}

function buildExtension(): Promise<unknown> {
  const entryPoints = {
    extension: "extension/extension.ts",
    language: "extension/language/service/worker.ts",
    "text-plugin": "extension/language/service/text-plugin.ts",
  };
  const external = ["vscode", "typescript"];
  return bundle("extension", {
    ...FOR_NODE,
    entryPoints,
    outdir: "dist",
    outExtension: { ".js": ".cjs" },
    external,
    sourcemap: true,
  });
}

/** The types that cells see, so that a notebook's folder needs no node_modules. `build:types` adds the library's. */
function copyTypings(): Promise<void> {
  const packages = ["typescript", "@types/node", "undici-types"].map((name) => `node_modules/${name}/package.json`);
  return unlessFresh("dist/node_modules/@types/node/index.d.ts", packages, async () => {
    const wanted = ["typescript/lib/lib.{es,decorators}*.d.ts", "{@types/node,undici-types}/**/{*.d.ts,package.json}"];
    for (const file of await glob(wanted, { cwd: "node_modules" })) {
      cpSync(`node_modules/${file}`, `dist/node_modules/${file}`);
    }
  });
}

/** The library's declarations name this package, which users get only as a bundle. */
function copyParquetTypings(): void {
  const typings = require.resolve("parquet-wasm/node").replace(/\.js$/, ".d.ts");
  cpSync(typings, "dist/node_modules/parquet-wasm/node/index.d.ts");
  // An ES module finds no `index` by itself.
  writeFileSync("dist/node_modules/parquet-wasm/package.json", '{ "exports": { "./node": "./node/index.js" } }\n');
}

/** The renderer fetches the layout worker only when a graph is shown. */
async function buildRenderer(): Promise<void> {
  const outdir = "dist/webview";
  await bundle("renderer", { ...FOR_VIEWS, entryPoints: ["webview/renderer.ts"], outdir, format: "esm", minify: true });
  cpSync(require.resolve("elkjs/lib/elk-worker.min.js"), `${outdir}/elk-worker.js`);
}

/** The same views for Node, carrying the script that an exported page runs. */
async function buildExporters(): Promise<void> {
  const page = await bundle("page", {
    ...FOR_VIEWS,
    entryPoints: ["webview/page.ts"],
    outfile: "page.js",
    minify: true,
    write: false,
  });
  const script = page.outputFiles?.[0].text ?? "";
  await bundle("exporters", {
    ...FOR_VIEWS,
    ...FOR_NODE,
    entryPoints: { page: "webview/export-page.ts", svg: "webview/export-svg.ts" },
    outdir: "dist/export",
    outExtension: { ".js": ".cjs" },
    external: ["elkjs", "canvas"],
    minify: true,
    define: {
      PAGE_SCRIPT: JSON.stringify(script),
      PAGE_SCRIPT_HASH: JSON.stringify(createHash("sha256").update(script).digest("base64")),
    },
  });
}

for (const folder of ["dist", ".cache/stamps", ".cache/bundles"]) mkdirSync(folder, { recursive: true });
for (const script of globSync("kernel/executors/cluster/*.py")) cpSync(script, `dist/cluster/${basename(script)}`);
copyParquetTypings();
await Promise.all([
  buildAssembly(),
  ...LOADED_LATE.map(buildPackage),
  buildBlosc(),
  buildPiscina(),
  buildKernel(),
  buildSignatures(),
  buildExtension(),
  copyTypings(),
  buildRenderer(),
  buildExporters(),
]);
