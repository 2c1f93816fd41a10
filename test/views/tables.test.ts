import assert from "node:assert/strict";
import { test } from "node:test";
import { chooseRows, delimited, readable } from "../../kernel/base/tables.ts";
import { viewAsText } from "../../kernel/report/text.ts";

test("data in a summary cannot command the terminal", () => {
  const text = viewAsText({ kind: "summary", title: "DataFrame", facts: [["Divisions", "a\x1b[2J, b\n"]] });
  assert.equal(text, "DataFrame\n  Divisions  a\\x1b[2J, b\\n");
});

test("text that a spreadsheet would run stays text, and numbers stay numbers", () => {
  const rows = [
    ["=1+1", "+x", "-2+3", " @a", "-1.5e-7"],
    ['a"b', "a,b", "a;=b", "", null],
  ];
  assert.equal(delimited(rows, ","), `'=1+1,'+x,'-2+3,' @a,-1.5e-7\n"a""b","a,b","a;=b","",`);
});

test("floats are rounded for reading, and nothing else is", () => {
  const floats = ["0.30000000000000004", "123456789.126", "1.23456789e-9", "Infinity", "null"];
  assert.deepEqual(
    floats.map((cell) => readable(cell, { type: "float64" })),
    ["0.3", "123456789.13", "1.23457e-9", "Infinity", "null"],
  );
  assert.equal(readable("0.123456789", { type: "decimal[10, 9]" }), "0.123456789");
});

test("numbers sort by value, long integers exactly, and missing values last", () => {
  const cells = ["9007199254740993", null, "10", "9007199254740992", "9"];
  const column = { name: "a", type: "int64", isIndex: false, isNumeric: true };
  const order = (isDescending: boolean, filter = "") =>
    chooseRows([column], 5, () => cells, { filter, sort: { column: 0, isDescending } });
  assert.deepEqual(
    [order(false), order(true), order(false, "900")],
    [
      [4, 2, 3, 0, 1],
      [0, 3, 2, 4, 1],
      [3, 0],
    ],
  );
});
