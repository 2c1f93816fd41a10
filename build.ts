// Builds everything into dist/: the WebAssembly modules, the kernel's programs, the extension and its views.
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, rmSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { promisify } from "node:util";
import { build, type BuildOptions } from "esbuild";
import { globSync } from "tinyglobby";

const require = createRequire(import.meta.url);
const node = (...args: string[]): Promise<unknown> => promisify(execFile)(process.execPath, args);
const modified = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const isStale = (target: string, sources: string[]): boolean =>
  [...sources, "build.ts", "package-lock.json"].some((source) => modified(source) > modified(target));

const FOR_NODE: BuildOptions = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

/** Large packages that the kernel loads on first use. Each becomes one file, so the VSIX needs no node_modules. */
const LOADED_LATE = ["typescript", "apache-arrow", "parquet-wasm/node"];

/** Each `assembly/NAME.wasm.ts` is the root of one module, `dist/NAME.wasm`. */
async function buildAssembly(root: string): Promise<void> {
  const target = `dist/${basename(root, ".ts")}`;
  if (!isStale(target, globSync(`${dirname(root)}/**/*.ts`))) return;
  const flags = ["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd", "--use", "abort="];
  await node(require.resolve("assemblyscript/bin/asc.js"), root, "--outFile", target, "--debug", ...flags);
}

async function buildPackage(name: string): Promise<void> {
  const outfile = `dist/node_modules/${name}/index.js`;
  if (!isStale(outfile, [])) return;
  const entry = require.resolve(name);
  await build({ ...FOR_NODE, entryPoints: [entry], outfile, minify: true });
  for (const wasm of globSync("*.wasm", { cwd: dirname(entry) })) {
    cpSync(`${dirname(entry)}/${wasm}`, `${dirname(outfile)}/${wasm}`);
  }
}

/** The programs share chunks, so a script run by the CLI and the CLI itself see one copy of the library. */
async function buildKernel(): Promise<void> {
  rmSync("dist/chunks", { recursive: true, force: true });
  await build({
    ...FOR_NODE,
    entryPoints: globSync("kernel/entry/{library,cli,kernel,pipe,worker}.ts"),
    outdir: "dist",
    format: "esm",
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    external: ["piscina"],
    banner: { js: 'import { createRequire as __req } from "node:module"; const require = __req(import.meta.url);' },
  });
}

mkdirSync("dist", { recursive: true });
await Promise.all([
  ...globSync("kernel/**/assembly/*.wasm.ts").map(buildAssembly),
  ...LOADED_LATE.map(buildPackage),
  buildKernel(),
]);
