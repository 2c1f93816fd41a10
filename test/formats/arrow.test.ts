import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { col, dd, lit, when } from "dask-ts";
import fc from "fast-check";
import { makeFolder } from "../support/folder.ts";
import { needsPackage } from "../support/python.ts";
import { bytesRead } from "../support/storage.ts";
import { damageOf, python, saying, SYNC } from "./support.ts";

const folder = makeFolder("dask-ts-arrow-").path;
const at = (name) => join(folder, name);
const frameIn = async (name, options) => (await dd.readArrow(at(name), options)).compute(SYNC);
const columnsIn = async (name, options) => (await frameIn(name, options)).toRecords();

describe("with pyarrow, pandas and Polars", needsPackage("pyarrow", "pandas", "polars"), () => {
  let reference;
  before(async () => {
    python("arrow_files.py", "make", folder);
    reference = await (await dd.readParquet(at("reference.parquet"))).compute(SYNC);
  });

  test("reads every type, in each format and codec", async () => {
    const theirs = ["plain.arrow", "stream.arrows", "old.arrow", "lz4.feather", "zstd.feather", "polars.arrows"];
    for (const name of [...theirs, ...["uncompressed", "lz4", "zstd", "large"].map((kind) => `polars-${kind}.arrow`)]) {
      const frame = await frameIn(name);
      assert.deepEqual(frame.dtypes, reference.dtypes, name);
      assert.deepEqual(frame.toRecords(), reference.toRecords(), name);
      const columns = ["struct", "category", "bytes"];
      assert.deepEqual(await columnsIn(name, { columns }), reference.select(columns).toRecords(), name);
    }
  });

  test("follows dictionaries' deltas and replacements", async () => {
    assert.deepEqual((await frameIn("deltas.arrow")).col("c").toList(), ["a", "b", "c", null, "a"]);
    assert.deepEqual((await frameIn("deltas.arrows")).col("c").toList(), ["a", "b", "c", null, "a", null, "x"]);
  });

  test("reads rarer types, and lets the rest be left out", async () => {
    await assert.rejects(frameIn("rare.arrow"), saying("rare.arrow", "union", "columns option"));
    const [first, second] = await columnsIn("rare.arrow", {
      columns: ["half", "nothing", "pair", "fixed", "map", "day", "numbers"],
    });
    assert.deepEqual(
      { ...first, fixed: [...first.fixed] },
      {
        half: 1.5,
        nothing: null,
        pair: [1, 2],
        fixed: [97, 98],
        map: [{ key: "k", value: 1 }],
        day: new Date(86_400_000),
        numbers: 7.5,
      },
    );
    assert.deepEqual([second.half, second.pair, second.map, second.day], [null, null, [], null]);
    await assert.rejects(frameIn("first.feather"), saying("Feather version 1"));
  });

  test("restores pandas' index, and Hive's folders", async () => {
    assert.deepEqual((await frameIn("indexed.feather")).col("v").toObject(), { a: 1, b: 2 });
    assert.deepEqual((await frameIn("range.feather")).index, [10, 12, 14, 16, 18]);
    writeFileSync(at("hive/int8=6/notes.txt"), "no data");
    const hive = await dd.readArrow(at("hive"));
    writeFileSync(at("hive/int8=6/part-0.arrow"), "changed");
    const rows = (await hive.filter(col("int8").eq(5)).compute(SYNC)).toRecords();
    assert.deepEqual(rows, reference.filter(col("int8").eq(5)).select(["double", "flag", "int8"]).toRecords());
  });

  test("cuts a long batch into partitions", async () => {
    assert.equal((await dd.readArrow(at("long.arrow"))).npartitions, 2);
    const read = await bytesRead(async () => (await dd.readArrow(at("long.arrow"))).col("n").max().compute(SYNC));
    assert.ok(read < 1.1 * 8 * 600_000, `${read} bytes`);
    for (const name of ["long.arrow", "long.feather"]) {
      const frame = await dd.readArrow(at(name));
      const label = col("n").mul(1e8).astype("string");
      const flag = when(col("n").mod(5).eq(0), -1).otherwise(col("n").add(1).mod(2));
      const isRight = col("text")
        .eq(label)
        .and(col("view").eq(label))
        .and(col("lists").list.get(0).astype("int64").fillna(-1).eq(flag));
      assert.equal(await frame.filter(isRight).len().compute(), 600_000, name);
    }
  });

  test("they read what is written", async () => {
    const frame = (await dd.readArrow(at("plain.arrow"))).repartition({ npartitions: 3 });
    await frame.toArrow(at("ours.arrow"));
    await frame.toArrow(at("ours-folder"), { compression: "lz4" });
    await frame.toArrow(at("ours.arrows"), { compression: "lz4", ...SYNC });
    await reference.toArrow(at("ours.feather"), { compression: "zstd", ...SYNC });
    await frame.filter(lit(false)).toArrow(at("ours-empty.arrow"));
    await (await dd.readArrow(at("long.arrow"))).toArrow(at("ours-long.feather"), { compression: "lz4" });
    await (await dd.readArrow(at("indexed.feather"))).toArrow(at("ours-indexed.feather"));
    const [files, streams] = [["ours.arrow", "ours-folder", "ours.feather"], ["ours.arrows"]];
    assert.deepEqual(python("arrow_files.py", "check", folder, files, streams), { v: { a: 1, b: 2 } });
    for (const name of [...files, ...streams]) assert.deepEqual(await columnsIn(name), reference.toRecords(), name);
    assert.ok(statSync(at("ours-long.feather")).size < 1.3 * statSync(at("long.feather")).size);
    assert.equal(reference.toArrow().numRows, 300);
  });

  test("a damaged file gives well-formed columns or an error that names it", async () => {
    for (const name of ["small.arrow", "views.arrow", "small.feather", "deltas.arrows"]) {
      for (const bytes of fc.sample(damageOf(readFileSync(at(name))), { seed: 4, numRuns: 150 })) {
        writeFileSync(at("damaged.arrow"), bytes);
        const frame = await frameIn("damaged.arrow").catch((error) => void saying("damaged.arrow")(error));
        for (const column of frame?.batches.flatMap((batch) => batch.columns) ?? []) assertWellFormed(column);
      }
    }
  });
});

