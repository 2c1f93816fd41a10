// The language service, without an editor. "|" in a cell marks the cursor.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { columnCode } from "../../extension/language/quoting.ts";
import { answer } from "../../extension/language/service/features.ts";
import { Project } from "../../extension/language/service/project.ts";
import { summaryMarkdown } from "../../extension/language/summary-markdown.ts";
import { makeFolder } from "../support/folder.ts";

const inRepository = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const folder = makeFolder();
const project = new Project({
  library: inRepository("kernel/entry/library.ts"),
  packages: inRepository("dist/node_modules"),
});

const CURSOR = /(?<!\|)\|(?!\|)/;

function ask(name, cells: string[], args = {}) {
  const cell = cells.findIndex((text) => CURSOR.test(text));
  const texts = cells.map((text, id) => ({ id: String(id), text: text.replace(CURSOR, "") }));
  project.update({ id: "book", folder: folder.path, cells: texts });
  return answer(project, name, { cell: String(cell), offset: cells[cell].search(CURSOR) }, args);
}

const completed = (...cells: string[]) => ask("completions", cells).map(({ name }) => name);
const problems = (...cells: string[]) => ask("problems", cells).map(({ message }) => message);

function applied(cells: string[], edits) {
  const texts = cells.map((text) => text.replace("|", ""));
  for (const { cell = 0, start, end, text } of edits.toSorted((a, b) => b.start - a.start)) {
    texts[cell] = texts[cell].slice(0, start) + text + texts[cell].slice(end);
  }
  return texts;
}

const IMPORT = 'import { da } from "dask-ts";\nconst x = da.ones([3]);';

test("completion, types and signatures cross cells", () => {
  assert.ok(completed(IMPORT, "if (true) { x.|").includes("persist"));
  assert.ok(completed(IMPORT, "const y = |").includes("da"));
  assert.ok(completed(IMPORT, "|").every((name) => !name.includes("__cell")));
  assert.match(ask("typeInfo", ["const n = [1];", "|n"]).code, /^const n: number\[\]$/);
  assert.match(ask("completionDetails", [IMPORT, "da.|"], { name: "linspace" }).documentation, /Evenly spaced/);
  const { signatures, activeParameter } = ask("signatures", ["function f(a: number, b: string) {}", "f(1, |"]);
  assert.deepEqual([signatures[0].code, activeParameter], ["f(a: number, b: string): void", 1]);
});

test("errors are those of a notebook", () => {
  assert.match(problems(IMPORT, "x.summ()|")[0], /'summ' does not exist/);
  assert.match(problems("const a = 1;", "a = 2|")[0], /constant/);
  assert.match(problems("typo|")[0], /Cannot find name/);
  assert.match(problems("const a = 1;", 'const a = "";', "a.toFixed()|")[0], /toFixed/);
  const fine = [
    ["let a = 1;", "a = 2|"],
    ["const a = 1;", "const a = a + 1;|"],
    ["const f = (n) => later + n;|", "const later = 1;"],
    ["export interface P { a: 1 }\nenum E { A }", "const p: P = { a: 1 }; E.A; await _;|"],
    ["const rows = [];", "rows.push(1);|"],
    ['#!/bin/run\nimport { join } from "node:path";\njoin(import.meta.dirname, process.cwd());|'],
  ];
  for (const cells of fine) assert.deepEqual(problems(...cells), [], cells.join(" / "));
});

