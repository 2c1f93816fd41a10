import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, config, dd } from "dask-ts";
import { assertClose, check, compareValues, schedulers, tables } from "../support/tables.ts";

const present = (values) => values.filter((value) => value !== null);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const sorted = (values) => values.toSorted(compareValues);

// A case is the name of a column, a method of it, and a plain function of a group's values and a position among them.
const anyColumn = fc.constantFrom("key", "wide", "real", "flag", "when");
const numbers = fc.constantFrom("wide", "real");
const running = (name, fold) => [
  (s) => s[name](),
  (all, at) => (all[at] === null ? null : fold(present(all.slice(0, at + 1)))),
];
const REDUCTIONS = {
  sum,
  mean: (values) => sum(values) / values.length,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
  median: (values) => (sorted(values)[(values.length - 1) >> 1] + sorted(values)[values.length >> 1]) / 2,
  var: (values) =>
    values.length < 2 ? null : sum(values.map((value) => (value - REDUCTIONS.mean(values)) ** 2)) / (values.length - 1),
};
const periods = fc.integer({ min: -30, max: 30 });
const limits = fc.constantFrom(undefined, 1, 3);

const windows = fc.oneof(
  fc.tuple(
    anyColumn,
    periods.map((n) => [(s) => s.shift(n), (all, at) => all[at - n] ?? null]),
  ),
  fc.tuple(
    numbers,
    periods.map((n) => [
      (s) => s.diff(n),
      (all, at) => (all[at] === null || (all[at - n] ?? null) === null ? null : all[at] - all[at - n]),
    ]),
  ),
  fc.tuple(numbers, fc.constant(running("cumsum", sum))),
  fc.tuple(
    fc.constantFrom("wide", "real", "flag", "when"),
    fc.constantFrom(
      running("cummax", (values) => sorted(values).at(-1)),
      running("cummin", (values) => sorted(values)[0]),
    ),
  ),
  fc.tuple(
    anyColumn,
    limits.map((limit) => [
      (s) => s.ffill({ limit }),
      (all, at) => present(all.slice(Math.max(0, at - (limit ?? at)), at + 1)).at(-1) ?? null,
    ]),
  ),
  fc.tuple(
    anyColumn,
    limits.map((limit) => [
      (s) => s.bfill({ limit }),
      (all, at) => present(all.slice(at, at + 1 + (limit ?? all.length)))[0] ?? null,
    ]),
  ),
  fc.tuple(
    fc.constant("real"),
    fc
      .tuple(fc.constantFrom(...Object.keys(REDUCTIONS)), fc.integer({ min: 1, max: 3 }), fc.nat(40))
      .map(([name, minPeriods, more]) => [
        (s) => s.rolling(minPeriods + more, { minPeriods })[name](),
        (all, at) => {
          const values = present(all.slice(Math.max(0, at + 1 - minPeriods - more), at + 1));
          return values.length < minPeriods ? null : REDUCTIONS[name](values);
        },
      ]),
  ),
);

const groupWindows = fc.oneof(
  { weight: 4, arbitrary: windows },
  fc.tuple(anyColumn, fc.constant([(s) => s.cumcount(), (_, at) => at])),
  fc.tuple(
    anyColumn,
    fc.constant([
      (s) => s.rank({ method: "min" }),
      (all, at) => (all[at] === null ? null : 1 + all.filter((value) => compareValues(value, all[at]) < 0).length),
    ]),
  ),
);

test("windows agree with a plain loop, however short the partitions", () =>
  check(tables, windows, schedulers, async ({ rows, frame }, [name, [apply, reference]], options) => {
    const values = rows.map((row) => row[name]);
    const result = await frame()
      .assign({ result: apply(col(name)) })
      .compute(options);
    assertClose(
      result.toColumns().result,
      values.map((_, at) => reference(values, at)),
    );
  }));

