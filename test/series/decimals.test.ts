import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, dd, when } from "dask-ts";
import { check } from "../support/tables.ts";

const SYNC = { scheduler: "sync" };
const [a, b] = [col("a"), col("b")];
const ten = (power) => 10n ** BigInt(power);
const size = (n) => (n < 0n ? -n : n);

function textOf(digits, scale) {
  if (digits === null) return null;
  const padded = String(size(digits)).padStart(scale + 1, "0");
  return (digits < 0n ? "-" : "") + (scale === 0 ? padded : `${padded.slice(0, -scale)}.${padded.slice(-scale)}`);
}

/** The first row only gives the columns their types. */
function frameOf(columns, dtypes, npartitions = 2) {
  const lists = Object.entries(columns).map(([name, list]) => [name, [name in dtypes ? "0" : 0, ...list]]);
  const row = lists[0][1].map((_, at) => at);
  return dd
    .fromColumns({ ...Object.fromEntries(lists), row }, { npartitions })
    .filter(col("row").gt(0))
    .astype(dtypes);
}

const listOf = async (series) => (await series.compute(SYNC)).toList();
const texts = (series) => listOf(series.astype("string"));
const of = (frame, expr) => texts(frame.assign({ out: expr }).col("out"));

/** Precision and scale on both sides of 18 digits, with small values and halves among the long ones. */
const decimals = fc.constantFrom([6, 2], [9, 0], [17, 3], [18, 4], [30, 6]).chain(([precision, scale]) => {
  const most = ten(precision) - 1n;
  const digits = fc.oneof(
    fc.bigInt(-most, most),
    fc.bigInt(-60n, 60n).map((n) => 5n * n),
  );
  const rows = fc.array(fc.option(digits), { minLength: 12, maxLength: 12 });
  return fc.record({ type: fc.constant(`decimal[${precision}, ${scale}]`), scale: fc.constant(scale), rows });
});
const textsOf = ({ rows, scale }) => rows.map((digits) => textOf(digits, scale));
const partitions = fc.integer({ min: 1, max: 15 });

test("decimals round by their digits, halves to the even neighbour", () =>
  check(
    decimals,
    fc.integer({ min: -40, max: 7 }).map((n) => (n < -35 ? n : n % 8)),
    async (x, places) => {
      const kept = Math.min(places, x.scale);
      const step = ten(x.scale - kept);
      const rounded = (digits) => {
        const below = (digits - (((digits % step) + step) % step)) / step;
        const excess = 2n * (digits - below * step) - step;
        return (excess > 0n || (excess === 0n && below % 2n !== 0n) ? below + 1n : below) * ten(Math.max(0, -kept));
      };
      const frame = frameOf({ a: textsOf(x) }, { a: x.type });
      const expected = x.rows.map((digits) => (digits === null ? null : textOf(rounded(digits), Math.max(kept, 0))));
      assert.deepEqual(await texts(frame.round(places).col("a")), expected);
    },
  ));

test("floordiv, mod, clip, fillna and when are exact between scales", () =>
  check(decimals, decimals, async (x, y) => {
    const scale = Math.max(x.scale, y.scale);
    const [left, right] = [x, y].map((side) => side.rows.map((n) => (n === null ? null : n * ten(scale - side.scale))));
    const frame = frameOf({ a: textsOf(x), b: textsOf(y) }, { a: x.type, b: y.type });
    const rest = (p, q) => ((p % q) + q) % q;
    const cases = [
      [a.mod(b), (p, q) => (p === null || !q ? null : rest(p, q))],
      [a.floordiv(b), (p, q) => (p === null || !q ? null : (p - rest(p, q)) / q), 0],
      [a.clip(b, null), (p, q) => (p !== null && q !== null && p < q ? q : p)],
      [a.fillna(b), (p, q) => p ?? q],
      [when(a.lt(0), a.abs()).otherwise(b), (p, q) => (p !== null && p < 0n ? -p : q)],
    ];
    for (const [expr, answer, places = scale] of cases) {
      const expected = left.map((p, row) => textOf(answer(p, right[row]), places));
      assert.deepEqual(await of(frame, expr), expected);
    }
  }));

/** Values of every length, so that results cross 64 bits, 128 bits and 38 digits. */
const anyDecimals = fc
  .tuple(fc.constantFrom([15, 2], [18, 0], [19, 1], [31, 4], [38, 0], [38, 18]), fc.integer({ min: 1, max: 127 }))
  .chain(([[precision, scale], bits]) => {
    const most = 2n ** BigInt(bits) < ten(precision) ? 2n ** BigInt(bits) : ten(precision) - 1n;
    const digits = fc.oneof(fc.bigInt(-most, most), fc.constantFrom(most, -most, 0n));
    const rows = fc.array(fc.option(digits), { minLength: 5, maxLength: 5 });
    return fc.record({ type: fc.constant(`decimal[${precision}, ${scale}]`), scale: fc.constant(scale), rows });
  });

