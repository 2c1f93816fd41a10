import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, compute, dd } from "dask-ts";
import { assertClose, compareValues, schedulers, tables } from "../support/tables.ts";
import { groupsOf, orderedGroups, present, quantile, sum } from "./support.ts";

/** Each run takes several stages, so there are few. */
const check = (...args) => fc.assert(fc.asyncProperty(...args), { seed: 20_240, numRuns: 12 });

const someKeys = fc.shuffledSubarray(["key", "small", "flag", "when"], { minLength: 1, maxLength: 2 });
const options = fc.record({ sort: fc.boolean(), dropna: fc.boolean() }, { noNullPrototype: true });
const keysOf = ([row], keys) => Object.fromEntries(keys.map((key) => [key, row[key]]));
const isGrouped = (row, keys, { dropna }) => !dropna || keys.every((key) => row[key] !== null);

function covariance(rows, x, y, ddof = 1) {
  const pairs = rows.filter((row) => row.real !== null && row.small !== null);
  const [meanX, meanY] = [x, y].map((name) => sum(present(pairs, name)) / pairs.length);
  return pairs.length > ddof
    ? sum(pairs.map((row) => (row[x] - meanX) * (row[y] - meanY))) / (pairs.length - ddof)
    : null;
}

test("quantiles and distinct counts beside other reductions", () =>
  check(
    tables,
    someKeys,
    options,
    fc.integer({ min: 0, max: 8 }),
    schedulers,
    async (table, keys, how, eighths, run) => {
      const spec = {
        median: col("real").median(),
        q: col("real").quantile(eighths / 8),
        texts: col("key").nunique(),
        reals: col("real").nunique(),
        total: col("small").sum(),
      };
      const expected = (rows) => ({
        median: quantile(present(rows, "real"), 0.5),
        q: quantile(present(rows, "real"), eighths / 8),
        texts: new Set(present(rows, "key")).size,
        reals: new Set(present(rows, "real")).size,
        total: sum(present(rows, "small")),
      });
      const df = table.frame();
      assertClose(
        (await df.groupby(keys, how).agg(spec).compute(run)).toRecords(),
        orderedGroups(table.rows, keys, how).map((rows) => ({ ...keysOf(rows, keys), ...expected(rows) })),
      );
      const { median, texts } = expected(table.rows);
      assertClose(await compute([df.col("real").median(), df.col("key").nunique()], run), [median, texts]);
    },
  ));

test("covariance and correlation take complete pairs", () =>
  check(tables, async ({ rows, frame }) => {
    const spec = { cov: col("real").cov(col("small")), corr: col("real").corr(col("small")) };
    const df = frame();
    const actual = (await df.groupby("flag").agg(spec).compute({ scheduler: "sync" })).toRecords();
    const [cov, corr] = await compute([df.col("real").cov(df.col("small")), df.col("real").corr(df.col("small"))]);
    actual.push({ cov, corr });
    for (const [at, group] of [...orderedGroups(rows, ["flag"]), rows].entries()) {
      const spread = Math.sqrt(covariance(group, "real", "real") * covariance(group, "small", "small"));
      const expected = covariance(group, "real", "small");
      for (const [name, value] of Object.entries({ cov: expected, corr: spread > 0 ? expected / spread : null })) {
        assert.ok(value === null ? actual[at][name] === null : Math.abs(actual[at][name] - value) < 1e-9, name);
      }
    }
  }));

test("unique and valueCounts keep the order of first appearance", () =>
  check(tables, fc.constantFrom("key", "small", "when"), fc.boolean(), async ({ rows, frame }, name, dropna) => {
    const values = frame().col(name);
    const lazy = [values.unique(), values.valueCounts({ dropna }), values.valueCounts({ dropna, normalize: true })];
    const [unique, counts, shares] = await compute(lazy, { scheduler: "sync" });
    assert.deepEqual(
      unique.toList(),
      groupsOf(rows, [name]).map(([row]) => row[name]),
    );
    const groups = orderedGroups(rows, [name], { sort: false, dropna }).sort((a, b) => b.length - a.length);
    assert.deepEqual(
      counts.index,
      groups.map(([row]) => row[name]),
    );
    assert.deepEqual(
      counts.toList(),
      groups.map(({ length }) => length),
    );
    assertClose(
      shares.toList(),
      groups.map(({ length }) => length / groups.flat().length),
    );
  }));