test("windows within groups give their results in the frame's order", () =>
  check(
    tables,
    groupWindows,
    fc.subarray(["small", "key", "flag"], { minLength: 1 }),
    async ({ rows, frame }, [name, [apply, reference]], keys) => {
      const df = frame();
      const result = await df.assign({ result: apply(df.groupby(keys).col(name)) }).compute({ scheduler: "sync" });
      const expected = rows.map((row) => {
        const group = rows.filter((other) => keys.every((key) => other[key] === row[key]));
        return reference(
          group.map((other) => other[name]),
          group.indexOf(row),
        );
      });
      assertClose(result.toColumns().result, expected);
    },
  ));

test("carries last from batch to batch, also when they are longer than a batch", async () => {
  const length = 300_000;
  const id = Float64Array.from({ length }, (_, row) => row);
  const df = dd.fromColumns({ id, k: Int32Array.from(id, (row) => row % 3) }, { npartitions: 2 });
  const byKey = df.groupby("k").col("id");
  const computed = await df
    .assign({
      far: col("id").shift(100_000),
      least: col("id").rolling(70_000, { minPeriods: 1 }).min(),
      nth: byKey.cumcount(),
      next: byKey.shift(-2),
    })
    .compute();
  const result = computed.toColumns();
  const holds = (row) =>
    result.far[row] === (row < 100_000 ? null : row - 100_000) &&
    result.least[row] === Math.max(0, row - 69_999) &&
    result.nth[row] === Math.floor(row / 3) &&
    result.next[row] === (row + 6 < length ? row + 6 : null);
  assert.equal(
    id.findIndex((row) => !holds(row)),
    -1,
  );
});

test("windows give the same results when their rows spill", async () => {
  using _ = config.set({ "memory-limit": "32MiB" });
  const length = 2_000_000;
  const df = dd.fromColumns({ id: new Float64Array(length).map((_, row) => row) }, { npartitions: 8 });
  const keyed = df.assign({ k: col("id").mod(2) });
  const gaps = keyed.assign({ gap: keyed.groupby("k").col("id").diff(), next: col("id").diff(-1) });
  const sums = await gaps.select(["gap", "next"]).sum().compute();
  assert.deepEqual(sums.toObject(), { gap: 2 * (length - 2), next: 1 - length });
});

test("ranks and backward windows hold when a group, a tie and a partition each outgrow a task", async () => {
  using _ = config.set({ "memory-limit": "24MiB" });
  const length = 200_000;
  const k = Int32Array.from({ length }, (_, row) => (row % 2 === 0 ? 0 : row % 7));
  const v = Array.from({ length }, (_, row) => (row % 11 === 0 ? null : row % 3 === 0 ? 500 : (row * 7919) % 20_011));
  const df = dd.fromColumns({ k, v });
  const byKey = df.groupby("k").col("v");
  const ranks = ["average", "first", "dense"].map((method) => [method, byKey.rank({ method, pct: true })]);
  const windows = { ...Object.fromEntries(ranks), later: byKey.shift(-1), filled: col("v").bfill() };
  const result = (await df.assign(windows).compute()).toColumns();

  const expected = Object.fromEntries(Object.keys(windows).map((name) => [name, new Array(length).fill(null)]));
  for (const key of new Set(k)) {
    const rows = [...k.keys()].filter((row) => k[row] === key);
    rows.forEach((row, at) => (expected.later[row] = v[rows[at + 1]] ?? null));
    const ordered = rows.filter((row) => v[row] !== null).sort((a, b) => v[a] - v[b]);
    const ties = new Map();
    ordered.forEach((row, at) =>
      ties.set(v[row], { dense: ties.size + 1, least: at + 1, ...ties.get(v[row]), most: at + 1 }),
    );
    ordered.forEach((row, at) => {
      const { dense, least, most } = ties.get(v[row]);
      expected.first[row] = (at + 1) / ordered.length;
      expected.average[row] = (least + most) / 2 / ordered.length;
      expected.dense[row] = dense / ties.size;
    });
  }
  expected.filled = v.map((value, row) => value ?? v[row + 1] ?? null);
  for (const [name, values] of Object.entries(expected)) {
    assert.equal(
      values.findIndex((value, row) => value !== result[name][row]),
      -1,
      name,
    );
  }
});

const valuesOf = async (x, apply) =>
  (await apply(dd.fromColumns({ x }, { npartitions: 3 }).col("x")).compute()).toList();

