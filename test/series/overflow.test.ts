import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, dd, when } from "dask-ts";
import { check } from "../support/tables.ts";

const SYNC = { scheduler: "sync" };
const TYPES = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"];
const [a, b] = [col("a"), col("b")];
const [LEAST, GREATEST, LONG] = [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 53n + 1n];

function rangeOf(type) {
  const values = 1n << BigInt(/\d+/.exec(type)[0]);
  return type.startsWith("u") ? [0n, values - 1n] : [-values / 2n, values / 2n - 1n];
}

const fits = (value, type) => value === null || (value >= rangeOf(type)[0] && value <= rangeOf(type)[1]);

/** Values near powers of two, which is where arithmetic wraps. */
const integers = (type) =>
  fc
    .tuple(fc.constantFrom(0n, 1n, 7n, 8n, 15n, 31n, 32n, 53n, 62n, 63n, 64n), fc.bigInt(-2n, 2n), fc.boolean())
    .map(([bits, off, isNegative]) => (isNegative ? -(1n << bits) : 1n << bits) + off)
    .filter((value) => fits(value, type));

const typed = (...lengths) =>
  fc.constantFrom(...TYPES, "int64", "int64", "uint64").chain((type) => {
    const [minLength, maxLength] = lengths;
    return fc.tuple(fc.constant(type), fc.array(fc.option(integers(type), { freq: 8 }), { minLength, maxLength }));
  });

function frameOf(columns, npartitions = 2) {
  const entries = Object.entries(columns);
  const texts = entries.map(([name, [, values]]) => [name, values.map((value) => value?.toString() ?? null)]);
  return dd
    .fromColumns(Object.fromEntries(texts), { npartitions })
    .astype(Object.fromEntries(entries.map(([name, [type]]) => [name, type])));
}

const listOf = async (series) => (await series.compute(SYNC)).toList();
const valuesOf = (frame, expr) => listOf(frame.assign({ r: expr }).col("r"));
const asBigInts = (values) => values.map((value) => (value === null ? null : BigInt(value)));

/** The series has exactly these values if its type holds them all, and is otherwise an error. */
async function exactOrRefused(series, expected, mayRefuse = false) {
  if (!expected.every((value) => fits(value, series.dtype))) return assert.rejects(listOf(series), /does not fit/);
  const got = await listOf(series).catch((error) => (mayRefuse ? expected : Promise.reject(error)));
  assert.deepEqual(asBigInts(got), expected);
}

const modulo = (x, y) => ((x % y) + y) % y;
const OPERATORS = {
  add: (x, y) => x + y,
  sub: (x, y) => x - y,
  mul: (x, y) => x * y,
  floordiv: (x, y) => (y === 0n ? null : (x - modulo(x, y)) / y),
  mod: (x, y) => (y === 0n ? null : modulo(x, y)),
};

test("arithmetic on integers of any two types is exact or an error", () =>
  check(typed(2, 2), typed(2, 2), fc.integer({ min: 0, max: 65 }), async (left, right, power) => {
    const df = await frameOf({ a: left, b: right }).persist(SYNC);
    const expect = (expr, compute, mayRefuse) =>
      exactOrRefused(
        df.assign({ r: expr }).col("r"),
        left[1].map((x, row) => (x === null ? null : compute(x, right[1][row]))),
        mayRefuse,
      );
    const literal = right[1][0] ?? 3n;
    for (const [name, compute] of Object.entries(OPERATORS)) {
      const divides = name === "floordiv" || name === "mod";
      const isMixed = [...left[1], ...right[1]].some((value) => !fits(value, "int64"));
      await expect(a[name](b), (x, y) => (y === null ? null : compute(x, y)), divides && isMixed);
      await expect(a[name](literal), (x) => compute(x, literal), divides && isMixed);
    }
    await expect(a.neg(), (x) => -x);
    await expect(a.abs(), (x) => (x < 0n ? -x : x));
    for (const exponent of [2, 3, power]) await expect(a.pow(exponent), (x) => x ** BigInt(exponent));
    await expect(a.diff(), (x) => (left[1][0] === null || x !== left[1][1] ? null : x - left[1][0])).catch((error) => {
      if (left[1][0] !== left[1][1]) throw error;
    });
    for (const places of [1, 18, 19, 20]) {
      const unit = 10n ** BigInt(places);
      const floor = (x) => x - modulo(x, unit);
      const goesUp = (x) => 2n * modulo(x, unit) + modulo(floor(x) / unit, 2n) > unit;
      await expect(a.round(-places), (x) => floor(x) + (goesUp(x) ? unit : 0n));
    }
    for (const type of TYPES) await expect(a.astype(type), (x) => x);
  }));

