// The kernels of bitmaps and row lists, on arrays in this thread's memory and elsewhere.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { halvesToFloats } from "../../kernel/compute/convert/arrow-values.ts";
import { columnFromList } from "../../kernel/compute/convert/from-values.ts";
import { columnToList } from "../../kernel/compute/convert/to-values.ts";
import { Arena } from "../../kernel/compute/runtime/arena.ts";
import { appendBits, foundBits, getBit, invertBits, packBits, unpackBits } from "../../kernel/compute/select/bits.ts";
import { inArena } from "../../kernel/compute/select/concat.ts";
import { pairRows } from "../../kernel/compute/select/ids.ts";
import { takeOrMissing } from "../../kernel/compute/select/missing.ts";
import { RowSizes } from "../../kernel/compute/select/row-sizes.ts";
import { rowsByNumber } from "../../kernel/compute/select/rows.ts";
import { sliceBits } from "../../kernel/compute/select/slice.ts";
import { markNaNsMissing } from "../../kernel/compute/select/validity.ts";
import { allocate as allocateFresh } from "../../kernel/values/numeric-types.ts";

const RUNS = { seed: 1, numRuns: 200 };
const flagLists = fc.array(fc.nat(1), { maxLength: 300, size: "max" });
const listOf = (bits: Uint8Array, length: number): number[] => Array.from({ length }, (_, at) => getBit(bits, at));

test("bits are packed, unpacked, inverted, sliced and appended at any position", () => {
  const property = fc.property(flagLists, flagLists, fc.boolean(), (a, b, isLocal) => {
    using arena = new Arena();
    const allocate = isLocal ? arena.allocate : allocateFresh;
    const all = [...a, ...b];
    const bits = packBits(Uint8Array.from(all), allocate);
    assert.deepEqual([...unpackBits(bits, all.length, allocate)], all);
    assert.deepEqual(listOf(sliceBits(bits, a.length, all.length, allocate), b.length), b);
    const inverse = invertBits(bits, all.length, allocate);
    assert.deepEqual(
      listOf(
        foundBits(
          Int32Array.from(all, (flag) => -flag),
          allocate,
        ),
        all.length,
      ),
      listOf(inverse, all.length),
    );
    appendBits(bits, a.length, undefined, b.length);
    assert.deepEqual(listOf(bits, all.length), [...a, ...b.map(() => 1)]);
    appendBits(bits, a.length, packBits(Uint8Array.from(b)), b.length);
    assert.deepEqual(listOf(bits, all.length), all);
  });
  fc.assert(property, RUNS);
});

test("NaNs are marked wherever they lie, and infinities are not", () => {
  for (const [kind, Floats] of [
    ["float32", Float32Array],
    ["float64", Float64Array],
  ] as const) {
    const values = Floats.from({ length: 9003 }, (_, at) => [1, Infinity, NaN, -Infinity, 0][((at * at + at) % 7) % 5]);
    const { validity } = markNaNsMissing({ type: { kind }, length: values.length, values });
    assert.deepEqual(
      listOf(validity as Uint8Array, values.length),
      Array.from(values, (value) => Number(!Number.isNaN(value))),
    );
  }
});

test("half floats keep their signs, subnormals and infinities", () => {
  const floats = halvesToFloats(Uint16Array.of(0x8000, 1, 0x3ff, 0x3c00, 0xfbff, 0xfc00, 0x7e00));
  assert.deepEqual([...floats], [-0, 2 ** -24, 1023 * 2 ** -24, 1, -65504, -Infinity, NaN]);
});

test("few or many rows are taken from any memory, and row -1 copies nothing", () => {
  const lists = Array.from({ length: 3000 }, (_, at) =>
    at % 7 === 3 ? null : ["x".repeat(at % 40), `${at}`].slice(at % 3),
  );
  const column = columnFromList(lists, { kind: "list", item: { kind: "string" } });
  const sizeOf = (row: number): number => (lists[row] ?? []).reduce((total, text) => total + 4 + text.length, 4);
  const rowLists = fc.array(fc.integer({ min: -1, max: lists.length - 1 }), { maxLength: 300, size: "max" });
  const property = fc.property(rowLists, fc.boolean(), (rows, isLocal) => {
    using arena = new Arena();
    const given = { length: column.length, columns: [column] };
    const batch = isLocal ? inArena(arena, given) : given;
    const bytes = rows.reduce((total, row) => total + sizeOf(row), 0);
    assert.equal(new RowSizes(batch).bytesOf(Int32Array.from(rows)), bytes);
    const taken = takeOrMissing(batch.columns[0], Int32Array.from(rows), arena.allocate);
    assert.deepEqual(
      columnToList(taken),
      rows.map((row) => lists[row] ?? null),
    );
    assert.equal(taken.children?.[0].length, rows.flatMap((row) => lists[row] ?? []).length);
  });
  fc.assert(property, RUNS);
});

test("rows are paired with the members of their ids, whatever the capacity", () => {
  const [members, ids] = [fc.array(fc.nat(4), { maxLength: 20 }), fc.array(fc.integer({ min: -1, max: 4 }))];
  const property = fc.property(
    members,
    ids,
    fc.integer({ min: 1, max: 9 }),
    fc.boolean(),
    (members, ids, capacity, keepsUnpaired) => {
      const byId = { ...rowsByNumber(Int32Array.from(members), 5, allocateFresh), keepsUnpaired };
      const pieces = Array.from(pairRows(Int32Array.from(ids), byId, capacity, allocateFresh), ([rows, found]) =>
        Array.from(rows, (row, at) => [row, found[at]]),
      );
      const expected = ids.flatMap((id, row) => {
        const own = [...members.keys()].filter((at) => members[at] === id);
        return (own.length === 0 && keepsUnpaired ? [-1] : own).map((at) => [row, at]);
      });
      assert.deepEqual(pieces.flat(), expected);
    },
  );
  fc.assert(property, RUNS);
});
