// Builds everything into dist/: the WebAssembly modules, the kernel's programs, the extension and its views.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { globSync } from "tinyglobby";

const require = createRequire(import.meta.url);

const FOR_NODE: BuildOptions = { bundle: true, platform: "node", target: "node20", logLevel: "warning" };

/** Large packages that the kernel loads on first use. Each becomes one file, so the VSIX needs no node_modules. */
const LOADED_LATE = ["typescript", "apache-arrow", "parquet-wasm/node"];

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

const manifestOf = (name: string): string => `node_modules/${name.split("/")[0]}/package.json`;

/** Each `assembly/NAME.wasm.ts` is the root of one module, `dist/NAME.wasm`. It imports no other root. */
function buildAssembly(root: string): Promise<void> {
  const target = `dist/${basename(root, ".ts")}`;
  const shared = globSync([`${dirname(root)}/**/*.ts`, "kernel/simd/assembly/**/*.ts"], { ignore: "**/*.wasm.ts" });
  return unlessFresh(target, [root, ...shared, manifestOf("assemblyscript")], () => {
    const asc = require.resolve("assemblyscript/bin/asc.js");
    const flags = ["-O3", "--noAssert", "--runtime", "stub", "--enable", "simd", "--use", "abort=", "--debug"];
    // Without source maps on, asc starts a second process to turn them on.
    return promisify(execFile)(process.execPath, ["--enable-source-maps", asc, root, "--outFile", target, ...flags]);
  });
}

function buildPackage(name: string): Promise<void> {
  const outfile = `dist/node_modules/${name}/index.js`;
  return unlessFresh(outfile, [manifestOf(name)], async () => {
    const entry = require.resolve(name);
    await build({ ...FOR_NODE, entryPoints: [entry], outfile, minify: true });
    for (const wasm of globSync("*.wasm", { cwd: dirname(entry) })) {
      cpSync(`${dirname(entry)}/${wasm}`, `${dirname(outfile)}/${wasm}`);
    }
  });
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
    return build({ ...FOR_NODE, entryPoints, outdir, external: ["@napi-rs/nice"], plugins: [keepShared] });
  });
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
mkdirSync(".cache/stamps", { recursive: true });
await Promise.all([
  ...globSync("kernel/**/assembly/*.wasm.ts").map(buildAssembly),
  ...LOADED_LATE.map(buildPackage),
  buildPiscina(),
  buildKernel(),
]);