test("JavaScript's operators on lazy values are errors that name the method", () => {
  const setup = `import { col, da, dd, delayed, type Series } from "dask-ts";
    const df = dd.fromColumns({ x: [1] });
    const [a, b] = [col("x").gt(0), col("x").lt(2)];
    const flag = Math.random() > 0.5;`;
  const wrong = {
    "df.filter(a && b)": /a\.and\(b\)/,
    'df.filter(df.col("x").gt(0) || b)': /a\.or\(b\)/,
    "!a": /a\.not\(\)/,
    "a ? 1 : 0": /when\(/,
    "if (flag && (df.len().gt(0))) {}": /compute/,
    "while (da.ones([2]).sum().gt(0)) {}": /compute/,
    "delayed(() => true)() && flag": /compute/,
    'col("x") === col("y")': /a\.eq\(b\)/,
    'col("x") > col("y")': /a\.gt\(b\)/,
    '"rows: " + df.len()': /template/,
  };
  for (const [code, advice] of Object.entries(wrong)) assert.match(problems(setup, `${code}|`).join(), advice, code);
  assert.deepEqual(
    ask("problems", [setup, "void (a && b)|"]).map(({ start, end }) => [start, end]),
    [[6, 7]],
  );
  const fine = [
    "if (df) df && df.head()",
    "const kept = flag && a",
    "const f = (mask?: Series) => (mask ? df.filter(mask) : df)",
    "let all; for (const each of [a, b]) all = all ? all.and(each) : each",
    "const cache: Record<string, Series> = {}; if (!cache['k']) {}",
    "a === b",
    "class Future {}; if (new Future()) {}",
  ];
  for (const code of fine) assert.deepEqual(problems(setup, `${code}|`), [], code);
});

test("an imported file is followed, and read again when it changes", async () => {
  const cells = ['import { k } from "./lib.ts";', "|k.toFixed()"];
  assert.match(problems(`${cells[0]}|`)[0], /Cannot find module/);
  folder.write("lib.ts", "\nexport const k = 1;");
  assert.deepEqual(problems(`${cells[0]}|`), []);
  assert.deepEqual(ask("definitions", cells), [{ file: `${folder.path}/lib.ts`, line: 1, column: 13 }]);
  await new Promise((resolve) => setTimeout(resolve, 20));
  folder.write("lib.ts", 'export const k = "";');
  assert.match(problems(...cells)[0], /toFixed/);
});

test("definitions and references cross cells", () => {
  const cells = ["const n = 1;", "n + |n", "(n: number) => n", "n"];
  assert.deepEqual(ask("definitions", cells), [{ cell: "0", start: 6, end: 7 }]);
  assert.deepEqual(
    ask("references", cells)
      .map(({ cell }) => cell)
      .sort(),
    ["0", "1", "1", "3"],
  );
});

test("a rename follows one variable", () => {
  const renamed = (...cells: string[]) => applied(cells, ask("rename", cells, { name: "m" }));
  assert.deepEqual(renamed("const n = 1;", "({ n }); (n) => n; |n", "const n = 2; n"), [
    "const m = 1;",
    "({ n: m }); (n) => n; m",
    "const n = 2; n",
  ]);
  assert.deepEqual(renamed("const n = 1;", "(|n) => n"), ["const n = 1;", "(m) => m"]);
  assert.deepEqual(renamed('import { da } from "dask-ts";', "|da"), ['import { da as m } from "dask-ts";', "m"]);
  assert.deepEqual(renamed("const o = { k: 1 };", "o.|k"), ["const o = { m: 1 };", "o.m"]);
  assert.throws(() => ask("renameSpan", [IMPORT, "x.|persist"]), /Rename it there/);
});

test("a cell is formatted", () => {
  const cells = ["|if(a){\nf( 1,2 )\n}", "const a=1"];
  const edits = ask("format", cells, { tabSize: 2, insertSpaces: true });
  assert.equal(applied(cells, edits)[0], "if (a) {\n  f(1, 2)\n}");
});

test("a hover finds its expression", () => {
  const cases = {
    "const |df = 1": "df",
    '|df.col("a")': "df",
    'df.|col("a").sum()': 'df.col("a")',
    'df.col("|a").sum()': 'df.col("a")',
    'df!.|col<number>("a" as K)': 'df.col("a")',
    "f(box.|x)": "box.x",
    "() => |df": "df",
    "(df) => |df": undefined,
    "for (const k of ks) df.|col(k)": undefined,
    "{ const { df } = o; |df }": undefined,
    "({ |df: 1 })": undefined,
    "// |df": undefined,
  };
  for (const [cell, code] of Object.entries(cases)) assert.equal(ask("expression", [cell])?.code, code, cell);
});

test("places for a column's name are found, with their frames", () => {
  const cases = {
    'df.col("|")': ['"', "df"],
    "df.drop([]).select(['a', 'b|": ["'", "df.drop([])", "df"],
    'df.assign({ c: col("a").add(col("|")) })': ['"', 'col("a")', "df"],
    'a.merge(b, { rightOn: "|" })': ['"', "b"],
    'df.groupby("k").agg({ | })': ["key", 'df.groupby("k")', "df"],
    "df.rename({ pr| })": ["key", "df"],
    "df.filter((row) => row.|)": ["property", "df"],
    "df.assign({ c: (row) => row.pr| })": ["property", "df"],
    'df.filter((row) => row["|"])': ['"', "df"],
    'df.agg({ a: "|" })': undefined,
    'df.col("a")|': undefined,
    'console.log("|")': undefined,
  };
  for (const [cell, expected] of Object.entries(cases)) {
    const slot = ask("columnSlot", [cell]);
    assert.deepEqual(slot && [slot.form, ...slot.frames], expected, cell);
  }
});

test("no text and no cursor upsets the questions of syntax", () => {
  const pieces = ["df", ".", "col", "agg", "readCsv", "(", ")", "{", "}", "[", "]", '"', "`", ",", ":", "=>", " ", "1"];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => parts.join(""));
  const isInCell = (before: string, after: string) =>
    [ask("expression", [`${before}|${after}`]), ask("columnSlot", [`${before}|${after}`])?.span].every(
      (span) => !span || (span.start >= 0 && span.end <= before.length + after.length),
    );
  fc.assert(fc.property(text, text, isInCell), { seed: 1, numRuns: 2000 });
});

