import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { dd } from "dask-ts";
import { file, read, readFiles } from "./read.ts";

const ROWS = 60_000;

test("late values in several columns, and wrong borders, are mended on threads", async () => {
  const late = (row, at, value) => (row === at ? value : 1);
  const line = (_, row) =>
    `${late(row, 30_000, 0.5)},${late(row, 45_000, 0.25)},${late(row, ROWS - 1, "x")},"a\n1,1,1,b"\n`;
  const frame = await dd.readCsv(file(`a,b,c,t\n${Array.from({ length: ROWS }, line).join("")}`), {
    blocksize: 70_001,
  });
  assert.deepEqual(frame.dtypes, { a: "int64", b: "int64", c: "int64", t: "string" });
  const result = await frame.compute();
  assert.deepEqual(result.dtypes, { a: "float64", b: "float64", c: "string", t: "string" });
  assert.equal(result.numRows, ROWS);
  assert.equal(await frame.col("a").sum().compute(), ROWS - 0.5);
});

test("each file's own values decide how it is read, in any order of the files", async () => {
  const days = (...texts) => texts.map((text) => new Date(text));
  const padded = (text) => `${text}${`${text.split("\n").at(-2)}\n`.repeat(ROWS)}`;
  for (const [first, second, expected] of [
    ["v,k\n1.234,a\n", "v;k\n1.234,5;a\n", [1.234, 1234.5]],
    ["v\tk\n1.234\ta\n", "v\tk\n2,5\ta\n", [1.234, 2.5]],
    ['v,k\n"1,234",a\n0.5,a\n', "v;k\n1,234;a\n0,5;a\n", [1234, 1.234]],
    ["v,k\n1/2/2024,a\n1/13/2024,a\n", "v,k\n1/2/2024,a\n13/1/2024,a\n", days("2024-01-02", "2024-02-01")],
    ["v,k\n2024-01-02,a\n", "v;k\n13.01.2024;a\n", days("2024-01-02", "2024-01-13")],
    ["v,k\n,a\n", "v,k\n13/1/2024,a\n", [null, new Date("2024-01-13")]],
    ["v,k\n1/2/2024,a\n", "v,k\n13/1/2024,a\n", ["1/2/2024", "13/1/2024"]],
    ["v;k\n1.234;a\n", "v;k\n2,5;a\n", ["1.234", "2,5"]],
  ]) {
    // A long first file keeps the other out of the sample.
    for (const pad of [(text) => text, padded]) {
      for (const order of [
        [0, 1],
        [1, 0],
      ]) {
        const [leading, trailing] = order.map((at) => [first, second][at]);
        const { values, notes } = await readFiles([file(pad(leading), "leading.csv"), file(trailing, "trailing.csv")]);
        const firsts = [values[0][0], values[0].at(2 - trailing.split("\n").length)];
        assert.deepEqual(
          firsts,
          order.map((at) => expected[at]),
        );
        if (typeof expected[0] === "string") assert.match(notes, /ing\.csv: the column "v" is text.*Say which/);
      }
    }
  }
});

test("three decimals are in doubt beside another column's decimal commas", async () => {
  for (const before of [0, ROWS]) {
    const text = `cases\trate\n${"3.120\t2\n".repeat(before)}3.120\t19,47\n`;
    const { values, notes } = await read(text);
    assert.deepEqual([values[0][0], values[1].at(-1)], ["3.120", 19.47]);
    assert.match(notes, /"cases" is text.*decimal/);
    assert.equal((await read(text, { decimal: "," })).values[0][0], 3120);
  }
});

test("a function never sees a row that was made up from text in quotes", async () => {
  const frame = await dd.readCsv(file(`n,t\n${'1,"a\n2,b\n2,c\n"\n'.repeat(50)}`), { blocksize: 9 });
  const checked = frame.filter((row) => {
    if (row.n !== 1) throw new Error("a made-up row");
    return true;
  });
  assert.equal(await checked.len().compute(), 50);
});

test("head reads only the start, and len checks every row", async () => {
  const frame = await dd.readCsv(file(`a,b\n${"1,abcdefgh\n".repeat(ROWS)}1,2,3\n`), { blocksize: 300_000 });
  assert.deepEqual((await frame.head(1)).toRecords(), [{ a: 1, b: "abcdefgh" }]);
  await assert.rejects(frame.len().compute(), new RegExp(`line ${ROWS + 2}: the row has 3 fields`));
});

test("the head of a partition reads only its start, and has its true first rows", async () => {
  const rows = "1,abcdefgh\n".repeat(10 * ROWS);
  const frame = await dd.readCsv(file(`a,b\n${rows}1,2,3\n`), { blocksize: 3_400_000 });
  const last = frame.getPartition(frame.npartitions - 1);
  assert.deepEqual((await last.head(1)).toRecords(), [{ a: 1, b: "abcdefgh" }]);
  await assert.rejects(last.len().compute(), /the row has 3 fields/);

  const quoted = await dd.readCsv(file(`n,t\n${`1,"${"\n2,b".repeat(5000)}"\n`.repeat(50)}`), { blocksize: 300_000 });
  assert.deepEqual((await quoted.select("n").getPartition(1).head(2)).toRecords(), [{ n: 1 }, { n: 1 }]);
});

test("a file that changes after it was opened is refused", async () => {
  const path = file("a\n1\n");
  const frame = await dd.readCsv(path);
  appendFileSync(path, "2\n");
  await assert.rejects(frame.compute(), /has changed/);
});

test("a column with no value in the sample can be filled with a date and then used as one", async () => {
  for (const [last, year] of [
    ["2024-05-06", 2024],
    ["", 1999],
  ]) {
    const df = await dd.readCsv(file(`day,n\n${",1234567\n".repeat(60_000)}${last},1\n`));
    const years = df.fillna({ day: "1999-01-01" }).col("day").dt.year();
    assert.deepEqual([await years.min().compute(), await years.max().compute()], [1999, year]);
  }
});
