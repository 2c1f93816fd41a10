import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { col, dd } from "dask-ts";
import { file, folder, readFiles } from "../csv/read.ts";
import { serveFolder } from "../support/storage.ts";
import { FILLER, lines, read, readField } from "./read.ts";

const RECORDS = [
  { id: 1, city: "México", at: { x: 1.5 }, tags: ["a"] },
  { id: 2, city: "札幌", at: null, tags: [] },
];
const CLEAN = lines(RECORDS);
const indented = (value) => JSON.stringify(value, null, 2);

for (const [name, content, options] of [
  ["bom-crlf.jsonl", `\ufeff${CLEAN.replaceAll("\n", "\r\n")}`],
  ["gaps.jsonl", `\n${CLEAN.replace("\n", "\n\n \t\n  ")}\n`],
  ["no-last-newline.jsonl", CLEAN.trimEnd()],
  ["packed.jsonl.gz", gzipSync(CLEAN)],
  ["array.json", JSON.stringify(RECORDS)],
  ["indented-array.json.gz", gzipSync(`\ufeff${indented(RECORDS)}\n`)],
  ["indented-records.json", RECORDS.map(indented).join("\n")],
  ["unbroken.json", CLEAN.replaceAll("\n", "")],
  ["wide.json", Buffer.from(`\ufeff${CLEAN}`, "utf16le"), { encoding: "utf-16" }],
]) {
  test(`${name} reads as the clean file does`, async () => {
    for (const blocksize of [undefined, 1, 16]) {
      const frame = await dd.readJson(file(content, name), { ...options, blocksize });
      assert.deepEqual((await frame.compute({ scheduler: "sync" })).toRecords(), RECORDS);
    }
  });
}

for (const [name, cells, options, type, values] of [
  ["integers", ["9223372036854775807", "-9223372036854775808"], {}, "int64", [2n ** 63n - 1n, -(2n ** 63n)]],
  ["unsigned integers", ["18446744073709551615", "1"], {}, "uint64", [2n ** 64n - 1n, 1]],
  ["floats", ["1", "0.1", "5e-324", "NaN", "-Infinity"], {}, "float64", [1, 0.1, 5e-324, null, -Infinity]],
  ["numbers that would be rounded", ["0.5", "9007199254740993"], {}, "string", ["0.5", "9007199254740993"]],
  ["nulls", ["null"], {}, "null", [null]],
  ["text like numbers and missing words", ['"1"', '"NA"', '""', "null"], {}, "string", ["1", "NA", "", null]],
  ["dates", ['"2024-01-31"', "null"], {}, "date", [new Date("2024-01-31"), null]],
  ["times", ['"2024-01-31T12:00:00.5+01:00"'], {}, "timestamp", [new Date("2024-01-31T11:00:00.5Z")]],
  ["dates among empty text", ['"2024-01-31"', '""'], {}, "string", ["2024-01-31", ""]],
  ["dates with a month's name", ['"31 Jan 2024"'], {}, "date", [new Date("2024-01-31")]],
  ["day first", ['"31/01/2024"'], {}, "date", [new Date("2024-01-31")]],
  ["month first", ['"01/31/2024"'], {}, "date", [new Date("2024-01-31")]],
  ["a stated spelling", ['"01/02/2024"'], { dateFormat: "%d/%m/%Y" }, "date", [new Date("2024-02-01")]],
  ["mixed kinds", ["1", '"a\\n"', '{"b": [true]}'], {}, "string", ["1", "a\n", '{"b": [true]}']],
  ["declared numbers", ["1", '"2"', "3.0"], { dtypes: { v: "int8" } }, "int8", [1, 2, 3]],
  ["declared text", ['"2024-01-31"', "[1]"], { dtypes: { v: "string" } }, "string", ["2024-01-31", "[1]"]],
]) {
  test(name, async () => {
    const field = await readField(cells, options);
    assert.deepEqual([field.type, field.values], [type, values]);
  });
}