test("arithmetic on decimals of any length is exact, or an error", () =>
  check(anyDecimals, anyDecimals, async (x, y) => {
    const scale = Math.max(x.scale, y.scale);
    const [f, g] = [x, y].map((side) => ten(scale - side.scale));
    const frame = frameOf({ a: textsOf(x), b: textsOf(y) }, { a: x.type, b: y.type });
    const paired = (answer) =>
      x.rows.map((p, row) => (p === null || y.rows[row] === null ? null : answer(p, y.rows[row])));
    const cases = [
      [a.add(b), paired((p, q) => p * f + q * g), scale],
      [a.neg().sub(b.abs()), paired((p, q) => -p * f - size(q) * g), scale],
      ...(x.scale + y.scale <= 24 ? [[a.mul(b), paired((p, q) => p * q), x.scale + y.scale]] : []),
    ];
    for (const [expr, digits, places] of cases) {
      if (digits.some((n) => n !== null && size(n) >= ten(38))) await assert.rejects(of(frame, expr), /does not fit/);
      else assert.deepEqual(await of(frame, expr), textsOf({ rows: digits, scale: places }));
    }
    const isLess = paired((p, q) => p * f < q * g).map(Boolean);
    assert.deepEqual(await listOf(frame.assign({ out: a.lt(b) }).col("out")), isLess);
    const floats = textsOf(x).map((text) => text && Number(text));
    assert.deepEqual(await listOf(frame.col("a").astype("float64")), floats);
  }));

test("sums of decimals are exact in few groups and in many", () =>
  check(anyDecimals, fc.constantFrom(1, 3, 200), fc.integer({ min: 1, max: 3 }), async (x, groups, npartitions) => {
    const rows = Array.from({ length: 600 }, (_, row) => x.rows[row % 5] && x.rows[row % 5] / 1000n);
    const frame = frameOf(
      { a: textsOf({ ...x, rows }), k: rows.map((_, at) => at % groups) },
      { a: x.type },
      npartitions,
    );
    const sums = Array.from({ length: groups }, () => 0n);
    rows.forEach((digits, at) => (sums[at % groups] += digits ?? 0n));
    assert.deepEqual(await texts(frame.groupby("k", { sort: true }).col("a").sum()), textsOf({ ...x, rows: sums }));
  }));

test("running sums, extremes and differences of decimals are exact, in groups too", () =>
  check(decimals, partitions, fc.constantFrom(1, 3), async (x, npartitions, groups) => {
    const frame = frameOf({ a: textsOf(x), k: x.rows.map((_, at) => at % groups) }, { a: x.type }, npartitions);
    const series = groups === 1 ? frame.col("a") : frame.groupby("k").col("a");
    const folds = { cumsum: (p, q) => p + q, cummin: (p, q) => (p < q ? p : q), cummax: (p, q) => (p > q ? p : q) };
    const upTo = (row) => x.rows.filter((n, at) => n !== null && at <= row && at % groups === row % groups);
    for (const [name, fold] of Object.entries(folds)) {
      const expected = x.rows.map((n, row) => (n === null ? null : textOf(upTo(row).reduce(fold), x.scale)));
      assert.deepEqual(await texts(series[name]()), expected);
    }
    const steps = x.rows.map((n, row) =>
      n === null || (x.rows[row - groups] ?? null) === null ? null : n - x.rows[row - groups],
    );
    assert.deepEqual(await texts(series.diff()), textsOf({ ...x, rows: steps }));
  }));

test("decimals are ranked, and group windows", async () => {
  const long = ["12345678901234567.02", "-1.00", "12345678901234567.01", "12345678901234567.02"];
  const frame = frameOf({ a: long }, { a: "decimal[20, 2]" });
  assert.deepEqual(await listOf(frame.assign({ k: 1 }).groupby("k").col("a").rank()), [3.5, 1, 2, 3.5]);
  assert.deepEqual(await listOf(frame.groupby("a").col("row").cumsum()), [1, 2, 3, 5]);
});

test("a mean of decimals divides their exact sum", async () => {
  const frame = frameOf(
    { a: ["12345678901234567.10", "0.20", "-12345678901234567.00", null, "0.00"] },
    { a: "decimal[20, 2]" },
  );
  assert.equal(await frame.col("a").mean().compute(SYNC), 0.075);
});

test("a running sum of more than 38 digits is an error", async () => {
  for (const sign of ["", "-"]) {
    const series = frameOf({ a: [sign + "9".repeat(38), `${sign}1`] }, { a: "decimal[38, 0]" }).col("a");
    await assert.rejects(listOf(series.cumsum()), /38 digits/);
  }
});

test("a product of wide decimals gives up places, but no digit", async () => {
  const wide = { a: "decimal[38, 18]", b: "decimal[38, 18]" };
  const sales = frameOf({ a: ["19.99", "123456789.123456789"], b: ["3", "-1000.000000001"] }, wide);
  assert.deepEqual(await of(sales, a.mul(b)), ["59.970000000000000000", "-123456789123.580245789123456789"]);
  const thirds = frameOf({ a: ["0.333333333333333333"], b: ["0.5"] }, wide);
  await assert.rejects(of(thirds, a.mul(b)), /0\.1666666666666666665.*Round/);
  assert.deepEqual(await of(thirds, a.round(6).mul(b.round(1))), ["0.1666665"]);
});

