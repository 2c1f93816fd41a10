import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import fc from "fast-check";
import { compute, config, db, delayed } from "dask-ts";
import { check, schedulers } from "../support/tables.ts";

const folder = mkdtempSync(join(tmpdir(), "dask-ts-test-"));
after(() => rmSync(folder, { recursive: true }));

const add = (a, b) => a + b;
const byKey = (pairs) => pairs.toSorted((a, b) => JSON.stringify(a[0]).localeCompare(JSON.stringify(b[0])));
const lists = fc.tuple(
  fc.array(fc.integer({ min: -20, max: 20 }), { maxLength: 60, size: "max" }),
  fc.integer({ min: 1, max: 20 }),
);

function groupsOf(list, keyOf) {
  const keys = [...new Set(list.map((item) => JSON.stringify(keyOf(item))))];
  return keys.map((key) => [JSON.parse(key), list.filter((item) => JSON.stringify(keyOf(item)) === key)]);
}

test("every step agrees with a plain list, for any partitions", () =>
  check(lists, fc.nat(70), schedulers, async ([list, npartitions], count, options) => {
    const bag = db.fromSequence(list, { npartitions });
    const others = [{ n: 1 }, { n: 2 }, { n: 1, again: true }];
    const results = await compute(
      [
        bag
          .map((n) => ({ n, text: `${n}` }))
          .filter(({ n }) => n % 2 === 0)
          .pluck("text"),
        bag.flatMap((n) => (n > 0 ? [n, [n]] : [])),
        bag
          .map(async (n) => [n, n])
          .flatten()
          .filter(async (n) => n < 0),
        bag.mapPartitions((items) => items.map((n) => n * 2)),
        bag.join(others, (n) => n, "n"),
        db.concat([bag, db.fromDelayed(bag.toDelayed())]),
      ],
      options,
    );
    assert.deepEqual(results, [
      list.filter((n) => n % 2 === 0).map(String),
      list.flatMap((n) => (n > 0 ? [n, [n]] : [])),
      list.flatMap((n) => [n, n]).filter((n) => n < 0),
      list.map((n) => n * 2),
      list.flatMap((n) => others.filter((other) => other.n === n).map((other) => [other, n])),
      [...list, ...list],
    ]);
    assert.deepEqual(await (await bag.persist(options)).take(count, options), list.slice(0, count));
  }));

test("every reduction agrees with a plain list, for any partitions", () =>
  check(lists, schedulers, async ([list, npartitions], options) => {
    const bag = db.fromSequence(list, { npartitions });
    const keyOf = (n) => [Math.abs(n) % 3, n > 0];
    const digest = (total, n) => (total * 31 + n) % 1009;
    const results = await compute(
      {
        simple: [bag.count(), bag.sum(), bag.mean(), bag.distinct(), bag.frequencies(), bag.topk(4, Math.abs)],
        folds: [
          bag.fold(digest, { initial: 7 }),
          bag.fold((all, n) => (all.push(n), all), { initial: [], combine: (a, b) => a.concat(b) }),
        ],
        keyed: [bag.groupby(keyOf), bag.foldby(keyOf, add), bag.foldby(keyOf, digest, { initial: 7 })],
        extremes: list.length > 0 ? [bag.min(), bag.max(), bag.fold(add)] : [],
      },
      options,
    );
    const sum = list.reduce(add, 0);
    const groups = byKey(groupsOf(list, keyOf));
    const counts = groupsOf(list, (n) => n).map(([n, items]) => [n, items.length]);
    const largest = list.toSorted((a, b) => Math.abs(b) - Math.abs(a)).slice(0, 4);
    assert.deepEqual(results.simple, [list.length, sum, sum / list.length, [...new Set(list)], counts, largest]);
    assert.deepEqual(results.folds, [list.reduce(digest, 7), list]);
    assert.deepEqual(results.keyed.map(byKey), [
      groups,
      groups.map(([key, items]) => [key, items.reduce(add)]),
      groups.map(([key, items]) => [key, items.reduce(digest, 7)]),
    ]);
    assert.deepEqual(results.extremes, list.length > 0 ? [Math.min(...list), Math.max(...list), sum] : []);
  }));

test("a group-by through two stages and the disk keeps each group in order", async () => {
  using _ = config.set({ "memory-limit": "100kB" });
  const groups = db.range(60_000, { npartitions: 7 }).groupby((n) => n % 500, { npartitions: 150 });
  const isRight = ([key, items]) => items.length === 120 && items.every((n, at) => n === key + 500 * at);
  assert.deepEqual(await groups.map(isRight).frequencies().compute(), [[true, 500]]);
});

test("instances, maps and cycles stay what they are, and the bag has its own copy", async () => {
  class Point {
    constructor(x) {
      this.x = x;
    }
    twice() {
      return 2 * this.x;
    }
  }
  const looped = { name: "loop" };
  looped.self = looped;
  const items = [new Point(1), new Map([[1, 2n]]), looped, new Date(5), undefined];
  const bag = db.fromSequence(items, { npartitions: 5 });
  const expected = [new Point(1), ...structuredClone(items.slice(1))];
  items[0].x = 2;
  assert.deepEqual(await (await bag.map((item) => item).persist()).compute(), expected);
});

