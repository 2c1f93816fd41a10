// Packs the build as a VSIX in the root. The editor's TypeScript server loads a plugin only from `node_modules`, and
// vsce packs only what is listed as a dependency there, so the package is made from a copy that has that one alone.
import { cpSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createVSIX, listFiles, PackageManager } from "@vscode/vsce";
import { globSync } from "tinyglobby";
import manifest from "./package.json" with { type: "json" };

const STAGE = resolve(".cache/vsix");
const [{ name: plugin }] = manifest.contributes.typescriptServerPlugins;
const { name, version } = manifest;

const PLUGIN_CODE = `const { createPlugin } = require("../../dist/text-plugin.cjs");
module.exports = () => createPlugin(require.resolve("../../dist/types/entry/library.d.ts"));
`;

const write = (path: string, text: string): void => writeFileSync(join(STAGE, path), text);

for (const old of [STAGE, ...globSync(`${name}-*.vsix`)]) rmSync(old, { recursive: true, force: true });
mkdirSync(join(STAGE, "node_modules", plugin), { recursive: true });
for (const file of await listFiles({ packageManager: PackageManager.None })) cpSync(file, join(STAGE, file));
write(
  "package.json",
  JSON.stringify({ ...manifest, dependencies: { [plugin]: version }, devDependencies: {} }, null, 2),
);
write(".vscodeignore", "");
write(`node_modules/${plugin}/package.json`, JSON.stringify({ name: plugin, version }));
write(`node_modules/${plugin}/index.js`, PLUGIN_CODE);

await createVSIX({
  cwd: STAGE,
  packagePath: resolve(`${name}-${version}.vsix`),
  useYarn: false,
  allowMissingRepository: true,
  rewriteRelativeLinks: false,
});