test("narrow integers widen, and an error shows the values", async () => {
  const df = dd.fromColumns({ a: Uint8Array.of(3, 200), b: Uint8Array.of(5, 200) });
  assert.deepEqual(await valuesOf(df, a.sub(b)), [-2, 0]);
  assert.deepEqual(await valuesOf(df, a.mul(b).add(1000)), [1015, 41_000]);
  assert.deepEqual(await valuesOf(df, a.gt(0).add(b.gt(0))), [2, 2]);
  assert.deepEqual(await valuesOf(df, when(a.gt(5), a).otherwise(-300)), [-300, 200]);
  await assert.rejects(valuesOf(dd.fromColumns({ a: [1, 4e9] }), a.pow(2)), /4000000000 \*\* 2 does not fit in int64/);
  assert.throws(() => df.assign({ r: a.add(10n ** 20n) }), /does not fit/);
});

test("sums and products do not depend on the partitions", () =>
  check(typed(1, 12), fc.integer({ min: 1, max: 12 }), async ([type, values], npartitions) => {
    const keys = values.map((_, row) => BigInt(row % 2));
    const df = await frameOf({ a: [type, values], k: ["int64", keys] }, npartitions).persist(SYNC);
    const wide = type.startsWith("u") ? "uint64" : "int64";
    const folded = (fold, start, rows) =>
      rows.reduce((total, value) => (value === null ? total : fold(total, value)), start);
    const ofKey = (key, end = values.length) => values.slice(0, end).filter((_, row) => keys[row] === key);
    for (const [name, fold, start] of [
      ["sum", OPERATORS.add, 0n],
      ["prod", OPERATORS.mul, 1n],
    ]) {
      const [total, got] = [folded(fold, start, values), df.col("a")[name]().compute(SYNC)];
      if (fits(total, wide)) assert.equal(BigInt(await got), total);
      else await assert.rejects(got, /does not fit/);
      const groups = df.groupby("k").col("a");
      await exactOrRefused(
        groups[name](),
        [...new Set(keys)].map((key) => folded(fold, start, ofKey(key))),
      );
      const running = (rowsUpTo) =>
        values.map((value, row) => (value === null ? null : folded(fold, start, rowsUpTo(row))));
      const [all, last] = [running((row) => values.slice(0, row + 1)), df.col("a")[`cum${name}`]()];
      await exactOrRefused(last, all);
      await exactOrRefused(
        groups[`cum${name}`](),
        running((row) => ofKey(keys[row], row + 1)),
      );
      const rows = (await df.getPartition(df.npartitions - 1).compute(SYNC)).numRows;
      await exactOrRefused(last.getPartition(df.npartitions - 1), all.slice(all.length - rows));
    }
    const count = values.filter((value) => value !== null).length;
    assert.equal(
      await df.col("a").mean().compute(SYNC),
      count ? Number(folded(OPERATORS.add, 0n, values)) / count : null,
    );
  }));

test("long sums carry across spans, pivots and bins", async () => {
  const n = 150_001;
  const df = dd.fromColumns(
    { a: BigInt64Array.from({ length: n }, (_, row) => (row < 75_000 ? GREATEST : row < n - 1 ? -GREATEST : 7n)) },
    { npartitions: 3 },
  );
  assert.equal(await df.col("a").sum().compute(), 7);
  assert.deepEqual((await df.assign({ k: 1 }).groupby("k").col("a").sum().compute()).toList(), [7]);
  const twice = dd.fromColumns({
    a: [GREATEST, GREATEST],
    k: ["x", "x"],
    c: ["y", "y"],
    t: [new Date(0), new Date(1)],
  });
  await assert.rejects(
    twice.pivotTable({ index: "k", columns: "c", values: "a", aggfunc: "sum" }).compute(SYNC),
    /does not fit/,
  );
  await assert.rejects(twice.resample("1d", { on: "t" }).col("a").sum().compute(SYNC), /does not fit/);
});

test("rolling integers are exact or refused", async () => {
  const df = dd.fromColumns(
    { a: [2n ** 53n - 9n, -5n, null, 2n ** 52n, 2n ** 52n + 1n], b: [1n, LONG, 1n, 1n, 1n] },
    { npartitions: 3 },
  );
  assert.deepEqual(await valuesOf(df.iloc({ rows: ":4" }), a.rolling(2).sum()), [null, 2 ** 53 - 14, null, null]);
  for (const expr of [a.rolling(2).sum(), b.rolling(2).sum(), b.rolling(2).max()])
    await assert.rejects(valuesOf(df, expr), /does not fit exactly/);
});