test("the first, largest and smallest rows of each group", () =>
  check(
    tables,
    someKeys,
    fc.boolean(),
    fc.constantFrom(0, 1, 2, 5, 40),
    schedulers,
    async (table, keys, dropna, n, run) => {
      const groups = table.frame().groupby(keys, { dropna });
      const lazy = [groups.head(n), groups.nlargest(n, "wide"), groups.col("real").nsmallest(n)];
      const [head, largest, smallest] = await compute(lazy, run);
      const expected = orderedGroups(table.rows, keys, { dropna });
      const heads = new Set(expected.flatMap((rows) => rows.slice(0, n)));
      assert.deepEqual(
        head.toRecords(),
        table.rows.filter((row) => heads.has(row)),
      );
      const best = (rank) =>
        expected.flatMap((rows) => rows.toSorted((a, b) => compareValues(rank(a), rank(b))).slice(0, n));
      assert.deepEqual(
        largest.toRecords(),
        best((row) => row.wide && -row.wide),
      );
      assert.deepEqual(
        smallest.toList(),
        best((row) => row.real).map((row) => row.real),
      );
    },
  ));

test("transform gives each row a value of its group", () =>
  check(tables, someKeys, options, schedulers, async ({ rows, frame }, keys, how, run) => {
    const df = frame();
    const reals = df.groupby(keys, how).col("real");
    const result = await df
      .assign({
        total: reals.transform("sum"),
        above: reals.transform(col("real").sub(col("real").min())),
        reversed: reals.transform((values) => values.toList().reverse()),
        size: reals.transform((values) => values.length),
      })
      .compute(run);
    const groupOf = new Map(groupsOf(rows, keys).flatMap((group) => group.map((row) => [row, group])));
    const expected = rows.map((row) => {
      if (!isGrouped(row, keys, how)) return { ...row, total: null, above: null, reversed: null, size: null };
      const group = groupOf.get(row);
      const values = present(group, "real");
      const above = row.real === null ? null : row.real - Math.min(...values);
      return {
        ...row,
        total: sum(values),
        above,
        reversed: group.at(-1 - group.indexOf(row)).real,
        size: group.length,
      };
    });
    assertClose(result.toRecords(), expected);
  }));

test("apply sees each group whole and in order", () =>
  check(tables, someKeys, options, schedulers, async ({ rows, frame }, keys, how, run) => {
    const ends = (group) => [0, -1].map((at) => ({ end: group.at(at).real, rows: group.length }));
    const groups = frame().groupby(keys, how);
    assertClose(
      (await groups.apply((group) => ends(group.toRecords())).compute(run)).toRecords(),
      orderedGroups(rows, keys, how).flatMap((group) => ends(group).map((end) => ({ ...keysOf(group, keys), ...end }))),
    );
  }));

test("what apply may return", async () => {
  const groups = dd.fromColumns({ k: ["b", "a", "b"], v: [1, 2, 3] }, { npartitions: 2 }).groupby("k");
  const recordsOf = async (...args) => (await groups.apply(...args).compute()).toRecords();
  assert.deepEqual(await recordsOf((group) => group.nlargest(1, "v")), [
    { k: "a", v: 2 },
    { k: "b", v: 3 },
  ]);
  assert.deepEqual(await recordsOf((_, key) => (key === "a" ? null : { key })), [{ k: "b", key: "b" }]);
  assert.deepEqual(await recordsOf((group) => group.col("v").sum()), [
    { k: "a", value: 2 },
    { k: "b", value: 4 },
  ]);
  assert.deepEqual(groups.apply(() => ({ n: 1 }), { schema: { n: "int8" } }).dtypes, { n: "int8" });
  assert.deepEqual(
    (
      await groups
        .col("v")
        .apply((values) => values.max())
        .compute()
    ).toObject(),
    { a: 2, b: 3 },
  );
  assert.deepEqual((await groups.transform("max").compute()).toColumns(), { v: [3, 2, 3] });
  await assert.rejects(
    groups
      .col("v")
      .transform(() => [1, 2, 3])
      .compute(),
    /3 values for a group of [12]\./,
  );
});

