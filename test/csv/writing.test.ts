// toCsv and toJson.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as arrow from "apache-arrow";
import { col, dd } from "dask-ts";
import fc from "fast-check";
import { askPython, needsPackage } from "../support/python.ts";
import { file, folder, readFiles } from "./read.ts";

const NOW = { scheduler: "sync", overwrite: true };

async function written(frame, options = {}, extension = "csv") {
  const path = `${folder}/written.${extension}`;
  await (extension === "jsonl"
    ? frame.toJson(path, { ...NOW, ...options })
    : frame.toCsv(path, { ...NOW, ...options }));
  return readFileSync(path, "utf8");
}

const cellsOf = async (values, options = {}) =>
  (await written(dd.fromColumns({ v: values }), options)).split("\n").slice(1, -1);
const digitsOf = (text) => text.replace(/e.*|\D/g, "").replace(/^0+|0+$/g, "");

test("floats have the fewest digits that read back exactly", async () => {
  const bits = fc.sample(fc.noBias(fc.bigInt(0n, 0x7fefffffffffffffn)), { seed: 1, numRuns: 30_000 });
  const short = fc.sample(fc.tuple(fc.noBias(fc.integer()), fc.integer({ min: -20, max: 20 })), {
    seed: 2,
    numRuns: 30_000,
  });
  const powers = Array.from({ length: 2098 }, (_, at) => 2 ** (at - 1074));
  const values = Float64Array.from([
    ...new Float64Array(BigUint64Array.from(bits).buffer),
    ...short.map(([digits, power]) => Number(`${digits}e${power}`)),
    ...powers.flatMap((power) => [power, power * (1 + 2 ** -52), power * (1 - 2 ** -53)]),
  ]);
  for (const [at, cell] of (await cellsOf(values)).entries()) {
    if (Number(cell) !== values[at] || digitsOf(cell) !== digitsOf(String(values[at])))
      assert.fail(`${values[at]} became ${cell}`);
  }
  const singles = new Float32Array(Uint32Array.from(bits, (word) => Number(word % 0x7f800000n)).buffer);
  for (const [at, cell] of (await cellsOf(singles)).entries()) {
    const shorter = Number(singles[at].toPrecision(Math.max(1, digitsOf(cell).length - 1)));
    const isShortest = digitsOf(cell).length <= 1 || Math.fround(shorter) !== singles[at];
    if (Math.fround(Number(cell)) !== singles[at] || !isShortest) assert.fail(`${singles[at]} became ${cell}`);
  }
});

test("floats are spelled as Python spells them", async () => {
  const cells = [
    "0.0",
    "-0.0",
    "1.0",
    "0.0001",
    "1e-05",
    "1.5e-07",
    "12345678.9",
    "1000000000000000.0",
    "1e+16",
    "5e-324",
    "0.30000000000000004",
  ];
  assert.deepEqual(await cellsOf(Float64Array.from([...cells, Infinity, -Infinity])), [...cells, "inf", "-inf"]);
  assert.deepEqual(await cellsOf(Float32Array.of(0.1, 16777216, 3.4028235e38)), ["0.1", "16777216.0", "3.4028235e+38"]);
  const fixed = ["0.12", "0.38", "-0.00", "2.00", "1000000000000000000000.00"];
  assert.deepEqual(await cellsOf(Float64Array.of(0.125, 0.375, -0.001, 2, 1e21), { floatFormat: "%.2f" }), fixed);
});

test("integers of every width", async () => {
  const wide = [0n, -1n, 99_999_999n, 100_000_000n, 10n ** 16n, 2n ** 63n - 1n, -(2n ** 63n)];
  const arrays = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array].map((Type) =>
    Type.of(0, -1, 128, 2 ** 15, 2 ** 31),
  );
  for (const values of [...arrays, BigInt64Array.from(wide), BigUint64Array.from(wide)]) {
    assert.deepEqual(await cellsOf(values), Array.from(values, String));
  }
});