test("floats and text that are out of range are not converted", async () => {
  const cast = (values, type) => valuesOf(dd.fromColumns({ a: values }), a.astype(type));
  assert.deepEqual(await cast([-128.9, 127.9, null], "int8"), [-128, 127, null]);
  assert.deepEqual(await cast([-0.5, 2 ** 63], "uint64"), [0, 2n ** 63n]);
  assert.deepEqual(await cast([0.5, Infinity], "float32"), [0.5, Infinity]);
  for (const [value, type] of [
    [128.5, "int8"],
    [-1.5, "uint8"],
    [2 ** 63, "int64"],
    [Infinity, "int64"],
    [1e39, "float32"],
    ["1e39", "float32"],
    ["1e999", "float64"],
    ["300", "uint8"],
    ["9223372036854775808", "int64"],
  ])
    await assert.rejects(cast([value], type), /does not fit|cannot be read/);
  await assert.rejects(
    listOf(
      dd
        .fromColumns({ a: [1e39] })
        .col("a")
        .map((value) => value, { dtype: "float32" }),
    ),
    /does not fit/,
  );
});

test("long integers beside floats keep their digits, or are refused", async () => {
  const df = dd.fromColumns({
    a: [LONG, LONG - 1n, null, GREATEST],
    b: Float64Array.of(2 ** 53, 2 ** 53, 0.5, 2 ** 63),
  });
  assert.deepEqual(await valuesOf(df, a.eq(b)), [false, true, false, false]);
  assert.deepEqual(await valuesOf(df, a.ne(b)), [true, false, true, true]);
  assert.deepEqual(await valuesOf(df, b.lt(a)), [true, false, false, false]);
  assert.deepEqual(await valuesOf(df, b.ge(LONG)), [false, false, false, true]);
  assert.deepEqual(await valuesOf(df, b.isin([LONG, 0.5])), [false, false, true, false]);
  assert.deepEqual(await valuesOf(df, when(a.lt(LONG), a).otherwise(0.5)), [0.5, 2 ** 53, 0.5, 0.5]);
  assert.deepEqual(await valuesOf(df, b.fillna(a)), [2 ** 53, 2 ** 53, 0.5, 2 ** 63]);
  assert.deepEqual(await valuesOf(dd.fromColumns({ a: Float32Array.of(NaN) }), a.fillna(2 ** 24 + 1)), [2 ** 24 + 1]);
  const [ids, floats] = [df.select(["a"]).dropna(), df.select(["b"]).rename({ b: "a" })];
  for (const lazy of [
    df.assign({ r: a.fillna(0.5) }),
    df.assign({ r: a.clip(0.5) }),
    df.assign({ r: when(b.gt(1), a).otherwise(b) }),
    df.melt(),
    df.toDaskArray(),
    dd.concat([ids, floats]),
    ids.merge(floats, { on: "a", how: "outer" }),
  ])
    await assert.rejects(lazy.compute(SYNC), /9007199254740993 does not fit exactly/);
});

test("times that a unit cannot count are compared rightly, and never stored wrongly", async () => {
  const fine = (text) => dd.toDatetime(col(text), { unit: "ns" });
  const df = dd
    .fromColumns({
      a: [new Date("9999-12-31"), new Date("1000-01-01"), new Date(0)],
      s: ["2262-04-11 23:00", null, "1970-01-01"],
    })
    .assign({ b: fine("s") });
  assert.deepEqual(await valuesOf(df, a.gt(b)), [true, false, false]);
  assert.deepEqual(await valuesOf(df, b.ge(a)), [false, false, true]);
  assert.deepEqual(await valuesOf(df, b.lt("9999-01-01")), [true, false, true]);
  assert.deepEqual(await valuesOf(df, b.isin(["9999-01-01", "1970-01-01"])), [false, false, true]);
  assert.deepEqual(await valuesOf(df, a.ne("1970-01-01 00:00:00.0000005")), [true, true, true]);
  assert.deepEqual(await valuesOf(df, when(a.dt.year().eq(1970), a).otherwise(b).dt.year()), [2262, null, 1970]);
  const tokyo = b.dt.tzLocalize("UTC").dt.tzConvert("Asia/Tokyo");
  assert.deepEqual(await valuesOf(df, tokyo.dt.strftime("%F %H")), ["2262-04-12 08", null, "1970-01-01 09"]);
  assert.deepEqual(await valuesOf(df, tokyo.dt.day()), [12, null, 1]);
  const span = b.sub(new Date(0));
  const faulty = [
    b.fillna(a),
    a.sub(b),
    b.add("1d"),
    b.dt.ceil("1d"),
    b.sub("1700-01-01"),
    span.mul(2),
    span.mul(1.5),
    span.add(span),
    tokyo.dt.tzLocalize(null),
    b.dt.tzLocalize("America/New_York"),
  ];
  for (const expr of faulty) await assert.rejects(valuesOf(df, expr), /not fit/);
  await assert.rejects(df.assign({ d: span }).col("d").add("400d").compute(SYNC), /not fit/);
  await assert.rejects(
    dd.concat([df.col("a"), df.col("b")]).compute(SYNC),
    /9999-12-31.* does not fit in timestamp\[ns\]/,
  );
  await assert.rejects(
    dd.mergeAsof(df.select(["a"]), df.select(["b"]).dropna(), { leftOn: "a", rightOn: "b" }).compute(SYNC),
    /does not fit/,
  );
  await assert.rejects(valuesOf(df, a.add("3000000000d").dt.year()), /does not fit|beyond/);
  await assert.rejects(valuesOf(dd.fromColumns({ s: ["9999-01-01"] }), fine("s")), /does not fit/);
});

