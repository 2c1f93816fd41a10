import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { read, readColumn } from "./read.ts";

const at = (time) => new Date(time);
const list = (item) => fc.array(item, { minLength: 500, maxLength: 500 });
const narrow = (value) => (Number.isSafeInteger(Number(value)) ? Number(value) : value);

async function expect(cells, options, type, values = cells) {
  const column = await readColumn(cells, options);
  assert.deepEqual([column.type, column.values], [type, values]);
  return column.notes;
}

test("integers of every length are exact", () => {
  const integer = fc.tuple(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n), fc.bigInt(0n, 63n)).map(([n, by]) => n >> by);
  const property = fc.asyncProperty(
    list(integer),
    async (all) => void (await expect(all, {}, "int64", all.map(narrow))),
  );
  return fc.assert(property, { seed: 1, numRuns: 20 });
});

test("floats are rounded as JavaScript rounds them", () => {
  const digits = (maxLength) =>
    fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength, size: "max" });
  const numeral = fc.oneof(
    fc.double({ noNaN: true }).map((value) => value.toExponential()),
    fc.tuple(fc.integer(), digits(8)).map(([whole, fraction]) => `${whole}.${fraction}`),
    fc.tuple(fc.nat(999), digits(25)).map(([whole, fraction]) => `${whole}.${fraction}`),
    fc.tuple(digits(22), fc.integer({ min: -322, max: 308 })).map(([fraction, power]) => `0.1${fraction}e${power}`),
    // These lie halfway between two floats, or next to it.
    fc.tuple(fc.bigInt(2n ** 53n, 2n ** 55n), fc.constantFrom("0", "000000001")).map((parts) => `${parts.join(".")}e0`),
    fc.integer().map(String),
  );
  const property = fc.asyncProperty(
    list(numeral),
    async (all) => void (await expect(all, {}, "float64", all.map(Number))),
  );
  return fc.assert(property, { seed: 2, numRuns: 100 });
});

test("dates and timestamps agree with Date", () => {
  const date = fc.date({ min: at("0001-01-01"), max: at("9999-12-31"), noInvalidDate: true });
  const property = fc.asyncProperty(list(date), async (dates) => {
    const texts = dates.map((date) => date.toISOString());
    const days = texts.map((text) => text.slice(0, 10));
    await expect(texts, {}, "timestamp", dates);
    await expect(days, {}, "date", days.map(at));
  });
  return fc.assert(property, { seed: 3, numRuns: 10 });
});

test("short numerals of every form are read as the careful parser reads them", () => {
  const cell = fc.oneof(
    { weight: 12, arbitrary: fc.stringMatching(/^-?[1-9]\d{0,8}$/) },
    fc.stringMatching(/^-?\d{0,17}(\.\d{0,9})?$/, { size: "medium" }),
    fc.stringMatching(/^[-0.1:/]{1,4}$/),
  );
  const property = fc.asyncProperty(fc.array(cell, { minLength: 1, maxLength: 6 }), async (cells) => {
    // A missing-value word that is a number turns the quick parsers off.
    const [quick, careful] = [await readColumn(cells), await readColumn(cells, { naValues: "77777777777777777777" })];
    assert.deepEqual([quick.type, quick.values], [careful.type, careful.values]);
  });
  return fc.assert(property, { seed: 4, numRuns: 300 });
});

test("ISO times, sound or not, are read as the careful parser reads them", () => {
  const time =
    /^(19|20|00)\d0-(02|12|13)-(00|19|29|31)([ T](09|23|24):[056]9:[056]0(\.\d{0,10})?(Z|[+-](01|24):[36]0)?)?$/;
  const property = fc.asyncProperty(fc.stringMatching(time), async (cell) => {
    const [quick, careful] = [await readColumn([cell]), await readColumn([`${cell} `])];
    assert.equal(quick.type, careful.type);
    if (quick.type !== "string") assert.deepEqual(quick.values, careful.values);
  });
  const examples = ["2000-02-29T23:59:59.123456789-01:30", "1900-02-29", "2020-01-01 00:00:00.12345678"];
  return fc.assert(property, { seed: 5, numRuns: 300, examples: examples.map((cell) => [cell]) });
});

const DAY = at("2024-01-31");

