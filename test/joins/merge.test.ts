import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { col, dd } from "dask-ts";
import { check, schedulers, tables } from "../support/tables.ts";
import { inAnyOrder, merged } from "./reference.ts";

const NAMES = ["key", "small", "wide", "real", "flag", "when"];
const HOWS = ["inner", "left", "right", "outer", "semi", "anti"];
const EVERY_ROW = 1e6;

const records = async (frame, options?) => (await frame.compute(options)).toRecords();
const ordered = async (frame, options?) => (await frame.head(EVERY_ROW, options)).toRecords();

/** The table with its other columns renamed. */
function apart({ rows, frame }, on) {
  const renamed = (name) => (on.includes(name) ? name : `${name}2`);
  return {
    frame: frame().rename(Object.fromEntries(NAMES.map((name) => [name, renamed(name)]))),
    rows: rows.map((row) => Object.fromEntries(NAMES.map((name) => [renamed(name), row[name]]))),
  };
}

const keys = fc.shuffledSubarray(NAMES, { minLength: 1, maxLength: 2 });

test("every kind of merge has the rows of its definition, and their order when it is needed", () =>
  check(tables, tables, keys, fc.constantFrom(...HOWS), schedulers, async (left, other, on, how, options) => {
    const right = apart(other, on);
    const joined = left.frame().merge(right.frame, { on, how });
    const expected = merged(left.rows, right.rows, on, how, joined.columns);
    assert.deepEqual(inAnyOrder(await records(joined, options)), inAnyOrder(expected));
    assert.deepEqual(await ordered(joined, options), expected);
  }));

test("filters and selections give the same rows once they are pushed through a merge", () =>
  check(
    tables,
    tables,
    fc.constantFrom(...HOWS.slice(0, 4)),
    fc.constantFrom("small", "real", "real2"),
    async (left, other, how, name) => {
      const right = apart(other, ["small"]);
      const joined = left.frame().merge(right.frame, { on: "small", how });
      const kept = joined.filter(col(name).gt(0).or(col(name).isna())).select(["key2"]);
      const expected = merged(left.rows, right.rows, ["small"], how, joined.columns)
        .filter((row) => row[name] === null || row[name] > 0)
        .map(({ key2 }) => ({ key2 }));
      assert.deepEqual(inAnyOrder(await records(kept, { scheduler: "sync" })), inAnyOrder(expected));
    },
  ));

test("a merge on six keys matches each complete row with itself", () =>
  check(tables, async ({ rows, frame }) => {
    const joined = frame().merge(frame());
    assert.deepEqual(await ordered(joined, { scheduler: "sync" }), merged(rows, rows, NAMES, "inner", NAMES));
  }));

test("a cross join pairs every row with every other", async () => {
  const [left, right] = [dd.fromColumns({ a: [1, 2, 3] }, { npartitions: 2 }), dd.fromColumns({ a: ["x", null] })];
  const expected = [1, 2, 3].flatMap((a_x) => ["x", null].map((a_y) => ({ a_x, a_y })));
  assert.deepEqual(await ordered(left.merge(right, { how: "cross" })), expected);
  assert.equal(await left.merge(right, { how: "cross" }).len().compute(), 6);
});

test("keys of different types match only when they are exactly equal", async () => {
  const integers = dd.fromColumns({ k: BigInt64Array.of(2n ** 53n, 2n ** 53n + 1n, -1n, 0n, 2n ** 63n - 1n) });
  const floats = dd.fromColumns({ k: Float64Array.of(2 ** 53, 0.5, -0, 2 ** 63, Infinity) });
  const unsigned = dd.fromColumns({ k: BigUint64Array.of(2n ** 64n - 1n, 2n ** 63n - 1n, 2n ** 63n) });
  const matching = async (left, right) => (await ordered(left.merge(right))).map((row) => row.k);
  assert.deepEqual(await matching(integers, floats), [2n ** 53n, 0]);
  assert.deepEqual(await matching(integers, unsigned), [2n ** 63n - 1n]);
  assert.deepEqual(await matching(floats, unsigned), [2 ** 63]);
  const narrow = dd.fromColumns({ k: Int8Array.of(-1, 7) });
  assert.deepEqual(await matching(narrow, integers), [-1]);
  const outer = narrow.merge(dd.fromColumns({ k: [7, 7.5] }), { how: "outer" });
  assert.deepEqual(await ordered(outer), [{ k: -1 }, { k: 7 }, { k: 7.5 }]);
});