test("a step that depends on order gets unsorted groups as they first appear", async () => {
  const df = dd.fromColumns({ k: [3, 1, 3, 2], v: [1, 2, 3, 5] }, { npartitions: 3 });
  const totals = await df.groupby("k", { sort: false }).col("v").sum().cumsum().compute();
  assert.deepEqual(
    [totals.index, totals.toList()],
    [
      [3, 1, 2],
      [4, 6, 11],
    ],
  );
  assert.deepEqual((await df.col("v").groupby(df.col("k")).prod().compute()).toObject(), { 1: 2, 2: 5, 3: 3 });
});

test("times, durations and decimals keep their types and digits", async () => {
  const ticks = BigInt64Array.of(1_700_000_000_000_000_001n, 1_700_000_000_000_000_005n, -7n, -2n);
  const df = dd
    .fromColumns({ k: [0, 0, 1, 1], ticks, price: ["9007199254740993.01", "0.02", "-1.50", null] }, { npartitions: 3 })
    .assign({ t: dd.toDatetime(col("ticks"), { unit: "ns" }), price: col("price").astype("decimal[20, 2]") })
    .assign({ late: col("t").sub(col("t").dt.floor("1s")) });
  const groups = df.groupby("k").agg({ t: "mean", late: "sum", price: ["sum", "min", "max"] });
  assert.deepEqual(Object.values(groups.dtypes), ["timestamp", "duration", "decimal", "decimal", "decimal"]);
  const table = (await groups.compute()).toArrow();
  assert.deepEqual([...table.getChild("t").data[0].values], [1_700_000_000_000_000_003n, -4n]);
  assert.deepEqual([...table.getChild("late").data[0].values], [6n, 1_999_999_991n]);
  const { price_sum, price_min, price_max } = (await groups.compute()).toColumns();
  assert.deepEqual(JSON.parse(JSON.stringify([price_sum, price_min, price_max])), [
    ["9007199254740993.03", -1.5],
    [0.02, -1.5],
    ["9007199254740993.01", -1.5],
  ]);
  const { index } = await df.groupby("price").size().compute();
  assert.equal(JSON.stringify(index), '[-1.5,0.02,"9007199254740993.01",null]');
  const days = dd.fromColumns({ t: [0, 1, 10].map((day) => new Date(day * 86_400_000)) }).col("t");
  assert.deepEqual(await days.median().compute(), new Date(86_400_000));
});

test("a mean of large integers does not wrap around", async () => {
  assert.equal(
    await dd
      .fromColumns({ v: new BigInt64Array(4).fill(2n ** 62n) })
      .col("v")
      .mean()
      .compute(),
    2 ** 62,
  );
});

test("wrong arguments are refused where they are given", () => {
  const df = dd.fromColumns({ k: ["a"], v: [1] });
  assert.throws(() => df.col("v").quantile(50), /from 0 to 1/);
  assert.throws(() => df.col("k").median(), /Expected numbers/);
  assert.throws(() => df.col("v").valueCounts({ normalise: true }), /"normalize"/);
  assert.throws(() => df.groupby("v").nlargest(1, "k"), /ranked by numbers/);
  assert.throws(() => df.groupby("k").apply("sum"), /must be a function/);
  assert.throws(() => df.resample("1d"), /needs an index of dates/);
  assert.throws(() => df.resample("1d", { on: "v" }), /not int64/);
});
