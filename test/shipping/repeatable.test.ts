// A function that draws random numbers or reads a clock gives one value a row for the life of its collection.
import assert from "node:assert/strict";
import crypto, { randomInt as pick, randomUUID } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { col, config, da, db, dd, delayed, ResourceProfiler } from "dask-ts";
import { makeFolder } from "../support/folder.ts";

const { path, write } = makeFolder();
const SYNC = { scheduler: "sync" };
const counting = (length: number, npartitions = 4) =>
  dd.fromColumns(
    { i: Array.from({ length }, (_, i) => i), k: Array.from({ length }, (_, i) => (i * 7) % 5) },
    { npartitions },
  );
const plain = (result) => result.toRecords?.() ?? result.toList?.() ?? result;
const twice = async (collection) => [plain(await collection.compute()), plain(await collection.compute(SYNC))];

test("each source is found, directly and through helpers", async () => {
  const draw = () => Math.random();
  const [alias, now, helpers, table] = [Math.random, performance.now.bind(performance), { draw }, [draw]];
  const recursive = (depth: number) => (depth > 0 ? recursive(depth - 1) : draw());
  class Dice {
    roll() {
      return this.face();
    }
    face() {
      return draw();
    }
  }
  const dice = new Dice();
  const sources = [
    () => Math.random(),
    () => {
      const { random } = Math;
      return random();
    },
    () => randomUUID(),
    () => pick(2 ** 40),
    () => crypto.randomBytes(8).toString("hex"),
    () => globalThis.crypto.getRandomValues(new Uint32Array(1))[0],
    () => Date.now(),
    () => new Date(),
    () => performance.now(),
    () => Number(process.hrtime.bigint()),
    () => alias(),
    () => helpers.draw(),
    () => table[0](),
    () => recursive(2),
    () => dice.roll(),
    () => new Dice().roll(),
    Math.random,
  ];
  for (const source of sources) {
    const [first, second] = await twice(counting(8).assign({ r: source }));
    assert.deepEqual(second, first, String(source));
  }
  const timed = counting(8).assign({ r: () => now() });
  assert.deepEqual(plain(await timed.compute(SYNC)), plain(await timed.compute(SYNC)));
});

test("a repeatable function is not cached, and so sees its variables change", async () => {
  let shift = 0;
  const helpers = { year: (i: number) => new Date(i).getUTCFullYear() + shift, unused: () => Math.random() };
  const years = counting(1, 1).apply((row) => (col("i") ? helpers.year(Math.abs(row.i)) : row.random));
  assert.deepEqual(plain(await years.compute(SYNC)), [1970]);
  shift = 1;
  assert.deepEqual(plain(await years.compute(SYNC)), [1971]);
});

const INPUTS = {
  source: () => counting(200),
  filtered: () => counting(200, 9).filter(col("i").gt(60)),
  sampled: () => counting(200).filter(() => Math.random() < 0.8),
  sorted: () => counting(200).sortValues("k"),
  joined: () => counting(200).merge(counting(5).select(["k"]), { on: "k" }),
  grouped: () => counting(200).groupby("i", { sort: false }).sum().resetIndex(),
};

const MARKS = {
  assign: (df) => df.assign({ r: () => Math.random() }),
  map: (df) => df.assign({ r: df.col("i").map(() => Math.random()) }),
  struct: (df) => df.assign({ s: () => ({ r: Math.random() }) }).unnest("s"),
  transform: (df) =>
    df.assign({
      r: df
        .groupby("k")
        .col("i")
        .transform((i) => i.toList().map(() => Math.random())),
    }),
  mapPartitions: (df) => df.mapPartitions((part) => part.assign({ r: () => Math.random() })),
  declared: (df) =>
    df.mapPartitions((part) => part.toRecords().map(({ i }) => ({ i, r: Math.random() })), {
      schema: { i: "int64", r: "float64" },
    }),
  apply: (df) =>
    df
      .groupby("k")
      .apply((group) => group.toRecords().map(({ i }) => ({ i, r: Math.random() })))
      .resetIndex(),
};

test("every plan of a frame sees the same values", async () => {
  for (const [input, make] of Object.entries(INPUTS)) {
    for (const [name, mark] of Object.entries(MARKS)) {
      const label = `${name} of ${input}`;
      const marked = mark(make()).select(["i", "r"]);
      const head = plain(await marked.head(3, SYNC));
      const halves = await Promise.all([
        marked.filter(col("r").lt(0.5)).compute(),
        marked.filter(col("r").ge(0.5)).compute(),
      ]);
      const all = plain(await marked.compute({ numWorkers: 1 }));
      const byPosition = (rows) => rows.toSorted((a, b) => a.i - b.i);
      assert.equal(new Set(all.map(({ r }) => r)).size, all.length, label);
      assert.deepEqual(head, all.slice(0, 3), label);
      assert.deepEqual(byPosition(halves.flatMap(plain)), byPosition(all), label);
      assert.deepEqual(
        plain(await marked.filter(col("i").gt(150)).col("r").compute(SYNC)),
        all.filter(({ i }) => i > 150).map(({ r }) => r),
        label,
      );
    }
  }
});