test("a date matches the timestamp of its midnight", async () => {
  const times = dd.fromColumns({ t: [new Date("2020-01-01"), new Date("2020-01-02T10:00Z")] });
  const days = times.assign({ t: col("t").astype("date"), n: 1 });
  assert.deepEqual(await records(times.merge(days)), [{ t: new Date("2020-01-01"), n: 1 }]);
});

test("nested columns pass through, and are missing where there is no partner", async () => {
  const right = dd.fromRecords([{ k: 1, list: ["a", null], struct: { x: true } }]);
  assert.deepEqual(await ordered(dd.fromColumns({ k: [2, 1] }).merge(right, { how: "outer" })), [
    { k: 1, list: ["a", null], struct: { x: true } },
    { k: 2, list: null, struct: null },
  ]);
});

test("columns and the index are named as in pandas", async () => {
  const left = dd.fromColumns({ id: [1, 2], v: [10, 20], a: [5, 6] });
  const right = dd.fromColumns({ v: [7, 8], id: [2, 3], b: [6, 5] });
  assert.deepEqual(left.merge(right, { on: "id" }).columns, ["id", "v_x", "a", "v_y", "b"]);
  assert.deepEqual(left.merge(right, { on: "id", suffixes: ["", "2"] }).columns, ["id", "v", "a", "v2", "b"]);
  assert.deepEqual(left.merge(right, { leftOn: "a", rightOn: "b" }).columns, ["id_x", "v_x", "a", "v_y", "id_y", "b"]);
  const looked = await left.merge(right.setIndex("id"), { leftOn: "id", rightIndex: true }).compute();
  assert.deepEqual([looked.index, looked.toRecords()], [[1], [{ id: 2, v_x: 20, a: 6, v_y: 7, b: 6 }]]);
  const joined = await left.setIndex("id").join(right.setIndex("id")).head();
  assert.deepEqual(
    [joined.index, joined.toColumns().b],
    [
      [1, 2],
      [null, 6],
    ],
  );
});

test("frames with the same divisions are joined partition by partition, and keep them", async () => {
  const rows = (name, ids) => ids.map((id, at) => ({ id, [name]: at }));
  const [left, right] = [rows("a", [0, 2, 2, 5, 9]), rows("b", [1, 2, 2, 6, 9])];
  const [a, b] = [left, right].map((side) => dd.fromRecords(side).setIndex("id", { divisions: [0, 2, 6, 9] }));
  for (const how of HOWS) {
    const joined = a.merge(b, { leftIndex: true, rightIndex: true, how });
    assert.deepEqual(joined.divisions, [0, 2, 6, 9]);
    assert.match(joined.explain(), /by divisions/);
    assert.deepEqual(await records(joined), merged(left, right, ["id"], how, ["a", "b"]));
  }
});

test("computed frames merge at once", async () => {
  const [left, right] = await Promise.all([
    dd.fromColumns({ k: [1, 2] }).compute(),
    dd.fromColumns({ k: [2], v: ["x"] }).compute(),
  ]);
  assert.deepEqual(left.merge(right).toRecords(), [{ k: 2, v: "x" }]);
});

test("a merge that cannot be made says why", () => {
  const [left, right] = [dd.fromColumns({ k: [1], v: [1] }), dd.fromColumns({ k: ["1"], v: [1], list: [[1]] })];
  assert.throws(() => left.merge(right, { on: "k" }), /int64, cannot be matched with "k", which is string/);
  assert.throws(() => left.merge(right, { on: "kk" }), /Did you mean "k"/);
  assert.throws(() => left.merge(right, { how: "lefr" }), /Did you mean "left"/);
  assert.throws(() => left.merge(right, { leftOn: "k" }), /exactly one of on, rightOn and rightIndex/);
  assert.throws(() => left.merge(right, { leftOn: ["k", "v"], rightOn: "v" }), /2 left and 1 right keys/);
  assert.throws(() => left.merge(right, { leftOn: "k", rightOn: "list" }), /cannot compare "list"/);
  assert.throws(() => left.merge(right, { on: "v", suffixes: ["", ""] }), /two columns named "k"/);
  assert.throws(() => left.merge(right, { on: "v", how: "cross" }), /takes no keys/);
  assert.throws(() => left.merge(dd.fromColumns({ z: [1] })), /no column in common/);
});