test("rows that are missing, not chosen or filtered out cause no error", async () => {
  const df = dd.fromColumns(
    { a: [3, GREATEST, LEAST, 4], s: ["1", "x", null, "2"], k: [1, 2, 3, 4] },
    { npartitions: 2 },
  );
  const [isSmall, square, number] = [a.between(0, 9), a.mul(a), col("s").astype("int8")];
  assert.deepEqual(await valuesOf(df, when(isSmall, square).otherwise(0)), [9, 0, 0, 16]);
  assert.deepEqual(
    await valuesOf(df, when(isSmall.not(), 0).when(square.gt(9), square).otherwise(number)),
    [1, 0, 0, 16],
  );
  assert.deepEqual(await valuesOf(df, when(isSmall, a).mul(a)), [9, null, null, 16]);
  assert.deepEqual(await valuesOf(df, col("k").fillna(square)), [1, 2, 3, 4]);
  assert.deepEqual(await valuesOf(df, isSmall.and(square.gt(9))), [false, false, false, true]);
  assert.deepEqual(await valuesOf(df, isSmall.not().or(number.eq(1))), [true, true, true, false]);
  const partners = dd.fromColumns({ k: [1, 4], w: [0, 0] });
  for (const kept of [
    df.filter(isSmall),
    df.filter(col("s").str.contains(/\d/)),
    df.merge(partners, { on: "k" }),
    df.filter((row) => row.k % 3 === 1).sortValues("k"),
  ]) {
    assert.deepEqual(await listOf(kept.filter(square.gt(9)).col("k")), [4]);
    assert.deepEqual(await listOf(kept.filter(number.gt(1)).col("k")), [4]);
  }
  await assert.rejects(
    df
      .merge(df.select(["k"]), { on: "k" })
      .filter(square.gt(9))
      .compute(SYNC),
    /does not fit/,
  );
});

test("filters move as far as they safely can", () => {
  const df = dd.fromColumns({ a: [1], f: [0.5], s: ["x"], k: [1] });
  const joined = df.merge(dd.fromColumns({ k: [1], w: [0] }), { on: "k" });
  const stepsOf = (frame) =>
    frame
      .explain()
      .match(/\b(filter|merge|join|sort)/g)
      .map((step) => step.replace("join", "merge"));
  assert.deepEqual(stepsOf(df.sortValues("k").filter(a.mul(a).gt(1))), ["sort", "filter"]);
  for (const total of [col("s").str.lstrip().eq("x"), col("f").pow(2).gt(1), a.mod(7).add(1).gt(1)])
    assert.deepEqual(stepsOf(joined.filter(total)), ["merge", "filter"]);
  assert.deepEqual(stepsOf(joined.filter(a.mul(a).gt(1))), ["filter", "merge", "filter"]);
  assert.deepEqual(stepsOf(joined.filter(col("s").astype("int64").gt(1))), ["filter", "merge"]);
});

test("a choice between bools is of bools", async () => {
  const df = dd.fromColumns({ a: [1, 2], b: [true, false] });
  assert.deepEqual(await valuesOf(df, when(a.gt(1), b)), [null, false]);
  assert.deepEqual(await valuesOf(df, when(a.gt(1), null).otherwise(true)), [true, null]);
  assert.deepEqual(await valuesOf(df, when(a.gt(1), true).fillna(null)), [null, true]);
});
