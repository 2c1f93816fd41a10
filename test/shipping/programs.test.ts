// Plain Node programs, which have no notebook to tell what they import.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeFolder } from "../support/folder.ts";

const { path: folder, write } = makeFolder();

// A WeakMap cannot travel, so these packages work only by name.
const PACKAGE = "const cache = new WeakMap(); const twice = (n) => cache.get(twice) ?? 2 * n;";
const BODY = `
  const seen = [];
  const run = (fn) => delayed(fn)().compute({ numWorkers: 1 }).catch((error) => /would be lost/.test(error.message) || error.stack);
  const all = [() => modern.twice(1) + old.twice(2), () => basename("a/b"), () => local.next() + local.next(), () => seen.push(1)];
  Promise.all(all.map(run)).then((results) => console.log(JSON.stringify(results)));`;

const FILES = {
  "node_modules/modern/package.json": '{ "type": "module", "exports": "./index.js" }',
  "node_modules/modern/index.js": `${PACKAGE} export { twice };`,
  "node_modules/old/index.js": `${PACKAGE} module.exports = { twice };`,
  "local.mjs": "let n = 0; export const next = () => ++n; export const unused = new WeakMap();",
  "local.cjs": "let n = 0; exports.next = () => ++n; exports.unused = new WeakMap();",
  "main.mjs": `import { delayed } from "dask-ts"; import { basename } from "node:path";
    import * as modern from "modern"; import old from "old"; import * as local from "./local.mjs"; ${BODY}`,
  "main.cjs": `const { delayed } = require("dask-ts"); const basename = (path) => require("node:path").basename(path);
    const modern = require("modern"); const old = require("old"); const local = require("./local.cjs"); ${BODY}`,
};
for (const [name, text] of Object.entries(FILES)) write(name, text);
symlinkSync(join(import.meta.dirname, "../.."), join(folder, "node_modules/dask-ts"), "junction");

const TSX = ["--import", import.meta.resolve("tsx")];
for (const args of [["main.mjs"], ["main.cjs"], [...TSX, "main.mjs"]]) {
  test(`${args.at(-1)} ${args.length > 1 ? "under tsx" : "under node"}`, () => {
    const output = execFileSync(process.execPath, args, {
      cwd: folder,
      env: { ...process.env, TSX_TSCONFIG_PATH: "" },
      encoding: "utf8",
    });
    assert.deepEqual(JSON.parse(output), [6, "b", 3, true]);
  });
}