test("dates that read two ways stay text and say so, unless any record settles them", async () => {
  const doubtful = await readField(['"01/02/2024"']);
  assert.deepEqual([doubtful.type, doubtful.values], ["string", ["01/02/2024"]]);
  assert.match(doubtful.notes, /"v" is text, because .* dateFormat: "%d\/%m\/%Y"/);
  await assert.rejects(readField(['"01/02/2024"'], { dtypes: { v: "date" } }), /day first or month first/);
  for (const options of [{}, { dtypes: { v: "date" } }]) {
    const { values } = await readField([...Array(80_000).fill('"01/02/2024"'), '"01/13/2024"'], options);
    assert.deepEqual([values[0], values.at(-1)], [new Date("2024-01-02"), new Date("2024-01-13")]);
  }
});

test("another file's dates do not settle them", async () => {
  const dated = (text, name, count = 1) => file(`{"v": "${text}"}\n`.repeat(count), name);
  for (const count of [1, 80_000]) {
    const sure = dated("13/02/2024", "sure.jsonl", count);
    for (const [other, expected, note] of [
      ["01/02/2024", "01/02/2024", /day first or month first/],
      ["02/13/2024", "02/13/2024", /not all dates in one format/],
      ["14/02/2024", new Date("2024-02-14"), /^$/],
    ]) {
      const { values, notes } = await readFiles([sure, dated(other, "other.jsonl")], {}, dd.readJson);
      assert.deepEqual(values[0].at(-1), expected);
      assert.match(notes, note);
    }
  }
});

test("numbers are never taken for ids, and stay text if no float holds them", async () => {
  assert.deepEqual((await readField(["12E34"])).values, [12e34]);
  assert.deepEqual((await readField(["1e400", "1"])).values, ["1e400", "1"]);
});

const late = file(FILLER + lines([{ n: 0.5, s: { b: "new" }, l: [{ c: true }], extra: [1] }]), "late.jsonl");

test("late fields and types widen the schema, on any scheduler", async () => {
  for (const scheduler of ["sync", "threads"]) {
    const frame = await dd.readJson(late, { blocksize: "256KiB" });
    assert.deepEqual(frame.dtypes, { n: "int64", pad: "string", s: "struct", l: "list" });
    const rows = (await frame.compute({ scheduler })).toRecords();
    assert.deepEqual(rows.at(-1), { n: 0.5, pad: null, s: { a: null, b: "new" }, l: [{ c: true }], extra: [1] });
    assert.deepEqual({ ...rows[1], pad: "" }, { n: 1, pad: "", s: { a: 1, b: null }, l: [], extra: null });
    assert.deepEqual(frame.dtypes, { n: "float64", pad: "string", s: "struct", l: "list", extra: "list" });
  }
});

test("steps that were built before a field appeared keep it", async () => {
  const other = dd.fromRecords([{ n: 0.5, name: "half" }]);
  for (const [build, names] of [
    [(frame) => frame.drop(["pad", "s", "l"]), ["n", "extra"]],
    [(frame) => frame.assign({ m: (row) => row.n * 2 }).rename({ pad: "p" }), ["n", "p", "s", "l", "extra", "m"]],
    [(frame) => frame.filter(frame.col("n").lt(1)).sortValues("n"), ["n", "pad", "s", "l", "extra"]],
    [
      (frame) =>
        frame
          .setIndex("n")
          .resetIndex()
          .dropDuplicates({ subset: ["n"] }),
      ["n", "pad", "s", "l", "extra"],
    ],
    [(frame) => frame.assign({ m: frame.col("n").map(Math.ceil).shift(1) }), ["n", "pad", "s", "l", "extra", "m"]],
    [(frame) => frame.merge(other, { on: "n" }), ["n", "pad", "s", "l", "extra", "name"]],
    [(frame) => dd.concat([frame, other]), ["n", "pad", "s", "l", "extra", "name"]],
  ]) {
    const result = await build(await dd.readJson(late)).compute({ scheduler: "sync" });
    assert.deepEqual(result.columns, names);
    assert.deepEqual(
      result.toRecords().flatMap((row) => row.extra ?? []),
      [1],
    );
  }
  const array = (await dd.readJson(late)).drop(["pad", "s", "l"]).toDaskArray();
  await assert.rejects(array.compute({ scheduler: "sync" }), /more columns/);
  const copy = `${folder}/late-copy.jsonl`;
  await (await dd.readJson(late)).drop(["pad"]).toJson(copy, { scheduler: "sync" });
  assert.deepEqual((await dd.readJson(copy)).columns, ["n", "s", "l", "extra"]);
});

