import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, dd, lit, when } from "dask-ts";
import { check } from "../support/tables.ts";

const x = col("x");
const frameOf = (values) => dd.fromColumns({ x: values }, { npartitions: 2 });
const valuesOf = async (values, expr) =>
  (await frameOf(values).assign({ x: expr }).col("x").compute({ scheduler: "sync" })).toList();
const shown = (values, expr) => valuesOf(values, expr.astype("string"));

const words = (maxLength) =>
  fc.string({ unit: fc.constantFrom("a", "a", "a", "B", "\0", " ", "é", "😀"), maxLength, size: "max" });
const position = fc.integer({ min: -45, max: 45 });

test("the functions on bytes agree with those of strings, for plain and coded text", () =>
  check(
    fc.array(fc.option(words(40))),
    fc.oneof(words(2), words(20)),
    position,
    position,
    fc.boolean(),
    async (rest, part, from, to, isCoded) => {
      const texts = [part, `a${part}${part}`, ...rest];
      const { str } = isCoded ? x.astype("category") : x;
      const cases = [
        [str.len(), (text) => [...text].length],
        [str.upper(), (text) => text.toUpperCase()],
        [str.contains(part), (text) => text.includes(part)],
        [str.startswith(part), (text) => text.startsWith(part)],
        [str.endswith(part), (text) => text.endsWith(part)],
        [str.slice(from, to), (text) => [...text].slice(from, to).join("")],
        [str.strip(part), (text) => text.replace(new RegExp(`^[${part}]+|[${part}]+$`, "gu"), "")],
        [str.replace(`a${part}`, "-😀-"), (text) => text.replaceAll(`a${part}`, "-😀-")],
        [str.split(`${part}a`), (text) => text.split(`${part}a`)],
        [lit(part).add(str.lower()), (text) => part + text.toLowerCase()],
      ];
      const assigned = frameOf(texts).assign(Object.fromEntries(cases.map(([expr], at) => [`c${at}`, expr])));
      const columns = (await assigned.compute({ scheduler: "sync" })).toColumns();
      cases.forEach(([, of], at) =>
        assert.deepEqual(
          columns[`c${at}`],
          texts.map((text) => (text === null ? null : of(text))),
        ),
      );
    },
  ));

test("times are read and written as Date does it", () =>
  check(
    fc.array(fc.date({ min: new Date("0000-01-01"), max: new Date("9999-12-31"), noInvalidDate: true }), {
      minLength: 1,
    }),
    async (dates) => {
      const texts = dates.map((date) => date.toISOString());
      assert.deepEqual(await valuesOf(texts, dd.toDatetime(x)), dates);
      assert.deepEqual(await valuesOf(dates, x.dt.strftime("%FT%T.%f").str.slice(0, -3).add("Z")), texts);
      assert.deepEqual(
        await valuesOf(dates, x.dt.dayOfWeek()),
        dates.map((date) => (date.getUTCDay() + 6) % 7),
      );
    },
  ));

test("damaged text is read as the time that it spells, or not at all", async () => {
  const damage = fc.tuple(fc.nat(19), fc.nat(2), fc.constantFrom("", "0", "3", "9", "-", "x", "é"));
  const texts = fc
    .sample(damage, { seed: 1, numRuns: 2000 })
    .map(([at, cut, put]) => [..."2019-02-28 23:59:59"].toSpliced(at, cut, put).join(""));
  const unpadded = (text) => text?.replace(/(?<!\d)0+(?=\d)/g, "") ?? null;
  const format = "%Y-%m-%d %H:%M:%S";
  const read = await valuesOf(texts, dd.toDatetime(x, { format, errors: "coerce" }).dt.strftime(format));
  assert.ok(read.includes(null) && read.some(Boolean));
  read.forEach((time, at) => assert.ok(time === null || unpadded(time) === unpadded(texts[at].trim()), texts[at]));
});

test("toDatetime names what it cannot read, and loses no digit", async () => {
  await assert.rejects(valuesOf(["2019-02-30"], dd.toDatetime(x)), /"2019-02-30".*coerce/);
  await assert.rejects(valuesOf(["2019-01-01 00:00:00.000000001"], dd.toDatetime(x)), /"ns"/);
  await assert.rejects(valuesOf([1.5e15], dd.toDatetime(x, { unit: "s" })), /unit/);
  assert.deepEqual(await shown(["1969-12-31T23:59:59.999999999", ""], dd.toDatetime(x, { unit: "ns" })), [
    "1969-12-31 23:59:59.999999999",
    null,
  ]);
  assert.deepEqual(await shown([20190620], dd.toDatetime(x, { format: "%Y%m%d" })), ["2019-06-20 00:00:00"]);
  assert.deepEqual(await shown(["2019-06-20T02:00+05:30"], dd.toDatetime(x, { utc: true })), ["2019-06-19 20:30:00Z"]);
  const coded = frameOf(["2019-06-20", "no"]).astype("category").filter(x.ne("no"));
  assert.deepEqual((await dd.toDatetime(coded.col("x")).dt.day().compute()).toList(), [20]);
});

