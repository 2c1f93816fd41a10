// Values on their way into columns and out again, and the searches that rest on sorted ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as arrow from "apache-arrow";
import { compute, config, db, dd } from "dask-ts";
import fc from "fast-check";
import { countBits, filterBits, getBit, packBits, setPositions } from "../../kernel/compute/select/bits.ts";

config.set({ scheduler: "sync" });

const RUNS = { seed: 9, numRuns: 40 };
const unit = fc.constantFrom(
  "a",
  "ul",
  "o",
  "_",
  " ",
  ".",
  "\n",
  "é",
  "\u07ff",
  "\u0800",
  "倉",
  "\uffff",
  "😀",
  "\u2028",
  "K",
  "ſ",
);
const texts = (of = unit) =>
  fc.array(fc.option(fc.string({ unit: of, maxLength: 24 })), { minLength: 9, maxLength: 30 });
const seriesOf = (values) => dd.fromColumns({ values: [...values, ""] }).col("values");
const listOf = async (series) => (await series.compute()).toList().slice(0, -1);

test("text of any script comes back as it was, and half a surrogate pair as U+FFFD", async () => {
  const property = fc.asyncProperty(
    fc.oneof(texts(), texts(fc.constantFrom("a", "\ud83d", "\ude00"))),
    async (values) => {
      assert.deepEqual(
        await listOf(seriesOf(values)),
        values.map((text) => text && text.toWellFormed()),
      );
    },
  );
  await fc.assert(property, RUNS);
  const halves = Array.from({ length: 3000 }, (_, at) => (at % 2 ? "\ude00b" : "a\ud83d"));
  assert.deepEqual(
    await listOf(seriesOf(halves)),
    halves.map((text) => text.toWellFormed()),
  );
});

test("a pattern matches the same rows whether or not the text must be decoded", async () => {
  const patterns = [
    /[ao]ul/,
    /^a*$/,
    /\bo\b/,
    /\w\./,
    /k|s/i,
    /k|s/iu,
    /a.o/,
    /a[^a]o/,
    /^.$/u,
    /a\so/,
    /\W\W/,
    /\B/,
    /^a/m,
    /é/,
    /\xe9/,
    /(?<!^)(?!\w|$)/,
    /\\./,
  ];
  const property = fc.asyncProperty(texts(), async (values) => {
    const series = await seriesOf(values).compute();
    for (const pattern of patterns) {
      const expected = values.map((text) => (text === null ? null : pattern.test(text)));
      assert.deepEqual(series.str.contains(pattern).toList().slice(0, -1), expected, String(pattern));
    }
  });
  await fc.assert(property, { ...RUNS, numRuns: 20 });
});

test("records may differ in their keys, and inherited ones are no columns", async () => {
  const records = [{ a: 1, b: "x" }, { b: "y", a: 2 }, Object.create({ z: 1 }), { ["__proto__"]: true }, { b: "w" }];
  for (const frame of [
    dd.fromRecords(records),
    db
      .fromSequence(
        records.map((each) => ({ ...each })),
        { npartitions: 3 },
      )
      .toDataFrame(),
  ]) {
    assert.deepEqual(Object.entries((await frame.compute()).toColumns()), [
      ["a", [1, 2, null, null, null]],
      ["b", ["x", "y", null, null, "w"]],
      ["__proto__", [null, null, null, true, null]],
    ]);
  }
});

test("an Arrow table is cut into partitions whatever its batches", async () => {
  const part = (names) => new arrow.Table({ name: arrow.vectorFromArray(names, new arrow.Utf8()) });
  const parts = [["a", null, "b"], [], ["c"], ["d", "e", null, "f"]];
  const frame = dd.fromArrow(new arrow.Table(parts.flatMap((names) => part(names).batches)), { npartitions: 3 });
  assert.equal(await dd.fromArrow(part([])).len().compute(), 0);
  assert.deepEqual((await frame.col("name").compute()).toList(), parts.flat());
  assert.deepEqual((await frame.getPartition(1).col("name").compute()).toList(), ["b", "c", "d"]);
});

test("frames with unequal divisions join on their indexes as they would without any", async () => {
  const labels = fc.array(fc.integer({ min: -8, max: 8 }), { minLength: 1, maxLength: 20 });
  const side = fc.tuple(labels, fc.uniqueArray(fc.integer({ min: -7, max: 7 }), { maxLength: 3 }));
  const how = fc.constantFrom("inner", "left", "right", "outer");
  const property = fc.asyncProperty(side, side, how, async (left, right, how) => {
    const [a, b] = [left, right].map(([keys, inner], at) => {
      const divisions = [-8 - at, ...inner.toSorted((x, y) => x - y), 9 - at];
      return dd.fromColumns({ key: keys, [`v${at}`]: [...keys.keys()] }).setIndex("key", { divisions });
    });
    const [whole, other] = await Promise.all([a, b].map((frame) => frame.compute()));
    const expected = await dd.merge(whole, other, { leftIndex: true, rightIndex: true, how }).head(1000);
    assert.deepEqual((await a.join(b, { how }).head(1000)).toRecords(), expected.toRecords());
  });
  await fc.assert(property, RUNS);
});

test("windows within few groups, whose rows stay in place, give what one partition does", async () => {
  const rows = Array.from({ length: 9000 }, (_, at) => ({
    name: at % 7 === 0 ? null : at > 4000 && at % 5 === 0 ? "late" : `é${at % 2}`,
    flag: at % 3 === 0,
    value: at % 11 < 3 ? null : (at * 37) % 101,
  }));
  const [whole, cut] = [1, 9].map((npartitions) => {
    const groups = dd.fromRecords(rows, { npartitions }).groupby(["name", "flag"]).col("value");
    return [
      groups.cumsum(),
      groups.cummax(),
      groups.cumcount(),
      groups.shift(2),
      groups.ffill(),
      groups.ffill({ limit: 1 }),
      groups.rolling(3, { minPeriods: 1 }).median(),
    ];
  });
  const lists = async (series) => (await compute(series)).map((each) => each.toList());
  assert.deepEqual(await lists(cut), await lists(whole));
});

test("digits that are no whole number, and flags that are no booleans, are refused", () => {
  const frame = dd.fromColumns({ key: [1], x: [1.25] });
  for (const rounded of [frame, frame.col("x")]) assert.throws(() => rounded.round(1.5), /whole number/);
  const groups = frame.groupby("key").col("x");
  assert.throws(() => groups.rank({ ascending: "false" as never }), /true or false/);
  assert.throws(() => groups.cumcount({ ascending: 0 as never }), /true or false/);
});

test("set bits are counted, listed and used as a filter, whatever lies past the last row", () => {
  const property = fc.property(fc.array(fc.boolean(), { maxLength: 100, size: "max" }), (flags) => {
    const bits = packBits(Uint8Array.from([...flags, ...new Array(40).fill(true)], Number));
    const expected = [...flags.keys()].filter((row) => flags[row]);
    assert.deepEqual([...setPositions(bits, flags.length)], expected);
    assert.equal(countBits(bits, flags.length), expected.length);
    const others = flags.toReversed();
    const kept = filterBits(packBits(Uint8Array.from(others, Number)), bits, flags.length, new Uint8Array(13));
    assert.deepEqual(
      expected.map((_, at) => getBit(kept, at) === 1),
      expected.map((row) => others[row]),
    );
  });
  fc.assert(property, RUNS);
});