test("a late field can be used once dtypes names it", async () => {
  const frame = await dd.readJson(late);
  assert.throws(() => frame.col("extra"), /dtypes/);
  const { values, notes } = await readFiles(late, { dtypes: { extra: "list" }, columns: ["extra"] }, dd.readJson);
  assert.deepEqual(values[0].at(-1), [1]);
  assert.match(notes, /lack "extra"/);
  await assert.rejects(dd.readJson(late, { columns: ["padd"] }), /Did you mean "pad"/);
  assert.deepEqual((await read(CLEAN, { dtypes: { city: "string" } })).names, Object.keys(RECORDS[0]));
});

test("a late change of kind gives text, and says so", async () => {
  const { values, notes } = await read(`${FILLER}{"s": {"a": "one"}}`, { columns: ["s"] });
  assert.deepEqual([values[0][0], values[0].at(-1)], [{ a: "1" }, { a: "one" }]);
  assert.match(notes, /"s.a" is text, because it has numbers and strings/);
});

test("errors name the file and line, whichever columns are used", async () => {
  const options = { columns: ["n"], blocksize: "300KiB" };
  await assert.rejects(
    read(`${FILLER}{"n": 1, "pad": [1 2]}\n`, options),
    /case\.jsonl", line 1501: a comma .* at "2]}".*skip/,
  );
  await assert.rejects(
    read(`${FILLER}{"n": 1.5}\n`, { dtypes: { n: "int64" } }),
    /line 1501: "1.5" in the field "n" is no int64/,
  );
  await assert.rejects(read('[\n{"a": 1},\n{"a": 2},\n'), /line 3: the file ends inside/);
  await assert.rejects(read("[1, 2]\n[3, 4]\n"), /line 1: a record must be an object/);
  await assert.rejects(read("a,b\n1,2\n"), /line 1: a record must be an object/);
  await assert.rejects(read('[\n{"a": 1},\n]\n'), /line 3: JSON allows no comma before a closing bracket/);
  await assert.rejects(read('{"a": 1}\n{"a": [1, ]}\n'), /line 2: JSON allows no comma before a closing bracket/);
  await assert.rejects(read('// exported\n[\n{"a": 1}\n]\n'), /line 1: JSON allows no comment/);
  await assert.rejects(read('```json\n{"a": 1}\n```\n'), /line 1: JSON allows no Markdown fence/);
  await assert.rejects(read(Buffer.from('{}\n{"a": "M\xe9xico"}', "latin1")), /line 2: .* not UTF-8.*encoding/);
  await assert.rejects(read(Buffer.from(`\ufeff${CLEAN}`, "utf16le")), /not UTF-8.*encoding/);
  await assert.rejects(read(CLEAN, { onbadlines: "skip" }), /onBadLines/);
});

test("skipped lines are reported once, and add no column", async () => {
  const { names, values, notes } = await read(`{"junk": 1, "n"\n${FILLER}oops\n{"n": 7}`, {
    onBadLines: "skip",
    blocksize: "300KiB",
  });
  assert.deepEqual([names, values[0].length], [["n", "pad", "s", "l"], 1501]);
  assert.match(notes, /^[^\n]*skipped 2 malformed rows, at lines 1, 1502\.$/);
});

test("a file that is one object says how to get its rows", async () => {
  const path = file(indented({ count: 2, data: RECORDS }), "document.json");
  assert.match((await readFiles(path, {}, dd.readJson)).notes, /explode\("data"\)\.unnest\("data"\)/);
  const rows = await (await dd.readJson(path)).explode("data").unnest("data").drop(["count"]).compute();
  assert.deepEqual(rows.toRecords(), RECORDS);
  assert.match((await read('{"a": {"0": 1, "1": 2}}')).notes, /orient="records"/);
});