function assertWellFormed({ type, length, values, offsets, children = [], dictionary }) {
  if (dictionary) assert.ok(values.every((code) => code >= 0 && code < dictionary.length));
  if (offsets) {
    assert.ok(offsets.every((offset, row) => offset >= (offsets[row - 1] ?? 0)));
    assert.equal(offsets[length], (type.kind === "list" ? children[0] : values).length);
  }
  children.forEach(assertWellFormed);
}

test("offsets, codes and text that are wrong are refused, and so is a cut anywhere", async () => {
  const frame = dd.fromColumns({ text: ["abc", "défg", "h"], kind: ["x", "y", "y"] }).astype({ kind: "category" });
  await frame.toArrow(at("whole.arrow"));
  await frame.toArrow(at("whole.arrows"));
  const words = (...values) => Buffer.from(Int32Array.from(values).buffer);
  const changes = [
    [words(0, 3, 8, 9), words(0, 8, 3, 9), "offsets"],
    [words(0, 3, 8, 9), words(0, 3, 8, 12), "shorter"],
    [words(0, 3, 8, 9), words(0, 5, 8, 9), "UTF-8"],
    [words(0, 1, 1, 0, -1), words(0, 2, 1, 0, -1), "dictionary"],
  ];
  for (const [right, wrong, reason] of changes) {
    const bytes = readFileSync(at("whole.arrow"));
    wrong.copy(bytes, bytes.indexOf(right));
    writeFileSync(at("wrong.arrow"), bytes);
    await assert.rejects(frameIn("wrong.arrow"), saying("wrong.arrow", reason));
  }
  for (const bytes of ["whole.arrow", "whole.arrows"].map((name) => readFileSync(at(name)))) {
    for (let end = 0; end < bytes.length; end += 8) {
      writeFileSync(at("cut.arrow"), bytes.subarray(0, end));
      await assert.rejects(frameIn("cut.arrow"), saying("cut.arrow"));
    }
  }
});

test("values that were masked or filtered out are not in the file", async () => {
  const frame = dd.fromColumns({ keep: [true, false], text: ["open", "SECRET"], n: [1, 0x5445524345] });
  const masked = frame.assign({ text: when(col("keep"), col("text")), n: when(col("keep"), col("n")) });
  await masked.toArrow(at("masked.arrow"));
  await frame.astype({ text: "category" }).filter(col("keep")).toArrow(at("filtered.arrow"));
  for (const name of ["masked.arrow", "filtered.arrow"]) assert.ok(!readFileSync(at(name)).includes("ECRET"), name);
  assert.deepEqual((await columnsIn("masked.arrow"))[1], { keep: false, text: null, n: null });
});

test("round trips under any partitions, also by folders", async () => {
  const row = fc.record({
    key: fc.constantFrom("a", "b"),
    text: fc.option(fc.string({ unit: "grapheme" })),
    n: fc.option(fc.integer()),
    flags: fc.option(fc.array(fc.option(fc.boolean()), { maxLength: 3 })),
  });
  const first = { key: "a", text: "", n: 0, flags: [true] };
  const holds = fc.asyncProperty(
    fc.array(row, { maxLength: 40 }),
    fc.integer({ min: 1, max: 5 }),
    fc.constantFrom("trip.arrow", "trip.arrows", "trip"),
    fc.constantFrom("none", "lz4", "zstd"),
    async (rest, npartitions, name, compression) => {
      const rows = [first, ...rest.map((each) => ({ ...each }))];
      const partitionOn = name === "trip" ? "key" : undefined;
      await dd
        .fromRecords(rows, { npartitions })
        .toArrow(at(name), { compression, partitionOn, overwrite: true, ...SYNC });
      assert.deepEqual(await columnsIn(name), partitionOn ? rows.toSorted((a, b) => a.key.localeCompare(b.key)) : rows);
    },
  );
  await fc.assert(holds, { seed: 5, numRuns: 30 });
  await assert.rejects(dd.fromRecords([first]).toArrow(at("trip.arrow")), saying("overwrite"));
  await assert.rejects(dd.fromRecords([first]).toArrow(), saying("needs its argument path"));
});
