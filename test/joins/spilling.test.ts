// Under a tiny memory limit, small frames take the plans of huge ones: many destinations, parts, ranges and spill files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { col, config, dd, Profiler } from "dask-ts";
import { inAnyOrder, merged, nearest, numbers, sortedBy } from "./reference.ts";

config.set({ "memory-limit": "1MiB" });

const next = numbers(7);
const orMissing = (value) => (next(20) === 0 ? null : value);
const rowsOf = (length, name, key) => Array.from({ length }, (_, at) => ({ k: orMissing(key(at)), [name]: at }));

// Half of the first table's rows have one key.
const skewed = rowsOf(6000, "a", () => `key ${next(2) * next(9000)}`);
const even = rowsOf(7000, "b", (at) => `key ${at < 3 ? 0 : 1 + next(9000)}`);
const frameOf = (rows, npartitions = 3) => dd.fromRecords(rows, { npartitions });

for (const how of ["inner", "left", "right", "outer", "semi", "anti"]) {
  test(`a partitioned ${how} join survives a heavy key on either side`, async () => {
    for (const [left, right] of [
      [skewed, even],
      [even, skewed],
    ]) {
      const joined = frameOf(left).merge(frameOf(right, 2), { on: "k", how });
      const expected = merged(left, right, ["k"], how, joined.columns);
      assert.deepEqual(inAnyOrder((await joined.compute()).toRecords()), inAnyOrder(expected));
      assert.deepEqual((await joined.head(1e6)).toRecords(), expected);
    }
  });
}

test("a small left side is broadcast, and its order restored", async () => {
  const few = skewed.slice(0, 5).toReversed();
  const joined = frameOf(few, 5).merge(frameOf(even), { on: "k" });
  assert.deepEqual((await joined.head(1e6)).toRecords(), merged(few, even, ["k"], "inner", []));
});

test("large partitions with the same divisions are joined in parts and stay sorted", async () => {
  const [left, right] = [even, skewed].map((rows) => sortedBy(rows, ["k"]).filter((row) => row.k !== null));
  const [a, b] = [left, right].map((rows) => frameOf(rows).setIndex("k", { divisions: ["key 0", "key 5", "key a"] }));
  const joined = a.join(b, { how: "outer" });
  const expected = merged(left, right, ["k"], "outer", ["a", "b"]);
  assert.deepEqual((await joined.compute()).toRecords(), expected);
  assert.deepEqual(
    (await joined.getPartition(1).compute()).toRecords(),
    expected.filter((row) => row.k >= "key 5"),
  );
});

for (const how of ["inner", "left", "right", "semi", "anti"]) {
  test(`a sorted ${how} join goes a range of keys at a time, unless one key is heavy`, async () => {
    const numbered = (name) => rowsOf(9000, name, () => next(7000));
    for (const [tables, divisions] of [
      [
        [numbered("a"), numbered("b")],
        [0, 10, 4000, 7000],
      ],
      [
        [rowsOf(900, "a", () => `key ${next(9000)}`), even],
        ["key 0", "key 5", "key a"],
      ],
      [
        [even, skewed],
        ["key 0", "key 5", "key a"],
      ],
    ]) {
      const [left, right] = tables.map((rows) => sortedBy(rows, ["k"]).filter((row) => row.k !== null));
      const [a, b] = [left, right].map((rows) => frameOf(rows).setIndex("k", { divisions }));
      const joined = a.merge(b, { leftIndex: true, rightIndex: true, how });
      assert.deepEqual((await joined.compute()).toRecords(), merged(left, right, ["k"], how, joined.columns));
    }
  });
}

test("a cross join of two large sides has every pair", async () => {
  const side = (name) =>
    dd.fromColumns({ [name]: Int32Array.from({ length: 1600 }, (_, at) => at) }, { npartitions: 2 });
  const pairs = side("a").merge(side("b"), { how: "cross" });
  assert.equal(
    await pairs
      .assign({ p: col("a").mul(col("b")) })
      .col("p")
      .sum()
      .compute(),
    (800 * 1599) ** 2,
  );
});

test("a sort survives a heavy key", async () => {
  for (const npartitions of [1, 4]) {
    const sorted = frameOf(skewed, npartitions).sortValues("k", { ascending: false });
    assert.deepEqual((await sorted.compute()).toRecords(), sortedBy(skewed, ["k"], [false]));
  }
});

