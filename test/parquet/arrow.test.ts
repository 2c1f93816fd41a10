import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { fromArrowTable } from "../../kernel/compute/convert/arrow-import.ts";
import { loadArrow, toArrowTable } from "../../kernel/compute/convert/arrow-export.ts";
import { columnToList } from "../../kernel/compute/convert/to-values.ts";
import { typeName } from "../../kernel/values/types.ts";

const arrow = loadArrow();
const field = (name, type) => new arrow.Field(name, type, true);
const tableOf = (values, type) => new arrow.Table({ v: arrow.vectorFromArray(values, type) });
const listOf = (table) => fromArrowTable(table).batches.flatMap((batch) => columnToList(batch.columns[0]));
const int = fc.integer({ min: -100, max: 100 });
const text = fc.string({ maxLength: 30 });

const CASES = [
  [new arrow.Bool(), fc.boolean()],
  [new arrow.Int8(), int],
  [new arrow.Float16(), int.map((n) => n / 4)],
  [new arrow.Float64(), int],
  [new arrow.Utf8(), text],
  [new arrow.LargeUtf8(), text],
  [new arrow.Utf8View(), text],
  [new arrow.FixedSizeBinary(3), fc.uint8Array({ minLength: 3, maxLength: 3 })],
  [new arrow.DateMillisecond(), int.map((days) => new Date(days * 86_400_000))],
  [new arrow.Dictionary(new arrow.Utf8(), new arrow.Uint8()), text],
  [new arrow.Dictionary(new arrow.Int32(), new arrow.Int16()), int],
  [new arrow.List(field("item", new arrow.Utf8())), fc.array(fc.option(text))],
  [new arrow.LargeList(field("item", new arrow.Bool())), fc.array(fc.option(fc.boolean()))],
  [new arrow.FixedSizeList(2, field("item", new arrow.Int32())), fc.tuple(int, int)],
  [new arrow.Struct([field("a", new arrow.Int32())]), int.map((a) => ({ a }))],
];

for (const [type, value] of CASES) {
  test(`any slice of ${type} converts there and back`, () => {
    const values = fc.array(fc.option(value), { minLength: 1, size: "medium" });
    const property = fc.property(values, fc.nat(20), fc.nat(60), (list, from, length) => {
      const start = Math.min(from, list.length - 1);
      const table = tableOf(list, type).slice(start, start + length);
      const expected = list.slice(start, start + length);
      assert.deepEqual(listOf(table), expected);
      const { schema, batches } = fromArrowTable(table);
      assert.deepEqual(listOf(arrow.tableFromIPC(arrow.tableToIPC(toArrowTable(schema, batches)))), expected);
    });
    fc.assert(property, { seed: 4, numRuns: 30 });
  });
}

test("NaN becomes missing", () => {
  for (const type of [new arrow.Float16(), new arrow.Float32()]) {
    assert.deepEqual(listOf(tableOf([NaN, -Infinity], type)), [null, -Infinity]);
  }
});

test("a map is a list of keys and values", () => {
  const entries = new arrow.Struct([field("key", new arrow.Utf8()), field("value", new arrow.Int32())]);
  const table = tableOf([new Map([["a", 1]]), null], new arrow.Map_(field("entries", entries)));
  assert.equal(typeName(fromArrowTable(table).schema.fields[0].type), "list[struct[key: string, value: int32]]");
  assert.deepEqual(listOf(table), [[{ key: "a", value: 1 }], null]);
});

test("a dictionary may have 64-bit codes and missing entries", () => {
  const type = new arrow.Dictionary(new arrow.Utf8(), new arrow.Int64());
  const dictionary = arrow.vectorFromArray(["a", null], new arrow.Utf8());
  const codes = BigInt64Array.of(0n, 1n, 99n);
  const data = arrow.makeData({ type, dictionary, length: 3, data: codes, nullBitmap: Uint8Array.of(3), nullCount: 1 });
  assert.deepEqual(listOf(new arrow.Table({ v: arrow.makeVector(data) })), ["a", null, null]);
});

test("a wide decimal is read if its value fits", () => {
  const wide = (words) => tableOf([Uint32Array.from(words)], new arrow.Decimal(1, 50, 256));
  assert.deepEqual(listOf(wide([-15, -1, -1, -1, -1, -1, -1, -1])), [-1.5]);
  assert.throws(() => listOf(wide([0, 0, 0, 0, 1, 0, 0, 0])), /38 digits/);
});

test("a type that frames lack is refused by name", () => {
  assert.throws(() => listOf(tableOf([Int32Array.of(1, 2)], new arrow.IntervalDayTime())), /"v".*Interval/);
});
