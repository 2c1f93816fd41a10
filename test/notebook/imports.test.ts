import assert from "node:assert/strict";
import { test } from "node:test";
import { startKernel } from "./kernel-process.ts";

const { run, show, write, path } = startKernel();

test("built-in modules, for a later cell", async () => {
  await show("import os, { EOL as eol } from 'os'; import * as p from 'node:path'; import type { X } from 'none'");
  assert.equal(await show("[os.EOL === eol, p.basename(import.meta.filename)]"), "[ true, 'book.dask.ts' ]");
  assert.equal(await show(`import.meta.dirname === ${JSON.stringify(path)}`), "true");
});

test("packages, as ES modules and CommonJS", async () => {
  write("node_modules/esm/package.json", '{ "type": "module", "exports": { "import": "./main.js" } }');
  write("node_modules/esm/main.js", "export const one = 1");
  write("node_modules/cjs/index.js", "exports.two = 2");
  assert.equal(await show("import { one } from 'esm'; import cjs, { two } from 'cjs'; one + two + cjs.two"), "5");
});

test("local files of every kind", async () => {
  write("a.ts", "export interface Row {}\nexport default function () { return 1 }\nexport enum K { A = 2 }");
  write("b.js", "module.exports = { b: require('./b2.js') }");
  write("b2.js", "module.exports = 3");
  write("c.json", '{ "c": 4 }');
  write(
    "d/index.ts",
    "export * from '../a.js'; export { default as f, Row } from '../a'; export * as all from '../b.js'",
  );
  const code = `import { f, K, Row, all } from "./d"; import data from "./c.json" with { type: "json" };
    const row: Row = [f(), K.A, all.b, data.c, (await import("./a.ts")).default === f]; row`;
  assert.equal(await show(code), "[ 1, 2, 3, 4, true ]");
  write("b2.js", "module.exports = 30");
  assert.equal(await show("all.b"), "30");
});

test("an unedited module keeps its state, and its exports are live", async () => {
  const text = "export let count = 0; export const next = () => ++count;";
  write("counter.ts", text);
  assert.equal(await show("import { count, next } from './counter.ts'; next(); count"), "1");
  write("counter.ts", text);
  assert.equal(await show("import * as counter from './counter.ts'; next(); [count, counter.count]"), "[ 2, 2 ]");
  assert.match((await run("count = 0")).error.message, /constant/);
});

test("an edit is loaded afresh, also through an importer", async () => {
  write("leaf.ts", "export const leaf = 1");
  write("root.ts", "import { leaf } from './leaf.ts'; export const root = leaf * 10");
  assert.equal(await show("import { root } from './root.ts'; root"), "10");
  write("leaf.ts", "export const leaf = 2");
  assert.equal(await show("import { root } from './root.ts'; root"), "20");
  write("leaf.ts", "export const leaf = 3");
  assert.equal(await show("root"), "30");
});

test("a broken edit is reported until it is repaired", async () => {
  write("leaf.ts", "\nexport const leaf = ;");
  assert.match((await run("root")).error.stack, /leaf\.ts:2:/);
  assert.match((await run("root")).error.stack, /leaf\.ts:2:/);
  write("leaf.ts", "export const leaf = 4");
  assert.equal(await show("root"), "40");
});

test("cycles and top-level await", async () => {
  write("even.ts", "import { odd } from './odd.ts'; export function even(n) { return !n || odd(n - 1) }");
  write("odd.ts", "import { even } from './even.ts'; await 0; export const odd = (n) => !!n && even(n - 1); even(0)");
  assert.equal(await show("const [x] = await Promise.all([import('./even.ts'), import('./a.ts')]); x.even(4)"), "true");
});

test("errors name the module's line and the cell's", async () => {
  write("fails.ts", "type T = 1;\n\nexport function fail(): T {\n  throw new Error('no') }");
  const { error, number } = await run("import { fail } from './fails.ts';\nfail()");
  assert.equal(error.stack, `    at fail (${path}/fails.ts:4:9)\n    at cell ${number}, line 2`);
});

test("a missing file, package or export", async () => {
  for (const [code, pattern] of [
    ["import './gone.ts'", /no file .*gone\.ts/],
    ["import 'gone'", /Cannot find package 'gone'/],
    ["import { nxt } from './counter.ts'; nxt()", /"nxt".*"next"/],
  ] as const) {
    const { error } = await run(`\n${code}`);
    assert.match(error.message, pattern);
    assert.equal(error.location.line, 2);
  }
});