test("steps are fused into one task for each partition", async () => {
  const filename = join(folder, "fused.json");
  await db.range(9, { npartitions: 3 }).map(String).filter(Boolean).visualize({ filename, optimize: true });
  assert.equal(JSON.parse(readFileSync(filename, "utf8")).taskCount, 3);
});

test("lines are the same for any block size", () => {
  const line = fc.string({ unit: fc.constantFrom("a", "é", "😀", " ", "\ufeff"), maxLength: 8 });
  return check(
    fc.array(line),
    fc.constantFrom("\n", "\r\n"),
    fc.boolean(),
    fc.integer({ min: 1, max: 30 }),
    async (rest, end, isEnded, blocksize) => {
      const lines = ["first", ...rest, "last"];
      const path = join(folder, "lines.txt");
      writeFileSync(path, `\ufeff${lines.join(end)}${isEnded ? end : ""}`);
      assert.deepEqual(await (await db.readText(path, { blocksize })).compute({ scheduler: "sync" }), lines);
    },
  );
});

test("text files round-trip, long lines too, and a failed write leaves the old ones", async () => {
  const lines = ["x".repeat(700_000), "", "é"];
  const target = join(folder, "out");
  await db.fromSequence(lines, { npartitions: 2 }).toTextFiles(`${target}/*.log`);
  await assert.rejects(db.range(1).map(String).toTextFiles(`${target}/*.log`), /overwrite/);
  await assert.rejects(db.range(2).toTextFiles(`${target}/*.log`, { overwrite: true }), /strings/);
  assert.deepEqual(await (await db.readText(target)).compute(), lines);
  await (await db.readText(target)).toTextFiles(join(folder, "one.txt"));
  assert.equal(readFileSync(join(folder, "one.txt"), "utf8"), `${lines.join("\n")}\n`);
});

test("bad input says what is wrong", async () => {
  writeFileSync(join(folder, "latin.txt"), Buffer.from("México", "latin1"));
  await assert.rejects((await db.readText(join(folder, "latin.txt"))).compute(), /latin\.txt.*UTF-8/);
  await assert.rejects(db.range(0).max().compute(), /empty bag has no max/);
  await assert.rejects(db.fromSequence(["1"]).sum().compute(), /Only numbers/);
  await assert.rejects(
    db
      .fromSequence([{ a: 1 }])
      .pluck("b")
      .compute(),
    /no 'b'/,
  );
  await assert.rejects(db.fromSequence(["ab"]).flatten().compute(), /iterable/);
  const seen = [];
  await assert.rejects(
    db
      .range(3)
      .map((n) => seen.push(n))
      .compute(),
    /seen/,
  );
  assert.throws(() => db.range(3).map("x"), /function/);
  assert.equal(await delayed((items) => items.length)(db.range(5)).compute(), 5);
});

test("records become a frame, and a frame's rows a bag", async () => {
  const records = [
    { k: "a", v: 1 },
    { k: "b", v: null },
    { k: "a", v: 2.5 },
  ];
  const frame = db.fromSequence(records, { npartitions: 4 }).toDataFrame();
  assert.deepEqual(await compute([frame.toBag(), frame.col("k").toBag(), frame.col("v").sum()]), [
    records,
    ["a", "b", "a"],
    3.5,
  ]);
});

test("long lists of text and records come back from the store as they were", async () => {
  const many = (make) => Array.from({ length: 200 }, (_, at) => make(at));
  const lists = [
    many((at) => ["", "é\0", `n${at}`][at % 3]),
    many((at) => ["\ud83d", "\ude00東", ""][at % 3]),
    many((at) => ({ ["__proto__"]: at, 1960: `n${at}`, zero: -0, when: new Date(at), odd: at % 2 ? 1n : undefined })),
    many((at) => (at === 150 ? { b: 1, a: 2 } : { a: at, b: null })),
    many((at) => (at === 150 ? { a: 1 } : { a: at, b: "" })),
    many((at) => ({ a: at === 199 ? new Map([[1, 2]]) : at })),
  ];
  for (const list of lists) {
    const items = await db
      .fromSequence(list, { npartitions: 1 })
      .map((item) => item)
      .compute();
    assert.deepEqual(items, list);
    assert.deepEqual(Object.keys(items[150]), Object.keys(list[150]));
  }
});

test("without combine, a fold need not be associative", () =>
  check(lists, schedulers, async ([list, npartitions], options) => {
    const items = [1, ...list];
    const bag = db.fromSequence(items, { npartitions });
    const [minus, keyOf] = [(a, b) => a - b, (n) => Math.abs(n % 3)];
    assert.deepEqual(await compute([bag.fold(minus), bag.foldby(keyOf, minus)], options), [
      items.reduce(minus),
      groupsOf(items, keyOf).map(([key, group]) => [key, group.reduce(minus)]),
    ]);
  }));
