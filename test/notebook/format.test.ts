import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { parseNotebook, printNotebook } from "../../kernel/notebook/format.ts";

const PIECES = [
  ...["// %%", "//%%", "// %% title", "// %% [markdown]", "// %%[md] x", "// %% [inner=1]", "%%", "%% x", "//", "// "],
  ...["\n", "\n", "\n", "\n\n", "\r\n", "\r", "\u2028", "\uFEFF", "#!node", " ", "\t", "a", "é"],
  ...["`", "${", "{", "}", "/*", "*/", "/", "\\", '"', "'", "=", "["],
];
const soup = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: "max" }).map((pieces) => pieces.join(""));
const kind = fc.constantFrom("code" as const, "markdown" as const);
const RUNS = { seed: 1, numRuns: 10_000 };

const contents = (cells) => cells.map((cell) => [cell.kind, cell.text.replace(/\r\n?/g, "\n")]);
const read = (text) => contents(parseNotebook(text).cells);

test("cells, their lines and the text around them", () => {
  const text = "#!/bin/x\nlet a;\n\n// %% [markdown] Intro\n// # Hi\n//\n// there\n\n//%% sum\na = 1;\n";
  assert.deepEqual(
    parseNotebook(text).cells.map((cell) => [cell.kind, cell.text, cell.line]),
    [
      ["code", "let a;", 2],
      ["markdown", "# Hi\n\nthere", 5],
      ["code", "a = 1;", 10],
    ],
  );
});

test("a marker inside a literal or a comment is text", () => {
  for (const code of ["String.raw`\n// %%\n`", "/*\n// %%\n*/", "`${{ a: `}` }.a}\n// %%\n`", "/`/.test('`') // `"]) {
    const text = `// %%\n${code}\n\n// %%\n"\`"\n`;
    assert.deepEqual(read(text), [
      ["code", code],
      ["code", '"`"'],
    ]);
  }
});

test("code under a markdown cell stays code", () => {
  assert.deepEqual(read("// %% [markdown]\n// Hi\nrun();\n"), [
    ["markdown", "Hi"],
    ["code", "run();"],
  ]);
});

test("new cells print plainly, and a marker says when its cell holds others", () => {
  const cells = [
    { kind: "markdown", text: "a\n\n%% b" },
    { kind: "code", text: "1\n// %%\n2" },
    { kind: "code", text: "3" },
  ] as const;
  assert.equal(
    printNotebook({ cells }),
    "// %% [markdown] [inner=1]\n// a\n//\n// %% b\n\n// %% [inner=1]\n1\n// %%\n2\n\n// %%\n3\n",
  );
});

test("an edit keeps the title and the file's line ends", () => {
  const { cells, layout } = parseNotebook("// %% Load\r\n1\r\n");
  assert.equal(printNotebook({ cells: [{ ...cells[0], text: "1\n2" }], layout }), "// %% Load\r\n1\r\n2\r\n");
});

test("any unedited file keeps its bytes", () => {
  const saved = (text) => printNotebook(JSON.parse(JSON.stringify(parseNotebook(text))));
  fc.assert(
    fc.property(soup, (text) => assert.equal(saved(text), text)),
    RUNS,
  );
});

test("new, edited, moved and converted cells are read back", () => {
  const edit = fc.record({ from: fc.nat(5), text: fc.option(soup), kind: fc.option(kind) });
  fc.assert(
    fc.property(soup, fc.array(edit, { maxLength: 5 }), (text, edits) => {
      const file = parseNotebook(text);
      const cells = edits.map(({ from, text, kind }) => {
        const old = file.cells[from] ?? { kind: "code", text: "" };
        return { ...old, kind: kind ?? old.kind, text: text ?? old.text };
      });
      assert.deepEqual(read(printNotebook({ cells, layout: file.layout })), contents(cells));
    }),
    RUNS,
  );
});

test("markdown never becomes code", () => {
  fc.assert(
    fc.property(soup, (text) => {
      const printed = printNotebook({ cells: [{ kind: "markdown", text: `${text}\u2028return 1` }] });
      assert.equal(new Function(printed)(), undefined);
    }),
    { ...RUNS, numRuns: 1000 },
  );
});