test("times agree with Date", async () => {
  const range = { min: new Date("0001-01-01"), max: new Date("9999-12-31"), noInvalidDate: true };
  const times = fc.sample(fc.date(range), { seed: 3, numRuns: 3000 });
  assert.deepEqual(
    await cellsOf(times),
    times.map((time) => time.toISOString().replace("T", " ").slice(0, -1)),
  );
});

const vector = (type, data) => arrow.makeVector(arrow.makeData({ type, length: 2, data }));
const wordsOf = (values) =>
  new Uint32Array(BigInt64Array.from(values.flatMap((value) => [value, value >> 64n])).buffer);

test("every type, as CSV and as JSON", async () => {
  const typed = new arrow.Table({
    day: vector(new arrow.DateDay(), Int32Array.of(-1, 19_782)),
    zoned: vector(new arrow.TimestampSecond("Europe/Paris"), BigInt64Array.of(1_720_000_000n, -4_000_000_000n)),
    nanos: vector(new arrow.TimestampNanosecond(), BigInt64Array.of(-1n, 1n)),
    span: vector(new arrow.DurationMillisecond(), BigInt64Array.of(90_061_001n, -1n)),
    money: vector(new arrow.Decimal(3, 38, 128), wordsOf([-5n, 10n ** 37n + 12n])),
  });
  const others = dd.fromColumns({
    flag: [true, false],
    bytes: [Uint8Array.of(0, 255), null],
    nested: [{ a: [1, null], b: 'x"\n' }, null],
  });
  const frame = dd.concat([dd.fromArrow(typed), others], { axis: 1 });
  assert.deepEqual((await written(frame)).split("\n"), [
    "day,zoned,nanos,span,money,flag,bytes,nested",
    '1969-12-31,2024-07-03 11:46:40+02:00,1969-12-31 23:59:59.999999999,1 days 01:01:01.001,-0.005,true,AP8=,"{""a"":[1,null],""b"":""x\\""\\n""}"',
    "2024-02-29,1843-03-31 16:53:20+00:00,1970-01-01 00:00:00.000000001,-1 days +23:59:59.999,10000000000000000000000000000000000.012,false,,",
    "",
  ]);
  assert.deepEqual(JSON.parse((await written(frame, {}, "jsonl")).split("\n")[0]), {
    day: "1969-12-31",
    zoned: "2024-07-03T11:46:40+02:00",
    nanos: "1969-12-31 23:59:59.999999999",
    span: "1 days 01:01:01.001",
    money: -0.005,
    flag: true,
    bytes: "AP8=",
    nested: { a: [1, null], b: 'x"\n' },
  });
});

const PIECES = [
  "a",
  "NA",
  "null",
  "01",
  " ",
  ",",
  ";",
  "\t",
  "|",
  '"',
  "\n",
  "\r",
  "\\",
  "\x01",
  "=",
  "'",
  "+f(",
  "札",
  "\ufeff",
  "\u00a0",
  "0123456789abcde",
];
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 4 });
const columnOf = (value, first) => (length) =>
  fc.array(fc.option(value), { minLength: length, maxLength: length }).map((rest) => [first, ...rest]);
const FLAT = [
  columnOf(text, "word"),
  columnOf(fc.integer(), 1),
  columnOf(fc.double({ noNaN: true }), 0.5),
  columnOf(fc.boolean(), true),
];
const NESTED = columnOf(
  fc.array(fc.option(fc.record({ t: fc.option(text), l: fc.array(fc.integer()) }, { noNullPrototype: true }))),
  [{ t: "word", l: [1] }],
);

const tables = (kinds) =>
  fc
    .tuple(
      fc.uniqueArray(fc.tuple(text.filter(Boolean), fc.constantFrom(...kinds)), {
        minLength: 1,
        maxLength: 4,
        selector: ([name]) => name,
      }),
      fc.nat(20),
    )
    .chain(([columns, length]) =>
      fc.tuple(fc.constant(columns.map(([name]) => name)), fc.tuple(...columns.map(([, kind]) => kind(length)))),
    );