for (const [name, cells, options, type, values] of [
  ["spaces, signs and quotes", [" 1", "+2 ", '"3"', '" -4 "'], {}, "int64", [1, 2, 3, -4]],
  [
    "other signs",
    ["−1.5", "2.5-", "−9007199254740993.0e0", "4.9e-324-"],
    {},
    "float64",
    [-1.5, -2.5, -(2 ** 53), -5e-324],
  ],
  ["open ranges", ["1990-", "5"], {}, "string"],
  ["amounts of no stated type", ["$1.5", "(2.5)"], {}, "string"],
  [
    "amounts",
    ["$1.5", "(2.5)", "-£3", "$-4", "5 €", '"($1,234.5)"', "7-"],
    { dtypes: { v: "float64" } },
    "float64",
    [1.5, -2.5, -3, -4, 5, -1234.5, -7],
  ],
  ["missing words", ["1", "", "NA", '""', " null ", "#N/A"], {}, "int64", [1, null, null, null, null, null]],
  ["nothing but missing values", ["", '""', "NaN"], {}, "null", [null, null, null]],
  ["empty text", ["a", '""', "", "None", "Nine"], {}, "string", ["a", "", null, "None", "Nine"]],
  ["a number as a missing word", ["-999", "5", "-"], { naValues: [-999, "-"] }, "int64", [null, 5, null]],
  ["that number among floats", ["-999.0", "0.5"], { naValues: -999 }, "float64", [null, 0.5]],
  [
    "that number in any spelling",
    ["-999.00", "-9.99e2", "999", "5"],
    { naValues: "-999" },
    "int64",
    [null, null, 999, 5],
  ],
  [
    "a fraction in any spelling",
    ["-99,90", "0,000", "9,99"],
    { sep: ";", naValues: ["-99,9", 0] },
    "float64",
    [null, null, 9.99],
  ],
  ["a code with a leading zero", ["7", "007"], { naValues: "007" }, "int64", [7, null]],
  ["telephone numbers", ["+493055501234", "5"], {}, "string"],
  ["declared telephone numbers", ["+493055501234"], { dtypes: { v: "int64" } }, "int64", [493055501234]],
  ["ids with an E", ["12E34", "77001"], {}, "string"],
  ["ids with an early E", ["1E234", "77001"], {}, "string"],
  [
    "exponents as programs write them",
    ["1e34", "1.2E35", "12E+34", "12e-3"],
    {},
    "float64",
    [1e34, 1.2e35, 12e34, 0.012],
  ],
  ["a number too large for a float", ["1.5e+400", "1"], {}, "string"],
  ["a number too small for a float", ["1.5e-400", "1"], {}, "string"],
  ["cents that a float would lose", ["1234567890123456.78"], {}, "string"],
  ["units that a float would lose", ["9007199254740993.0"], {}, "string"],
  ["large floats", ["9007199254740994.0", "70368744177664.02"], {}, "float64", [2 ** 53 + 2, 70368744177664.02]],
  ["a 12-hour clock", ["1/31/2024 1:05 PM", "1/31/2024 12:00:00 AM"], {}, "timestamp", [at("2024-01-31T13:05Z"), DAY]],
  ["NA as text", ["NA", "DE"], { keepDefaultNa: false }, "string"],
  ["booleans", ["true", "FALSE", "", "True"], {}, "bool", [true, false, null, true]],
  ["short floats", [".5", "5.", "-0.0", "1E3", "-Inf"], {}, "float64", [0.5, 5, -0, 1000, -Infinity]],
  ["leading zeros", ["10", "007"], {}, "string"],
  ["leading zeros among floats", ["1.5", "01.5"], {}, "string"],
  ["near numbers", ["1", "-", ".", "1e", "1.2.3"], {}, "string"],
  ["unsigned integers", ["18446744073709551615", "1"], {}, "uint64", [2n ** 64n - 1n, 1]],
  ["integers past 64 bits", ["18446744073709551616", "1"], {}, "string"],
  ["a long integer among floats", ["0.5", "9007199254740993"], {}, "string"],
  ["thousands", ['"1,234"', '"12,34,567"', "5"], {}, "int64", [1234, 1234567, 5]],
  ["decimal commas", ["1,5", "1.234,25", "2"], { sep: ";" }, "float64", [1.5, 1234.25, 2]],
  ["no-break spaces", ["1\u00a0234,5", "2\u202f000"], { sep: ";" }, "float64", [1234.5, 2000]],
  ["a stated decimal mark", ["1,234"], { sep: ";", decimal: "," }, "float64", [1.234]],
  ["a stated thousands mark", ["1'234.5"], { thousands: "'" }, "float64", [1234.5]],
  ["three decimals among commas", ["1.234"], {}, "float64", [1.234]],
  ["addresses", ["192.168.100.200"], {}, "string"],
  ["day first", ["31/01/2024", "1/2/2024"], {}, "date", [DAY, at("2024-02-01")]],
  ["month first", ["1/31/2024", "1/2/2024"], {}, "date", [DAY, at("2024-01-02")]],
  ["month names", ["31 Jan 2024", "31 JANUARY 2024"], {}, "date", [DAY, DAY]],
  ["a stated format", ["20240131"], { dateFormat: "%Y%m%d" }, "date", [DAY]],
  ["a stated clock", ["31.1.24 1:05 PM"], { dateFormat: "%d.%m.%y %I:%M %p" }, "timestamp", [at("2024-01-31T13:05Z")]],
  ["a day that does not exist", ["2023-02-29"], {}, "string"],
  ["dates among times", ["2024-01-31", "2024-01-31 10:30"], {}, "timestamp", [DAY, at("2024-01-31T10:30Z")]],
  ["zones", ["2024-01-31T05:30:00+05:30", "2024-01-30 23:00-01"], {}, "timestamp", [DAY, DAY]],
  ["times with and without a zone", ["2024-01-31T00:00Z", "2024-01-31T00:00"], {}, "string"],
  ["declared small integers", ["007", "-128", "12.0", ""], { dtypes: { v: "int8" } }, "int8", [7, -128, 12, null]],
  ["declared float32", ["0.1", "2"], { dtypes: { v: "float32" } }, "float32", [Math.fround(0.1), 2]],
  ["declared booleans", ["1", "false"], { dtypes: { v: "bool" } }, "bool", [true, false]],
  ["declared text", ["1.50"], { dtypes: { v: "string" } }, "string"],
]) {
  test(name, async () => void (await expect(cells, options, type, values)));
}