test("dropDuplicates keeps the order across a shuffle", async () => {
  for (const keep of ["first", "last"]) {
    const kept = new Map((keep === "first" ? skewed.toReversed() : skewed).map((row) => [row.k, row]));
    const distinct = await frameOf(skewed).dropDuplicates({ subset: "k", keep }).compute();
    assert.deepEqual(distinct.toRecords(), sortedBy([...kept.values()], ["a"]));
  }
});

test("mergeAsof finds rows past the borders of ranges", async () => {
  const timed = (length, name) =>
    rowsOf(length, name, () => next(3)).map((row) => ({ ...row, t: orMissing(next(400)) }));
  const [left, right] = [timed(1000, "a"), timed(4000, "b")];
  for (const direction of ["backward", "forward", "nearest"]) {
    const rule = { on: "t", by: ["k"], direction, allowExactMatches: false };
    const found = await frameOf(left).mergeAsof(frameOf(right), rule).col("b").compute();
    assert.deepEqual(
      found.toList(),
      left.map((row) => nearest(row, right, rule)?.b ?? null),
    );
  }
});

test("mergeAsof of sides in order shuffles nothing, wherever equal keys are parted", async () => {
  const inOrder = (length, name, from, span) =>
    sortedBy(
      Array.from({ length }, () => ({ t: from + next(span) })),
      ["t"],
    ).map((row, at) => ({ ...row, [name]: `${name} ${at}` }));
  // The filter empties partitions at either end.
  const padded = (rows, npartitions) => {
    const padding = new Array(Math.ceil(rows.length / 3)).fill({ ...rows[0], t: -1 });
    return frameOf([...padding, ...rows, ...padding], npartitions).filter(col("t").ge(0));
  };
  for (const [from, leftSpan, rightSpan] of [
    [0, 9000, 8000],
    [300, 200, 900],
    [0, 8, 4],
  ]) {
    const [left, right] = [inOrder(300, "a", from, leftSpan), inOrder(5000, "b", 2, rightSpan)];
    for (const direction of ["backward", "forward", "nearest"]) {
      for (const allowExactMatches of [true, false]) {
        const rule = { on: "t", by: [], direction, allowExactMatches };
        using profiler = new Profiler().register();
        const joined = padded(left, 1 + next(9)).mergeAsof(padded(right, 1 + next(8)), rule);
        assert.deepEqual(
          (await joined.compute()).toRecords(),
          left.map((row) => ({ ...row, b: nearest(row, right, rule)?.b ?? null })),
        );
        assert.ok(!profiler.results.some(({ key }) => key.startsWith("sort")));
      }
    }
  }
});

test("mergeAsof notices one key that is missing or out of order, on either side", async () => {
  const rising = (length, name) => Array.from({ length }, (_, at) => ({ t: (6000 / length) * at + 0.5, [name]: at }));
  const rule = { on: "t", by: [], direction: "nearest" };
  for (const t of [null, 7.5]) {
    // A third of the rows is the start of a partition.
    for (const place of [1 / 3, 1 / 2]) {
      const spoilt = (rows) => rows.map((row, at) => (at === rows.length * place ? { ...row, t } : row));
      const [a, b] = [rising(600, "a"), rising(3000, "b")];
      for (const [left, right] of [
        [spoilt(a), b],
        [a, spoilt(b)],
      ]) {
        assert.deepEqual(
          (await frameOf(left).mergeAsof(frameOf(right), rule).col("b").compute()).toList(),
          left.map((row) => nearest(row, right, rule)?.b ?? null),
        );
      }
    }
  }
});

test("sides with the same labels pair by position, unless a label repeats or differs", async () => {
  const labelled = (name, label) => Array.from({ length: 6000 }, (_, at) => ({ k: label(at), [name]: orMissing(at) }));
  const [plain, repeating, differing] = [
    (at) => 2 * at,
    (at) => 2 * at - 2 * (at === 700),
    (at) => 2 * at + (at === 5999),
  ];
  for (const how of ["inner", "left", "right", "semi"]) {
    for (const labels of [
      [plain, plain],
      [repeating, repeating],
      [plain, differing],
    ]) {
      const [left, right] = ["a", "b"].map((name, side) => labelled(name, labels[side]));
      const [a, b] = [left, right].map((rows, side) =>
        frameOf(rows, 3 + side).setIndex("k", { divisions: [0, 6000, 12000] }),
      );
      const joined = a.merge(b, { leftIndex: true, rightIndex: true, how });
      assert.deepEqual((await joined.compute()).toRecords(), merged(left, right, ["k"], how, joined.columns));
    }
  }
});