async function checkRoundTrip([names, values], npartitions, extension, options) {
  const frame = dd.fromColumns(Object.fromEntries(names.map((name, at) => [name, values[at]])), { npartitions });
  await written(frame, options, extension);
  const back = await readFiles(`${folder}/written.${extension}`, {}, extension === "csv" ? dd.readCsv : dd.readJson);
  assert.deepEqual([back.names, back.values], [names, values.map((column) => [...column])]);
}

test("what toCsv writes reads back the same, with no options", () => {
  const options = fc.record({
    sep: fc.constantFrom(",", ";", "\t", "|"),
    lineterminator: fc.constantFrom("\n", "\r\n"),
  });
  const property = fc.asyncProperty(tables(FLAT), fc.integer({ min: 1, max: 4 }), options, (table, parts, options) =>
    checkRoundTrip(table, parts, "csv", options),
  );
  return fc.assert(property, { seed: 4, numRuns: 200 });
});

test("what toJson writes reads back the same", () => {
  const property = fc.asyncProperty(tables([...FLAT, NESTED]), fc.integer({ min: 1, max: 4 }), (table, parts) =>
    checkRoundTrip(table, parts, "jsonl"),
  );
  return fc.assert(property, { seed: 5, numRuns: 120 });
});

test("large batches, long values and coded text", async () => {
  const words = Array.from({ length: 40_000 }, (_, n) =>
    n % 7 === 0 ? null : n === 30_001 ? '"'.repeat(2 ** 20) : `w${n % 5}`,
  );
  const frame = await dd.fromColumns({ words, odd: words.map((_, n) => n % 3 === 0) }).persist();
  for (const extension of ["csv", "jsonl"]) {
    await written(frame, { scheduler: "threads" }, extension);
    const back = await readFiles(`${folder}/written.${extension}`, {}, extension === "csv" ? dd.readCsv : dd.readJson);
    assert.deepEqual(back.values, [words, words.map((_, n) => n % 3 === 0)]);
  }
  const paths = await dd.readCsv(file("a\n1\n2\n"), { includePathColumn: true });
  assert.equal(await written(paths), `a,path\n1,${folder}/case.csv\n2,${folder}/case.csv\n`);
});

test("a formula is guarded, and other text is not", async () => {
  const formulas = ["=1+1", " =A1", "'=A1", "@SUM(A1)", "-2+cmd|' /C calc'!A0", "+HYPERLINK(A1)"];
  const others = ["=", "-5", "+49 (30) 123", "@ann hi", "- a note (b)", "'tis"];
  assert.deepEqual(await cellsOf([...formulas, ...others]), [...formulas.map((formula) => `"'${formula}"`), ...others]);
  assert.deepEqual(await cellsOf(["=1+1"], { escapeFormulas: false }), ["=1+1"]);
  assert.deepEqual((await readFiles(file(`"'=a"\n"'=b"\n`), { escapeFormulas: false })).values, [["'=b"]]);
});

test("options", async () => {
  const frame = dd
    .fromRecords([
      { k: "a", day: new Date("2024-01-31"), x: 1.5 },
      { k: "-", day: null, x: null },
    ])
    .setIndex("k");
  const short = frame.select(["x"]).filter(col("x").notna());
  for (const [table, options, expected] of [
    [frame, { sep: ";", decimal: ",", naRep: "-", dateFormat: "%d.%m.%Y" }, 'k;day;x\n"-";-;-\na;31.01.2024;1,5\n'],
    [frame, { columns: ["x"], index: false }, 'x\n""\n1.5\n'],
    [short, { header: false, lineterminator: "\r\n" }, "a,1.5\r\n"],
    [short, { header: ["y"], encoding: "utf-8-sig" }, "\ufeffk,y\na,1.5\n"],
    [short, { quoting: "all" }, '"k","x"\n"a","1.5"\n'],
    [short, { quoting: "nonnumeric" }, '"k","x"\n"a",1.5\n'],
    [short, { decimal: "," }, 'k,x\na,"1,5"\n'],
    [short.filter(col("x").lt(0)), {}, "k,x\n"],
  ]) {
    assert.equal(await written(table, options), expected);
  }
  assert.equal(await written(short, {}, "tsv"), "k\tx\na\t1.5\n");
  assert.equal(await written(short, { orient: "records", lines: true }, "jsonl"), '{"k":"a","x":1.5}\n');
  for (const [options, message] of [
    [{ na_rep: "" }, /naRep/],
    [{ naRep: "a,b" }, /separator/],
    [{ header: ["a", "b"] }, /2 names for 1/],
    [{ floatFormat: "%g" }, /floatFormat must be/],
    [{ columns: ["y"] }, /no column "y"/],
  ]) {
    await assert.rejects(written(short, options), message);
  }
});