test("casts of decimals keep every digit, or fail", async () => {
  const frame = frameOf(
    { a: ["9007199254740993.0", "0.0"], b: ["9007199254740993.5", "1.0"] },
    { a: "decimal[20, 1]", b: "decimal[20, 1]" },
  );
  assert.deepEqual(await of(frame, a.astype("int64")), ["9007199254740993", "0"]);
  assert.deepEqual(await of(frame, a.astype("int64").astype("decimal[19, 2]")), ["9007199254740993.00", "0.00"]);
  assert.deepEqual(await of(frame, b.astype("bool").astype("decimal[2, 1]")), ["1.0", "1.0"]);
  await assert.rejects(of(frame, b.astype("int64")), /9007199254740993\.5/);
  await assert.rejects(of(frame, b.astype("decimal[20, 0]")), /9007199254740993\.5.*round\(0\)/);
  await assert.rejects(of(frame, a.astype("decimal[10, 1]")), /9007199254740993\.0 does not fit/);
});

const keyTypes = fc.constantFrom("int64", "int8", "decimal[5, 0]", "decimal[6, 2]", "decimal[38, 18]");
/** Quarters, as far as the type has them. */
const keys = fc
  .tuple(keyTypes, fc.uniqueArray(fc.integer({ min: -12, max: 12 }), { maxLength: 10 }), partitions)
  .map(([type, all, npartitions]) => {
    const rows = all.map((n) => (/, [12]/.test(type) ? n / 4 : n));
    return {
      rows,
      frame: (name) => frameOf({ k: rows.map(String), [name]: rows }, { k: type }, npartitions).drop("row"),
    };
  });

test("decimal keys match integers and other scales by value", () =>
  check(keys, keys, async (x, y) => {
    const [left, right] = [x.frame("a"), y.frame("b")];
    const ascending = (list) => list.toSorted((p, q) => p - q);
    const all = ascending([...new Set([...x.rows, ...y.rows])]);
    const expected = all.map((k) => ({ k, a: x.rows.includes(k) ? k : null, b: y.rows.includes(k) ? k : null }));
    const records = async (frame) => (await frame.sortValues("k").compute(SYNC)).toRecords();
    assert.deepEqual(await records(left.merge(right, { on: "k", how: "outer" })), expected);
    const [first, second] = [left, right].map((frame) => frame.setIndex("k"));
    assert.deepEqual(await records(first.join(second, { how: "outer" }).resetIndex()), expected);
    const sums = await listOf(first.col("a").add(second.col("b")).dropna());
    assert.deepEqual(ascending(sums), ascending(x.rows.filter((k) => y.rows.includes(k)).map((k) => 2 * k)));
    assert.deepEqual(await listOf(dd.concat([left, right]).col("k")), [...x.rows, ...y.rows]);
    const isIn = await listOf(left.col("k").isin(await listOf(right.col("k"))));
    assert.deepEqual(
      isIn,
      x.rows.map((k) => y.rows.includes(k)),
    );
  }));

test("mergeAsof finds the nearest decimal key", () =>
  check(
    keys,
    keys,
    fc.constantFrom("backward", "forward", "nearest"),
    fc.boolean(),
    fc.constantFrom(0.3, 1, undefined),
    async (x, y, direction, allowExactMatches, tolerance) => {
      const isAllowed = (gap) =>
        (gap === 0 ? allowExactMatches : direction !== (gap < 0 ? "forward" : "backward")) &&
        Math.abs(gap) <= (tolerance ?? Infinity);
      const nearest = (k) =>
        y.rows.filter((key) => isAllowed(key - k)).sort((p, q) => Math.abs(p - k) - Math.abs(q - k) || p - q)[0] ??
        null;
      const merged = dd.mergeAsof(x.frame("a"), y.frame("b"), { on: "k", direction, allowExactMatches, tolerance });
      assert.deepEqual(await listOf(merged.col("b")), x.rows.map(nearest));
    },
  ));

test("a long decimal is compared with a float by its digits", async () => {
  const texts = ["0.1", "0.10000000000000000001", "9007199254740993", "9007199254740992", null, "-2"];
  const df = dd
    .fromColumns({ d: texts, f: [0.1, 0.1, 2 ** 53, 2 ** 53, 1, Infinity] })
    .astype({ d: "decimal[38, 20]" });
  const answers = df.assign({ same: col("d").eq(col("f")), less: col("f").lt(col("d")) });
  const result = await answers.dropna().compute();
  assert.deepEqual(result.col("same").toList(), [true, false, false, true, false]);
  assert.deepEqual(result.col("less").toList(), [false, true, true, false, false]);
});
