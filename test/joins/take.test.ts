import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { allocate } from "../../kernel/values/numeric-types.ts";
import { BatchBuilder } from "../../kernel/compute/select/concat.ts";
import { listOfColumn } from "../../kernel/compute/convert/to-values.ts";
import { columnFromList } from "../../kernel/compute/convert/from-values.ts";
import { withScratch } from "../../kernel/compute/runtime/arena.ts";
import { hashRows } from "../../kernel/compute/hash/hash.ts";
import { take, takeRows } from "../../kernel/compute/select/take.ts";

const STRING = { kind: "string" };
const KINDS = [
  [STRING, fc.oneof(fc.string({ unit: "grapheme" }), fc.constant("long ".repeat(40)))],
  [{ kind: "bool" }, fc.boolean()],
  [{ kind: "int8" }, fc.nat(99)],
  [{ kind: "int16" }, fc.nat(999)],
  [{ kind: "int32" }, fc.integer()],
  [{ kind: "float64" }, fc.double({ noNaN: true })],
  [{ kind: "list", item: STRING }, fc.array(fc.string(), { maxLength: 3 })],
];

const batchOf = (column) => ({ length: column.length, columns: [column] });
const listOf = (batch) => listOfColumn([batch], 0);
const coded = (dictionary, codes) => ({
  type: STRING,
  length: codes.length,
  values: Int32Array.from(codes),
  dictionary,
});

test("rows are taken and appended alike, few or many, once or again", () => {
  for (const [type, values] of KINDS) {
    const lists = fc.array(fc.option(values), { minLength: 1, maxLength: 300, size: "max" });
    const picks = fc.array(fc.array(fc.nat(), { maxLength: 90, size: "max" }), { maxLength: 4 });
    const property = fc.property(lists, picks, (list, picked) => {
      const [batch, builder, all] = [batchOf(columnFromList(list, type)), new BatchBuilder([type]), []];
      for (const pick of picked) {
        const rows = Int32Array.from(pick, (row) => row % list.length);
        const expected = Array.from(rows, (row) => list[row]);
        assert.deepEqual(
          withScratch((own) => listOf(takeRows(batch, rows, own))),
          expected,
        );
        builder.append(batch, rows);
        all.push(...expected);
      }
      assert.deepEqual(listOf(builder.finish()), all);
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  }
});

test("long text that is taken many times is copied whole", () => {
  const text = "x".repeat(300_000);
  const taken = take(
    columnFromList([text, "y"], STRING),
    Int32Array.from({ length: 64 }, (_, at) => at % 2),
  );
  assert.deepEqual(listOf(batchOf(taken)), new Array(32).fill([text, "y"]).flat());
});

test("a builder keeps codes across dictionaries, until plain text comes", () => {
  const builder = new BatchBuilder([STRING], true);
  builder.append(batchOf(coded(columnFromList(["a", "b"], STRING), [1, 0, 1])));
  builder.append(batchOf(coded(columnFromList(["c", "a"], STRING), [0, 1, 1])), Int32Array.of(2, 0));
  assert.ok(builder.finish().columns[0].dictionary);
  builder.append(batchOf(columnFromList([null, "d"], STRING)));
  assert.deepEqual(listOf(builder.finish()), ["b", "a", "b", "a", "c", null, "d"]);
});

test("coded and plain text hash alike", () => {
  const [words, codes] = [
    ["", "8 bytes.", "a good deal longer than that"],
    [2, 0, 1, 2],
  ];
  const plain = columnFromList(
    codes.map((code) => words[code]),
    STRING,
  );
  const hashes = [plain, coded(columnFromList(words, STRING), codes)].map((column) =>
    hashRows(batchOf(column), 1 << 20, allocate),
  );
  assert.deepEqual(hashes[0], hashes[1]);
  assert.equal(new Set(hashes[0]).size, 3);
});