test("readers complete paths", () => {
  folder.write("data/it's.csv", "");
  assert.ok(completed('dd.readCsv("|")').includes("data/"));
  const cells = ["dd.readCsv(['a', 'data/i|'])"];
  const [{ span, insertText }] = ask("completions", cells);
  assert.deepEqual(applied(cells, [{ ...span, text: insertText }]), ["dd.readCsv(['a', 'data/it\\'s.csv'])"]);
  assert.deepEqual(completed('dd.readCsv("nowhere/|")'), []);
  assert.deepEqual(completed('dd.readCsv("a", { sep: "|" })'), []);
});

test("any column's name is completed as code that means that name", () => {
  const name = fc
    .array(fc.constantFrom("a", "1", "\\", '"', "'", "`", "$", "{", "\n", "__proto__"))
    .map((p) => p.join(""));
  const run = (code: string, row?: object) => new Function("row", `return ${code}`)(row);
  const survives = (name: string) => {
    for (const quote of ['"', "'", "`"] as const) assert.equal(run(quote + columnCode(name, quote) + quote), name);
    assert.deepEqual(Object.keys(run(`{ ${columnCode(name, "key")}: 1 }`)), [name]);
    assert.equal(run(`row${columnCode(name, "property")}`, { [name]: 7 }), 7);
  };
  fc.assert(fc.property(name, survives), { seed: 1 });
});

test("a hover's names stay text, and many columns are cut", () => {
  const name = "[a](command:b) <i>*c*</i>\n# www.d.e";
  const columns = Array.from({ length: 1000 }, () => ({ name, type: "int64", isIndex: false, isNumeric: true }));
  const markdown = summaryMarkdown({ kind: "summary", title: name, facts: [[name, name]], columns }, String);
  assert.doesNotMatch(markdown, /\[|<i|\*c|www\.|\n#/);
  assert.match(markdown, /and 976 more/);
});