test("a huge value leaves no error in later windows, and sums of integers are exact", async () => {
  assert.deepEqual((await valuesOf([1e30, 1, 2, 3, 3], (x) => x.rolling(2).sum())).slice(2), [3, 5, 6]);
  assert.deepEqual(
    (await valuesOf([1e30, 1e9, 1e9 + 2, 7.5, 7.5], (x) => x.rolling(2).var())).filter((_, at) => at % 2 === 0),
    [null, 2, 0],
  );
  assert.deepEqual(await valuesOf([2n ** 60n, 1, -(2n ** 60n), -2], (x) => x.cumsum()), [
    2n ** 60n,
    2n ** 60n + 1n,
    1,
    -1,
  ]);
  assert.deepEqual(await valuesOf([Infinity, -Infinity, 1, 2], (x) => x.cumsum()), [Infinity, null, null, null]);
});

test("windows nest, filter, and see the rows of their own frame", async () => {
  const df = dd.fromColumns({ x: [1, 1, 2, 2, 3] }, { npartitions: 2 });
  const listed = async (frame, name) => (await frame.col(name).compute()).toList();
  const changes = col("x").ne(col("x").shift());
  assert.deepEqual(await listed(df.filter(changes), "x"), [1, 2, 3]);
  assert.deepEqual(await listed(df.assign({ run: changes.cumsum() }).filter(col("x").gt(1)), "run"), [2, 2, 3]);
  assert.deepEqual(await listed(df.cumsum().shift(-1), "x"), [2, 4, 6, 9, null]);
  assert.deepEqual(await valuesOf([1, 2, 3], (x) => x.shift(1).add(x.shift(-1))), [null, 4, null]);
  assert.deepEqual(await valuesOf([1, 2, 3], (x) => x.map((value) => 2 * value).cumsum()), [2, 6, 12]);
  assert.deepEqual((await df.col("x").compute()).rolling(2).sum().toList(), [null, 2, 3, 4, 5]);
  assert.throws(() => df.col("x").rolling(2, { minPeriods: 3 }), /minPeriods/);
  assert.throws(() => df.col("x").astype("string").cumsum(), /numbers.*string/);
});

test("an infinity counts in a rolling window, and leaves no trace after it", async () => {
  const values = [1, Infinity, 2, -Infinity, 3, 4, 5];
  const rolled = async (size, name) => (await valuesOf(values, (x) => x.rolling(size)[name]())).slice(size - 1);
  assert.deepEqual(await rolled(2, "max"), [Infinity, Infinity, 2, 3, 4, 5]);
  assert.deepEqual(await rolled(2, "min"), [1, 2, -Infinity, -Infinity, 3, 4]);
  assert.deepEqual(await rolled(3, "sum"), [Infinity, null, -Infinity, -Infinity, 12]);
  assert.deepEqual(await rolled(2, "mean"), [Infinity, Infinity, -Infinity, -Infinity, 3.5, 4.5]);
  assert.deepEqual(await rolled(2, "median"), [Infinity, Infinity, -Infinity, -Infinity, 3.5, 4.5]);
  assert.deepEqual(await rolled(3, "median"), [2, 2, 2, 3, 4]);
  assert.deepEqual(await rolled(3, "var"), [null, null, null, null, 1]);
});

test("a rolling quantile agrees with sorting each window", async () => {
  const columns = fc.array(fc.option(fc.integer({ min: -20, max: 20 })), { minLength: 1, maxLength: 300, size: "max" });
  const shares = fc.constantFrom(0, 0.1, 0.37, 0.9, 1);
  const property = fc.asyncProperty(columns, fc.integer({ min: 1, max: 70 }), shares, async (values, size, q) => {
    const expected = values.map((_, at) => {
      const window = sorted(present(values.slice(Math.max(0, at + 1 - size), at + 1)));
      const place = q * (window.length - 1);
      const [low, high] = [window[Math.floor(place)], window[Math.ceil(place)]];
      return window.length === 0 ? null : low + (high - low) * (place % 1);
    });
    assertClose(await valuesOf(values, (x) => x.rolling(size, { minPeriods: 1 }).quantile(q)), expected);
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
});