test("nanoseconds", async () => {
  const { values } = await readColumn(["2024-01-31T00:00:00.000000001"], {});
  assert.equal(JSON.stringify(values), '["2024-01-31T00:00:00.000000001Z"]');
});

test("an ambiguous column stays text, and the message names the option", async () => {
  assert.match(await expect(["01/02/2024"], {}, "string"), /"v" is text.*dateFormat/);
  assert.match(await expect(['"1,234"'], {}, "string", ["1,234"]), /decimal or thousands/);
  assert.match(await expect(["1.234", "5"], { sep: ";" }, "string"), /decimal or thousands/);
  assert.match(await expect(["1", "2", "#DIV/0!"], {}, "string"), /"#DIV\/0!".*naValues/);
  await assert.rejects(readColumn(["01/02/2024"], { dtypes: { v: "date" } }), /dateFormat/);
});

test("a value that does not fit a declared type is named", async () => {
  await assert.rejects(
    readColumn(["1", "128"], { dtypes: { v: "int8" } }),
    /line 3: "128" in the column "v" is no int8/,
  );
  await assert.rejects(readColumn(["1e39"], { dtypes: { v: "float32" } }), /"1e39" .* is no float32/);
  await assert.rejects(readColumn(["1.000", "1.234"], { dtypes: { v: "int64" } }), /decimal or thousands/);
  const late = [...Array(100_000).fill("1,5"), "x"];
  const options = { sep: ";", dtypes: { v: "float64" }, blocksize: 100_000 };
  await assert.rejects(readColumn(late, options), /line 100002: "x"/);
});

test("the type does not depend on where a value stands", async () => {
  for (const [usual, odd, type, value] of [
    ["1", "1.5", "float64", 1],
    ["1", "007", "string", "1"],
    ["", "a", "string", null],
    ["true", "2", "string", "true"],
    ["01/02/2024", "13/02/2024", "date", at("2024-02-01")],
    ["1.234", '"1.234,5"', "string", "1.234"],
    ["1.234", '"1,5"', "string", "1.234"],
    ["2", '"1.234,5"', "float64", 2],
    ["NA", "DE", "string", "NA"],
    ["12", "+493055501234", "string", "12"],
    ["2024-01-31", "2024-01-31 10:00", "timestamp", DAY],
  ]) {
    const many = Array(300_000 / 10).fill(usual);
    const padded = (cells) => `v,pad\n${cells.map((cell) => `${cell},xxxxxxxx\n`).join("")}`;
    for (const cells of [
      [...many, odd],
      [odd, ...many],
    ]) {
      const { types, values } = await read(padded(cells), { blocksize: 100_000, columns: ["v"] });
      assert.deepEqual([types[0], values[0][1]], [type, value]);
    }
  }
});