test("rows are appended only under the same columns", async () => {
  const frame = dd.fromRecords([{ a: 1, b: 2 }]);
  const appending = { append: true, overwrite: undefined };
  await written(frame);
  assert.equal(await written(frame, appending), "a,b\n1,2\n1,2\n");
  await assert.rejects(written(frame.select(["b", "a"]), appending), /cannot append/);
  await assert.rejects(written(frame, { ...appending, sep: ";" }), /cannot append/);
  file('[{"a": 1}]', "written.jsonl");
  await assert.rejects(written(frame, appending, "jsonl"), /cannot append/);
});

test("appended rows are spelled as the old ones are", async () => {
  const frame = dd.fromRecords([{ k: "y", x: 2.125, day: new Date("2024-02-01") }]).astype({ day: "date" });
  const append = (old, options, rows = frame) => {
    file(old, "written.csv");
    return written(rows, { append: true, overwrite: undefined, ...options });
  };
  for (const [old, added, options] of [
    ["k;x;day\r\nx;1,5;31.01.2024\r\n", "y;2,125;01.02.2024\r\n"],
    [`k\tx\tday\n${"x\t1\t\n".repeat(90_000)}x\t1,5\t1/31/2024\n`, "y\t2,125\t02/01/2024\n"],
    ['"k","x","day"\nNA,1.5,2024-01-31\n', '"y",2.125,"2024-02-01"\n'],
    ["k;x;day\nx;1.234;1/2/2024\n", "y;2,125;01/02/2024\n", { decimal: ",", dateFormat: "%d/%m/%Y" }],
    ["Name;Preis;Tag\nx;1,5;\n", "y;2,125;2024-02-01\n", { header: false }],
    ["x;1,5;\n", "y;2,125;2024-02-01\n", { header: false }],
  ]) {
    assert.equal(await append(old, options), old + added);
  }
  for (const [old, message, options, rows] of [
    ["k;x;day\nx;1,5;\n", /"x" has the decimal mark ","/, { decimal: "." }],
    ["k;x;day\nx;1.234;\n", /"x" can be read two ways.*decimal/],
    ["k,x,day\nx,1,1/2/2024\n", /"%d\/%m\/%Y" or "%m\/%d\/%Y".*dateFormat/],
    ["k,x,day\nx,1,1/31/2024\n", /"%m\/%d\/%Y".*dateFormat/, { dateFormat: "%d/%m/%Y" }],
    ["k,x,day\nx,1,1/31/2024\n", /dateFormat/, {}, dd.fromRecords([{ k: "y", x: 1, day: new Date(1) }])],
    ["x,k,day\n1,x,\n", /Select the same columns/, { header: false }],
    [Buffer.from("k,x,day\né,1,\n", "latin1"), /not valid utf-8.*encoding/],
  ]) {
    await assert.rejects(append(old, options, rows), message);
    assert.deepEqual(readFileSync(`${folder}/written.csv`), Buffer.from(old));
  }
});

test("pandas, pyarrow and DuckDB read what is written", needsPackage("pandas", "pyarrow", "duckdb"), async () => {
  const columns = {
    text: ['a,"b"\r\nc', " 札 ", null, "01"],
    whole: [2 ** 53 - 1, -1, null, 0],
    float: [0.1 + 0.2, 1e-300, null, 3],
    flag: [true, false, null, true],
  };
  await written(dd.fromColumns(columns));
  await written(dd.fromColumns(columns), {}, "jsonl");
  const readings = askPython(`${import.meta.dirname}/peers.py`, `${folder}/written`);
  assert.deepEqual(readings, Array(6).fill(columns));
});