test("a zone's repeated and skipped hours are refused, or kept apart", async () => {
  const local = dd.toDatetime(x).dt.tzLocalize("America/New_York");
  await assert.rejects(valuesOf(["2019-11-03 01:30"], local), /01:30:00 occurs twice.*ambiguous/);
  await assert.rejects(valuesOf(["2019-03-10 02:30"], local), /never occurs.*nonexistent/);
  await assert.rejects(valuesOf(["2019-01-01"], local.gt("2019-11-03 01:30")), /occurs twice/);
  await assert.rejects(valuesOf(["2019-01-01"], local.gt(dd.toDatetime(x))), /tzLocalize/);
  await assert.rejects(valuesOf(["2019-01-01"], local.dt.tzConvert("Mars/Olympus")), /no time zone "Mars/);
  const converted = dd.toDatetime(x, { utc: true }).dt.tzConvert("America/New_York");
  const twice = ["2019-11-03 05:30", "2019-11-03 06:30"];
  assert.deepEqual(await shown(twice, converted.dt.floor("1h")), [
    "2019-11-03 01:00:00-04:00",
    "2019-11-03 01:00:00-05:00",
  ]);
  assert.deepEqual(await valuesOf(twice, converted.dt.strftime("%Z")), ["EDT", "EST"]);
});

test("dates and durations add, scale and compare", async () => {
  const day = x.astype("date");
  assert.deepEqual(await shown(["2020-02-28", null], day.add("2d")), ["2020-03-01", null]);
  assert.deepEqual(await shown(["2020-02-28"], day.sub("1h30min")), ["2020-02-27 22:30:00"]);
  assert.deepEqual(await shown(["2020-03-01"], day.sub("2020-02-28").mul(0.75)), ["1 days 12:00:00"]);
  assert.deepEqual(await shown(["2020-03-01", "2021-01-01"], when(day.dt.year().gt(2020), day)), [null, "2021-01-01"]);
  assert.deepEqual(await valuesOf(["2020-03-01", "2021-01-01", null], day.isin(["2021-01-01", null])), [
    false,
    true,
    true,
  ]);
  assert.deepEqual(await valuesOf(["90s", "-1.5h"], x.astype("duration").lt("1min")), [false, true]);
  await assert.rejects(valuesOf(["2020-03-01"], day.add(1)), /add is not defined for date and int64/);
  await assert.rejects(valuesOf(["1h"], x.astype("duration").gt(true)), /30min/);
});

test("decimals are exact, in 64 bits and beyond", async () => {
  for (const type of ["decimal[9, 2]", "decimal[38, 2]"]) {
    const price = x.astype(type);
    assert.deepEqual(await valuesOf(["0.10", "-0.2", null], price.add(0.2).eq(0.3)), [true, false, false]);
    assert.deepEqual(await shown(["0.10", "-0.2", null], price.mul(3).sub(0.005).fillna(1)), [
      "0.295",
      "-0.605",
      "1.000",
    ]);
    assert.deepEqual(await valuesOf(["0.10"], price.div(4)), [0.025]);
  }
  const wide = x.astype("decimal[38, 0]");
  assert.deepEqual(await shown(["9".repeat(37)], wide.add(1)), ["1" + "0".repeat(37)]);
  await assert.rejects(valuesOf(["9".repeat(38)], wide.add(1)), /does not fit/);
  await assert.rejects(valuesOf([0.125], x.astype("decimal[9, 2]")), /0\.125/);
});

test("lists and structs give their parts", async () => {
  const lists = [["a", "b"], [], null, [null, "c"]];
  assert.deepEqual(await valuesOf(lists, x.list.get(1)), ["b", null, null, "c"]);
  assert.deepEqual(await valuesOf(lists, x.list.len()), [2, 0, null, 2]);
  assert.deepEqual(await valuesOf(lists, x.list.contains("c")), [false, false, null, true]);
  assert.deepEqual(await valuesOf([{ a: { b: 1 } }, null], x.struct.field("a").struct.field("b")), [1, null]);
  await assert.rejects(valuesOf([{ name: 1 }], x.struct.field("nme")), /"nme".*"name"/);
  await assert.rejects(valuesOf([1], x.str.len()), /text.*int64/);
});

test("text is read as the numbers that it spells", () =>
  check(fc.array(fc.stringMatching(/^-?\d{1,9}(\.\d{0,9})?$/), { minLength: 1, maxLength: 4 }), async (texts) => {
    assert.deepEqual(await valuesOf([...texts, null], x.astype("float64")), [...texts.map(Number), null]);
    const wholes = texts.map((text) => text.split(".")[0]);
    assert.deepEqual(
      await valuesOf(wholes, x.astype("int64")),
      wholes.map((text) => Number(text) + 0),
    );
  }));

test("floats of any length, narrow integers and decimals are read from text exactly, or refused", async () => {
  const floats = fc.sample(fc.double({ noNaN: true }), { seed: 3, numRuns: 5000 });
  const texts = [...floats.map(String), "9007199254740993", " +.5E1 ", "1e-999"];
  assert.deepEqual(await valuesOf(texts, x.astype("float64")), texts.map(Number));
  assert.deepEqual(await valuesOf(["1.5", "nan"], x.astype("float64")), [1.5, null]);
  assert.deepEqual(await valuesOf(["-128", "1.2e2", null, "007"], x.astype("int8")), [-128, 120, null, 7]);
  assert.deepEqual(await shown(["-12.5", "1e-2", null], x.astype("decimal[4, 2]")), ["-12.50", "0.01", null]);
  assert.deepEqual(await shown([-12.5, 0.07, null], x.astype("decimal[20, 2]")), ["-12.50", "0.07", null]);
  await assert.rejects(valuesOf(["128"], x.astype("int8")), /128n? does not fit/);
  await assert.rejects(valuesOf([0.1 + 0.2], x.astype("decimal[4, 2]")), /0\.30000000000000004/);
  await assert.rejects(valuesOf(["100"], x.astype("decimal[4, 2]")), /100\.00 does not fit/);
  for (const text of ["", "-", "1,234", "1e", "1e999"])
    await assert.rejects(valuesOf([text, "-1", "2", "3"], x.astype("float64")), /cannot be read as float64/);
});

test("a long chain of functions that use their argument twice stays small", async () => {
  const clipped = Array.from({ length: 40 }).reduce((expr, _, at) => expr.clip(at, 100 - at), x);
  assert.deepEqual(await valuesOf([0, 50, 100, null], clipped), [39, 50, 61, null]);
});

test("integers are spelled in full", async () => {
  const values = [0, -7, 10, 99, 2n ** 63n - 1n, -(2n ** 63n)];
  assert.deepEqual(await shown(values, x), values.map(String));
});

test("case and padding agree with JavaScript's for every letter, and any text survives a column", async () => {
  const points = Array.from({ length: 0x20000 }, (_, point) => String.fromCodePoint(point));
  const letters = points
    .filter((text) => /\p{Cased}/u.test(text) && text !== "Σ")
    .map((text) => `${text}x ${text}東😀`);
  for (const texts of [letters, ["ΟΔΟΣ ΣΑΣ", "Σ"]]) {
    assert.deepEqual(
      await valuesOf(texts, x.str.lower()),
      texts.map((text) => text.toLowerCase()),
    );
    assert.deepEqual(
      await valuesOf(texts, x.str.upper()),
      texts.map((text) => text.toUpperCase()),
    );
  }
  assert.deepEqual(await valuesOf(["ßé ÉTÉ-ﬁn1a", "", null], x.str.title()), ["Ssé Été-Fin1A", "", null]);
  assert.deepEqual(await valuesOf(["éTÉ à", "東A"], x.str.capitalize()), ["Été à", "東a"]);
  assert.deepEqual(await valuesOf(["é", "long one"], x.str.pad(4, { side: "both", fillchar: "😀" })), [
    "😀é😀😀",
    "long one",
  ]);
  assert.deepEqual(await valuesOf(["-é", "", "+1234"], x.str.zfill(4)), ["-00é", "0000", "+1234"]);
  assert.deepEqual(await valuesOf(["éééé é", "", null], x.str.count("éé")), [2, 0, null]);
  const odd = ["a\ud83d", "\ude00\u07ff\u0800", "\ufeff\uffff\u{10ffff}", "\x7f\x80"];
  assert.deepEqual(
    await valuesOf([...odd, ...odd], x),
    [...odd, ...odd].map((text) => text.toWellFormed()),
  );
});

test("timestamps and decimals are spelled with every digit, and times round down to a Date", async () => {
  const times = ["1969-12-31 23:59:59.999999", "2020-02-29 01:02:03.500", "2020-02-29 01:02:03", null];
  assert.deepEqual(await shown(times, dd.toDatetime(x)), times);
  assert.deepEqual((await valuesOf(times.slice(0, 1), dd.toDatetime(x))).map(Number), [-1]);
  const zoned = dd.toDatetime(x, { unit: "ns", utc: true });
  assert.deepEqual(await shown(["2020-01-01 00:00:00.000000001"], zoned), ["2020-01-01 00:00:00.000000001Z"]);
  assert.deepEqual(await shown(["2020-01-01"], zoned.dt.tzConvert("Asia/Kolkata")), ["2020-01-01 05:30:00+05:30"]);
  const decimals = ["-0.005", "0.000", "123456789012345.678", null];
  assert.deepEqual(await shown(decimals, x.astype("decimal[18, 3]")), decimals);
  assert.deepEqual(await valuesOf(decimals, x.astype("decimal[18, 3]").isin([-0.005, 1e-9])), [
    true,
    false,
    false,
    false,
  ]);
});

test("a short computed series reduces as a long one does", () =>
  check(fc.array(fc.option(fc.oneof(fc.integer(), fc.maxSafeInteger(), fc.constant(0.5)))), async (values) => {
    const series = frameOf(values).col("x");
    const computed = await series.compute({ scheduler: "sync" });
    const names = [
      "count",
      "min",
      "max",
      ...(values.every((value) => Math.abs(value) < 2 ** 40) ? ["sum", "mean"] : []),
    ];
    for (const name of names) assert.equal(computed[name](), await series[name]().compute({ scheduler: "sync" }));
  }));