test("cached rows stay beside those of the frame that they came from", async () => {
  const sorted = counting(300, 7).sortValues("k");
  const rows = plain(
    await sorted
      .select(["k"])
      .assign({ r: sorted.apply((row) => row.i + Math.random()), i: sorted.col("i") })
      .compute(),
  );
  assert.equal(rows.filter(({ i, r }) => Math.floor(r) === i).length, 300);
  const df = counting(20).setIndex("i");
  const noise = df.col("k").map(() => Math.random());
  const kept = await df.filter(col("i").ge(10)).assign({ noise }).col("noise").compute();
  assert.deepEqual(kept.toList(), (await noise.compute()).toList().slice(10));
});

test("values outlast a wrong guess about a file", async () => {
  write("late.csv", `i,v\n${"1,1\n".repeat(3e5)}2,late\n${"1,1\n".repeat(3e5)}`);
  write("late.jsonl", `${'{"i":1}\n'.repeat(3e5)}{"i":2,"extra":1}\n${'{"i":1}\n'.repeat(3e5)}`);
  for (const frame of [
    await dd.readCsv(`${path}/late.csv`, { blocksize: 2e5 }),
    await dd.readJson(`${path}/late.jsonl`, { blocksize: 4e5 }),
  ]) {
    const marked = frame.assign({ r: () => Math.random() });
    const head = (await marked.head(3)).col("r").toList();
    assert.deepEqual((await marked.compute()).col("r").toList().slice(0, 3), head);
  }
});

test("bags and arrays keep their values, on every scheduler, and a new call draws new ones", async () => {
  const makers = [
    () => counting(40).assign({ r: () => Math.random() }),
    () => db.range(40).map(() => Math.random()),
    () => db.range(40).filter(async () => Math.random() < 0.5),
    () => db.range(40).mapPartitions((items) => items.map(() => randomUUID())),
    () => db.range(40).groupby(() => pick(4)),
    () => db.range(40).fold((total) => total + Math.random()),
    () =>
      counting(40)
        .toBag()
        .flatMap(() => [Math.random()]),
    () =>
      da
        .ones([40], { chunks: 7 })
        .map(() => Math.random())
        .add(1),
    () => da.ones([40], { chunks: 7 }).mapBlocks((block) => da.random.random({ size: block.shape })),
    () => da.ones([40], { chunks: 7 }).mapOverlap((block) => block.mul(Math.random()), { depth: 1 }),
    () =>
      counting(40)
        .filter(col("k").gt(0))
        .col("i")
        .toDaskArray()
        .mapBlocks((block) => block.add(Math.random())),
  ];
  for (const make of makers) {
    const collection = make();
    const first = plain(await collection.compute({ scheduler: "processes" }));
    assert.deepEqual(await twice(collection), [first, first], String(make));
    assert.notDeepEqual(plain(await make().compute()), first, String(make));
  }
  const call = delayed(() => Math.random())();
  assert.notEqual(await call.compute(), await call.compute());
});

test("only the blocks that are needed are computed, once each, even after a failure", async () => {
  const log = `${path}/calls`;
  const note = (n: number) => (appendFileSync(log, `${n}`), Math.random());
  const bag = db.range(4, { npartitions: 4 }).map(note);
  const [first] = await bag.take(1);
  assert.equal(readFileSync(log, "utf8"), "0");
  await assert.rejects(bag.map(() => assert.fail()).compute());
  assert.equal((await bag.compute())[0], first);
  assert.equal([...readFileSync(log, "utf8")].sort().join(""), "0123");

  const endless = da.ones([1e12], { chunks: 1e6 }).map(() => Math.random());
  assert.equal(await endless.get(5).compute(), await endless.get(5).compute());
});

test("results larger than memory spill", async () => {
  using _limit = config.set({ "memory-limit": "64MiB" });
  using profiler = new ResourceProfiler({ dt: 0.01 }).register();
  const noise = da.ones([2e7], { chunks: 2e5 }).mapBlocks((block) => block.mul(Math.random()));
  assert.equal(await noise.max().compute(), await noise.neg().min().neg().compute());
  assert.ok(profiler.results.some(({ spilled }) => spilled > 50));
});

test("values that were drawn stay when a later partition widens their type", async () => {
  const draws = [(i: number) => (i < 4 ? pick(1e9) : 2n ** 60n), (i: number) => (i < 4 ? Math.random() : 7n)];
  for (const draw of draws) {
    const drawn = counting(8, 2).col("i").map(draw);
    const first = plain(await drawn.head(3));
    const [all, again] = await twice(drawn);
    assert.deepEqual([all.slice(0, 3), Number(all[7]), again], [first, Number(draw(7)), all]);
  }
});

test("a frame of delayed calls keeps its rows", async () => {
  const [draw, toRows] = [delayed(() => Math.random()), delayed((r: number) => [{ r, n: 1 }])];
  for (const options of [{}, { schema: { r: "float64", n: "int64" } }]) {
    const df = dd.fromDelayed([toRows(draw()), toRows(draw())], options);
    const [first] = plain(await df.head(1));
    const [all, again] = await twice(df.col("r"));
    assert.deepEqual([all[0], all], [first.r, again]);
  }
});

test("a bag or an array of delayed calls keeps its values", async () => {
  const draw = delayed(() => [Math.random(), Math.random()]);
  const bag = db.fromDelayed([draw(), draw()]);
  assert.deepEqual(await bag.compute(), await bag.compute());
  const x = da.fromDelayed(draw(), { shape: [2] });
  assert.equal(await x.max().compute(), Math.max(...(await x.compute()).toList()));
});