test("so does one whose lines break anywhere, however long its first is", async () => {
  const tokens = [
    "{",
    '"n"',
    ":",
    `"${"[x".repeat(5000)}"`,
    ",",
    '"data"',
    ":",
    "[",
    '{"id":1}',
    ",",
    '{"id":2}',
    "]",
    "}",
  ];
  for (let first = 1; first < tokens.length; first++) {
    for (const rest of ["", "\n"]) {
      const text = `${tokens.slice(0, first).join("")}\n${tokens.slice(first).join(rest)}`;
      assert.deepEqual((await read(text, { blocksize: 16 })).values[1], [[{ id: 1 }, { id: 2 }]]);
    }
  }
  const cut = await read('{"id":[\n{"id":1}\n{"id":2}\n', { onBadLines: "skip" });
  assert.deepEqual(cut.values, [[1, 2]]);
  assert.deepEqual((await read('{"id":1}\n{"id":\n2}\n', { lines: false })).values, [[1, 2]]);
  await assert.rejects(read('{"id":\n2}\n', { lines: true }), /line 1: a value is expected/);
});

test("files of a Hive folder make one table", async () => {
  for (const year of [2023, 2024]) mkdirSync(`${folder}/hive/year=${year}`, { recursive: true });
  file('{"a": 1}\n', "hive/year=2023/0.jsonl");
  file("", "hive/year=2023/1.json");
  file(gzipSync(`${FILLER}{"b": "x", "a": 2}`), "hive/year=2024/0.ndjson.gz");
  const frame = await dd.readJson(`${folder}/hive`, { includePathColumn: true });
  const rows = await frame.filter(col("a").notna()).drop(["n", "pad", "s", "l", "path"]).compute();
  assert.deepEqual(rows.toRecords(), [
    { a: 1, b: null, year: 2023 },
    { a: 2, b: "x", year: 2024 },
  ]);
});

test("a file on a web server is read by blocks", async () => {
  const server = await serveFolder(folder);
  try {
    const { values } = await readFiles(
      `${server.url}/late.jsonl`,
      { blocksize: "400KiB", columns: ["n"] },
      dd.readJson,
    );
    assert.deepEqual([values[0].length, values[0].at(-1)], [1501, 0.5]);
  } finally {
    await server.close();
  }
});

test("objects with data for names are text", async () => {
  const records = Array.from({ length: 3000 }, (_, n) => ({ scores: { [`user${n}`]: n } }));
  for (const blocksize of [undefined, 5000]) {
    const { values, notes } = await read(lines(records), { blocksize });
    assert.deepEqual(
      values[0],
      records.map(({ scores }) => JSON.stringify(scores)),
    );
    assert.match(notes, /more than 1,000 names/);
  }
});

test("sparse records are read whole", async () => {
  const path = file(lines(Array.from({ length: 6000 }, (_, n) => ({ [`k${n % 1500}`]: n }))), "sparse.jsonl");
  const frame = await (await dd.readJson(path)).persist({ scheduler: "sync" });
  assert.deepEqual(
    [frame.columns.length, await frame.len().compute(), await frame.col("k7").sum().compute()],
    [1500, 6000, 9028],
  );
});

test("input past a limit is refused, even if bad lines are skipped", async () => {
  const options = { onBadLines: "skip" };
  const nested = (depth) => `{"a":${"[".repeat(depth)}${"]".repeat(depth)}}\n`;
  assert.equal((await read(nested(64))).values[0].length, 1);
  await assert.rejects(read(nested(100_000), options), /line 1: .* limit of 64/);
  const manyNames = lines([Object.fromEntries(Array.from({ length: 100_001 }, (_, n) => [`k${n}`, 0]))]);
  await assert.rejects(read(manyNames, options), /limit of 100,000 fields/);
  assert.deepEqual((await read(manyNames, { columns: ["k99999"] })).values, [[0]]);
  const wide = JSON.stringify(Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`k${n}`, 0])));
  await assert.rejects(read(`{"a":[${wide}${",{}".repeat(20_000)}]}`, options), /limit of 10,000,000 values/);
  await assert.rejects(read(`{"a":"${"x".repeat(2 ** 26)}"}\n`, options), /line 1: .* limit of 64/);
});
