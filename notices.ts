// Gathers the licences of the packages that the last build bundled into dist/.
import { readFileSync, writeFileSync } from "node:fs";
import { globSync } from "tinyglobby";

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license: string;
  readonly repository?: string | { readonly url: string };
}

const read = (path: string): string => readFileSync(path, "utf8");

function noticeOf(folder: string): string {
  const { name, version, license, repository = "" } = JSON.parse(read(`${folder}/package.json`)) as Manifest;
  const files = globSync("{licen[cs]e,notice,copying,thirdpartynotice}*", { cwd: folder, caseSensitiveMatch: false });
  const heading = `${name} ${version} (${license})\n${typeof repository === "string" ? repository : repository.url}`;
  return [heading, ...files.sort().map((file) => read(`${folder}/${file}`).trim())].join("\n\n");
}

const inputs = globSync(".cache/bundles/*.json").flatMap((record) => JSON.parse(read(record)) as string[]);
const bundled = inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
// The WebAssembly modules hold parts of AssemblyScript's standard library, and Node's types are copied as they are.
const unbundled = ["assemblyscript", "@types/node", "undici-types"].map((name) => `node_modules/${name}`);
const folders = [...new Set([...bundled, ...unbundled])].sort();
const sections = ["dask-ts includes code from these packages.", ...folders.map(noticeOf)];
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", `${sections.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
